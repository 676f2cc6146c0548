title: A finite class has a small VC dimension
params:
  H: {integer: [40, 9000000]}
prompt: |
  A class $\mathcal H$ has << H >> hypotheses.
parts:
  most:
    kind: integer
    few_answers: true
    prompt: The largest VC dimension that it could have. It fills the blank below.
  proof:
    kind: steps
    points: 3
    prompt: Prove that the VC dimension is no larger.
    steps:
      take: Let $S$ be any set that $\mathcal H$ shatters, and let $d$ be its size.
      labellings: Then $\mathcal H$ gives $S$ all of its $2^d$ labellings.
      one: Each hypothesis gives $S$ just one labelling, so $S$ gets at most << H >> of them.
      compare: Comparing the two counts, $2^d \le << H >>$.
      solve: Solving that inequality, $d$ is at most [[most]], and so is the VC dimension.
      distinct: Different hypotheses give $S$ different labellings, so $S$ gets exactly << H >> of them.
      squared: Then $\mathcal H$ gives $S$ all of its $d^2$ labellings.
      reversed: Comparing the two counts, $2^d \ge << H >>$.
