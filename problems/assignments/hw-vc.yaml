title: VC dimension
instructions: |
  The VC dimension of a class is $v$ when **some** set of $v$ points is shattered and **every** set of $v + 1$ points is
  not. You prove a lower bound by giving points, with a hypothesis (a *witness*) for each of their labellings. You prove
  an upper bound by writing a function that finds an impossible labelling for whatever points it is given.
close_credit: 0.5
problems:
  q1: vc/labellings-of-a-sample
  q2: vc/line-labellings
  q3: vc/intervals
  q4: vc/halfspaces-plane
  q5: vc/rectangles
  q6: vc/interval-unions
  q7: vc/halfspaces
  q8: vc/sine
  q9: vc/sauer
