title: How fast the gap closes
params:
  scale: {integer: [2, 9]}
prompt: |
  With $m$ examples and a class of $H$ hypotheses, every training error is within $\epsilon$ of its true error with
  probability at least $1 - 2H e^{-2m\epsilon^2}$. You want that probability to be $1 - \delta$. Give each answer in big-O
  form, as tightly as you can.
variables:
  m: {integer: [2, 1000]}
parts:
  gap:
    kind: formula
    up_to: order
    variables: {H: {integer: [2, 1000]}, delta: {real: [0, 0.5]}}
    limit: {m: inf, H: inf, delta: 0}
    prompt: The $\epsilon$ that this guarantees.
  surer:
    kind: formula
    up_to: order
    limit: {m: inf}
    prompt: That $\epsilon$ for one fixed class, if you ask for $\delta = m^{-<< scale >>}$.
  richer:
    kind: formula
    up_to: order
    limit: {m: inf}
    prompt: That $\epsilon$ for a fixed $\delta$, if the class grows with the sample so that $H = << scale >>^{\sqrt m}$.
