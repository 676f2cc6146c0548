title: Reading big-O sample sizes
params:
  C: {integer: [2, 9]}
  d: {integer: [3, 20]}
  inverse_eps: {choice: [8, 16, 32]}
  inverse_delta: {choice: [8, 16, 32, 64, 128]}
prompt: |
  For a class of finite VC dimension $d$, the sample sizes that suffice for error $\epsilon$ and confidence
  $1 - \delta$ are
  $$M = O\left(\frac{d\log(1/\epsilon) + \log(1/\delta)}{\epsilon}\right) \quad\text{and}\quad M = O\left(\frac{d + \log(1/\delta)}{\epsilon^2}\right),$$
  one for the realizable setting and one for the agnostic. For this exercise, replace each $O(x)$ by $<< C >>x$ and use
  logarithms to base 2. Take $d = << d >>$, $\epsilon = 1/<< inverse_eps >>$ and $\delta = 1/<< inverse_delta >>$.
parts:
  realizable:
    kind: integer
    points: 2
    prompt: The sample size for the realizable setting.
  agnostic:
    kind: integer
    points: 2
    prompt: The sample size for the agnostic setting.
  meaning:
    kind: choice
    few_answers: true
    prompt: Without the exercise's constant, what does either statement say?
    options:
      suffices: Some constant times the expression is enough examples, whatever the distribution.
      exact: The expression itself, rounded up, is enough examples.
      necessary: With fewer examples than the expression, learning fails on every distribution.
      infinite: The same number of examples is enough when the VC dimension is infinite.
