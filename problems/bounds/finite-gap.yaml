title: From training error to true error
params:
  H: {integer: [100, 100000], step: 50}
  M: {integer: [2000, 40000], step: 1000}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  train: {decimal: [0.08, 0.25], step: 0.001}
prompt: |
  With probability at least $1 - \delta$ over $M$ i.i.d. examples, every hypothesis $h$ of a finite class has true error
  $R(h)$ and training error $\hat R(h)$ with
  $$|R(h) - \hat R(h)| \le \sqrt{\frac{\ln|\mathcal H| + \ln(2/\delta)}{2M}}.$$
  Take $|\mathcal H| = << H >>$, $M = << M >>$ and $\delta = << delta >>$. The lowest training error in the class is
  << train >>, and $\hat h$ attains it.
parts:
  gap:
    kind: number
    points: 2
    prompt: The value of the right-hand side.
  upper:
    kind: number
    prompt: The upper bound that this gives on $R(\hat h)$.
  best:
    kind: number
    prompt: The lower bound that it gives on the true error of the best hypothesis in the class.
