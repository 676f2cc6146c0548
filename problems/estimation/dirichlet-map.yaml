title: A Dirichlet prior on word probabilities
params:
  seen: {list: {integer: [2, 25]}, length: 3}
  counts: {shuffle: {expr: "seen + [0]"}}
  alphas: {list: {integer: [2, 6]}, length: 4}
  words: [north, south, east, west]
  unseen: {expr: "words[index(counts, 0)]"}
prompt: |
  A robot hears commands from a vocabulary of four words, drawn independently with the unknown probabilities
  $\pi_1, \dots, \pi_4$. The prior is $\mathrm{Dirichlet}(\alpha_1, \dots, \alpha_4)$, whose density is proportional to
  $\prod_k \pi_k^{\alpha_k - 1}$. Give lists in the order of the table.

  << [["Word"] + words, ["Times heard"] + counts, ["$\\alpha_k$"] + alphas] | table >>
parts:
  posterior:
    kind: vector
    whole: true
    prompt: The parameters of the posterior, which is also a Dirichlet distribution.
  map:
    kind: vector
    points: 2
    prompt: The MAP estimates of $\pi_1, \dots, \pi_4$.
  factor:
    kind: number
    prompt: |
      The posterior **mean** of the probability of "<< unseen >>", divided by its MAP estimate. The mean of a Dirichlet
      distribution is its vector of parameters, scaled to sum to 1.
