title: The VC dimension of intervals
params:
  pin: {integer: [-400, 400]}
prompt: |
  An interval classifier labels $x \in \mathbb R$ as $+1$ when $a \le x \le b$, and as $-1$ otherwise. Both ends are
  included, and the empty set counts as an interval.

  The VC dimension is $v$ when **some** set of $v$ points is shattered and **every** set of $v + 1$ points is not.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of intervals.
  lower:
    kind: shatter
    points: 2
    class: intervals
    pinned: [pin]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 3
    class: intervals
    prompt: Prove the upper bound.
