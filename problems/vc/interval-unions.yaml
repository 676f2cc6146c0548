title: Unions of k intervals
params:
  low: {integer: [-900, 900]}
prompt: |
  A union of at most $k$ closed intervals labels the points of $\mathbb R$ that it covers as $+1$, and all others as
  $-1$. The empty union is allowed.
parts:
  dimension:
    kind: formula
    few_answers: true
    variables:
      k: {integer: [1, 30]}
    prompt: The VC dimension, in terms of $k$.
  lower:
    kind: shatter
    points: 3
    class: interval_unions
    class_params: {k: k}
    for_each: {k: [1, 2, 3]}
    region: [low, low + 10]
    prompt: Prove the lower bound, with a function of $k$.
  upper:
    kind: unshatterable
    points: 3
    class: interval_unions
    class_params: {k: k}
    for_each: {k: [1, 2, 3, 12]}
    prompt: Prove the upper bound, with a function that works for every $k$.
