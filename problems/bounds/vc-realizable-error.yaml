title: The error of a consistent learner
params:
  d: {integer: [3, 30]}
  M: {integer: [5000, 100000], step: 500}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  eps: {decimal: [0.02, 0.15], step: 0.005}
prompt: |
  Suppose $M \ge d$ and $\delta \le 1/2$. With probability at least $1 - \delta$ over $M$ i.i.d. examples, every
  hypothesis with no training error, in a class of VC dimension $d$, has true error
  $$R(h) \le \frac{2}{M}\left(d\log_2\frac{2eM}{d} + \log_2\frac{2}{\delta}\right).$$
  Take $d = << d >>$ and $\delta = << delta >>$.
parts:
  error:
    kind: number
    points: 2
    prompt: The bound for $M = << M >>$.
  m:
    kind: integer
    points: 3
    prompt: The least $M \ge d$ for which the bound is at most << eps >>. You will need to search for it.
