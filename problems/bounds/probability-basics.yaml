title: Probabilities from a table
params:
  negative: {list: {integer: [2, 40]}, length: 3}
  positive: {list: {integer: [2, 40]}, length: 3}
  x: {integer: [1, 3]}
  total: {expr: sum(negative) + sum(positive)}
prompt: |
  A population has << total >> members, each with a feature $X$ and a label $Y$. The table counts them. One member is
  drawn uniformly at random.

  << [["Count", "$X = 1$", "$X = 2$", "$X = 3$"], ["$Y = 0$"] + negative, ["$Y = 1$"] + positive] | table >>
parts:
  marginal:
    kind: number
    prompt: $P(Y = 1)$.
  conditional:
    kind: number
    prompt: $P(Y = 1 \mid X = << x >>)$.
  mean:
    kind: number
    prompt: $E[X]$.
  twice:
    kind: number
    prompt: Two members are drawn independently, with replacement. The probability that at least one has $Y = 1$.
