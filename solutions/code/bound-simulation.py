import math

import numpy as np

from pacgrade import mistake


def gap(H, M):
    r"""Each hypothesis makes a $\mathrm{Binomial}(M, \frac12)$ number of errors. Draw $H$ of these, divide by $M$, and
    take the largest distance from $\frac12$."""
    return max(abs(errors / M - 0.5) for errors in np.random.binomial(M, 0.5, H).tolist())


@mistake(of=gap, hint="Does a training error above the true error count as a gap?", credit=0.5)
def one_sided(H, M):
    return max(0.5 - errors / M for errors in np.random.binomial(M, 0.5, H).tolist())


def epsilon(H, M, delta):
    return math.sqrt(math.log(2 * H / delta) / (2 * M))


def exceeds(limit, H, M):
    """The chance that some hypothesis's number of errors is further than `limit` from M / 2."""
    one = sum(math.comb(M, errors) for errors in range(M + 1) if abs(errors - M / 2) > limit) / 2**M
    return 1 - (1 - one) ** H


def ratio(H, M, delta):
    r"""Draw a `trials` by $H$ table of error counts, take each row's gap, and divide the mean by $\epsilon$. The typical
    gap is well under the bound, which must also cover the unluckiest samples.

    The key gives the value that this tends to. Gaps are multiples of $\frac{1}{2M}$, so their mean is that times the sum
    of the chances of exceeding each multiple."""
    return sum(exceeds(halves / 2, H, M) for halves in range(M)) / (2 * M) / epsilon(H, M, delta)


def chance(H, M, delta):
    r"""Add up $\binom{M}{k} 2^{-M}$ over the $k$ with $|k/M - \frac12| > \epsilon$, to get the chance $p$ for one
    hypothesis. By independence the chance for any of them is $1 - (1 - p)^H$. It is several times smaller than << delta >>, even though
    independent hypotheses are close to the union bound's worst case: the slack is in Hoeffding's inequality."""
    return epsilon(H, M, delta), exceeds(M * epsilon(H, M, delta), H, M)


@mistake(of=chance, hint="Is that the chance for one hypothesis, or for any of them?", credit=0.25)
def one_hypothesis(H, M, delta):
    return epsilon(H, M, delta), exceeds(M * epsilon(H, M, delta), 1, M)
