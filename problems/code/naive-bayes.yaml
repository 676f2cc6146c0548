title: Naive Bayes by MLE and by MAP
params:
  first: {integer: [0, 150]}
  size: {integer: [60, 90]}
  last: {expr: first + size - 1}
  a: {integer: [2, 6]}
  b: {integer: [2, 9]}
require:
  - a != b
files: [messages.csv]
prompt: |
  The file `messages.csv` describes made-up messages. Its columns are `id`, then `spam`, which is 1 or 0, and then one
  for each of six words, which is 1 if the message has that word. **Train on the messages with `id` from << first >> to
  << last >>, both included.**

  Naive Bayes takes the words to be independent given the class $y$. Let $\theta_{y,j}$ be the chance that a message of
  class $y$ has word $j$. For MAP estimates, give each $\theta_{y,j}$ the prior $\mathrm{Beta}(<< a >>, << b >>)$.
  Always estimate the chance of spam by maximum likelihood.
parts:
  mle:
    kind: table
    points: 2
    prompt: The maximum likelihood estimates of $\theta$, with a row for $y = 0$ and then one for $y = 1$.
  train:
    kind: function
    points: 3
    prompt: |
      The chance of spam and the MAP estimates of $\theta$, laid out in the same way, for any training set. `X` has a
      row of zeros and ones for each message, with any number of words, and `y` has the classes. A class may have no
      messages.
    inputs:
      X: {table: {choice: [0, 1]}, rows: {integer: [3, 40]}, columns: {integer: [1, 6]}}
      y: {data: bernoulli, p: 0.4, size: len(X)}
    arrays: true
    returns: {spam: number, theta: array}
    cases: 8
    edges:
      - {X: [[1, 0], [1, 1]], y: [0, 0]}
  classify:
    kind: function
    points: 3
    prompt: |
      The posterior probability that a new message is spam, from the MAP estimates on your messages of the file. `words`
      is a list of six zeros and ones.
    inputs:
      words: {list: {choice: [0, 1]}, length: 6}
    cases: 8
