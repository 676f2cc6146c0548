title: Deriving the MAP estimate under a Beta prior
params:
  heads: {integer: [3, 40]}
  tails: {integer: [3, 40]}
  a: {integer: [2, 12]}
  b: {integer: [2, 12]}
prompt: |
  A coin shows heads with probability $\phi$, where $0 < \phi < 1$. The prior on $\phi$ has the density
  $\phi^{\alpha-1}(1-\phi)^{\beta-1} / B(\alpha, \beta)$, with $\alpha, \beta > 1$. You record one sequence of
  independent flips, with $N_1$ heads and $N_0$ tails. A step that follows from your own previous answer earns its marks.
parts:
  product:
    kind: formula
    up_to: factor
    prompt: The likelihood times the prior.
    variables:
      phi: {real: [0, 1]}
      N1: {integer: [1, 30]}
      N0: {integer: [1, 30]}
      alpha: {real: [1, 10]}
      beta: {real: [1, 10]}
    wrt: phi
  objective:
    kind: formula
    step: log
    of: product
    up_to: constant
    prompt: Its natural logarithm $\ell(\phi)$.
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
    prompt: The value of $\hat\phi$ after << heads >> heads and << tails >> tails, where $\alpha = << a >>$ and $\beta = << b >>$.
