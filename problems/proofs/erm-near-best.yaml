title: The least training error is nearly the best
params:
  eps: {decimal: [0.011, 0.099], step: 0.001}
  best: {decimal: [0.101, 0.299], step: 0.001}
prompt: |
  Suppose that $|R(h) - \hat R(h)| \le \epsilon$ for every $h$ in a class, where $R$ is true error and $\hat R$ is training
  error. Let $\hat h$ have the least training error in the class, and $h^*$ the least true error.
parts:
  proof:
    kind: steps
    points: 3
    prompt: Prove that $R(\hat h) \le R(h^*) + 2\epsilon$.
    steps:
      up: By the assumption, $R(\hat h) \le \hat R(\hat h) + \epsilon$.
      least: By the choice of $\hat h$, $\hat R(\hat h) \le \hat R(h^*)$.
      down: By the assumption, $\hat R(h^*) \le R(h^*) + \epsilon$.
      chain: Adding the three inequalities above and cancelling gives $R(\hat h) \le R(h^*) + 2\epsilon$.
      swapped: By the choice of $h^*$, $\hat R(h^*) \le \hat R(\hat h)$.
      true_least: By the choice of $\hat h$, $R(\hat h) \le R(h^*)$.
      unbiased: Training error is unbiased, so $\hat R(\hat h) = R(\hat h)$.
      optimistic: Training error is optimistic, so $\hat R(h^*) \le R(h^*)$.
  worst:
    kind: number
    prompt: The largest that $R(\hat h)$ can be if $\epsilon = << eps >>$ and $R(h^*) = << best >>$.
