title: Why the union bound is loose for similar hypotheses
params:
  N: {integer: [20, 60]}
  a: {integer: [N / 4, N / 2]}
  b: {integer: [N / 4, N / 2]}
  shared: {integer: ["min(a, b) - 4", "min(a, b) - 1"]}
  M: {integer: [3, 6]}
require:
  - a != b
prompt: |
  Inputs are uniform on << N >> points. Hypothesis $h_1$ is wrong on << a >> of them and $h_2$ on << b >>; on << shared >>
  points both are wrong. You draw $M = << M >>$ training examples independently. A hypothesis is *consistent* if it gets
  all of them right.
parts:
  first:
    kind: number
    prompt: The probability that $h_1$ is consistent.
  bound:
    kind: number
    prompt: The union bound on the probability that at least one of the two is consistent.
  either:
    kind: number
    points: 2
    prompt: The exact probability that at least one is consistent.
  lesson:
    kind: choice
    few_answers: true
    prompt: A class holds very many nearly identical hypotheses. What happens to a union bound over all of them?
    options:
      loose: It is valid but loose, because their consistency events overlap heavily.
      invalid: It is invalid, because their consistency events are not independent.
      tight: It is nearly exact, because their consistency events are nearly disjoint.
      low: It is too low, because it leaves out the overlaps.
