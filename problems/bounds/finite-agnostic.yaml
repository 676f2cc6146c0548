title: Sample size for a finite class
params:
  H: {integer: [200, 5000]}
  eps: {choice: [0.02, 0.05, 0.1]}
  delta: 0.05
  confidence: {expr: 1 - delta}
require:
  - eps != delta
prompt: |
  A learner picks a hypothesis from a finite class using $M$ i.i.d. examples, and none need fit them perfectly. By
  Hoeffding's inequality and the union bound, the chance that some hypothesis has training and true errors more than
  $\epsilon$ apart is at most $2|\mathcal H|e^{-2M\epsilon^2}$.

  Take $|\mathcal H| = << H >>$, $\epsilon = << eps >>$ and confidence $1 - \delta = << confidence >>$.
parts:
  m:
    kind: integer
    points: 2
    prompt: The least $M$ with $2|\mathcal H|e^{-2M\epsilon^2} \le \delta$.
  gap:
    kind: number
    points: 1
    few_answers: true  # close to eps / sqrt(2) whatever H is
    prompt: The $\epsilon$ that the same bound gives with twice that many examples.
  bound:
    kind: function
    points: 3
    prompt: That $\epsilon$ for any number of examples $n$, even where it exceeds 1.
    inputs:
      n: {integer: [1, 1000000]}
    returns: number
