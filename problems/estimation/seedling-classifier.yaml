title: A categorical-Gaussian classifier from a data file
params:
  trays: {list: {integer: [1, 16]}, length: 5, distinct: true, sorted: true}
files: [seedlings.csv]
prompt: |
  The file `seedlings.csv` holds made-up measurements, with the columns `tray`, `species` and `height_mm`. **Use only the
  rows from trays << trays | commas >>.**

  Model the seedlings as independent. The species $y$ is categorical with probabilities $\pi_y$, and given the species the
  height is Gaussian with mean $\mu_y$ and **variance** $\sigma_y^2$. Give each list in the order basil, chive, dill.
parts:
  shares:
    kind: vector
    prompt: The maximum likelihood estimates of $\pi_y$.
  means:
    kind: vector
    prompt: The maximum likelihood estimates of $\mu_y$.
  variances:
    kind: vector
    points: 2
    prompt: The maximum likelihood estimates of $\sigma_y^2$.
  classify:
    kind: function
    points: 3
    prompt: |
      The three posterior probabilities $p(y \mid \text{height})$ under the maximum likelihood estimates. Use them at
      full precision.
    inputs:
      height: {decimal: [25, 75], step: 0.1}
    returns: array
    digits: 3
    cases: 6
