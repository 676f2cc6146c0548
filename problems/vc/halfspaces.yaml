title: Linear separators in d dimensions
params:
  c: {integer: [-400, 400]}
prompt: |
  A linear separator labels $x \in \mathbb R^d$ as $+1$ when $w \cdot x + b \ge 0$, and as $-1$ otherwise. Any
  $w \in \mathbb R^d$ and $b \in \mathbb R$ are allowed.

  An **affine dependence** among points $x_i$ is a list of numbers $\lambda_i$, not all zero, with
  $\sum_i \lambda_i = 0$ and $\sum_i \lambda_i x_i = 0$. Radon's theorem uses one to split the points into two groups
  whose convex hulls meet.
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
    class: halfspaces
    class_params: {d: d}
    for_each: {d: [1, 2, 3, 5]}
    pinned: "[[c + i for i in range(d)]]"
    prompt: Prove the lower bound, with a function of $d$.
  upper:
    kind: unshatterable
    points: 4
    class: halfspaces
    class_params: {d: d}
    for_each: {d: [1, 2, 3, 4, 20]}
    prompt: Prove the upper bound, with a function that works for every $d$. You may use NumPy.
