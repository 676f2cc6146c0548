title: Proving the finite realizable bound
params:
  H: {integer: [200, 90000]}
  eps: {decimal: [0.01, 0.1], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  A class has << H >> hypotheses. Call one *bad* if its true error is above << eps >>, and *consistent* if it gets all
  of $M$ independent examples right.
parts:
  size:
    kind: integer
    prompt: The least whole $M$ for which $<< H >>\,e^{-<< eps >>M} \le << delta >>$. It fills the blank below.
  proof:
    kind: steps
    points: 4
    prompt: |
      Prove that, with that many examples or more, every consistent hypothesis has true error at most << eps >>, except
      with probability << delta >>.
    steps:
      fix: Fix any bad hypothesis $h$.
      one: This $h$ gets one random example right with probability below $1 - << eps >>$.
      all: Multiplying that over the independent examples, $h$ is consistent with probability below $(1 - << eps >>)^M$.
      exp: As $1 - x \le e^{-x}$, that probability is also below $e^{-<< eps >>M}$.
      union: By the union bound, some bad hypothesis is consistent with probability at most $<< H >>\,e^{-<< eps >>M}$.
      solve: That last bound is at most << delta >> once $M$ is at least [[size]], which proves the claim.
      wrong_way: As $1 - x \ge e^{-x}$, that probability is also above $e^{-<< eps >>M}$.
      product: >
        The hypotheses are independent, so some bad one is consistent with probability at most
        $(e^{-<< eps >>M})^{<< H >>}$.
      error: This $h$ gets one random example right with probability below << eps >>.
