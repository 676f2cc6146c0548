title: The same flips under three priors
params:
  N1: {integer: [3, 30]}
  N0: {integer: [2, 30]}
  a: {integer: [2, 7]}
  b: {integer: [2, 7]}
  k: {integer: [41, 151], step: 10}
require:
  - abs(N1 - N0) >= 4
prompt: |
  Three people watch the same coin give << N1 >> heads and << N0 >> tails in independent flips. Each has a Beta prior on
  its probability $\phi$ of heads; the $\mathrm{Beta}(\alpha, \beta)$ density is proportional to
  $\phi^{\alpha-1}(1-\phi)^{\beta-1}$.
figures:
  priors:
    alt: The three priors. Beta(1, 1) is flat, Beta(<< a >>, << b >>) is a broad hump and Beta(<< k >>, << k >>) is a narrow spike at one half.
    curves:
      Beta(1, 1): "1"
      Beta(<< a >>, << b >>): "x^(a - 1) * (1 - x)^(b - 1) / beta(a, b)"
      Beta(<< k >>, << k >>): "(x * (1 - x))^(k - 1) / beta(k, k)"
    x: [0, 1]
    x_label: φ
    y_label: density
parts:
  flat:
    kind: number
    prompt: The MAP estimate under $\mathrm{Beta}(1, 1)$.
  weak:
    kind: number
    prompt: The MAP estimate under $\mathrm{Beta}(<< a >>, << b >>)$.
  strong:
    kind: number
    prompt: The MAP estimate under $\mathrm{Beta}(<< k >>, << k >>)$.
  weight:
    kind: number
    prompt: |
      The last estimate is a weighted average, $w \cdot \text{MLE} + (1 - w) \cdot \frac12$. What is the weight $w$ on
      the data?
