title: Sauer's lemma
params:
  M: {integer: [10, 60]}
  d: {integer: [2, 4]}
prompt: |
  Sauer's lemma says that a class of VC dimension $d$ gives at most
  $$\Phi_d(M) = \sum_{i=0}^{d} \binom{M}{i}$$
  labellings to any $M$ points, and that $\Phi_d(M) \le (eM/d)^d$ when $M \ge d$. Take $d = << d >>$ and $M = << M >>$.
parts:
  bound:
    kind: integer
    points: 2
    prompt: The value of $\Phi_d(M)$.
  simpler:
    kind: number
    prompt: The value of $(eM/d)^d$.
  share:
    kind: number
    prompt: The greatest share of all labellings of the $M$ points that $\Phi_d(M)$ allows, as a number from 0 to 1.
