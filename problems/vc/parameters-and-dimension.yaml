title: Parameters and VC dimension
params:
  d: {integer: [5, 200]}
  k: {integer: [3, 120]}
prompt: |
  Counting a class's real parameters often gives its VC dimension, but not always. Find the VC dimension of each class.
parts:
  separators:
    kind: integer
    infinite: true
    prompt: The classifiers on $\mathbb R^{<< d >>}$ that say $+1$ when $w \cdot x + b \ge 0$.
  redundant:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The classifiers on $\mathbb R$ that say $+1$ when $x \ge t_1 + t_2 + \dots + t_{<< k >>}$, for real $t_i$.
  polygons:
    kind: integer
    infinite: true
    prompt: Convex polygons in the plane with at most << k >> corners, which are $+1$ inside and on the boundary.
  waves:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The classifiers on $\mathbb R$ that say $+1$ when $\sin(\omega x) \ge 0$, for real $\omega$.
