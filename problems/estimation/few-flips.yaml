title: The MLE from a handful of flips
params:
  flips: {list: {choice: [H, T]}, length: {integer: [5, 9]}}
  N1: {expr: "count(flips, 'H')"}
  N: {expr: len(flips)}
  fewest: {integer: [30, 200]}
  M: {integer: [5, 12]}
  k: {integer: [1, M - 1]}
require:
  - 0 < N1 < N
prompt: |
  A coin shows heads with an unknown probability $\phi$, which may be anywhere in $[0, 1]$. Your << N >> independent
  flips come out as **<< flips | join >>**.
parts:
  mle:
    kind: number
    few_answers: true
    prompt: The maximum likelihood estimate of $\phi$.
  same:
    kind: checker
    answer: integers
    prompt: |
      A number of heads and a number of tails, in that order, that give exactly the same MLE as your flips and add up to
      between << fewest >> and << fewest + 2 * N >> flips, both included.
  possible:
    kind: choice
    few_answers: true
    many: true
    prompt: A friend flips another coin << M >> times. Which of these could be your friend's MLE?
    options:
      zero: $0$
      one: $1$
      share: $<< k >>/<< M >>$
      between: $<< 2 * k - 1 >>/<< 2 * M >>$
      irrational: $\pi/<< M >>$
      large: $<< M + 1 >>/<< M >>$
