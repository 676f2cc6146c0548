title: Deriving the finite realizable bound
params:
  hypotheses: {integer: [200, 50000]}
  error: {decimal: [0.01, 0.1], step: 0.005}
  risk: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  A class has $H$ hypotheses. Call one *bad* if its true error is at least $\epsilon$. You draw $M$ examples
  independently, and want the chance that some bad hypothesis gets all of them right to be at most $\delta$.
parts:
  one:
    kind: formula
    prompt: The probability that a hypothesis with true error exactly $\epsilon$ gets all $M$ examples right.
    variables: &variables
      H: {integer: [2, 1000]}
      M: {real: [1, 60]}
      eps: {real: [0, 0.5]}
      delta: {real: [0, 0.5]}
  loose:
    kind: formula
    prompt: The upper bound on that probability that $1 - \epsilon \le e^{-\epsilon}$ gives.
    variables: *variables
  excess:
    kind: formula
    prompt: |
      All $H$ hypotheses might be bad. Apply the union bound to your last answer and subtract $\delta$, to get an $f(M)$
      such that $f(M) \le 0$ gives the guarantee.
    variables: *variables
    wrt: M
  size:
    kind: formula
    step: root
    of: excess
    prompt: The real number $M$ at which $f(M) = 0$. Any larger sample is enough.
  m:
    kind: integer
    prompt: The least whole $M$ with $f(M) \le 0$ for $H = << hypotheses >>$, $\epsilon = << error >>$ and $\delta = << risk >>$.
