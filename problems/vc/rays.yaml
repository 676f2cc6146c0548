title: Positive rays
params:
  pin: {integer: [-400, 400]}
  m: {integer: [10, 300]}
prompt: |
  A positive ray labels $x \in \mathbb R$ as $+1$ when $x \ge t$, and as $-1$ otherwise.
parts:
  count:
    kind: integer
    prompt: How many different labellings do positive rays give to << m >> distinct points?
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: Their VC dimension.
  lower:
    kind: shatter
    class: positive_rays
    pinned: [pin]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 2
    class: positive_rays
    prompt: Prove the upper bound.
