title: The VC dimension of discs
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A disc, with any centre and radius, labels the points inside it and on its boundary as $+1$, and all others as $-1$.
  The empty set counts as a disc.
parts:
  dimension:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of discs in the plane.
  lower:
    kind: shatter
    points: 3
    class: discs
    pinned: [[px, py]]
    prompt: Prove the lower bound.
  upper:
    kind: unshatterable
    points: 4
    class: discs
    prompt: Prove the upper bound. A labelling may be possible although its opposite is not.
