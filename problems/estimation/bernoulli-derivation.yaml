title: Deriving the Bernoulli MLE
params:
  heads: {integer: [3, 60]}
  tails: {integer: [3, 60]}
prompt: |
  A coin shows heads with probability $\phi$, where $0 < \phi < 1$. You record one particular sequence of independent
  flips, with $N_1 \ge 1$ heads and $N_0 \ge 1$ tails. Each step is marked, and a step that follows from your own
  previous answer earns its marks.
parts:
  likelihood:
    kind: formula
    prompt: The likelihood $L(\phi)$ of that sequence.
    variables:
      phi: {real: [0, 1]}
      N1: {integer: [1, 30]}
      N0: {integer: [1, 30]}
    wrt: phi
  objective:
    kind: formula
    step: negative-log
    of: likelihood
    up_to: constant
    prompt: The objective $J(\phi) = -\ln L(\phi)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $dJ/d\phi$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat\phi$ at which that derivative is zero.
  value:
    kind: number
    prompt: The value of $\hat\phi$ after << heads >> heads and << tails >> tails.
