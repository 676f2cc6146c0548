title: "Homework: maximum likelihood and MAP estimation"
instructions: |
  Logarithms are natural. Note whether a problem gives a variance or a standard deviation, and a rate or a mean.
close_credit: 0.5
problems:
  q1: estimation/bayes-terms
  q2: estimation/geometric-derivation
  q3: estimation/gaussian-mle
  q4: estimation/sequential-updating
  q5: estimation/beta-derivation
  q6: estimation/prior-strength
  q7: estimation/dirichlet-map
  q8: estimation/gradient-descent
  q9: estimation/ridge
  q10: estimation/seedling-classifier
