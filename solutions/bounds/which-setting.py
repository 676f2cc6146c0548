from pacgrade import mistake


def named(is_finite, is_realizable):
    return f"{'finite' if is_finite else 'infinite'} {'realizable' if is_realizable else 'agnostic'}"


def has_finitely_many(family):
    return family in ("conjunctions", "rounded")


def setting(family, labels):
    r"""<% if family == "conjunctions" %>
    There are $3^{<< n >>}$ conjunctions, so the class is finite.
    <% elif family == "rounded" %>
    There are at most $2^{8 \cdot << n + 1 >>}$ settings of the stored bits, so the class is finite.
    <% else %>
    The parameters are real numbers, so the class is infinite, though its VC dimension is finite.
    <% endif %>
    <% if labels == "member" %>
    One of its hypotheses has zero true error, so the setting is realizable.
    <% else %>
    Every hypothesis has true error of at least << percent >>%, so the setting is agnostic.
    <% endif %>"""
    return named(has_finitely_many(family), labels == "member")


@mistake(of=setting, hint="Does any hypothesis of the class have zero true error?")
def wrong_about_the_labels(family, labels):
    return named(has_finitely_many(family), labels != "member")


@mistake(of=setting, hint="Could you list every hypothesis of the class?")
def wrong_about_the_class(family, labels):
    return named(not has_finitely_many(family), labels == "member")


def assumptions():
    """The bounds need independent examples from the distribution on which error is measured, and a class fixed in
    advance. They hold for every distribution, known or not, balanced or not. Only the realizable ones need a perfect
    hypothesis."""
    return ["independent", "same", "fixed"]
