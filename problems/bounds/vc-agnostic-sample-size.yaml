title: Sample size from the VC dimension, agnostic case
params:
  d: {integer: [3, 40]}
  eps: {decimal: [0.05, 0.25], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  Nothing is assumed about the labels. For a class of VC dimension $d$, with probability at least $1 - \delta$, every
  hypothesis has training and true errors within $\epsilon$ of each other given
  $$M \ge \frac{128d}{\epsilon^2}\ln\frac{64d}{\epsilon^2} + \frac{8}{\epsilon^2}\left(8d\ln\frac{e}{d} + 2\ln\frac{4}{\delta}\right)$$
  i.i.d. examples. Take $d = << d >>$ and $\delta = << delta >>$.
parts:
  m:
    kind: integer
    points: 2
    prompt: The least $M$ that this certifies for $\epsilon = << eps >>$.
  excess:
    kind: integer
    points: 2
    prompt: |
      A learner returns the hypothesis with the lowest training error. You want its true error to be within << eps >>
      of the best true error in the class. Choose the largest $\epsilon$ that guarantees this, and give the least $M$.
