title: The VC dimension of rectangles
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A rectangle with sides parallel to the axes labels the points inside it and on its boundary as $+1$, and all others
  as $-1$. Its width or height may be zero, and the empty set counts as a rectangle.

  The VC dimension is $v$ when **some** set of $v$ points is shattered and **every** set of $v + 1$ points is not.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of these rectangles.
  lower:
    kind: shatter
    points: 3
    class: boxes
    class_params: {d: 2}
    pinned: [[px, py]]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 4
    class: boxes
    class_params: {d: 2}
    prompt: Prove the upper bound.
