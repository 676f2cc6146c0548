title: Three events with a given overlap
params:
  a: {integer: [20, 45]}
  b: {integer: [20, 45]}
  c: {integer: [20, 45]}
  slack: {integer: [5, 19]}
prompt: |
  An experiment has 150 equally likely outcomes. Design events $A$, $B$ and $C$ with << a >>, << b >> and << c >> outcomes,
  such that all three can happen together and the union bound exceeds $P(A \cup B \cup C)$ by exactly $<< slack >>/150$.
parts:
  regions:
    kind: checker
    answer: integers
    points: 3
    prompt: |
      The number of outcomes in each of seven regions, in this order: $A$ only, $B$ only, $C$ only, $A$ and $B$ only,
      $A$ and $C$ only, $B$ and $C$ only, all three.
