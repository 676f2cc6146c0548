title: "Exam: learning theory, MLE and MAP"
instructions: |
  No notes and no calculator. A fraction need not be reduced or turned into a decimal. Where a step uses your earlier
  answer, it earns its marks if it follows from that answer, so keep going even if you doubt it.
problems:
  q1: bounds/pac-meaning
  q2: bounds/rates
  q3: vc/interval-labellings
  q4: {use: vc/intervals, parts: [dimension, lower]}
  q5: estimation/bernoulli-derivation
  q6: {use: estimation/beta-map, parts: [mle, map]}
  q7:
    use: estimation/trick-coin
    params:
      flips: {list: {choice: [H, T]}, length: 3}
      counts: {list: {integer: [5, 50], step: 5}, length: 5}
exam:
  minutes: 80
  formulas: |
    | | |
    | --- | --- |
    | Logarithms | $\ln(xy) = \ln x + \ln y, \quad \ln x^k = k \ln x, \quad \log_2 2^k = k$ |
    | Derivatives | $\dfrac{d}{dx} \ln x = \dfrac{1}{x}, \quad \dfrac{d}{dx} f(g(x)) = f'(g(x))\, g'(x)$ |
    | Counting | $\dbinom{n}{k} = \dfrac{n!}{k!\,(n - k)!}$ |
    | Bayes' rule | $p(\theta \mid \mathcal D) = \dfrac{p(\mathcal D \mid \theta)\, p(\theta)}{\sum_{\theta'} p(\mathcal D \mid \theta')\, p(\theta')}$ |
    | Beta density | $p(\phi) = \dfrac{\phi^{\alpha - 1} (1 - \phi)^{\beta - 1}}{B(\alpha, \beta)}$ for $0 < \phi < 1$ |
