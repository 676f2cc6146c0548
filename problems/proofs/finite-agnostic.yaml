title: Proving the finite agnostic bound
params:
  H: {integer: [200, 90000]}
  eps: {decimal: [0.02, 0.1], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  A class has << H >> hypotheses. $R(h)$ is the true error of $h$, and $\hat R(h)$ its error on $M$ independent examples.
  Hoeffding's inequality says that the mean of $M$ independent variables in $[0, 1]$ is more than $t$ from its
  expectation with probability at most $2e^{-2Mt^2}$.
parts:
  size:
    kind: integer
    prompt: The least whole $M$ for which $<< H >> \cdot 2e^{-2M(<< eps >>)^2} \le << delta >>$. It fills the blank below.
  proof:
    kind: steps
    points: 4
    prompt: |
      Prove that, with that many examples or more, $|R(h) - \hat R(h)| \le << eps >>$ for all $h$ at once, except with
      probability << delta >>.
    steps:
      fix: Fix any $h$ before the sample is drawn, and let $Z_i$ be 1 if $h$ errs on example $i$, and 0 if not.
      independent: The $Z_i$ are independent and lie in $[0, 1]$.
      mean: The mean of the $Z_i$ is $\hat R(h)$, and its expectation is $R(h)$.
      hoeffding: >
        By Hoeffding's inequality for the $Z_i$, $|R(h) - \hat R(h)| > << eps >>$ has probability at most
        $2e^{-2M(<< eps >>)^2}$.
      union: By the union bound, some hypothesis has such a gap with at most << H >> times that probability.
      solve: That last bound is at most << delta >> once $M$ is at least [[size]], which proves the claim.
      chosen: Let $h$ have the least error on the sample; its errors on the examples are then independent.
      same: All hypotheses obey the same bound, so some hypothesis has such a gap with at most that same probability.
