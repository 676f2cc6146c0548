title: A sine wave with one parameter
params:
  c: {integer: [3, 999]}
prompt: |
  For a real number $q$, the classifier $h_q$ labels $x \in \mathbb R$ as $+1$ when $\sin(\pi q x) \ge 0$, and as $-1$
  otherwise. In other words, $h_q(x) = +1$ exactly when $qx \bmod 2$ lies in $[0, 1]$.
parts:
  shatter:
    kind: shatter
    points: 4
    class: sines
    for_each: {n: [1, 2, 4, 7]}
    size: n
    pinned: [c]
    prompt: Write a function that shatters $n$ points. What does doubling $x$ do to the binary digits of $qx$?
  lesson:
    kind: choice
    few_answers: true
    prompt: What does such a construction show?
    options:
      unrelated: The number of a class's parameters does not limit its VC dimension.
      every_set: Every finite set of points on the line is shattered by this class.
      at_least: A class's VC dimension is always at least the number of its parameters.
      learnable: A class with one parameter can be learned from few examples.
