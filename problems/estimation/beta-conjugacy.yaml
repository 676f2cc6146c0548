title: The whole posterior under a Beta prior
params:
  N1: {integer: [2, 14]}
  N0: {integer: [2, 14]}
  a: {integer: [2, 9]}
  b: {integer: [2, 9]}
prompt: |
  The $\mathrm{Beta}(\alpha, \beta)$ density is $\phi^{\alpha-1}(1-\phi)^{\beta-1} / B(\alpha, \beta)$, where
  $B(\alpha, \beta) = (\alpha-1)!\,(\beta-1)! / (\alpha+\beta-1)!$ for whole numbers.

  A drawing pin lands point up with probability $\phi$, and your prior is $\mathrm{Beta}(<< a >>, << b >>)$. In one
  sequence of independent throws it lands point up << N1 >> times and point down << N0 >> times.
parts:
  posterior:
    kind: vector
    whole: true
    prompt: The posterior is $\mathrm{Beta}(\alpha', \beta')$. Give $\alpha'$ and $\beta'$, in that order.
  evidence:
    kind: number
    points: 2
    prompt: |
      The likelihood of the sequence times the prior's density equals $c$ times the posterior's density. What is $c$?
  predict:
    kind: number
    prompt: The probability that the next throw lands point up, averaged over the posterior.
