title: The Gaussian MLE of both mean and variance
params:
  heights: {list: {integer: [12, 40]}, length: {integer: [4, 6]}}
require:
  - len(unique(heights)) >= 3
prompt: |
  The heights $x_1, \dots, x_N$ of some seedlings are independent and Gaussian, with mean $\mu$ and **variance** $v > 0$,
  so each has the density $\frac{1}{\sqrt{2\pi v}}\,e^{-(x-\mu)^2/(2v)}$. They are not all equal. A step that follows
  from your own previous answer earns its marks.
variables:
  mu: {real: [-3, 3]}
  v: {real: [0.2, 5]}
  N: {integer: [2, 7]}
  x: {real: [-4, 4], length: N}
parts:
  likelihood:
    kind: formula
    wrt: [mu, v]
    up_to: factor
    prompt: The likelihood $L(\mu, v)$ of the data.
  objective:
    kind: formula
    step: negative-log
    of: likelihood
    up_to: constant
    prompt: The objective $J(\mu, v) = -\ln L(\mu, v)$.
  by_mean:
    kind: formula
    step: derivative
    of: objective
    wrt: mu
    prompt: The partial derivative $\partial J/\partial\mu$.
  mean:
    kind: formula
    step: root
    of: by_mean
    prompt: The estimate $\hat\mu$ at which that is zero.
  by_variance:
    kind: formula
    step: derivative
    of: objective
    wrt: v
    prompt: The partial derivative $\partial J/\partial v$.
  variance:
    kind: formula
    step: root
    of: by_variance
    prompt: The $v$ at which that is zero, for a given $\mu$.
  value:
    kind: number
    prompt: The estimate $\hat v$, with $\hat\mu$ for $\mu$, when the heights are << heights | commas >>.
