title: The MLE of a categorical distribution
params:
  counts: {list: {integer: [2, 30]}, length: 4}
  ways: [walk, cycle, bus, car]
  following: {list: {integer: [0, 3]}, length: 3}
prompt: |
  Each student travels to class in one of four ways, independently, with the unknown probabilities
  $\pi_1, \dots, \pi_4$, which sum to 1. A survey finds:

  << [["Way"] + ways, ["Students"] + counts] | table >>
parts:
  mle:
    kind: vector
    points: 2
    prompt: The maximum likelihood estimates of $\pi_1, \dots, \pi_4$, in the order of the table.
  chance:
    kind: number
    prompt: |
      Under your estimates, the probability that the next three students answer "<< ways[following[0]] >>",
      "<< ways[following[1]] >>" and "<< ways[following[2]] >>", in that order.
  fit:
    kind: function
    points: 2
    prompt: |
      The MLE for any survey with `K` possible answers. `answers` is a list of one or more whole numbers from 0 to
      `K - 1`. Return the `K` estimated probabilities, in order.
    inputs:
      answers: {list: {integer: [0, K - 1]}, length: {integer: [8, 16]}}
      K: {integer: [2, 5]}
    returns: array
    cases: 6
    examples:
      - {answers: [1, 0, 1, 1], K: 2}
    edges:
      - {answers: [0, 1, 1], K: 4}
      - {answers: [2], K: 3}
