title: Least squares in matrix form
params:
  inputs: {list: {integer: [-4, 6]}, length: 4}
  targets: {list: {integer: [-9, 9]}, length: 4}
require:
  - len(unique(inputs)) >= 3
  - len(unique(targets)) >= 3
prompt: |
  The rows of the matrix $X$ are $N$ examples with $d$ features each, and the vector $y$ holds their targets. A linear
  model with the weights $w$ predicts $Xw$. The columns of $X$ are linearly independent. A step that follows from your own
  previous answer earns its marks.
variables:
  N: {integer: [4, 5]}
  d: {integer: [2, 3]}
  X: {real: [-3, 3], shape: [N, d]}
  y: {real: [-3, 3], length: N}
  w: {real: [-3, 3], length: d}
parts:
  objective:
    kind: formula
    wrt: w
    prompt: The sum $J(w)$ of the squared errors of the $N$ predictions.
  gradient:
    kind: formula
    step: gradient
    of: objective
    prompt: The gradient of $J$ with respect to $w$.
  estimator:
    kind: formula
    step: root
    of: gradient
    prompt: The weights $\hat w$ at which that gradient is zero.
  value:
    kind: vector
    prompt: |
      Those weights when the first column of $X$ is all ones, its second column is $<< inputs | tex >>$, and
      $y = << targets | tex >>$.
