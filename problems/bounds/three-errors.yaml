title: True, training and test error
params:
  weights: {list: {integer: [40, 180]}, length: 5}
  chances: {shuffle: "[w / 1000 for w in weights] + [1 - sum(weights) / 1000]"}
  target: {shuffle: [1, 1, 1, -1, -1, -1]}
  agrees: {shuffle: [1, 1, 1, 1, -1, -1]}
  guess: {expr: "[y * same for y, same in zip(target, agrees)]"}
  training: {list: {integer: [1, 20]}, length: 6}
  testing: {list: {integer: [1, 20]}, length: 6}
prompt: |
  An input takes one of six values. The table gives the probability of each, its label under the target $c^*$, the
  prediction of a hypothesis $h$, and how often it occurs in the training set and in the test set.

  << [["Input", "a", "b", "c", "d", "e", "f"], ["Probability"] + chances, ["Target $c^*$"] + target,
      ["Prediction $h$"] + guess, ["Training count"] + training, ["Test count"] + testing] | table >>
parts:
  true_error:
    kind: number
    prompt: The true error of $h$.
  training_error:
    kind: number
    prompt: The training error of $h$.
  test_error:
    kind: number
    prompt: The test error of $h$.
  estimate:
    kind: choice
    few_answers: true
    prompt: Suppose $h$ was chosen using the training set alone, and both sets are i.i.d. Which is true in general?
    options:
      test: The test error is an unbiased estimate of the true error, and the training error need not be.
      training: The training error is an unbiased estimate of the true error, and the test error need not be.
      equal: The test error equals the true error.
      below: The training error is never above the test error.
