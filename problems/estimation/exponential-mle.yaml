title: The rate of an exponential distribution
params:
  speed: {decimal: [0.15, 0.6], step: 0.05}
  xs: {data: exponential, rate: speed, size: {integer: [5, 9]}, decimals: 1}
  wait: {integer: [2, 8]}
prompt: |
  The gaps between calls to a help desk, in minutes, are independent and exponentially distributed with an unknown
  **rate** $\lambda > 0$, so each has the density $f(x \mid \lambda) = \lambda e^{-\lambda x}$ for $x \ge 0$. You time
  << len(xs) >> gaps:

  << xs | commas >>
parts:
  rate:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $\lambda$.
  loglik:
    kind: number
    prompt: The natural logarithm of the likelihood at your estimate.
  longer:
    kind: number
    prompt: Under the fitted distribution, the probability that the next gap lasts more than << wait >> minutes.
