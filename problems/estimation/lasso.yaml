title: The lasso as MAP estimation
params:
  sigma: {integer: [2, 9]}
  b: {decimal: [0.2, 5], step: 0.1}
  xs: {list: {integer: [1, 6]}, length: 3}
  sign: {choice: [-1, 1]}
  sizes: {list: {integer: [2, 20]}, length: 3}
  ys: {expr: "[sign * size for size in sizes]"}
require:
  - sigma^2 / b < 0.9 * abs(sum(x * y for x, y in zip(xs, ys)))
prompt: |
  Given $x_i$, each $y_i$ is drawn independently from a Gaussian with mean $w x_i$ and **standard deviation**
  $\sigma = << sigma >>$. There is no intercept. The prior on $w$ is the Laplace density $\frac{1}{2b} e^{-|w|/b}$, with
  the **scale** $b = << b >>$.

  << [["$x$"] + xs, ["$y$"] + ys] | table >>
parts:
  penalty:
    kind: number
    points: 2
    prompt: The $\lambda$ for which the MAP estimate minimises $\sum_i (y_i - w x_i)^2 + \lambda |w|$.
  weight:
    kind: number
    points: 2
    prompt: The MAP estimate of $w$.
  cutoff:
    kind: number
    prompt: With the same data and noise, the largest scale $b$ for which the MAP estimate is exactly 0.
