title: How sample sizes grow for a finite class
params:
  values: {integer: [3, 9]}
prompt: |
  For a class of $H$ hypotheses, $m$ examples are enough in the realizable case once $H e^{-\epsilon m} \le \delta$, and
  in the agnostic case once $2H e^{-2m\epsilon^2} \le \delta$. Give each answer in big-O form, as tightly as you can.
variables:
  eps: {real: [0, 0.5]}
  delta: {real: [0, 0.5]}
parts:
  realizable:
    kind: formula
    up_to: order
    variables: {H: {integer: [2, 1000]}}
    limit: {H: inf, eps: 0, delta: 0}
    prompt: The least $m$ that meets the realizable condition.
  agnostic:
    kind: formula
    up_to: order
    variables: {H: {integer: [2, 1000]}}
    limit: {H: inf, eps: 0, delta: 0}
    prompt: The least $m$ that meets the agnostic condition.
  rules:
    kind: formula
    up_to: order
    variables: {n: {integer: [1, 30]}}
    limit: {n: inf, eps: 0, delta: 0}
    prompt: |
      The realizable sample size when a hypothesis chooses one of << values >> tests for each of $n$ features.
  orderings:
    kind: formula
    up_to: order
    variables: {n: {integer: [2, 30]}}
    limit: {n: inf, eps: 0, delta: 0}
    prompt: The agnostic sample size when a hypothesis is an ordering of $n$ given rules.
