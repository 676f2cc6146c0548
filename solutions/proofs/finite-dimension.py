from pacgrade import mistake


def most(H):
    """It is the largest $d$ with $2^d \\le << H >>$, which is << most >>."""
    return int(H).bit_length() - 1


@mistake(of=most, hint="Are there enough hypotheses for all the labellings of that many points?")
def rounds_up(H):
    return most(H) + 1


def proof():
    """Shattering needs a hypothesis for each labelling, though many hypotheses may give the same one."""
    return {"take": [], "labellings": ["take"], "one": ["take"], "compare": ["labellings", "one"], "solve": ["compare"]}
