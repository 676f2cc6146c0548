title: How many labellings a separator has
params:
  d: {integer: [2, 6]}
  M: {integer: [15, 60]}
prompt: |
  Points of $\mathbb R^d$ are in **general position** when no $d + 1$ of them lie on one hyperplane. Cover showed that
  linear separators with a bias give $M$ such points exactly
  $$C(M, d) = 2\sum_{i=0}^{d} \binom{M-1}{i}$$
  labellings.
figures:
  shares:
    alt: The share of labellings that are separable in the plane is 1 for up to three points, and then falls towards 0.
    categories: range(1, 13)
    bars:
      In the plane: "[2 * sauer(m - 1, 2) / 2^m for m in range(1, 13)]"
    x_label: number of points
    y_label: share that is separable
parts:
  count:
    kind: integer
    prompt: The number of labellings of << M >> points in general position in $\mathbb R^{<< d >>}$.
  chance:
    kind: number
    prompt: The probability that those points are separable when a fair coin chooses each label.
  half:
    kind: formula
    few_answers: true
    variables:
      n: {integer: [1, 30]}
    prompt: In $\mathbb R^n$, for how many points is that probability exactly $1/2$?
