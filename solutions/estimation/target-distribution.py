from pacgrade import mistake


def contrast():
    r"""A target distribution draws the label afresh each time, so equal inputs can get different labels, and then no classifier is always right.
    A target function is the special case with no such noise. In both settings the inputs are random and the target is unknown."""
    return ["repeats", "special"]


def late(shares, chances):
    r"""Sum over the weather: $\sum_x p^*(x)\,p^*(y = 1 \mid x) = <% for share, chance in zip(shares, chances) %><< share >> \cdot << chance >><< " = " if loop.last else " + " >><% endfor %><< late >>$."""
    return sum(share * chance for share, chance in zip(shares, chances))


@mistake(of=late, hint="Are the three types of weather equally common?")
def unweighted_average(chances):
    return sum(chances) / len(chances)


def floor(shares, chances):
    r"""The best classifier predicts the likelier label for each $x$, and is wrong whenever the other one comes up:
    $<% for share, chance in zip(shares, chances) %><< share >> \cdot << min(chance, 1 - chance) >><< " = " if loop.last else " + " >><% endfor %><< floor >>$."""
    return sum(share * min(chance, 1 - chance) for share, chance in zip(shares, chances))


@mistake(of=floor, hint="May the classifier predict differently for different weather?", credit=0.25)
def constant_classifier(shares, chances):
    return min(late(shares, chances), 1 - late(shares, chances))


@mistake(of=floor, hint="Is that how often the classifier is wrong, or how often it is right?", credit=0.5)
def gives_the_accuracy(shares, chances):
    return 1 - floor(shares, chances)
