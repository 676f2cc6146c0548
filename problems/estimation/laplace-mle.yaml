title: The MLE under Laplace noise
params:
  centre: {integer: [60, 120]}
  xs: {list: {integer: [centre - 50, centre + 50]}, length: 6, distinct: true}
  ordered: {expr: sorted(xs)}
require:
  - ordered[3] - ordered[2] <= 10
prompt: |
  Six readings are drawn independently from the Laplace density $\frac{1}{2b} e^{-|x - \mu|/b}$, with an unknown location
  $\mu$ and an unknown scale $b > 0$. They are << xs | commas >>.
parts:
  location:
    kind: checker
    answer: number
    points: 2
    prompt: A maximum likelihood estimate of $\mu$.
  scale:
    kind: number
    points: 2
    prompt: The maximum likelihood estimate of $b$.
