title: A finite class that contains the target
params:
  H: {integer: [200, 50000]}
  eps: {decimal: [0.01, 0.1], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  confidence: {expr: 1 - delta}
  available: {integer: [500, 5000], step: 10}
prompt: |
  The target function belongs to a class of $|\mathcal H| = << H >>$ hypotheses, and the learner returns one that makes
  no mistake on $M$ i.i.d. examples. With probability at least $1 - \delta$, its true error is at most $\epsilon$ if
  $$M \ge \frac{1}{\epsilon}\left(\ln|\mathcal H| + \ln\frac{1}{\delta}\right).$$
  You want confidence << confidence >>.
parts:
  m:
    kind: integer
    points: 2
    prompt: The least $M$ for which this guarantees a true error of at most << eps >>.
  error:
    kind: number
    points: 2
    prompt: The smallest $\epsilon$ that it guarantees with << available >> examples.
