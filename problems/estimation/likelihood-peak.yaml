title: The height of the likelihood as flips accumulate
params:
  N1: {integer: [2, 18]}
  N0: {integer: [2, 18]}
  M1: {integer: [1, 6]}
  M0: {integer: [1, 6]}
prompt: |
  A coin shows heads with probability $\phi \in [0, 1]$. The likelihood $L(\phi)$ is the probability of the particular
  sequence of independent flips seen so far; it is not normalised over $\phi$. Call its largest value the *peak height*.
parts:
  before:
    kind: number
    prompt: The peak height for a sequence with $N_1 = << N1 >>$ heads and $N_0 = << N0 >>$ tails.
  after:
    kind: number
    prompt: The peak height once further flips have brought the totals to << N1 + M1 >> heads and << N0 + M0 >> tails.
  trend:
    kind: choice
    few_answers: true
    prompt: Once both sides have come up, what does one more flip do to the peak height?
    options:
      falls: It always lowers it.
      rises: It always raises it.
      stays: It leaves it unchanged.
      depends: It raises it if the flip shows the side that has been more common, and lowers it otherwise.
