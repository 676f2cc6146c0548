title: Reading and evaluating Beta densities
params:
  a: {integer: [2, 15]}
  b: {integer: [2, 15]}
  spot: {decimal: [0.3, 0.7], step: 0.05}
  c: {integer: [2, 6]}
  d: {integer: [2, 6]}
  shapes: {shuffle: {expr: "[[c, d], [d, c], [5*c - 4, 5*d - 4], [5*d - 4, 5*c - 4]]"}}
require:
  - abs(c - d) >= 2
  - sorted([a, b]) != sorted([c, d])
prompt: |
  For $\alpha, \beta > 0$, the $\mathrm{Beta}(\alpha, \beta)$ distribution on $[0, 1]$ has the density

  $$f(\phi) = \frac{\phi^{\alpha-1}(1-\phi)^{\beta-1}}{B(\alpha, \beta)}.$$

  The constant is $B(\alpha, \beta) = \Gamma(\alpha)\Gamma(\beta)/\Gamma(\alpha + \beta)$, and $\Gamma(n) = (n-1)!$ for a
  whole number $n$. The figure is for the last part.
figures:
  densities:
    alt: >
      Four Beta densities. <% for p, q in shapes %>Curve << loop.index >> is << "low and wide" if p + q == c + d else
      "tall and narrow" >>, and peaks in the << "left" if p < q else "right" >> half. <% endfor %>
    curves:
      Curve 1: "x^(shapes[0][0] - 1) * (1 - x)^(shapes[0][1] - 1) / beta(shapes[0][0], shapes[0][1])"
      Curve 2: "x^(shapes[1][0] - 1) * (1 - x)^(shapes[1][1] - 1) / beta(shapes[1][0], shapes[1][1])"
      Curve 3: "x^(shapes[2][0] - 1) * (1 - x)^(shapes[2][1] - 1) / beta(shapes[2][0], shapes[2][1])"
      Curve 4: "x^(shapes[3][0] - 1) * (1 - x)^(shapes[3][1] - 1) / beta(shapes[3][0], shapes[3][1])"
    x: [0, 1]
    x_label: φ
    y_label: density
parts:
  constant:
    kind: number
    prompt: The value of $B(<< a >>, << b >>)$.
  height:
    kind: number
    prompt: The density of $\mathrm{Beta}(<< a >>, << b >>)$ at $\phi = << spot >>$.
  mode:
    kind: number
    prompt: The $\phi$ at which that density is highest.
  curve:
    kind: choice
    prompt: Which curve in the figure is the density of $\mathrm{Beta}(<< c >>, << d >>)$?
    options: {curve1: Curve 1, curve2: Curve 2, curve3: Curve 3, curve4: Curve 4}
