title: The lasso by coordinate descent
params:
  penalty: {decimal: [1, 6], step: 0.05}
prompt: |
  With Gaussian noise and independent Laplace priors on the weights, the MAP estimate minimises
  $$J(\mathbf w) = \tfrac12 \lVert \mathbf y - X\mathbf w \rVert^2 + \lambda \lVert \mathbf w \rVert_1 .$$
  Take $\lambda = << penalty >>$. There is no intercept, and the columns of $X$ are linearly independent.
parts:
  step:
    kind: function
    points: 2
    prompt: The value of `w[j]` that minimises $J$ while the other entries of `w` are held fixed. `j` counts from 0.
    inputs:
      X: {table: {decimal: [-2, 2], step: 0.1}, rows: {integer: [6, 10]}, columns: {integer: [1, 4]}}
      y: {data: normal, mean: 0, sd: 4, size: len(X), decimals: 1}
      w: {list: {decimal: [-2, 2], step: 0.1}, length: "len(X[0])"}
      j: {integer: [0, len(w) - 1]}
    arrays: true
    examples:
      - {X: [[1, 0], [2, 1], [0, 2]], y: [9, 14, 1], w: [0, 1], j: 0}
  fit:
    kind: function
    points: 4
    prompt: |
      The minimiser `w`, and the value `J` there. Take that step for each coordinate in turn, and repeat until no
      weight changes by more than $10^{-9}$.
    inputs:
      X: {table: {decimal: [-2, 2], step: 0.1}, rows: {integer: [8, 14]}, columns: {integer: [1, 4]}}
      y: {data: normal, mean: 0, sd: 4, size: len(X), decimals: 1}
    arrays: true
    returns: {w: array, J: number}
    tolerance: {absolute: 0.001}
    cases: 8
    examples:
      - {X: [[1, 0], [2, 1], [0, 2]], y: [9, 14, 1]}
