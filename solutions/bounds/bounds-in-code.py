import math

from pacgrade import mistake


def threshold(d, eps, delta, log=math.log):
    return 8 / eps * (2 * d * log(16 * math.e / eps) + log(2 / delta))


def gap(d, M, delta):
    return math.sqrt(2 * d * math.log(math.e * M / d) / M) + math.sqrt(math.log(1 / delta) / (2 * M))


def sample_size(d, eps, delta):
    r"""Evaluate $\frac{8}{\epsilon}\left(2d\ln\frac{16e}{\epsilon} + \ln\frac{2}{<< delta >>}\right)$ with `math.log`, and round up with `math.ceil`."""
    return math.ceil(threshold(d, eps, delta))


@mistake(of=sample_size, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_down(d, eps, delta):
    return int(threshold(d, eps, delta))


@mistake(of=sample_size, hint="Which base does the logarithm have?", credit=0.25)
def base_two(d, eps, delta):
    return math.ceil(threshold(d, eps, delta, math.log2))


def true_error(train, d, M, delta):
    r"""Test $M < d$ first, since the logarithm can be negative there. Otherwise add both square roots, with
    $\delta = << delta >>$, to the training error, and return the smaller of that and 1."""
    return 1.0 if d > M else min(1.0, train + gap(d, M, delta))


@mistake(of=true_error, hint="Is this the gap, or a bound on the true error?", credit=0.25)
def omits_the_training_error(d, M, delta):
    return true_error(0, d, M, delta)
