title: Ridge regression as MAP estimation
params:
  sigma: {decimal: [0.5, 9], step: 0.5}
  tau: {decimal: [0.5, 9], step: 0.5}
  xs: {list: {integer: [1, 5]}, length: {integer: [3, 5]}}
  ys: {list: {integer: [1, 12]}, length: len(xs)}
require:
  - 1/4 <= sigma / tau <= 6
prompt: |
  Given $x_i$, each $y_i$ is drawn independently from a Gaussian with mean $w x_i$ and **standard deviation**
  $\sigma = << sigma >>$. There is no intercept. The prior on $w$ is Gaussian, with mean 0 and **standard deviation**
  $\tau = << tau >>$.

  << [["$x$"] + xs, ["$y$"] + ys] | table >>
parts:
  penalty:
    kind: number
    points: 2
    prompt: The $\lambda$ for which the MAP estimate minimises $\sum_i (y_i - w x_i)^2 + \lambda w^2$.
  averaged:
    kind: number
    prompt: The $\lambda'$ for which it minimises $\frac1N \sum_i (y_i - w x_i)^2 + \lambda' w^2$, with $N = << len(xs) >>$.
  weight:
    kind: number
    points: 2
    prompt: The MAP estimate of $w$.
