title: The least sample size for an implicit bound
params:
  d: {integer: [2, 20]}
  eps: {decimal: [0.05, 0.2], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  For a class of VC dimension $d$ and $M \ge d$ i.i.d. examples, each of these holds for all hypotheses with probability
  at least $1 - \delta$:
  $$|R(h) - \hat R(h)| \le \sqrt{\frac{8d\ln(2eM/d) + 8\ln(4/\delta)}{M}}$$
  $$R(h) - \hat R(h) \le \sqrt{\frac{2d\ln(eM/d)}{M}} + \sqrt{\frac{\ln(1/\delta)}{2M}}$$
  Neither can be rearranged for $M$ with elementary functions, so search. Take $\delta = << delta >>$.
parts:
  two_sided:
    kind: integer
    points: 2
    prompt: For $d = << d >>$, the least $M \ge d$ that makes the first right-hand side at most << eps >>.
  one_sided:
    kind: integer
    points: 2
    prompt: The same for the second.
  search:
    kind: function
    points: 3
    prompt: |
      The least $M$ for the first bound, for any VC dimension `dimension` and any `target` below 1. Answers reach
      hundreds of millions, so counting up one at a time is too slow.
    inputs:
      dimension: {integer: [1, 200]}
      target: {decimal: [0.01, 0.99], step: 0.01}
    returns: integer
    cases: 8
    examples:
      - {dimension: 50, target: 0.25}
