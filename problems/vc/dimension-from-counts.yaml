title: Bounding the VC dimension by counting
params:
  H: {integer: [40, 90000]}
  M: {integer: [9, 16]}
  seen: {integer: [20, 450]}
prompt: |
  Shattering $v$ points takes $2^v$ different labellings. By Sauer's lemma, a class of VC dimension $v$ gives at most
  $\sum_{i=0}^{v} \binom{M}{i}$ labellings to any $M$ points.
parts:
  finite:
    kind: integer
    few_answers: true
    prompt: A class has << H >> hypotheses. What is the greatest VC dimension that it could have?
  observed:
    kind: integer
    points: 2
    few_answers: true
    prompt: |
      Another class gives << seen >> different labellings to one set of << M >> points. What is the least VC dimension
      that it could have?
