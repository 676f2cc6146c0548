title: The Bernoulli likelihood and its maximum
params:
  bias: {decimal: [0.2, 0.8], step: 0.1}
  xs: {data: bernoulli, p: bias, size: {integer: [13, 40]}}
  N1: {expr: sum(xs)}
  N0: {expr: len(xs) - N1}
  guess: {decimal: [0.15, 0.85], step: 0.05}
require:
  - N1 >= 2 and N0 >= 2
  - guess != N1 / len(xs)
prompt: |
  A gardener sows << len(xs) >> seeds. Each sprouts ($x = 1$) with the same unknown probability $\phi$, or fails
  ($x = 0$), independently of the others. In the order of sowing, the outcomes are

  << xs | commas >>

  Let $\ell(\phi)$ be the natural logarithm of the probability of this particular sequence.
parts:
  loglik:
    kind: number
    prompt: The log-likelihood $\ell(<< guess >>)$.
  slope:
    kind: number
    prompt: The derivative $d\ell/d\phi$ at $\phi = << guess >>$.
  mle:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $\phi$.
  peak:
    kind: number
    prompt: The log-likelihood at your estimate.
