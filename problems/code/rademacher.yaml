title: Empirical Rademacher complexity
prompt: |
  On a sample $x_1, \dots, x_m$, the empirical Rademacher complexity of a class $\mathcal H$ is
  $$\hat{\mathcal R} = \mathbb E_\sigma\left[\max_{h \in \mathcal H} \frac1m \sum_{i=1}^m \sigma_i\, h(x_i)\right],$$
  where each $\sigma_i$ is $+1$ or $-1$ with equal chances, independently. There is no absolute value and no factor of 2.
parts:
  finite:
    kind: function
    points: 3
    prompt: |
      Its exact value for a finite class. `labels` has one row for each hypothesis, which holds its labels, $+1$ or
      $-1$, of the $m \le 8$ points.
    inputs:
      labels: {table: {choice: [1, -1]}, rows: {integer: [1, 6]}, columns: {integer: [1, 8]}}
    arrays: true
    cases: 12
    examples:
      - {labels: [[1, 1], [1, -1]]}
  thresholds:
    kind: function
    points: 3
    prompt: |
      An estimate of it for the thresholds $h_t$, which label $x$ as $+1$ if $x \ge t$ and as $-1$ otherwise, on `m`
      distinct points. Average the maximum over `trials` independent draws of $\sigma$. Use NumPy, as loops are
      too slow.
    inputs:
      m: {integer: [1, 20]}
      trials: 40000
    random: {average_of: trials, between: [0, 1]}
    cases: 4
