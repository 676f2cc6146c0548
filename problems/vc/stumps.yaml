title: Decision stumps
params:
  d: {integer: [2, 3]}
  low: {integer: [-900, 900]}
prompt: |
  A decision stump on $\mathbb R^{<< d >>}$ picks one coordinate $j$, a threshold $t$ and a sign $s \in \{+1, -1\}$. It
  labels $x$ as $+1$ when $s(x_j - t) \ge 0$, and as $-1$ otherwise.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of these stumps.
  lower:
    kind: shatter
    points: 3
    class: stumps
    class_params: {d: d}
    region: [low, low + 3]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 3
    class: stumps
    class_params: {d: d}
    prompt: Prove the upper bound. You may list what stumps can do, and return something else.
