title: What more data buys
params:
  M: {integer: [200, 9900], step: 100}
  gap: {decimal: [0.06, 0.36], step: 0.006}
  root: {choice: [2, 3, 4, 5, 6, 10]}
  times: {expr: root^2}
  shrink: {integer: [2, 6]}
  C: {integer: [2, 9]}
  d: {integer: [3, 20]}
  doublings: {integer: [8, 11]}
  size: {expr: d * 2^doublings}
  inverse_delta: {choice: [8, 16, 32, 64]}
require:
  - root != shrink
prompt: |
  For VC dimension $d$ and $M > d$ i.i.d. examples, the agnostic gap between true and training error, and the realizable
  true error, are bounded by
  $$O\left(\sqrt{\frac{d + \log(1/\delta)}{M}}\right) \quad\text{and}\quad O\left(\frac{d\log(M/d) + \log(1/\delta)}{M}\right).$$
  For this exercise, treat each as exactly a constant times the expression shown.
parts:
  smaller:
    kind: number
    prompt: With << M >> examples the agnostic bound is << gap >>. What is it with << times >> times as many?
  needed:
    kind: integer
    prompt: How many examples in all would make it << shrink >> times smaller than << gap >>?
  realizable:
    kind: number
    points: 2
    prompt: |
      The realizable bound with the constant << C >>, logarithms to base 2, $d = << d >>$,
      $M = << size >> = << d >> \cdot 2^{<< doublings >>}$ and $\delta = 1/<< inverse_delta >>$.
