title: Thresholds that face either way
params:
  pin: {integer: [-400, 400]}
  m: {integer: [10, 300]}
prompt: |
  A two-sided threshold has a position $t$ and a sign $s \in \{+1, -1\}$. It labels $x \in \mathbb R$ as $+1$ when
  $s(x - t) \ge 0$, and as $-1$ otherwise.
parts:
  count:
    kind: integer
    prompt: How many different labellings do these thresholds give to << m >> distinct points?
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: Their VC dimension.
  lower:
    kind: shatter
    points: 2
    class: thresholds
    pinned: [pin]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 2
    class: thresholds
    prompt: Prove the upper bound.
