title: VC bounds as functions
params:
  delta: {decimal: [0.005, 0.2], step: 0.001}
prompt: |
  For a class of VC dimension $d$ and $M$ i.i.d. examples, each of these holds with probability at least $1 - \delta$,
  where $\delta = << delta >>$.

  - If the target is in the class and $M \ge \frac{8}{\epsilon}\left(2d\ln\frac{16e}{\epsilon} + \ln\frac{2}{\delta}\right)$,
    every consistent hypothesis has true error at most $\epsilon$.
  - If $M \ge d$, every hypothesis has $R(h) \le \hat R(h) + \sqrt{\frac{2d\ln(eM/d)}{M}} + \sqrt{\frac{\ln(1/\delta)}{2M}}$.
parts:
  sample_size:
    kind: function
    points: 2
    prompt: The least $M$ that the first statement certifies.
    inputs:
      d: {integer: [1, 200]}
      eps: {decimal: [0.005, 0.5], step: 0.005}
    returns: integer
    examples:
      - {d: 3, eps: 0.1}
  true_error:
    kind: function
    points: 3
    prompt: |
      The second statement's bound on $R(h)$, for training error `train`. An error is never above 1, so return 1 if the
      bound is larger than that, and also if $M < d$, where the statement does not apply.
    inputs:
      train: {decimal: [0, 0.4], step: 0.01}
      d: {integer: [1, 50]}
      M: {integer: [1, 1000000]}
    cases: 40
    examples:
      - {train: 0.1, d: 3, M: 10000}
    edges:
      - {train: 0.3, d: 10, M: 20}
      - {train: 0, d: 100, M: 37}
      - {train: 0, d: 100, M: 5}
