title: Coding gradient descent for a MAP estimate
params:
  tau: {decimal: [0.5, 3], step: 0.05}
require:
  - tau != 1
prompt: |
  Given its input $x_i$, each label $y_i \in \{0, 1\}$ is drawn independently with
  $p(y_i = 1 \mid x_i, w) = 1/(1 + e^{-w x_i})$. The single weight $w$ has a Gaussian prior with mean 0 and **standard
  deviation** $\tau = << tau >>$. The MAP estimate has no closed form, so you will minimise

  $$J(w) = -\ln p(w) - \sum_i \ln p(y_i \mid x_i, w).$$

  In each function, `xs` and `ys` are lists of equal length, which may be empty.
parts:
  objective:
    kind: function
    points: 2
    prompt: The value of $J(w)$, leaving out the constant $\ln(\tau\sqrt{2\pi})$ that the prior's normalisation adds.
    inputs:
      w: {decimal: [-2, 2], step: 0.01}
      xs: {data: uniform, low: -3, high: 3, size: {integer: [2, 5]}, decimals: 1}
      ys: {data: bernoulli, p: 0.5, size: len(xs)}
    cases: 5
    examples:
      - {w: 0.5, xs: [1, -2], ys: [1, 1]}
    edges:
      - {w: 1.5, xs: [], ys: []}
  gradient:
    kind: function
    points: 2
    prompt: The derivative $dJ/dw$.
    inputs:
      w: {decimal: [-2, 2], step: 0.01}
      xs: {data: uniform, low: -3, high: 3, size: {integer: [2, 5]}, decimals: 1}
      ys: {data: bernoulli, p: 0.5, size: len(xs)}
    cases: 5
    examples:
      - {w: 0.5, xs: [1, -2], ys: [1, 1]}
    edges:
      - {w: 1.5, xs: [], ys: []}
  descend:
    kind: function
    points: 2
    prompt: The weight after exactly `steps` steps of gradient descent from `w`, with the step size `eta`. `steps` may be 0.
    inputs:
      w: {decimal: [-2, 2], step: 0.01}
      xs: {data: uniform, low: -3, high: 3, size: {integer: [2, 5]}, decimals: 1}
      ys: {data: bernoulli, p: 0.5, size: len(xs)}
      eta: {choice: [0.02, 0.05, 0.1]}
      steps: {integer: [1, 8]}
    cases: 5
    examples:
      - {w: 0.5, xs: [1, -2], ys: [1, 1], eta: 0.1, steps: 2}
    edges:
      - {w: 0.7, xs: [1, 2], ys: [0, 1], eta: 0.1, steps: 0}
