title: What a VC proof must show
params:
  a: {integer: [3, 9]}
  gap: {integer: [3, 6]}
  b: {expr: a + gap}
  inner: {expr: a + 1}
prompt: |
  A class $\mathcal H$ **shatters** a set of $M$ distinct points when it gives them all $2^M$ labellings. Its VC
  dimension $v$ is the size of the largest set that it shatters, or infinite if there is no largest. You know that:

  - it shatters one particular set of << a >> points;
  - it does not shatter one particular set of << inner >> points;
  - it shatters no set of << b >> points.
parts:
  least:
    kind: integer
    few_answers: true
    prompt: The least value that $v$ could have.
  greatest:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The greatest value that $v$ could have.
  follows:
    kind: choice
    many: true
    points: 2
    few_answers: true
    prompt: Which of these must be true?
    options:
      smaller: Some set of << a - 1 >> points is shattered.
      larger: No set of << b + 1 >> points is shattered.
      size: $\mathcal H$ has at least << 2 ** a >> hypotheses.
      every: Every set of << a >> points is shattered.
      none: No set of << inner >> points is shattered.
      finite: $\mathcal H$ is finite.
