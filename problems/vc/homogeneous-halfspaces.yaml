title: Separators through the origin
params:
  c: {integer: [2, 600]}
prompt: |
  A homogeneous separator has no bias: it labels $x \in \mathbb R^d$ as $+1$ when $w \cdot x \ge 0$, and as $-1$
  otherwise. So a point on the boundary is $+1$, and $w = 0$ labels every point $+1$.
parts:
  dimension:
    kind: formula
    few_answers: true
    variables:
      d: {integer: [1, 30]}
    prompt: The VC dimension, in terms of $d$.
  lower:
    kind: shatter
    points: 3
    class: homogeneous_halfspaces
    class_params: {d: d}
    for_each: {d: [1, 2, 3, 5]}
    pinned: "[[c + i for i in range(d)]]"
    prompt: Prove the lower bound, with a function of $d$.
  upper:
    kind: unshatterable
    points: 4
    class: homogeneous_halfspaces
    class_params: {d: d}
    for_each: {d: [1, 2, 3, 20]}
    prompt: Prove the upper bound, with a function that works for every $d$. You may use NumPy.
