title: The terms of Bayes' rule
params:
  letters: {shuffle: [u, v]}
  unknown: {expr: "letters[0]"}
  seen: {expr: "letters[1]"}
  base: {decimal: [0.05, 0.4], step: 0.05}
  hit: {decimal: [0.6, 0.95], step: 0.05}
  alarm: {decimal: [0.05, 0.4], step: 0.05}
prompt: |
  A model has an unknown parameter $<< unknown >>$, and you observe the data $<< seen >>$. Bayes' rule can be written in
  either direction:

  $$p(u \mid v) = \frac{p(v \mid u)\,p(u)}{p(v)} \qquad p(v \mid u) = \frac{p(u \mid v)\,p(v)}{p(u)}$$
parts:
  likelihood:
    kind: choice
    prompt: Which term is the likelihood?
    options:
      u_given_v: $p(u \mid v)$
      v_given_u: $p(v \mid u)$
      u: $p(u)$
      v: $p(v)$
  prior:
    kind: choice
    prompt: Which term is the prior?
    options:
      u_given_v: $p(u \mid v)$
      v_given_u: $p(v \mid u)$
      u: $p(u)$
      v: $p(v)$
  posterior:
    kind: choice
    prompt: Which term is the posterior?
    options:
      u_given_v: $p(u \mid v)$
      v_given_u: $p(v \mid u)$
      u: $p(u)$
      v: $p(v)$
  worn:
    kind: number
    points: 2
    prompt: |
      The same rule serves for events. A machine's bearing is worn with probability << base >>. The machine rattles with
      probability << hit >> if the bearing is worn, and << alarm >> if it is not. Given that it rattles, what is the
      probability that the bearing is worn?
