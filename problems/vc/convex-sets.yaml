title: Convex sets
params:
  px: {integer: [-30, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A closed convex set in the plane labels its points as $+1$, and all others as $-1$. The empty set is convex.
parts:
  shatter:
    kind: shatter
    points: 3
    class: convex_sets
    for_each: {n: [1, 2, 4, 7]}
    size: n
    pinned: [[px, py]]
    prompt: Write a function that shatters $n$ points. Its method should work for any $n$.
  learning:
    kind: choice
    few_answers: true
    prompt: What follows from such a construction?
    options:
      no_bound: No number of examples is enough to learn convex sets under every distribution.
      every_set: Every finite set of points in the plane is shattered.
      never: Convex sets cannot be learned under any distribution.
      polynomial: The number of labellings of $m$ points grows as a polynomial in $m$.
