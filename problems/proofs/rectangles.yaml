title: The upper bound for rectangles, in steps
prompt: |
  A hypothesis labels a point of the plane with $+1$ if it lies in a closed rectangle whose sides are parallel to the axes,
  and with $-1$ otherwise.
parts:
  proof:
    kind: steps
    points: 4
    prompt: Prove that no set of five points is shattered.
    steps:
      take: Take any five points, and let $E$ hold one leftmost, one rightmost, one lowest and one highest of them.
      spare: $E$ has at most four points, so one of the five, $p$, is not in $E$.
      box: Each coordinate of $p$ lies between that coordinate's least and greatest values on $E$.
      contains: So every rectangle that contains $E$ contains $p$.
      finish: Hence no rectangle labels $E$ with $+1$ and $p$ with $-1$, and the points are not shattered.
      strictly: The point $p$ lies in the convex hull of $E$.
      reversed: So every rectangle that contains $p$ contains a point of $E$.
      exactly: The four extremes are always different points, so $E$ has exactly four.
