title: The confidence that a sample buys
params:
  H: {integer: [200, 20000]}
  eps: {decimal: [0.02, 0.1], step: 0.005}
  M: {integer: ["(ln(H) + 2) / eps", "(ln(H) + 7) / eps"]}
  N: {integer: ["(ln(H) + 3) / (2 * eps^2)", "(ln(H) + 8) / (2 * eps^2)"]}
prompt: |
  For a finite class and $M$ i.i.d. examples, two guarantees each hold with probability at least $1 - \delta$.

  - If $M \ge \frac{1}{\epsilon}(\ln|\mathcal H| + \ln\frac{1}{\delta})$, every hypothesis with no training error has
    true error at most $\epsilon$.
  - If $M \ge \frac{1}{2\epsilon^2}(\ln|\mathcal H| + \ln\frac{2}{\delta})$, every hypothesis has training and true
    errors within $\epsilon$ of each other.

  Take $|\mathcal H| = << H >>$ and $\epsilon = << eps >>$.
parts:
  realizable:
    kind: number
    points: 2
    prompt: The smallest $\delta$ that the first guarantee allows with << M >> examples.
  agnostic:
    kind: number
    points: 2
    prompt: The smallest $\delta$ that the second allows with << N >> examples.
