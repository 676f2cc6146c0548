title: A larger class has no smaller VC dimension
params:
  d: {integer: [3, 40]}
prompt: |
  Every hypothesis of the class $\mathcal A$ is also in the class $\mathcal B$, and $\mathcal A$ has VC dimension << d >>.
parts:
  proof:
    kind: steps
    points: 3
    prompt: Prove that $\mathcal B$ has VC dimension at least << d >>.
    steps:
      take: Choose a set $S$ of << d >> points that $\mathcal A$ shatters.
      labelling: Take any labelling $y$ of $S$.
      witness: Some $h$ in $\mathcal A$ gives $y$.
      member: That $h$ is in $\mathcal B$ too.
      shatters: As $y$ was arbitrary, $\mathcal B$ shatters $S$.
      finish: Since it shatters that set, $\mathcal B$ has VC dimension at least << d >>.
      any: Take any set $S$ of << d >> points; $\mathcal A$ must shatter it.
      converse: Every $h$ in $\mathcal B$ is in $\mathcal A$ too.
      none: Therefore $\mathcal B$ shatters no set of << d + 1 >> points.
