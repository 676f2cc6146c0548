title: The MAP objective on three candidates
params:
  thetas: [1, 2, 3]
  priors: {shuffle: {choice: [[0.1, 0.2, 0.7], [0.1, 0.3, 0.6], [0.2, 0.3, 0.5], [0.1, 0.4, 0.5]]}}
  chances: {table: {decimal: [0.05, 0.3], step: 0.05}, rows: 3, columns: 3}
prompt: |
  A parameter $\theta$ is 1, 2 or 3. The table gives its prior, and the probability of each of three observations,
  which are independent given $\theta$.

  | $\theta$ | $p(\theta)$ | $p(x_1 \mid \theta)$ | $p(x_2 \mid \theta)$ | $p(x_3 \mid \theta)$ |
  | --- | --- | --- | --- | --- |
  <% for theta, prior, row in zip(thetas, priors, chances) %>
  | << theta >> | << prior >> | << row[0] >> | << row[1] >> | << row[2] >> |
  <% endfor %>

  Define $J(\theta) = -\ln p(\mathcal D \mid \theta) - \ln p(\theta)$, with no constant added or dropped.
parts:
  objective:
    kind: vector
    points: 2
    entrywise: true
    prompt: The values $J(1)$, $J(2)$ and $J(3)$.
  best:
    kind: optimum
    few_answers: true
    prompt: The MAP estimate of $\theta$.
  offset:
    kind: number
    prompt: The number $c$ for which $-\ln p(\theta \mid \mathcal D) = J(\theta) + c$ at every $\theta$.
  harmless:
    kind: choice
    few_answers: true
    many: true
    prompt: Which changes to $J$ leave its minimiser where it is, whatever the table holds?
    options:
      shift: Adding 10 to it
      average: Dividing all of it by the number of observations
      base: Using base 2 for both logarithms
      partial: Dividing only its first term by the number of observations
      drop: Leaving out its second term
      negate: Multiplying it by $-1$
