title: The Bernoulli MLE, from the flips themselves
params:
  flips: {list: {integer: [0, 1]}, length: {integer: [11, 29]}}
require:
  - 3 <= sum(flips) <= len(flips) - 3
prompt: |
  Each of $x_1, \dots, x_N$ is 1 with probability $\phi$ and 0 otherwise, independently, where $0 < \phi < 1$. Both
  values occur in the data. A step that follows from your own previous answer earns its marks.
variables:
  phi: {real: [0, 1]}
  N: {integer: [2, 9]}
  x: {integer: [0, 1], length: N}
where: 0 < sum(x) < N
parts:
  likelihood:
    kind: formula
    wrt: phi
    prompt: The likelihood $L(\phi)$ of the data.
  objective:
    kind: formula
    step: log
    of: likelihood
    up_to: constant
    prompt: The log-likelihood $\ell(\phi)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $d\ell/d\phi$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat\phi$ at which that derivative is zero.
  value:
    kind: number
    prompt: Its value for the data << flips | commas >>.
