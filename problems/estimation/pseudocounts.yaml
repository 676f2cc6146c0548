title: A prior as imaginary flips
params:
  a: {integer: [3, 12]}
  b: {integer: [6, 40]}
  level: {choice: [0.6, 0.7, 0.75, 0.8, 0.9]}
  N1: {integer: [3, 15]}
  N0: {integer: [3, 15]}
  target: {decimal: [0.15, 0.85], step: 0.05}
require:
  - a < b
  - abs(N1 / (N1 + N0) - target) >= 0.1
prompt: |
  A coin shows heads with probability $\phi$, and its flips are independent. A $\mathrm{Beta}(\alpha, \beta)$ prior has
  a density proportional to $\phi^{\alpha-1}(1-\phi)^{\beta-1}$.
parts:
  imagined:
    kind: vector
    whole: true
    prompt: |
      Whatever the data, the MAP estimate under $\mathrm{Beta}(<< a >>, << b >>)$ is the MLE of the data together with
      some imaginary flips. How many imaginary heads, and how many imaginary tails?
  run:
    kind: integer
    prompt: |
      Under that prior, the least number of flips, all of them heads, that brings the MAP estimate to << level >> or more.
  design:
    kind: checker
    answer: integers
    points: 2
    prompt: |
      Another coin gives << N1 >> heads and << N0 >> tails. Find whole numbers $\alpha \ge 2$ and $\beta \ge 2$, in that
      order, for which its MAP estimate is exactly << target >>.
