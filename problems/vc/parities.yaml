title: Parity functions
params:
  width: {integer: [5, 7]}
  pin: {list: {integer: [0, 1]}, length: width}
require:
  - sum(pin) >= 2
prompt: |
  A parity on $\{0, 1\}^n$ picks some of the $n$ positions. It labels $x$ as $+1$ when the bits of $x$ in those positions
  have an odd sum, and as $-1$ otherwise. The parity that picks no position labels everything $-1$.
parts:
  dimension:
    kind: formula
    few_answers: true
    variables:
      n: {integer: [1, 30]}
    prompt: The VC dimension, in terms of $n$.
  lower:
    kind: shatter
    points: 3
    class: parities
    class_params: {n: width}
    pinned: [pin]
    prompt: Prove the lower bound for $n = << width >>$. You may compute the witnesses with code.
  upper:
    kind: unshatterable
    points: 4
    class: parities
    class_params: {n: n}
    for_each: {n: [2, 3, 24]}
    prompt: Prove the upper bound, with a function that works for every $n$.
