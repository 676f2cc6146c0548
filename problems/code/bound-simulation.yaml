title: A bound against the true gap
params:
  delta: {decimal: [0.02, 0.2], step: 0.002}
prompt: |
  Each of $H$ hypotheses has true error $\frac12$, and errs on each of $M$ examples independently of the other examples
  and hypotheses. The **gap** of a sample is the largest $|\hat R(h) - R(h)|$ among them.

  By Hoeffding's inequality and the union bound, the gap exceeds $\epsilon = \sqrt{\ln(2H/\delta) / (2M)}$ with a chance
  of at most $\delta$. Take $\delta = << delta >>$.
parts:
  gap:
    kind: function
    points: 2
    prompt: Simulate one sample, and return its gap.
    inputs:
      H: {integer: [1, 30]}
      M: {integer: [5, 100]}
    random: {draws: 2000}
    cases: 2
  ratio:
    kind: function
    points: 3
    prompt: The mean gap over `trials` simulated samples, divided by $\epsilon$. Use NumPy, as loops are too slow.
    inputs:
      H: {integer: [1, 20]}
      M: {integer: [4, 30]}
      trials: 50000
    random: {average_of: trials, between: [0, "0.5 / sqrt(ln(2 * H / delta) / (2 * M))"]}
    cases: 3
  chance:
    kind: function
    points: 2
    prompt: The bound $\epsilon$, and the exact chance that the gap exceeds it, from the binomial distribution.
    inputs:
      H: {integer: [1, 1000]}
      M: {integer: [20, 400]}
    returns: {epsilon: number, chance: number}
    cases: 10
