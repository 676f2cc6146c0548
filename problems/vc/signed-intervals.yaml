title: Intervals and their complements
params:
  low: {integer: [-900, 900]}
prompt: |
  A signed interval has ends $a$ and $b$ and a sign $s \in \{+1, -1\}$. It gives the label $s$ to every $x$ with
  $a \le x \le b$, and the label $-s$ to every other $x \in \mathbb R$.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of signed intervals.
  lower:
    kind: shatter
    points: 2
    class: signed_intervals
    region: [low, low + 4]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 3
    class: signed_intervals
    prompt: Prove the upper bound.
