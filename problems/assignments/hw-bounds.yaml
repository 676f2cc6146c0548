title: "Homework: sample complexity and generalization bounds"
instructions: |
  Each problem states the bound to use, with its constants. A sample size is the least whole number that the stated
  bound certifies.
close_credit: 0.5
problems:
  q1: bounds/which-setting
  q2: bounds/three-errors
  q3: bounds/union-bound
  q4: bounds/realizable-derivation
  q5: bounds/test-set-size
  q6: bounds/finite-gap
  q7: bounds/vc-sample-size
  q8: bounds/vc-least-sample
  q9: bounds/trade-off
  q10: bounds/pac-meaning
