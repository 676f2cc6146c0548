title: The upper bound for intervals, in steps
prompt: |
  A hypothesis labels a real number $x$ with $+1$ if $a \le x \le b$, and with $-1$ otherwise.
parts:
  proof:
    kind: steps
    points: 3
    prompt: Prove that no set of three points is shattered.
    steps:
      take: Take any three points, and name them so that $x_1 < x_2 < x_3$.
      suppose: Suppose that some $[a, b]$ labels them $+1$, $-1$, $+1$.
      ends: The two labels $+1$ give $a \le x_1$ and $x_3 \le b$.
      middle: Those inequalities give $a \le x_2 \le b$, so $x_2$ is labelled $+1$.
      finish: This contradicts the label of $x_2$, so the points are not shattered.
      example: It is enough to consider the points 1, 2 and 3, since one set that is not shattered proves an upper bound.
      easy: No $[a, b]$ labels them $-1$, $+1$, $-1$.
      count: An interval has two parameters, and no class shatters more points than it has parameters.
