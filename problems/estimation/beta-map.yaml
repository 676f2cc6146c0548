title: MLE and MAP for a coin with a Beta prior
params:
  N1: {integer: [3, 40]}
  N0: {integer: [2, 40]}
  a: {integer: [2, 12]}
  b: {integer: [2, 12]}
prompt: |
  A coin shows heads with probability $\phi$. Your prior on $\phi$ is $\mathrm{Beta}(\alpha, \beta)$, whose density is
  proportional to $\phi^{\alpha-1}(1-\phi)^{\beta-1}$, with $\alpha = << a >>$ and $\beta = << b >>$. Independent flips
  then give << N1 >> heads and << N0 >> tails.
figures:
  prior:
    alt: The density of the Beta(<< a >>, << b >>) prior between 0 and 1.
    curves: {prior: "x^(a - 1) * (1 - x)^(b - 1) / beta(a, b)"}
    x: [0, 1]
    x_label: φ
    y_label: density
parts:
  mle:
    kind: number
    prompt: The maximum likelihood estimate of $\phi$.
  map:
    kind: number
    points: 2
    prompt: The maximum a posteriori (MAP) estimate of $\phi$.
  estimate:
    kind: function
    points: 3
    prompt: |
      The MAP estimate for any counts and any Beta prior. You may assume $\alpha \ge 1$, $\beta \ge 1$ and at least
      one flip; $\alpha$ and $\beta$ need not be whole numbers.
    inputs:
      heads: {integer: [1, 200]}
      tails: {integer: [1, 200]}
      alpha: {decimal: [1.5, 30], step: 0.5}
      beta: {decimal: [1.5, 30], step: 0.5}
    cases: 10
    examples:
      - {heads: 70, tails: 45, alpha: 20.5, beta: 14}
    edges:
      - {heads: 0, tails: 6, alpha: 3, beta: 2}
      - {heads: 5, tails: 0, alpha: 2, beta: 4}
      - {heads: 0, tails: 4, alpha: 1, beta: 1}
      - {heads: 1, tails: 0, alpha: 1, beta: 1}
      - {heads: 3, tails: 1, alpha: 1, beta: 9}
      - {heads: 2, tails: 7, alpha: 4, beta: 1}
