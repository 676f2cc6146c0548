title: The VC dimension of a table
params:
  rows: {computed: draw_rows}
prompt: |
  The domain has five points, $x_1, \dots, x_5$, and the class has these << len(rows) >> hypotheses.

  | | $x_1$ | $x_2$ | $x_3$ | $x_4$ | $x_5$ |
  | --- | --- | --- | --- | --- | --- |
  <% for row in rows %>
  | $h_{<< loop.index >>}$ |<% for label in row %> $<< "+" if label > 0 else "-" >>$ |<% endfor +%>
  <% endfor %>
parts:
  dimension:
    kind: integer
    few_answers: true
    prompt: The VC dimension of this class.
  lower:
    kind: shatter
    points: 2
    class: table
    class_params: {rows: rows}
    prompt: Prove the lower bound.
