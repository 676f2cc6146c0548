title: The exponential MLE, from the waiting times themselves
params:
  waits: {list: {decimal: [0.2, 9.9], step: 0.1}, length: {integer: [4, 7]}}
prompt: |
  The gaps $x_1, \dots, x_N > 0$ between calls to a help desk are independent, each with the density
  $\lambda e^{-\lambda x}$, where $\lambda > 0$ is the **rate**. A step that follows from your own previous answer earns
  its marks.
variables:
  lambda: {real: [0, 3]}
  N: {integer: [2, 8]}
  x: {real: [0, 9], length: N}
parts:
  likelihood:
    kind: formula
    wrt: lambda
    prompt: The likelihood $L(\lambda)$ of the data.
  objective:
    kind: formula
    step: negative-log
    of: likelihood
    up_to: constant
    prompt: The objective $J(\lambda) = -\ln L(\lambda)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $dJ/d\lambda$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat\lambda$ at which that derivative is zero.
  value:
    kind: number
    prompt: Its value for the gaps << waits | commas >>.
