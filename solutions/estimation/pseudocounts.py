import math

from pacgrade import mistake


def imagined(a, b):
    r"""The prior's density is proportional to $\phi^{<< a - 1 >>}(1-\phi)^{<< b - 1 >>}$, the likelihood of << a - 1 >> heads and << b - 1 >> tails."""
    return [a - 1, b - 1]


@mistake(of=imagined, hint="What are the exponents in the prior's density?", credit=0.25)
def parameters_as_counts(a, b):
    return [a, b]


def run(imagined, level):
    r"""After $n$ heads the estimate is $\frac{n + << imagined[0] >>}{n + << sum(imagined) >>}$. It reaches << level >> when
    $<< 1 - level >>\,n \ge << level >> \cdot << sum(imagined) >> - << imagined[0] >>$, and the least such whole number is << run >>."""
    return math.ceil((level * sum(imagined) - imagined[0]) / (1 - level))


@mistake(of=run, hint="Are you counting real flips only?", credit=0.5)
def counts_imaginary_heads(imagined, level):
    return run(imagined, level) + imagined[0]


def design(N1, N0, target):
    r"""Real and imaginary flips together must have << target >> as their share of heads, with at least one imaginary flip of each side.
    Totals of << N1 + design[0] - 1 >> heads and << N0 + design[1] - 1 >> tails will do. Take away the real flips and add 1 to each count: $\alpha = << design[0] >>$, $\beta = << design[1] >>$."""
    heads, tails = target.numerator, target.denominator - target.numerator
    scale = max(N1 // heads, N0 // tails) + 1
    return [scale * heads - N1 + 1, scale * tails - N0 + 1]


def check_design(answer, N1, N0, target):
    alpha, beta = answer
    if alpha < 2 or beta < 2:
        return False, "Both parameters must be at least 2."
    if (N1 + alpha - 1) / (N1 + N0 + alpha + beta - 2) == target:
        return True
    if (N1 + alpha) / (N1 + N0 + alpha + beta) == target:
        return 0.25, "Did you aim the posterior's peak at the target, or its mean?"
    return False, "That prior gives a different MAP estimate."
