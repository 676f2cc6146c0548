title: What intervals can do to a few points
params:
  xs: {list: {integer: [0, 15]}, length: 4, distinct: true}
  m: {integer: [6, 90]}
require:
  - xs != sorted(xs) and xs != reversed(sorted(xs))
prompt: |
  An interval classifier labels $x$ as $+1$ when $a \le x \le b$, and as $-1$ otherwise; the empty set counts as an
  interval. Points 1 to 4 are << xs | commas >>, in that order.
figures:
  sample:
    alt: Points 1 to 4 on a number line, at << xs | commas >>.
    points: xs
parts:
  three:
    kind: integer
    few_answers: true
    prompt: How many labellings do intervals give to points 1, 2 and 3?
  impossible:
    kind: labellings
    points: 2
    few_answers: true
    prompt: Every labelling of all four points that intervals **cannot** give.
  many:
    kind: integer
    points: 2
    prompt: How many labellings do intervals give to << m >> distinct points?
