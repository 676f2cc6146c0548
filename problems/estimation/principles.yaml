title: What MLE and MAP maximise
params:
  visitors: {integer: [3, 9]}
prompt: |
  A model has the parameter $\theta$ with the prior $p(\theta)$. The data $\mathcal D = \{x_1, \dots, x_N\}$ are drawn
  independently from $p(x \mid \theta)$.
parts:
  mle:
    kind: choice
    few_answers: true
    prompt: The maximum likelihood estimate is the $\theta$ that maximises which quantity?
    options:
      product: $\prod_i p(x_i \mid \theta)$
      total: $\sum_i p(x_i \mid \theta)$
      once: $p(\theta) \left[\prod_i p(x_i \mid \theta)\right]$
      each: $\prod_i \left[p(x_i \mid \theta)\,p(\theta)\right]$
      prior: $p(\theta)$
      evidence: $\int p(\theta') \left[\prod_i p(x_i \mid \theta')\right] d\theta'$
  map:
    kind: choice
    few_answers: true
    prompt: The maximum a posteriori estimate is the $\theta$ that maximises which quantity?
    options:
      product: $\prod_i p(x_i \mid \theta)$
      total: $\sum_i p(x_i \mid \theta)$
      once: $p(\theta) \left[\prod_i p(x_i \mid \theta)\right]$
      each: $\prod_i \left[p(x_i \mid \theta)\,p(\theta)\right]$
      prior: $p(\theta)$
      evidence: $\int p(\theta') \left[\prod_i p(x_i \mid \theta')\right] d\theta'$
  purpose:
    kind: written
    points: 3
    prompt: |
      A new advert has been shown to << visitors >> people, and none clicked on it. You want its click rate. In three or
      four sentences, say what the MLE is and why it is a poor estimate here, how MAP estimation can do better, and how
      the two will compare after a million showings.
