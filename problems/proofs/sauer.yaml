title: Proving Sauer's lemma
params:
  d: {integer: [3, 7]}
  m: {integer: [15, 90]}
prompt: |
  Let $\Phi_d(m) = \sum_{i=0}^{d} \binom{m}{i}$. Sauer's lemma says that a set $A$ of labellings of $m$ points which
  shatters no $d + 1$ of them has at most $\Phi_d(m)$ members. It is clear when $m = 0$ or $d = 0$. Let $m, d \ge 1$, and
  assume the lemma for $m - 1$ points and every $d$.
parts:
  proof:
    kind: steps
    points: 4
    prompt: Complete the induction.
    steps:
      split: >
        Delete the last point. Let $B$ hold the labellings of the rest that extend to a member of $A$, and $C$ those that
        extend in both ways.
      count: Each labelling in $C$ stands for two members of $A$, and each other one in $B$ for one, so $|A| = |B| + |C|$.
      first: Any set that $B$ shatters, $A$ shatters too, so by induction $|B| \le \Phi_d(m - 1)$.
      larger: If $C$ shatters a set, then $A$ shatters that set together with the last point.
      second: So $C$ shatters no $d$ points, and by induction $|C| \le \Phi_{d-1}(m - 1)$.
      pascal: By the count and the two bounds, $|A| \le \Phi_d(m - 1) + \Phi_{d-1}(m - 1)$, which is $\Phi_d(m)$ by Pascal's rule.
      double: Each labelling in $B$ stands for two members of $A$, so $|A| = 2|B|$.
      smaller: $B$ has lost a point, so it shatters no $d$ points, and $|B| \le \Phi_{d-1}(m - 1)$.
  most:
    kind: integer
    prompt: The most labellings that a class of VC dimension << d >> can give to << m >> points.
