title: Sample size from the VC dimension, realizable case
params:
  d: {integer: [3, 40]}
  eps: {decimal: [0.02, 0.15], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  The target function belongs to a class of VC dimension $d = << d >>$, and the learner returns a hypothesis that is
  consistent with $M$ i.i.d. examples. With probability at least $1 - \delta$, its true error is at most $\epsilon$ if
  $$M \ge \frac{4}{\epsilon}\log_2\frac{2}{\delta} + \frac{8d}{\epsilon}\log_2\frac{13}{\epsilon}.$$
  Take $\epsilon = << eps >>$ and $\delta = << delta >>$.
parts:
  m:
    kind: integer
    points: 2
    prompt: The least $M$ that this bound certifies.
  sharper:
    kind: integer
    prompt: The guarantee already holds once $M$ is at least the larger of the two terms. The least $M$ that this certifies.
