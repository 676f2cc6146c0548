title: A target function or a target distribution
params:
  sunny: {decimal: [0.2, 0.5], step: 0.1}
  cloudy: {decimal: [0.1, 0.4], step: 0.1}
  shares: {expr: "[sunny, cloudy, 1 - sunny - cloudy]"}
  chances: {list: {decimal: [0.05, 0.95], step: 0.05}, length: 3, distinct: true}
require:
  - min(chances) < 0.5 < max(chances)
prompt: |
  Each day has a type of weather $x$, and a ferry is late ($y = 1$) or on time ($y = 0$). Days are independent, and
  follow this table.

  << [["$x$", "sunny", "cloudy", "windy"], ["$p^*(x)$"] + shares, ["$p^*(y = 1 \\mid x)$"] + chances] | table >>
parts:
  contrast:
    kind: choice
    few_answers: true
    many: true
    points: 2
    prompt: |
      Compare labels given by a target function, $y = c^*(x)$, with labels drawn from a target distribution,
      $y \sim p^*(y \mid x)$. Which statements are true?
    options:
      repeats: Under a target distribution, two examples with the same $x$ can have different labels.
      special: A target function is a target distribution whose probabilities are all 0 or 1.
      perfect: Under every target distribution, some classifier has a true error of zero.
      inputs: Under a target function, the inputs $x$ cannot be random.
      known: A target distribution is known to the learner, while a target function is not.
  late:
    kind: number
    prompt: The probability that the ferry is late on a random day.
  floor:
    kind: number
    few_answers: true
    prompt: The lowest true error that any classifier $h(x)$ can have here.
