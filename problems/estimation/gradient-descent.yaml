title: Gradient descent on a MAP objective
params:
  xs: {list: {integer: [4, 30]}, length: 4}
  noise: {choice: [1, 2, 4, 5, 8, 10]}
  spread: {choice: [1, 2, 4, 5, 10]}
  nu: {integer: [1, 12]}
  start: {integer: [0, 6]}
  eta: {choice: [0.05, 0.1, 0.2]}
require:
  - eta * (len(xs) / noise + 1 / spread) < 0.9
  - start != nu
prompt: |
  The observations << xs | commas >> are independent and Gaussian, with an unknown mean $\mu$ and the **variance**
  $\sigma^2 = << noise >>$. The prior on $\mu$ is Gaussian, with mean << nu >> and **variance** $\tau^2 = << spread >>$.

  Let $J(\mu) = -\ln\left[p(\mathcal D \mid \mu)\,p(\mu)\right]$, not divided by the number of observations. Gradient
  descent with the step size $\eta = << eta >>$ starts at $\mu_0 = << start >>$.
parts:
  gradient:
    kind: number
    points: 2
    prompt: The derivative $dJ/d\mu$ at $\mu_0$.
  first:
    kind: number
    prompt: The point $\mu_1$ after one step.
  second:
    kind: number
    prompt: The point $\mu_2$ after two steps.
  limit:
    kind: number
    few_answers: true
    prompt: The descent converges from every start exactly when $0 < \eta < \eta_{\max}$. What is $\eta_{\max}$?
