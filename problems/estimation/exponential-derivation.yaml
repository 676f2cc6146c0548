title: Deriving the MAP rate of an exponential distribution
params:
  count: {integer: [4, 20]}
  total: {integer: [15, 90]}
  shape: {integer: [2, 6]}
  decay: {integer: [2, 12]}
prompt: |
  The lifetimes $x_1, \dots, x_N \ge 0$ of $N$ fuses are independent, each with the density $\lambda e^{-\lambda x}$,
  where $\lambda > 0$ is the **rate**. Write $S$ for their sum. The prior on $\lambda$ is a Gamma distribution, with
  density proportional to $\lambda^{a-1} e^{-b\lambda}$, where $a > 1$ and $b > 0$. A step that follows from your own
  previous answer earns its marks.
parts:
  likelihood:
    kind: formula
    prompt: The likelihood $p(\mathcal D \mid \lambda)$.
    variables:
      lambda: {real: [0, 3]}
      N: {integer: [1, 20]}
      S: {real: [1, 20]}
    wrt: lambda
  product:
    kind: formula
    up_to: factor
    prompt: The likelihood times the prior.
    variables:
      lambda: {real: [0, 3]}
      N: {integer: [1, 20]}
      S: {real: [1, 20]}
      a: {real: [1, 6]}
      b: {real: [0, 6]}
    wrt: lambda
  objective:
    kind: formula
    step: negative-log
    of: product
    up_to: constant
    prompt: The objective $J(\lambda)$, which is minus the natural logarithm of that product.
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
    prompt: Its value for << count >> fuses that last << total >> months in all, with $a = << shape >>$ and $b = << decay >>$.
