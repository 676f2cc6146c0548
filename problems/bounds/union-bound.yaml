title: The union bound
params:
  a: {decimal: [0.1, 0.45], step: 0.001}
  b: {decimal: [0.1, 0.45], step: 0.001}
  both: {decimal: [0.01, "min(a, b) - 0.01"], step: 0.001}
  k: {integer: [3, 60]}
  delta: {decimal: [0.01, 0.1], step: 0.01}
prompt: |
  Let $A$ and $B$ be the events that two hypotheses each look better on the training set than they really are. Here
  $P(A) = << a >>$, $P(B) = << b >>$ and $P(A \cap B) = << both >>$.
parts:
  bound:
    kind: number
    prompt: The upper bound on $P(A \cup B)$ that the union bound gives.
  either:
    kind: number
    prompt: The exact value of $P(A \cup B)$.
  slack:
    kind: choice
    few_answers: true
    prompt: For any two events, by how much does the union bound exceed $P(A \cup B)$?
    options:
      intersection: $P(A \cap B)$
      product: $P(A)P(B)$
      smaller: $\min(P(A), P(B))$
      twice: $2P(A \cap B)$
  share:
    kind: number
    prompt: |
      Now there are << k >> such events, each with probability at most $p$, and nothing is known about how they overlap.
      What is the largest $p$ that keeps the chance of at least one of them at or below << delta >>?
