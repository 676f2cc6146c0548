title: A coin from a bag of trick coins
params:
  biases: [0, 0.2, 0.5, 0.8, 1]
  counts: {list: {integer: [5, 90], step: 5}, length: 5}
  flips: {list: {choice: [H, T]}, length: {integer: [3, 5]}}
  N1: {expr: "count(flips, 'H')"}
  N0: {expr: "count(flips, 'T')"}
prompt: |
  A bag holds five types of coin, which look alike but differ in their probability $\phi$ of heads.

  << [["$\\phi$"] + biases, ["Coins"] + counts] | table >>

  You take one coin, each being equally likely, and flip it. The flips are independent given the coin, and come out as
  **<< flips | join >>**, in that order. Give lists in the order of the table, and take $0^0 = 1$.
parts:
  prior:
    kind: vector
    prompt: The prior $p(\phi)$ of each type.
  joint:
    kind: vector
    prompt: Likelihood times prior, $p(\mathcal D \mid \phi)\,p(\phi)$, for each type, without normalising.
  posterior:
    kind: vector
    prompt: The posterior $p(\phi \mid \mathcal D)$ of each type.
  map:
    kind: optimum
    few_answers: true
    prompt: The MAP estimate of $\phi$.
  mle:
    kind: optimum
    few_answers: true
    prompt: The maximum likelihood estimate of $\phi$ among the five values in the table.
