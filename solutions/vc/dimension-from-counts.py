from pacgrade import mistake
from pacgrade.theory import ceil, floor, least, log2, sauer


def finite(H):
    r"""It needs $2^v \le << H >>$. As $2^{<< finite >>} = << 2 ** finite >>$ and $2^{<< finite + 1 >>} = << 2 ** (finite + 1) >>$,
    the greatest is << finite >>."""
    return floor(log2(H))


@mistake(of=finite, hint="Are there enough hypotheses for every labelling of that many points?", credit=0.25)
def rounds_up(H):
    return ceil(log2(H))


def observed(M, seen):
    """Sauer's sum for << M >> points is << sauer(M, observed - 1) >> with $v = << observed - 1 >>$, which is too few, and
    << sauer(M, observed) >> with $v = << observed >>$, which is enough."""
    return least(lambda v: sauer(M, v) >= seen)


@mistake(of=observed, hint="Do many labellings of a large set mean that as many fall on one small subset?")
def takes_the_logarithm(seen):
    return floor(log2(seen))


@mistake(of=observed, hint="Does Sauer's sum for your answer reach the number of labellings seen?", credit=0.25)
def stops_one_short(M, seen):
    return observed(M, seen) - 1
