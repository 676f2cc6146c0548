title: Homework 1
instructions: |
  Shattering, sample sizes and estimation. Your numbers are your own, so compare methods with classmates, not answers.
close_credit: 0.5
problems:
  q1: vc/intervals
  q2: bounds/finite-agnostic
  q3: vc/halfspaces-plane
  q4: bounds/finite-realizable
  q5: bounds/union-bound
  q6: bounds/vc-sample-size
  q7: estimation/bernoulli-mle
  q8: estimation/beta-map
  q9: estimation/trick-coin
  q10: estimation/exponential-mle
