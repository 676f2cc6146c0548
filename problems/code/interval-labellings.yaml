title: Listing the labellings of a union of intervals
params:
  k: {choice: [2, 3]}
prompt: |
  A hypothesis is a union of at most << k >> closed intervals of the real line, and may be empty. It labels a point $+1$
  if the point lies in the union, and $-1$ otherwise.

  In both functions, `points` is a list of one or more numbers. They are in no particular order, and **some may be
  equal**.
parts:
  labellings:
    kind: function
    points: 4
    prompt: |
      Every labelling that the class gives `points`, each once. A labelling is a list or tuple with $+1$ or $-1$ for
      each entry of `points`, in the same order.
    inputs:
      points: {list: {integer: [-20, 20]}, length: {integer: [1, 8]}}
    returns: integers
    unordered: true
    cases: 10
    examples:
      - {points: [4, 1, 4]}
    edges:
      - {points: [3, 3, 3]}
      - {points: [9, 2, 7, 4, 2, 0, 11, 5, 13]}
  count:
    kind: function
    points: 2
    prompt: How many labellings there are. There can be 200 points, so listing them is too slow.
    inputs:
      points: {list: {integer: [-500, 500]}, length: {integer: [1, 200]}}
    returns: integer
    cases: 10
    examples:
      - {points: [4, 1, 4]}
