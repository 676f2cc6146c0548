title: Boxes in d dimensions
params:
  low: {integer: [-900, 900]}
prompt: |
  A box in $\mathbb R^d$ is a product of $d$ closed intervals. It labels the points inside it and on its boundary as
  $+1$, and all others as $-1$. Its sides may have length zero, and the empty set counts as a box.
parts:
  dimension:
    kind: formula
    few_answers: true
    variables:
      d: {integer: [1, 30]}
    prompt: The VC dimension, in terms of $d$.
  lower:
    kind: shatter
    points: 3
    class: boxes
    class_params: {d: d}
    for_each: {d: [1, 2, 3]}
    region: [low, low + 2]
    prompt: Prove the lower bound, with a function of $d$.
  upper:
    kind: unshatterable
    points: 4
    class: boxes
    class_params: {d: d}
    for_each: {d: [1, 2, 3, 10]}
    prompt: Prove the upper bound, with a function that works for every $d$.
