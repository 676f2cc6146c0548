title: The largest VC dimension that the data can support
params:
  eps: {decimal: [0.05, 0.15], step: 0.01}
  delta: {choice: [0.01, 0.02, 0.05, 0.1]}
  M: {integer: [20000, 300000], step: 1000}
  N: {integer: [500000, 4000000], step: 10000}
prompt: |
  You are choosing a class, of VC dimension $d$, for $\epsilon = << eps >>$ and $\delta = << delta >>$. With $M$ i.i.d.
  examples, the realizable guarantee needs
  $$M \ge \frac{4}{\epsilon}\log_2\frac{2}{\delta} + \frac{8d}{\epsilon}\log_2\frac{13}{\epsilon},$$
  and the agnostic one needs $d \le M$ and
  $$\sqrt{\frac{8d\ln(2eM/d) + 8\ln(4/\delta)}{M}} \le \epsilon.$$
parts:
  realizable:
    kind: integer
    points: 2
    prompt: The largest $d$ for which << M >> examples meet the realizable condition.
  agnostic:
    kind: integer
    points: 2
    prompt: The largest $d$ for which << N >> examples meet the agnostic condition. You will need to search for it.
