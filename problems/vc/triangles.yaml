title: The VC dimension of triangles
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  Call the intersection of at most three closed half-planes a **triangle**; it may be unbounded or empty. A triangle
  labels its points as $+1$, and all other points of the plane as $-1$.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of triangles.
  lower:
    kind: shatter
    points: 4
    class: polygons
    class_params: {k: 3}
    pinned: [[px, py]]
    prompt: Prove the lower bound. You may compute the witnesses with code.
  upper:
    kind: unshatterable
    points: 4
    class: polygons
    class_params: {k: 3}
    prompt: Prove the upper bound.
