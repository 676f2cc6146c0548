title: A coin that always lands the same way
params:
  N: {integer: [3, 30]}
  side: {choice: [heads, tails]}
  N1: {expr: "N if side == 'heads' else 0"}
  N0: {expr: N - N1}
  guess: {decimal: [0.1, 0.9], step: 0.1}
  a: {decimal: [0.1, 0.9], step: 0.1}
  b: {decimal: [0.1, 0.9], step: 0.1}
prompt: |
  A coin shows heads with probability $\phi$, where $0 \le \phi \le 1$. All << N >> of your independent flips are
  << side >>. Let $\ell(\phi)$ be the natural logarithm of their likelihood.
parts:
  slope:
    kind: number
    prompt: The derivative $d\ell/d\phi$ at $\phi = << guess >>$.
  mle:
    kind: number
    few_answers: true
    prompt: The maximum likelihood estimate of $\phi$.
  stationary:
    kind: number
    prompt: |
      Now take a Beta prior, with density proportional to $\phi^{\alpha-1}(1-\phi)^{\beta-1}$, where
      $\alpha = << a >>$ and $\beta = << b >>$. Write down the derivative of the log-posterior, set it to zero and solve
      for $\phi$, ignoring for now the range of $\phi$. What do you get?
  shape:
    kind: choice
    prompt: What does that posterior's density do on $0 < \phi < 1$?
    options:
      left: It grows without bound as $\phi$ approaches 0.
      right: It grows without bound as $\phi$ approaches 1.
      peak: It has a single peak strictly between 0 and 1.
      flat: It is constant.
      improper: Its integral is infinite, so it cannot be normalised.
