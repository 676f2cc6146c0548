title: The VC dimension of a union of two classes
params:
  a: {integer: [3, 40]}
  b: {integer: [3, 40]}
require: [a != b]
prompt: |
  The classes $\mathcal A$ and $\mathcal B$ have VC dimensions << a >> and << b >>. Their union holds every hypothesis that
  is in either. Let $m = << a + b + 2 >>$.
parts:
  proof:
    kind: steps
    points: 4
    prompt: Prove that the union shatters no set of $m$ points.
    steps:
      take: Take any set $S$ of $m$ points.
      first: By Sauer's lemma, $\mathcal A$ gives $S$ at most $\sum_{i=0}^{<< a >>} \binom{m}{i}$ labellings.
      second: By Sauer's lemma, $\mathcal B$ gives $S$ at most $\sum_{i=0}^{<< b >>} \binom{m}{i}$ labellings.
      mirror: As $\binom{m}{i} = \binom{m}{m - i}$, that bound for $\mathcal B$ equals $\sum_{i=<< a + 2 >>}^{m} \binom{m}{i}$.
      add: >
        Adding the bound for $\mathcal A$ to the rewritten one for $\mathcal B$, the union gives $S$ at most
        $2^m - \binom{m}{<< a + 1 >>}$ labellings.
      finish: That total is below $2^m$, so the union does not shatter $S$.
      either: If the union shatters $S$, then $\mathcal A$ or $\mathcal B$ shatters $S$ alone.
      power: By Sauer's lemma, $\mathcal A$ gives $S$ at most $2^{<< a >>}$ labellings.
  least:
    kind: integer
    few_answers: true
    prompt: The least VC dimension that the union could have.
