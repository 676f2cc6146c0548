title: The MAP rate of a Poisson distribution
params:
  counts: {list: {integer: [0, 14]}, length: {integer: [4, 8]}}
  shape: {integer: [2, 9]}
  decay: {decimal: [0.5, 4.5], step: 0.5}
prompt: |
  The numbers of misprints $x_1, \dots, x_N$ on $N$ pages are independent, and each takes the value $x$ with probability
  $\lambda^x e^{-\lambda} / x!$. The prior on $\lambda > 0$ has a density proportional to $\lambda^{a-1} e^{-b\lambda}$,
  where $a > 1$ and $b > 0$. A step that follows from your own previous answer earns its marks.
variables:
  lambda: {real: [0, 9]}
  N: {integer: [2, 8]}
  x: {integer: [0, 9], length: N}
  a: {real: [1, 9]}
  b: {real: [0, 5]}
parts:
  product:
    kind: formula
    wrt: lambda
    up_to: factor
    prompt: The likelihood times the prior.
  objective:
    kind: formula
    step: log
    of: product
    up_to: constant
    prompt: Its natural logarithm $\ell(\lambda)$.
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
    prompt: Its value for the counts << counts | commas >>, when $a = << shape >>$ and $b = << decay >>$.
