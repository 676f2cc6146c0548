title: Recovering the data from a likelihood curve
params:
  N: {integer: [6, 11]}
  N1: {integer: [1, N - 1]}
  rival: {decimal: [0.15, 0.85], step: 0.05}
  a: {integer: [2, 12]}
  b: {integer: [2, 12]}
require:
  - abs(N1 / N - rival) >= 0.1
prompt: |
  A coin with probability $\phi$ of heads was flipped << N >> times, independently. The record is lost, but the figure
  shows the likelihood $L(\phi)$ of the sequence, scaled so that its peak has height 1.
figures:
  likelihood:
    alt: A curve that is 0 at both ends and has a single peak near << (N1 / N) | sig(2) >>.
    curves: {likelihood: "(x * N / N1)^N1 * ((1 - x) * N / (N - N1))^(N - N1)"}
    x: [0, 1]
    x_label: φ
    y_label: scaled likelihood
parts:
  heads:
    kind: integer
    few_answers: true
    prompt: The number of heads.
  height:
    kind: number
    prompt: The height of the curve at $\phi = << rival >>$. Calculate it, since the figure is not precise enough.
  map:
    kind: number
    prompt: The MAP estimate of $\phi$ under a prior density proportional to $\phi^{<< a - 1 >>}(1-\phi)^{<< b - 1 >>}$.
