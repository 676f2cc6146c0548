title: What rectangles can do to four points
params:
  sample: {computed: draw_sample}
prompt: |
  A rectangle with sides parallel to the axes labels the points inside it and on its boundary as $+1$, and all others
  as $-1$. Its width or height may be zero, and the empty set counts as a rectangle. Points 1 to 4 are
  << sample | points >>.
figures:
  sample:
    alt: Points 1 to 4 in the plane, at << sample | points >>.
    points: sample
parts:
  impossible:
    kind: labellings
    points: 3
    few_answers: true
    prompt: Every labelling of these points that rectangles **cannot** give.
  conclusion:
    kind: choice
    few_answers: true
    prompt: What does this sample alone show about the VC dimension $v$ of rectangles?
    options:
      open: It leaves open whether $v \ge 4$.
      below: It shows that $v < 4$.
      above: It shows that $v \ge 4$.
      equal: It shows that $v = 4$.
