title: The MAP estimate tends to the MLE
params:
  a: {integer: [2, 40]}
  b: {integer: [2, 40]}
  tolerance: {choice: [0.001, 0.002, 0.004, 0.005, 0.008, 0.01, 0.02]}
prompt: |
  A coin gives $k$ heads in $N \ge 1$ flips, so the MLE of its bias is $k/N$. The prior is Beta(<< a >>, << b >>).
parts:
  proof:
    kind: steps
    points: 4
    prompt: Prove that the MAP estimate's distance from the MLE tends to zero as $N$ grows, whatever the flips.
    steps:
      posterior: By conjugacy, the posterior is Beta$(<< a >> + k,\ << b >> + N - k)$.
      mode: The mode of that posterior is $\hat\phi = \frac{k + << a - 1 >>}{N + << a + b - 2 >>}$.
      difference: >
        Subtracting $k/N$ from the mode leaves $\frac{<< a - 1 >> - << a + b - 2 >>\,k/N}{N + << a + b - 2 >>}$.
      bounded: As $0 \le k/N \le 1$, the numerator of that difference is at most << [a, b] | max - 1 >> in size.
      finish: The difference has a bounded numerator and a denominator that grows without limit, so it tends to zero.
      mean: The mode of that posterior is $\hat\phi = \frac{k + << a >>}{N + << a + b >>}$.
      flat: As $N$ grows, the prior tends to the uniform distribution.
      equal: Once $N > << a + b >>$, the MAP estimate equals $k/N$ exactly.
  flips:
    kind: integer
    prompt: The least $N$ at which the two estimates are within << tolerance >> of each other for every $k$.
