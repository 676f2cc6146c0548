title: The largest class that the data can support
params:
  eps: {decimal: [0.02, 0.1], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  M: {integer: [12 / eps, 19 / eps]}
  N: {integer: [6 / eps^2, 9 / eps^2]}
prompt: |
  You are choosing how rich a finite class to use, for $\epsilon = << eps >>$ and $\delta = << delta >>$. With $M$ i.i.d.
  examples, the realizable guarantee needs $M \ge \frac{1}{\epsilon}(\ln|\mathcal H| + \ln\frac{1}{\delta})$, and the
  agnostic one needs $M \ge \frac{1}{2\epsilon^2}(\ln|\mathcal H| + \ln\frac{2}{\delta})$.
parts:
  realizable:
    kind: integer
    points: 2
    prompt: The largest $|\mathcal H|$ for which << M >> examples meet the realizable condition.
  agnostic:
    kind: integer
    points: 2
    prompt: The largest $|\mathcal H|$ for which << N >> examples meet the agnostic condition.
