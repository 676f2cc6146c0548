title: Learning conjunctions
params:
  n: {integer: [10, 120]}
  eps: {decimal: [0.02, 0.1], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  budget: {integer: [2000, 12000], step: 50}
prompt: |
  A conjunction over Boolean variables $x_1, \dots, x_n$ is an AND of variables and negated variables, such as
  $x_1 \wedge \neg x_4$. No variable appears twice, and the empty conjunction is allowed. The target is a conjunction,
  so a consistent learner has true error at most $\epsilon$, with probability at least $1 - \delta$, given
  $$M \ge \frac{1}{\epsilon}\left(\ln|\mathcal H| + \ln\frac{1}{\delta}\right)$$
  i.i.d. examples. Take $\epsilon = << eps >>$ and $\delta = << delta >>$.
parts:
  log_size:
    kind: number
    prompt: The value of $\ln|\mathcal H|$ for $n = << n >>$.
  m:
    kind: integer
    points: 2
    prompt: The least $M$ that the bound certifies for that $n$.
  variables:
    kind: integer
    points: 2
    prompt: The largest $n$ for which the bound certifies << budget >> examples.
