title: The VC dimension of squares
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A square with sides parallel to the axes labels the points inside it and on its boundary as $+1$, and all others as
  $-1$. Its side may be zero, and the empty set counts as a square.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of these squares.
  lower:
    kind: shatter
    points: 3
    class: squares
    pinned: [[px, py]]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 4
    class: squares
    prompt: Prove the upper bound.
