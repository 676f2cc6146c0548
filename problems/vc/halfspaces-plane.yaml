title: The VC dimension of lines in the plane
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A linear classifier labels $(x, y)$ as $+1$ when $w_1 x + w_2 y + b \ge 0$, and as $-1$ otherwise. So a point on the
  line is $+1$. Any $w_1$, $w_2$ and $b$ are allowed, zeros included.

  The VC dimension is $v$ when **some** set of $v$ points is shattered and **every** set of $v + 1$ points is not.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of these classifiers.
  lower:
    kind: shatter
    points: 3
    class: halfspaces
    class_params: {d: 2}
    pinned: [[px, py]]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 4
    class: halfspaces
    class_params: {d: 2}
    prompt: Prove the upper bound.
