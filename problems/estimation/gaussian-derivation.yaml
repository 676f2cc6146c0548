title: Deriving the MLE of a Gaussian's variance
params:
  errors: {list: {decimal: [-3, 3], step: 0.5}, length: {integer: [4, 7]}}
require:
  - len(unique(errors)) >= 3
prompt: |
  A sensor's errors $x_1, \dots, x_N$ are independent and Gaussian, with mean 0 and an unknown **variance** $v > 0$, so each
  has the density $\frac{1}{\sqrt{2\pi v}}\,e^{-x^2/(2v)}$. Write $Q = \sum_i x_i^2$, and suppose that $Q > 0$. A step
  that follows from your own previous answer earns its marks.
parts:
  likelihood:
    kind: formula
    up_to: factor
    prompt: The likelihood $L(v)$.
    variables:
      v: {real: [0.2, 5]}
      N: {integer: [1, 20]}
      Q: {real: [1, 20]}
    wrt: v
  objective:
    kind: formula
    step: negative-log
    of: likelihood
    up_to: constant
    prompt: The objective $J(v) = -\ln L(v)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $dJ/dv$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat v$ at which that derivative is zero.
  value:
    kind: number
    prompt: Its value for the errors $<< errors | commas >>$.
