title: Conjugate priors
prompt: |
  Each of the first three parts describes independent observations. Choose the family of priors that is conjugate to
  their likelihood.
parts:
  coin:
    kind: choice
    few_answers: true
    prompt: Parts that pass or fail a test, with an unknown probability of passing.
    options: {beta: Beta, gaussian: Gaussian, laplace: Laplace, exponential: Exponential, poisson: Poisson}
  die:
    kind: choice
    few_answers: true
    prompt: Rolls of a loaded die, with an unknown vector of six probabilities.
    options: {dirichlet: Dirichlet, gaussian: Gaussian, laplace: Laplace, categorical: Categorical, poisson: Poisson}
  scale:
    kind: choice
    few_answers: true
    prompt: Gaussian readings from a scale, with a known variance and an unknown mean.
    options: {beta: Beta, dirichlet: Dirichlet, gaussian: Gaussian, laplace: Laplace, exponential: Exponential}
  meaning:
    kind: choice
    few_answers: true
    prompt: What makes a prior conjugate to a likelihood?
    options:
      family: The posterior is in the same family as the prior, whatever the data.
      observations: The prior is in the same family as the distribution of one observation.
      agrees: The MAP estimate equals the MLE, whatever the data.
      normalised: Likelihood times prior integrates to 1 without rescaling.
