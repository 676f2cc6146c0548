title: The Poisson MLE
params:
  counts: {list: {integer: [0, 40]}, length: {choice: [6, 7, 9]}}
require:
  - sum(counts) % len(counts) != 0
prompt: |
  A detector counts $x_1, \dots, x_N$ particles in $N$ separate minutes. The counts are independent, and each takes the
  value $x$ with probability $\lambda^x e^{-\lambda} / x!$, where $\lambda > 0$. At least one count is positive. A step
  that follows from your own previous answer earns its marks.
variables:
  lambda: {real: [0, 9]}
  N: {integer: [2, 8]}
  x: {integer: [0, 9], length: N}
where: sum(x) > 0
parts:
  likelihood:
    kind: formula
    wrt: lambda
    prompt: The likelihood $L(\lambda)$, which is the probability of these counts.
  objective:
    kind: formula
    step: log
    of: likelihood
    up_to: constant
    prompt: The log-likelihood $\ell(\lambda)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $d\ell/d\lambda$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat\lambda$ at which that derivative is zero.
  value:
    kind: number
    prompt: Its value for the counts << counts | commas >>.
