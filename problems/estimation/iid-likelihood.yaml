title: From a density to a likelihood
params:
  xs: {list: {decimal: [0.1, 0.9], step: 0.1}, length: 3}
  power: {integer: [2, 5]}
  rival: {integer: [1, 6]}
require:
  - power != rival
prompt: |
  Three measurements are drawn independently from the density $f(x \mid \theta) = \theta x^{\theta - 1}$ on
  $0 < x < 1$, where $\theta > 0$ is unknown. They are << xs | commas >>.
parts:
  place:
    kind: choice
    few_answers: true
    prompt: In $p(\theta \mid \mathcal D) = p(\mathcal D \mid \theta)\,p(\theta) / p(\mathcal D)$, where does $f$ go?
    options:
      factors: It gives one factor of $p(\mathcal D \mid \theta)$ for each measurement.
      terms: It gives one added term of $p(\mathcal D \mid \theta)$ for each measurement.
      average: It is $p(\mathcal D \mid \theta)$, evaluated at the average measurement.
      prior: It is $p(\theta)$.
      posterior: It is $p(\theta \mid \mathcal D)$.
  value:
    kind: number
    prompt: The likelihood of $\theta = << power >>$.
  ratio:
    kind: number
    prompt: The likelihood of $\theta = << power >>$ divided by the likelihood of $\theta = << rival >>$.
  recipe:
    kind: choice
    few_answers: true
    prompt: Which plan finds the MLE? Here $L$ is the likelihood, and $J$ is convex with its minimum inside the domain.
    options:
      right: Write down $L$, set $J = -\ln L$, find $dJ/d\theta$, and solve $dJ/d\theta = 0$ for $\theta$.
      data: Write down $L$, set $J = -\ln L$, find $dJ/dx$, and solve $dJ/dx = 0$ for $\theta$.
      zero: Write down $L$, set $J = -\ln L$, and solve $J = 0$ for $\theta$.
      second: Write down $L$, set $J = -\ln L$, find $d^2J/d\theta^2$, and solve $d^2J/d\theta^2 = 0$ for $\theta$.
