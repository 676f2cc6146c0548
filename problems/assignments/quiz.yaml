title: "Quiz: bounds, shattering and estimates"
instructions: |
  No notes and no calculator. A fraction need not be reduced or turned into a decimal.
problems:
  q1:
    use: bounds/union-bound
    params:
      a: {decimal: [0.1, 0.45], step: 0.01}
      b: {decimal: [0.1, 0.45], step: 0.01}
      both: {decimal: [0.01, "min(a, b) - 0.01"], step: 0.01}
    parts: [either, slack, share]
  q2: vc/proof-logic
  q3: {use: estimation/beta-map, parts: [mle, map]}
exam:
  minutes: 20
  formulas: |
    | | |
    | --- | --- |
    | Logarithms | $\ln(xy) = \ln x + \ln y, \quad \ln x^k = k \ln x, \quad \dfrac{d}{dx} \ln x = \dfrac{1}{x}$ |
    | Bayes' rule | $p(\theta \mid \mathcal D) = \dfrac{p(\mathcal D \mid \theta)\, p(\theta)}{p(\mathcal D)}$ |
