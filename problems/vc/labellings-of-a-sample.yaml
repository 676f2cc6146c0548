title: The labellings of a sample
params:
  rows: {computed: draw_rows}
prompt: |
  The class $\mathcal H$ has five hypotheses, which label six points as follows.

  | | $x_1$ | $x_2$ | $x_3$ | $x_4$ | $x_5$ | $x_6$ |
  | --- | --- | --- | --- | --- | --- | --- |
  <% for row in rows %>
  | $h_{<< loop.index >>}$ |<% for label in row %> $<< "+" if label > 0 else "-" >>$ |<% endfor +%>
  <% endfor %>

  For a sample $S$, the set $\mathcal H(S)$ holds the labellings that hypotheses in $\mathcal H$ give to the points of
  $S$, in their order. Let $S = (x_1, x_2, x_3, x_4)$ and $T = (x_5, x_6)$.
parts:
  labellings:
    kind: labellings
    points: 2
    prompt: The set $\mathcal H(S)$.
  count:
    kind: integer
    few_answers: true
    prompt: Its size, $|\mathcal H(S)|$.
  other:
    kind: integer
    few_answers: true
    prompt: The size of $\mathcal H(T)$.
  shattered:
    kind: choice
    few_answers: true
    prompt: Which samples does $\mathcal H$ shatter?
    options:
      neither: Neither $S$ nor $T$.
      small: Only $T$.
      large: Only $S$.
      both: Both $S$ and $T$.
