title: The MLE of a Gaussian's mean and variance
params:
  centre: {integer: [20, 140]}
  offsets: {list: {integer: [-12, 12]}, length: 4}
  xs: {expr: "[centre + offset for offset in offsets + [-sum(offsets)]]"}
  known: {integer: [centre - 6, centre + 6]}
require:
  - abs(sum(offsets)) <= 12
  - len(unique(xs)) >= 3
prompt: |
  The masses of << len(xs) >> pebbles, in grams, are independent draws from a Gaussian with mean $\mu$ and **variance**
  $\sigma^2$. They are << xs | commas >>.
parts:
  mean:
    kind: number
    prompt: The maximum likelihood estimate of $\mu$.
  variance:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $\sigma^2$, when $\mu$ is estimated too.
  fixed:
    kind: number
    prompt: The maximum likelihood estimate of $\sigma^2$ if instead you are told that $\mu = << known >>$.
