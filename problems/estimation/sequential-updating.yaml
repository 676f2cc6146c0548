title: Updating a belief one flip at a time
params:
  fair: {integer: [12, 400]}
  bent: {integer: [1, 5]}
  bias: {decimal: [0.55, 0.9], step: 0.05}
  rest: {choice: [HH, HT, TH, HHH, HHT, HTH, THH]}
require:
  - bias > 0.5
prompt: |
  A jar holds << fair >> fair coins and << bent >> bent coin<< "s" if bent > 1 else "" >>. A bent coin shows heads with
  probability << bias >>. You take one coin, each being equally likely, and keep flipping it. Flips are independent
  given the coin.
parts:
  first:
    kind: number
    prompt: The first flip is **H**. The posterior probability that the coin is bent.
  then:
    kind: number
    prompt: The next flips are **<< rest >>**. The posterior probability that the coin is bent, given all the flips.
  streak:
    kind: integer
    few_answers: true
    prompt: |
      Start again with a full jar. The least number of heads in a row, from the first flip, after which "bent" is
      strictly more probable than "fair".
  update:
    kind: function
    points: 3
    prompt: |
      The posterior for any jar. It holds `counts[i]` coins whose probability of heads is `biases[i]`, and `flips` is a
      list with 1 for heads and 0 for tails, possibly empty. Return each type's posterior probability, in order. At
      least one coin in the jar can give the flips.
    inputs:
      counts: {list: {integer: [1, 90]}, length: {integer: [2, 4]}}
      biases: {list: {decimal: [0.05, 0.95], step: 0.05}, length: len(counts)}
      flips: {data: bernoulli, p: 0.5, size: {integer: [2, 8]}}
    returns: array
    cases: 6
    examples:
      - {counts: [3, 1], biases: [0.2, 0.4], flips: [0, 1]}
    edges:
      - {counts: [2, 5, 1], biases: [0, 0.3, 1], flips: []}
      - {counts: [2, 5, 1], biases: [0, 0.3, 1], flips: [1, 1]}
      - {counts: [4, 0, 6], biases: [0, 0.5, 0.7], flips: [0]}
