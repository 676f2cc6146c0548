title: Signs of polynomials
params:
  k: {integer: [2, 4]}
  pin: {integer: [-90, 90]}
prompt: |
  A polynomial $p$ of degree at most << k >> labels $x \in \mathbb R$ as $+1$ when $p(x) \ge 0$, and as $-1$ otherwise.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of these polynomials.
  lower:
    kind: shatter
    points: 3
    class: polynomial_thresholds
    class_params: {k: k}
    pinned: [pin]
    prompt: Prove the lower bound. You may compute the witnesses with code.
  upper:
    kind: unshatterable
    points: 2
    class: polynomial_thresholds
    class_params: {k: k}
    prompt: Prove the upper bound.
