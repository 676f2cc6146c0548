title: What a PAC guarantee promises
params:
  accuracy: {decimal: [80, 98], step: 0.1}
  confidence: {decimal: [85, 99.5], step: 0.1}
require:
  - accuracy != confidence
prompt: |
  A learner comes with this promise: "Give me enough i.i.d. examples. For at least << confidence >>% of the training sets
  that you might draw, the hypothesis I return will be right on at least << accuracy >>% of the population."
parts:
  epsilon:
    kind: number
    prompt: The $\epsilon$ of this PAC guarantee, as a number between 0 and 1.
  delta:
    kind: number
    prompt: Its $\delta$, as a number between 0 and 1.
  failure:
    kind: choice
    few_answers: true
    prompt: One run returns a hypothesis that is right on only half of the population. What follows?
    options:
      allowed: The promise may still hold, since it allows some training sets to go badly.
      broken: The promise is false, since it covers every training set.
      dependent: The examples cannot have been i.i.d.
      training: The training error of that hypothesis must be one half.
  explain:
    kind: written
    points: 3
    prompt: In a few sentences, explain why the guarantee can be only "probably", and only "approximately", correct.
