from pacgrade import mistake


def bound(a, b):
    r"""The union bound adds the probabilities and ignores the overlap: $<< a >> + << b >> = << bound >>$."""
    return a + b


@mistake(of=bound, hint="Does the union bound use the overlap?")
def subtracts_the_overlap(a, b, both):
    return a + b - both


def either(bound, both):
    r"""The sum counts $A \cap B$ twice, so take it away once: $<< bound >> - << both >> = << either >>$."""
    return bound - both


@mistake(of=either, hint="Are A and B independent?")
def assumes_independence(a, b):
    return a + b - a * b


@mistake(of=either, hint="Does the union include the case where both happen?", credit=0.25)
def exactly_one(a, b, both):
    return a + b - 2 * both


def slack():
    r"""By inclusion-exclusion, $P(A) + P(B) - P(A \cup B) = P(A \cap B)$. The bound is exact for disjoint events."""
    return "intersection"


@mistake(of=slack, hint="Does that hold for events that are not independent?")
def slack_if_independent():
    return "product"


def share(k, delta):
    r"""The events could be disjoint, and then the chance is $<< k >>p$. So $p = << delta >>/<< k >> \approx << share | sig >>$."""
    return delta / k


@mistake(of=share, hint="May you assume that the events are independent?", credit=0.25)
def share_if_independent(k, delta):
    return 1 - (1 - delta) ** (1 / k)
