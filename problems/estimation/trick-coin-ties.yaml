title: A close call between trick coins
params:
  biases: {list: {decimal: [0.1, 0.9], step: 0.1}, length: 4, distinct: true, sorted: true}
  flips: {choice: [H, T, HH, HT, TH, TT]}
  N1: {expr: "count(flips, 'H')"}
  N0: {expr: len(flips) - N1}
  counts: {computed: tied_counts}
  extra: {choice: [H, T]}
require:
  - max(counts) <= 150
prompt: |
  A box holds four types of coin, which differ only in their probability $\phi$ of heads.

  << [["$\\phi$"] + biases, ["Coins"] + counts] | table >>

  You take one coin, each being equally likely. Flipping it gives **<< flips >>**. Flips are independent given the coin.
parts:
  map:
    kind: optimum
    few_answers: true
    prompt: A MAP estimate of $\phi$.
  belief:
    kind: number
    points: 2
    prompt: The posterior probability that $\phi$ equals your estimate.
  later:
    kind: optimum
    few_answers: true
    prompt: You flip the same coin once more and get **<< extra >>**. A MAP estimate of $\phi$ from all the flips.
