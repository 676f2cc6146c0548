title: An MLE that no derivative finds
params:
  top: {integer: [20, 99]}
  xs: {list: {decimal: [1, top], step: 0.5}, length: 4, distinct: true}
  wide: {integer: [100, 200], step: 10}
prompt: |
  A bus comes every $\theta$ minutes, so your wait has the density $1/\theta$ for $0 \le x \le \theta$ and 0 elsewhere.
  On four independent days you wait << xs | commas >> minutes.
parts:
  mle:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $\theta$.
  ratio:
    kind: number
    prompt: The likelihood at your estimate divided by the likelihood at $\theta = << wide >>$.
  why:
    kind: written
    points: 2
    prompt: In two or three sentences, explain why setting the log-likelihood's derivative to zero does not find this MLE.
