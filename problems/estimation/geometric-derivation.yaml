title: Deriving the MLE for a new distribution
params:
  rounds: {integer: [5, 25]}
  throws: {integer: [rounds + 8, 120]}
prompt: |
  A darts player throws until the first hit on the bull. If each throw hits with probability $\theta$, where
  $0 < \theta < 1$, the number of throws $x \in \{1, 2, \dots\}$ has the probability $(1-\theta)^{x-1}\,\theta$.

  You watch $N$ independent rounds, which take $S > N$ throws in all. A step that follows from your own previous answer
  earns its marks.
parts:
  likelihood:
    kind: formula
    prompt: The likelihood $L(\theta)$ of the observed $x_1, \dots, x_N$.
    variables:
      theta: {real: [0, 1]}
      N: {integer: [1, 15]}
      S: {integer: [16, 60]}
    wrt: theta
  objective:
    kind: formula
    step: negative-log
    of: likelihood
    up_to: constant
    prompt: The objective $J(\theta) = -\ln L(\theta)$.
  derivative:
    kind: formula
    step: derivative
    of: objective
    prompt: The derivative $dJ/d\theta$.
  estimator:
    kind: formula
    step: root
    of: derivative
    prompt: The estimate $\hat\theta$ at which that derivative is zero.
  value:
    kind: number
    prompt: Its value when << rounds >> rounds take << throws >> throws.
