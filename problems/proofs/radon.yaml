title: Radon's argument for halfspaces
params:
  d: {integer: [3, 40]}
prompt: |
  A halfspace labels $x \in \mathbb R^{<< d >>}$ with $+1$ if $w \cdot x + b \ge 0$, and with $-1$ otherwise. Let
  $x_1, \dots, x_n$ be any points, where $n = << d + 2 >>$.
parts:
  proof:
    kind: steps
    points: 4
    prompt: Prove that halfspaces do not shatter them.
    steps:
      dependent: >
        Any << d + 2 >> vectors $(x_i, 1)$ are linearly dependent, so there are $a_i$, not all zero, with
        $\sum_i a_i x_i = 0$ and $\sum_i a_i = 0$.
      signs: As the $a_i$ add up to zero and are not all zero, at least one is negative.
      suppose: Suppose that some $w$ and $b$ give $x_i$ the label $-1$ exactly where $a_i < 0$.
      terms: Then each term $a_i (w \cdot x_i + b)$ is at least zero, and is positive where $a_i < 0$.
      positive: No term is negative and, as some $a_i$ is negative, one is positive; so $\sum_i a_i (w \cdot x_i + b) > 0$.
      zero: Expanding, $\sum_i a_i (w \cdot x_i + b) = w \cdot \sum_i a_i x_i + b \sum_i a_i = 0$.
      finish: The sum cannot be both positive and zero, so no halfspace gives that labelling.
      independent: Any << d + 2 >> vectors $(x_i, 1)$ are linearly independent, so all the $a_i$ are zero.
      inside: Among any << d + 2 >> points, one lies in the convex hull of the others.
