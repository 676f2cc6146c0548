title: Recognising the setting
params:
  family: {choice: [conjunctions, rounded, separators, boxes]}
  labels: {choice: [member, flipped, unknown]}
  n: {integer: [4, 40]}
  percent: {integer: [2, 15]}
prompt: |
  A learner searches
  <% if family == "conjunctions" %>
  all conjunctions of << n >> Boolean features.
  <% elif family == "rounded" %>
  all linear separators on << n >> real features whose weights and bias are each stored in 8 bits.
  <% elif family == "separators" %>
  all linear separators on << n >> real features, with any real weights and bias.
  <% else %>
  all axis-aligned boxes in $\mathbb R^{<< n >>}$.
  <% endif %>
  The examples are i.i.d.
  <% if labels == "member" %>
  Every label is given by one unknown hypothesis of that class.
  <% elif labels == "flipped" %>
  Each label is given by one unknown hypothesis of that class and then flipped with probability << percent >>%.
  <% else %>
  The labels are a fixed function of the features, and every hypothesis of the class gets at least << percent >>% of
  the population wrong.
  <% endif %>
parts:
  setting:
    kind: choice
    prompt: Which setting is this?
    options:
      finite realizable: A finite class, realizable
      finite agnostic: A finite class, agnostic
      infinite realizable: An infinite class, realizable
      infinite agnostic: An infinite class, agnostic
  assumptions:
    kind: choice
    few_answers: true
    many: true
    points: 2
    prompt: Which of these do the sample-size bounds assume in all four settings?
    options:
      independent: The training examples are drawn independently.
      same: True error is measured on the distribution that the training examples come from.
      fixed: The class is chosen before the training examples are seen.
      known: The learner knows the distribution of the features.
      consistent: Some hypothesis has zero true error.
      balanced: The two labels are equally likely.
