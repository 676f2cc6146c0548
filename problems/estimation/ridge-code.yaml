title: Coding MAP regression with a free intercept
params:
  sigma: {decimal: [0.6, 3], step: 0.1}
  tau: {decimal: [0.3, 2], step: 0.1}
prompt: |
  Given its row $\mathbf x_i$ of a matrix $X$, each $y_i$ is drawn independently from a Gaussian with mean
  $\mathbf w^\top \mathbf x_i + b$ and **standard deviation** $\sigma = << sigma >>$. The weights in $\mathbf w$ have
  independent Gaussian priors with mean 0 and **standard deviation** $\tau = << tau >>$. The intercept $b$ has a flat
  prior, so it is not penalised.
parts:
  fit:
    kind: function
    points: 4
    prompt: |
      The MAP estimate, as the weights in order followed by the intercept. `X` has one row for each entry of `y`, and no
      column of ones. Its columns may be linearly dependent.
    inputs:
      X: {table: {integer: [-9, 9]}, rows: {integer: [4, 6]}, columns: {integer: [1, 3]}}
      y: {data: uniform, low: -10, high: 20, size: len(X), decimals: 1}
    arrays: true
    returns: array
    cases: 5
    examples:
      - {X: [[0], [1], [3]], y: [1, 2, 6.5]}
    edges:
      - {X: [[1, 1], [2, 2], [4, 4]], y: [3, 1, 8.5]}
      - {X: [[1, 0, 2], [3, 1, -1]], y: [2, 7.5]}
  intercept:
    kind: written
    points: 2
    prompt: |
      Suppose that you add 100 to every $y_i$. In two or three sentences, say what happens to the estimates, and what would
      happen if $b$ had the same prior as the weights.
