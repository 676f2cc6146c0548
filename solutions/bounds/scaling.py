from pacgrade import mistake
from pacgrade.theory import log2

RATE = "Does the gap fall like 1/M, or more slowly?"


def smaller(gap, root):
    r"""The bound is proportional to $1/\sqrt M$, so it becomes $<< gap >>/\sqrt{<< times >>} = << smaller >>$."""
    return gap / root


@mistake(of=smaller, hint=RATE)
def falls_linearly(gap, times):
    return gap / times


def needed(M, shrink):
    r"""Dividing the bound by << shrink >> takes $<< shrink >>^2$ times the data: $<< shrink**2 >> \cdot << M >> = << needed >>$."""
    return M * shrink**2


@mistake(of=needed, hint=RATE)
def grows_linearly(M, shrink):
    return M * shrink


@mistake(of=needed, hint="Were you asked for the extra examples, or for the total?", credit=0.5)
def extra_examples(M, shrink):
    return M * (shrink**2 - 1)


def realizable(C, d, size, inverse_delta):
    r"""$\log_2(M/d) = << doublings >>$, so the bound is
    $<< C >> \cdot \frac{<< d >> \cdot << doublings >> + << log2(inverse_delta) >>}{<< size >>} \approx << realizable | sig >>$."""
    return C * (d * log2(size / d) + log2(inverse_delta)) / size


@mistake(of=realizable, hint="What is inside the first logarithm?", credit=0.25)
def log_of_m(C, d, size, inverse_delta):
    return C * (d * log2(size) + log2(inverse_delta)) / size
