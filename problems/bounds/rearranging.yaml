title: One bound, solved for each variable
params:
  c: {integer: [2, 9]}
  b: {integer: [3, 12]}
prompt: |
  A generous version of the agnostic bound for a class of $H$ hypotheses says that, with probability at least
  $1 - \delta$ over $M$ i.i.d. examples, training and true errors differ by at most
  $$\epsilon = \sqrt{\frac{<< c >>\,(\ln H + \ln(<< b >>/\delta))}{M}}.$$
  Treat all four variables as real numbers.
parts:
  examples:
    kind: formula
    prompt: Solve for $M$.
    variables:
      H: {real: [2, 1000]}
      eps: {real: [0.01, 0.5]}
      delta: {real: [0, 0.5]}
  risk:
    kind: formula
    prompt: Solve for $\delta$.
    variables:
      H: {real: [2, 1000]}
      eps: {real: [0.01, 0.5]}
      M: {real: [10, 1000]}
  hypotheses:
    kind: formula
    prompt: Solve for $H$.
    variables:
      M: {real: [10, 1000]}
      eps: {real: [0.01, 0.5]}
      delta: {real: [0, 0.5]}
