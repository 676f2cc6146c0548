title: How large a held-out set must be
params:
  eps: {decimal: [0.01, 0.05], step: 0.001}
  delta: {decimal: [0.01, 0.1], step: 0.01}
  K: {integer: [5, 200]}
prompt: |
  For a classifier fixed before $M$ i.i.d. held-out examples are drawn, Hoeffding's inequality says that its held-out
  and true errors differ by more than $\epsilon$ with probability at most $2e^{-2M\epsilon^2}$. You want them within
  $\epsilon = << eps >>$, except with probability << delta >>.
parts:
  single:
    kind: integer
    prompt: The least $M$ that this certifies for one classifier.
  several:
    kind: integer
    points: 2
    prompt: The least $M$ that it and the union bound certify for << K >> fixed classifiers at once, on one held-out set.
  reuse:
    kind: choice
    few_answers: true
    prompt: You report the held-out error of whichever of the << K >> does best on that set. Which size do you need?
    options:
      several: The size for all << K >>, because the choice depends on the held-out set.
      single: The size for one, because only one error is reported.
      multiple: << K >> times the size for one, because each classifier uses up its own examples.
      none: No size is enough, because a held-out set says nothing once it is used twice.
