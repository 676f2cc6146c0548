title: The generalization gap from the VC dimension
params:
  d: {integer: [3, 25]}
  M: {integer: [30000, 400000], step: 1000}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  train: {decimal: [0.02, 0.2], step: 0.001}
prompt: |
  With probability at least $1 - \delta$ over $M \ge d$ i.i.d. examples, every hypothesis in a class of VC dimension $d$
  has true error $R(h)$ and training error $\hat R(h)$ with
  $$|R(h) - \hat R(h)| \le \sqrt{\frac{8d\ln(2eM/d) + 8\ln(4/\delta)}{M}}.$$
  Take $d = << d >>$, $M = << M >>$ and $\delta = << delta >>$.
parts:
  gap:
    kind: number
    points: 2
    prompt: The value of the right-hand side.
  upper:
    kind: number
    prompt: The upper bound on the true error of a hypothesis with training error << train >>.
  more:
    kind: number
    prompt: The right-hand side with four times as many examples.
