from pacgrade import mistake


def survives(wrong, N, M):
    return (1 - wrong / N) ** M


def first(a, N, M):
    r"""Every example must avoid the << a >> bad points: $(<< N - a >>/<< N >>)^{<< M >>} \approx << first | sig >>$."""
    return survives(a, N, M)


@mistake(of=first, hint="Must the examples hit the points where it is wrong, or avoid them?")
def always_wrong(a, N, M):
    return (a / N) ** M


def bound(first, b, N, M):
    r"""Add the same probability for $h_2$: $<< first | sig >> + (<< N - b >>/<< N >>)^{<< M >>} \approx << bound | sig >>$."""
    return first + survives(b, N, M)


@mistake(of=bound, hint="Do the two hypotheses have the same error?")
def doubles_the_first(first):
    return 2 * first


def either(bound, a, b, shared, N, M):
    r"""Both are consistent when every example avoids the $<< a >> + << b >> - << shared >> = << a + b - shared >>$ points
    where either is wrong. Subtract that overlap:
    $<< bound | sig >> - (<< N - a - b + shared >>/<< N >>)^{<< M >>} \approx << either | sig >>$."""
    return bound - survives(a + b - shared, N, M)


@mistake(of=either, hint="Are the two events independent?")
def assumes_independence(bound, first, b, N, M):
    return bound - first * survives(b, N, M)


@mistake(of=either, hint="Which points must the examples avoid for both to be consistent?", credit=0.25)
def avoids_only_shared_points(bound, shared, N, M):
    return bound - survives(shared, N, M)


def lesson():
    """The union bound needs no independence, but it counts every overlap again. Similar hypotheses survive on nearly the
    same samples, which is why counting labellings gives a better bound than counting hypotheses."""
    return "loose"


@mistake(of=lesson, hint="Does the union bound assume independence?")
def needs_independence():
    return "invalid"
