from pacgrade import mistake
from pacgrade.theory import ceil


def proof():
    """The prior acts as a fixed number of extra flips, which the real ones come to outweigh."""
    return {
        "posterior": [],
        "mode": ["posterior"],
        "difference": ["mode"],
        "bounded": ["difference"],
        "finish": ["bounded"],
    }


def flips(a, b, tolerance):
    r"""The distance is largest at $k = 0$ or $k = N$, where it is $\frac{<< [a, b] | max - 1 >>}{N + << a + b - 2 >>}$."""
    return max(1, ceil((max(a, b) - 1) / tolerance) - (a + b - 2))


@mistake(of=flips, hint="What else is in the denominator, besides N?", credit=0.5)
def forgets_the_pseudocounts(a, b, tolerance):
    return ceil((max(a, b) - 1) / tolerance)
