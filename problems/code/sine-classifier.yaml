title: A sine wave for any labels
params:
  base: {integer: [2, 6]}
prompt: |
  For a real number $\omega$, the classifier $h_\omega$ labels $x$ as $+1$ if $\sin(\omega x) > 0$, and as $-1$ if
  $\sin(\omega x) < 0$. Take the points $x_i = << base >>^{-i}$ for $i = 1, \dots, n$.
parts:
  frequency:
    kind: function
    points: 4
    prompt: |
      A value of $\omega$ for which $h_\omega(x_i)$ is `labels[i - 1]` for every $i$. `labels` is a list of up to 12
      entries, each $+1$ or $-1$. So that rounding decides nothing, every $|\sin(\omega x_i)|$ must be at least
      $10^{-12}$, and $|\omega|$ at most $10^{12}$.
    inputs:
      labels: {list: {choice: [1, -1]}, length: {integer: [1, 12]}}
    returns: number
    edges:
      - {labels: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}
      - {labels: [-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]}
  lesson:
    kind: choice
    few_answers: true
    prompt: The construction works for every $n$. What follows?
    options:
      infinite: The class has infinite VC dimension.
      one: The class has VC dimension 1, like its number of parameters.
      every_set: The class shatters every finite set of points.
      learns: Zero training error implies a small true error.
