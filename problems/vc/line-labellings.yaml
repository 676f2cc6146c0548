title: What lines can do to four points
params:
  sample: {computed: draw_sample}
prompt: |
  A linear classifier labels $(x, y)$ as $+1$ when $w_1 x + w_2 y + b \ge 0$, and as $-1$ otherwise. Any $w_1$, $w_2$
  and $b$ are allowed. Points 1 to 4 are << sample | points >>.
figures:
  sample:
    alt: Points 1 to 4 in the plane, at << sample | points >>.
    points: sample
parts:
  two:
    kind: integer
    few_answers: true
    prompt: How many labellings do these classifiers give to points 1 and 2?
  three:
    kind: integer
    few_answers: true
    prompt: How many do they give to points 1, 2 and 3?
  four:
    kind: integer
    few_answers: true
    prompt: How many do they give to all four points?
  impossible:
    kind: labellings
    points: 2
    few_answers: true
    prompt: Every labelling of the four points that they **cannot** give.
