title: Growth functions on the line
params:
  k: {integer: [2, 3]}
  M: {integer: [9, 60]}
prompt: |
  The **growth function** of a class is the greatest number of labellings that it gives to any $m$ points. On the line,
  it helps to count the places where the label changes from left to right.
parts:
  intervals:
    kind: formula
    few_answers: true
    variables:
      m: {integer: [1, 40]}
    prompt: The growth function of closed intervals, which are $+1$ inside and include the empty set.
  signed:
    kind: formula
    few_answers: true
    variables:
      m: {integer: [1, 40]}
    prompt: The growth function of the class that holds those intervals and also their complements, for $m \ge 1$.
  unions:
    kind: integer
    points: 2
    prompt: The growth function of unions of at most << k >> such intervals, at $m = << M >>$.
