title: The confidence that a VC bound gives
params:
  d: {integer: [3, 15]}
  eps: {decimal: [0.05, 0.2], step: 0.01}
  M: {computed: realizable_size}
  N: {computed: agnostic_size}
prompt: |
  For a class of VC dimension $d = << d >>$ and $M \ge d$ i.i.d. examples, each of these holds with probability at least
  $1 - \delta$, for $\delta \le 1/2$.

  - Every hypothesis with no training error has true error at most
    $\frac{2}{M}\left(d\log_2\frac{2eM}{d} + \log_2\frac{2}{\delta}\right)$.
  - Every hypothesis has training and true errors within $\sqrt{\frac{8d\ln(2eM/d) + 8\ln(4/\delta)}{M}}$ of each other.
parts:
  realizable:
    kind: number
    points: 2
    prompt: The smallest $\delta$ that makes the first bound at most << eps >> with << M >> examples.
  agnostic:
    kind: number
    points: 2
    prompt: The smallest $\delta$ that makes the second at most << eps >> with << N >> examples.
