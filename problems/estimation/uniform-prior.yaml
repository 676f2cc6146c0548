title: When a uniform prior changes the estimate
params:
  low: {decimal: [0.25, 0.4], step: 0.05}
  high: {decimal: [0.6, 0.75], step: 0.05}
  N: {integer: [11, 30]}
  below: {integer: [1, low * N - 0.5]}
  inside: {integer: [low * N + 0.5, high * N - 0.5]}
  above: {integer: [high * N + 0.5, N - 1]}
  heads: {shuffle: {expr: "[below, inside, above]"}}
prompt: |
  Three coins are each flipped << N >> times, independently, and show << heads[0] >>, << heads[1] >> and << heads[2] >>
  heads. Each coin has its own probability $\phi$ of heads.
parts:
  full:
    kind: vector
    prompt: The three MAP estimates if each prior is uniform on $[0, 1]$.
  narrow:
    kind: vector
    points: 2
    prompt: The three MAP estimates if each prior is uniform on $[<< low >>, << high >>]$ and zero elsewhere.
  squared:
    kind: number
    prompt: |
      A colleague prefers a prior that is uniform on $\phi^2$, which gives $\phi$ the density $2\phi$ on $[0, 1]$. Where
      does the first coin's posterior density over $\phi$ then peak?
