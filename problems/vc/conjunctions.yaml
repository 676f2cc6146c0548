title: Monotone conjunctions
params:
  pin: {list: {integer: [0, 1]}, length: 12}
require:
  - 4 <= sum(pin) <= 9
prompt: |
  A monotone conjunction on $\{0, 1\}^n$ picks some of the $n$ positions. It labels $x$ as $+1$ when $x$ has a 1 in all
  of them, and as $-1$ otherwise. The conjunction that picks no position labels everything $+1$.
parts:
  dimension:
    kind: formula
    few_answers: true
    variables:
      n: {integer: [1, 30]}
    prompt: The VC dimension, in terms of $n$.
  example:
    kind: shatter
    points: 2
    class: monotone_conjunctions
    class_params: {n: 12}
    size: 3
    pinned: [pin]
    prompt: Shatter three points when $n = 12$.
  lower:
    kind: shatter
    points: 2
    few_answers: true
    class: monotone_conjunctions
    class_params: {n: n}
    for_each: {n: [1, 2, 3, 5]}
    prompt: Prove the lower bound, with a function of $n$.
  upper:
    kind: unshatterable
    points: 3
    class: monotone_conjunctions
    class_params: {n: n}
    for_each: {n: [2, 3, 20]}
    prompt: Prove the upper bound, with a function that works for every $n$.
