title: Finding a consistent separator
params:
  margin: {decimal: [0.5, 5], step: 0.05}
prompt: |
  A linear separator labels $\mathbf x$ by the sign of $\mathbf w^\top \mathbf x + b$. The realizable bounds hold for any
  learner that returns a hypothesis with no training errors, so any such separator will do.
parts:
  separate:
    kind: function
    points: 4
    prompt: |
      Weights `w` and an intercept `b` with $y_i(\mathbf w^\top \mathbf x_i + b) \ge << margin >>$ for every $i$. The points
      $\mathbf x_i$ are the rows of `X`, and each label $y_i$ is $+1$ or $-1$. Some separator labels them all rightly.
    inputs:
      X: {table: {integer: [-9, 9]}, rows: {integer: [4, 20]}, columns: {integer: [1, 4]}}
      y: {computed: separable_labels}
    arrays: true
    returns: {w: array, b: number}
    cases: 10
    examples:
      - {X: [[0, 1], [2, 3], [4, 0]], y: [-1, 1, 1]}
    edges:
      - {X: [[5], [6]], y: [1, -1]}
      - {X: [[0, 0], [1, 2]], y: [-1, -1]}
