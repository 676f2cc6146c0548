title: Fitting a categorical-Gaussian model
params:
  small: {integer: [8, 20]}
  large: {integer: [small + 3, small + 7]}
  finches: {list: {integer: [small - 4, small + 4]}, length: {choice: [2, 4]}, distinct: true}
  sparrows: {list: {integer: [large - 5, large + 5]}, length: {choice: [3, 5]}, distinct: true}
  birds: {shuffle: {expr: "[['finch', x] for x in finches] + [['sparrow', x] for x in sparrows]"}}
  new: {computed: doubtful_mass}
prompt: |
  A generative model first draws a bird's species $y$ from a categorical distribution with probabilities $\pi_y$. It then
  draws the bird's mass $x$ from a Gaussian with that species' own mean $\mu_y$ and **variance** $\sigma_y^2$. These birds
  were drawn independently:

  << [["Species"] + birds | map("first") | list, ["Mass (g)"] + birds | map("last") | list] | table >>

  Give each list with the finch first and the sparrow second.
parts:
  shares:
    kind: vector
    few_answers: true
    prompt: The maximum likelihood estimates of $\pi_y$.
  means:
    kind: vector
    entrywise: true
    prompt: The maximum likelihood estimates of $\mu_y$.
  variances:
    kind: vector
    entrywise: true
    points: 2
    prompt: The maximum likelihood estimates of $\sigma_y^2$.
  finch:
    kind: number
    points: 2
    digits: 3
    prompt: Under the fitted model, the probability that a bird of << new >> g is a finch.
