title: How sample sizes grow with the VC dimension
params:
  outer: {integer: [4, 16]}
  inner: {integer: [8, 24]}
prompt: |
  Suppose that, for a class of VC dimension $d$, a learner needs
  $$m = \frac{<< outer >>}{\epsilon}\left(d \log_2\frac{<< inner >>}{\epsilon} + \log_2\frac{2}{\delta}\right)$$
  examples in the realizable case. Give each answer in big-O form, as tightly as you can.
variables:
  n: {integer: [1, 30]}
parts:
  separators:
    kind: formula
    up_to: order
    variables: {eps: {real: [0, 0.5]}, delta: {real: [0, 0.5]}}
    limit: {n: inf, eps: 0, delta: 0}
    prompt: The sample size for linear separators, with an intercept, on $n$ features.
  quadratics:
    kind: formula
    up_to: order
    variables: {eps: {real: [0, 0.5]}, delta: {real: [0, 0.5]}}
    limit: {n: inf, eps: 0, delta: 0}
    prompt: The sample size for the signs of polynomials of degree at most 2 in $n$ features.
  coupled:
    kind: formula
    up_to: order
    limit: {n: inf}
    prompt: |
      The sample size for those linear separators, in terms of $n$ alone, if you ask for $\epsilon = 1/n$ and
      $\delta = 2^{-n}$.
