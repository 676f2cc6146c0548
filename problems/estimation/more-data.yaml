title: What more data does to a prior
params:
  N1: {integer: [7, 19]}
  N0: {integer: [2, 6]}
  a: {integer: [2, 6]}
  b: {integer: [7, 20]}
  close: {choice: [0.01, 0.005, 0.002]}
  biases: [0, 0.2, 0.5, 0.8, 1]
  truth: {choice: [0.05, 0.1, 0.3, 0.4, 0.6, 0.7, 0.9, 0.95]}
prompt: |
  A coin shows heads with probability $\phi$, and its flips are independent. Your prior is
  $\mathrm{Beta}(<< a >>, << b >>)$, with density proportional to $\phi^{<< a - 1 >>}(1-\phi)^{<< b - 1 >>}$. The data
  come in batches, and every batch happens to hold << N1 >> heads and << N0 >> tails.
parts:
  gap:
    kind: number
    prompt: The MLE minus the MAP estimate after one batch.
  batches:
    kind: integer
    points: 2
    prompt: The least number of batches after which the two estimates differ by at most << close >>.
  trends:
    kind: choice
    few_answers: true
    many: true
    points: 2
    prompt: |
      Take any fixed prior density that is positive and continuous around the true $\phi$. Which statements hold as the
      number of flips grows?
    options:
      normalised: The posterior approaches the likelihood, once that is normalised to integrate to 1.
      fades: The choice of prior matters less and less to the posterior.
      narrows: The posterior concentrates around the true $\phi$.
      returns: The posterior approaches the prior.
      likelihood: The normalised likelihood approaches the prior.
      weakens: The likelihood matters less and less to the posterior.
  stuck:
    kind: optimum
    few_answers: true
    prompt: |
      Now take a different coin, whose true $\phi$ is << truth >>, and a prior that gives the probability 1/5 to each
      of the values << biases | commas >>. On which value does the MAP estimate settle as the number of flips grows?
