title: Discs about the origin
params:
  px: {integer: [1, 30]}
  py: {integer: [-30, 30]}
prompt: |
  A disc about the origin labels $x \in \mathbb R^2$ as $+1$ when $\|x\|^2 \le r^2$, and as $-1$ otherwise; the empty
  set counts as one. A **signed** disc also has a sign $s \in \{+1, -1\}$. It gives the label $s$ when
  $\|x\|^2 \le r^2$, and $-s$ otherwise.
parts:
  plain:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of discs about the origin.
  signed:
    kind: integer
    infinite: true
    few_answers: true
    prompt: The VC dimension of signed discs about the origin.
  lower:
    kind: shatter
    points: 2
    class: origin_discs
    class_params: {signed: true}
    pinned: [[px, py]]
    prompt: Prove the lower bound for signed discs.
  upper:
    kind: unshatterable
    points: 3
    class: origin_discs
    class_params: {signed: true}
    prompt: Prove the upper bound for signed discs.
