title: Approximation against generalization
params:
  dims: {list: {integer: [2, 150]}, length: 5, distinct: true, sorted: true}
  lowest: {decimal: [0.02, 0.1], step: 0.001}
  drops: {list: {decimal: [0.002, 0.08], step: 0.001}, length: 4, distinct: true, sorted: true}
  errors: {expr: "[lowest + sum(drops[:4 - i]) for i in range(5)]"}
  M: {integer: [2000, 12000], step: 1000}
  delta: {choice: [0.01, 0.05, 0.1]}
prompt: |
  Five classes are nested, each inside the next. On the same $M = << M >>$ i.i.d. examples, you find the lowest training
  error in each.

  << [["VC dimension $d$"] + dims, ["Training error"] + errors] | table >>

  The VC theorem gives the penalty only up to a constant. For this exercise take the constant to be 1, and score each
  class, with $\delta = << delta >>$, by
  $$\text{training error} + \sqrt{\frac{d + \ln(1/\delta)}{M}}.$$
parts:
  scores:
    kind: vector
    points: 2
    entrywise: true
    prompt: The five scores, in the table's order.
  best:
    kind: integer
    prompt: The VC dimension of the class with the best score.
  trends:
    kind: choice
    few_answers: true
    many: true
    points: 2
    prompt: Which hold for any nested classes, trained in this way on a fixed sample?
    options:
      training: The lowest training error cannot rise as the class grows.
      penalty: The penalty rises as $d$ grows.
      data: For a fixed $d$, the penalty would be lower with more examples.
      truth: The true error of the trained hypothesis cannot rise as the class grows.
      smallest: The smallest class always has the best score.
      reverse: A larger class has a higher training error and a lower penalty.
