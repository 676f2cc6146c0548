title: Linear regression as maximum likelihood
params:
  xs: {list: {integer: [0, 8]}, length: 4, distinct: true, sorted: true}
  tilt: {choice: [-2, -1, 1, 2]}
  level: {integer: [20, 30]}
  wobble: {list: {integer: [-4, 4]}, length: 4}
  ys: {expr: "[level + tilt * x + e for x, e in zip(xs, wobble)]"}
require:
  - sum(xs) % 2 == 0
prompt: |
  Given $x_i$, each $y_i$ is drawn independently from a Gaussian with mean $w x_i + b$ and **variance** $\sigma^2$. The
  slope $w$, the intercept $b$ and $\sigma^2$ are all unknown.

  << [["$x$"] + xs, ["$y$"] + ys] | table >>
figures:
  data:
    alt: A scatter plot of the points in the table.
    points: "[[x, y] for x, y in zip(xs, ys)]"
    x_label: x
    y_label: y
parts:
  loss:
    kind: choice
    few_answers: true
    prompt: |
      Write $r_i = y_i - w x_i - b$. For a fixed $\sigma^2$, maximising $\prod_i p(y_i \mid x_i, w, b)$ is the same as
      minimising which quantity?
    options:
      squares: $\sum_i r_i^2$
      absolute: $\sum_i |r_i|$
      worst: $\max_i |r_i|$
      product: $\prod_i r_i^2$
      penalised: $\sum_i r_i^2 + \sigma^2 w^2$
  line:
    kind: vector
    points: 2
    prompt: The maximum likelihood estimates of $w$ and $b$, in that order.
  variance:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $\sigma^2$.
