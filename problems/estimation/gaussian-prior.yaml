title: A Gaussian mean with a Gaussian prior
params:
  nu: {integer: [10, 60], step: 5}
  shift: {choice: [-8, -6, -5, 5, 6, 8]}
  xs: {list: {integer: [nu + shift - 5, nu + shift + 5]}, length: 4}
  sigma: {integer: [2, 9]}
  tau: {integer: [1, 8]}
prompt: |
  A thermometer's readings are independent and Gaussian around the true temperature $\mu$, with the known **standard
  deviation** $\sigma = << sigma >>$. Your prior on $\mu$ is Gaussian, with mean $\nu = << nu >>$ and **standard
  deviation** $\tau = << tau >>$. The readings are << xs | commas >>.
parts:
  mle:
    kind: number
    prompt: The maximum likelihood estimate of $\mu$.
  map:
    kind: number
    points: 3
    prompt: The MAP estimate of $\mu$.
  wider:
    kind: choice
    few_answers: true
    many: true
    prompt: Which changes, each on its own, would move the MAP estimate closer to the MLE?
    options:
      vague: A larger $\tau$
      precise: A smaller $\sigma$
      more: More readings with the same average
      confident: A smaller $\tau$
      noisy: A larger $\sigma$
      both: Doubling both $\sigma$ and $\tau$
