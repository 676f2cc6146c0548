title: Sauer's lemma inside a bound
params:
  d: {integer: [3, 7]}
  n: {integer: [10, 60]}
  M: {integer: [5000, 90000], step: 500}
  eps: {decimal: [0.05, 0.2], step: 0.005}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
prompt: |
  The growth function $g(n)$ of a class is the largest number of labellings that it gives any $n$ points. For VC
  dimension $d$, Sauer's lemma says $g(n) \le \Phi_d(n) = \sum_{i=0}^{d}\binom{n}{i}$. With probability at least
  $1 - \delta$ over $M$ i.i.d. examples, every hypothesis has training and true errors within
  $$\sqrt{\frac{8}{M}\ln\frac{4\,g(2M)}{\delta}}$$
  of each other. Take $d = << d >>$ and $\delta = << delta >>$.
parts:
  labellings:
    kind: integer
    prompt: The value of $\Phi_d(<< n >>)$.
  polynomial:
    kind: number
    prompt: For $n \ge d$, $\Phi_d(n) \le (en/d)^d$. The value of that simpler bound at $n = << n >>$.
  gap:
    kind: number
    points: 2
    prompt: The bound on the gap for $M = << M >>$, with $g$ replaced by $\Phi_d$.
  m:
    kind: integer
    points: 2
    prompt: With $g(n)$ replaced by $n^d + 1$ instead, the least $M$ for which the bound is at most << eps >>.
