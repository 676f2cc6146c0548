title: Ridge regression in matrix form
params:
  rows: {list: {list: {integer: [-3, 3]}, length: 2}, length: 3}
  targets: {list: {integer: [-6, 6]}, length: 3}
  penalty: {integer: [1, 9]}
require:
  - all(any(row) for row in rows)
  - all(sum(row[j] * y for row, y in zip(rows, targets)) != 0 for j in range(2))
prompt: |
  The rows of the matrix $X$ are $N$ examples with $d$ features each, and the vector $y$ holds their targets. Each target
  is its entry of $Xw$ plus independent Gaussian noise of variance 1. The prior makes the $d$ weights in $w$ independent
  and Gaussian, with mean 0 and variance $1/\lambda$. A step that follows from your own previous answer earns its marks.
variables:
  N: {integer: [2, 4]}
  d: {integer: [2, 3]}
  X: {real: [-3, 3], shape: [N, d]}
  y: {real: [-3, 3], length: N}
  w: {real: [-3, 3], length: d}
  lambda: {real: [0.1, 5]}
parts:
  objective:
    kind: formula
    wrt: w
    up_to: constant
    prompt: The objective $J(w)$, which is minus the natural logarithm of the likelihood times the prior.
  gradient:
    kind: formula
    step: gradient
    of: objective
    prompt: The gradient of $J$ with respect to $w$.
  estimator:
    kind: formula
    step: root
    of: gradient
    prompt: The MAP weights $\hat w$, at which that gradient is zero.
  value:
    kind: vector
    prompt: Those weights when $X = << rows | tex >>$, $y = << targets | tex >>$ and $\lambda = << penalty >>$.
