from pacgrade import mistake

REGIONS = ["A", "B", "C", "AB", "AC", "BC", "ABC"]


def regions(a, b, c, slack):
    """The union bound counts an outcome once for each event that holds it. So an outcome in two events adds 1 to the
    excess, and an outcome in all three adds 2. Put one outcome in all three and << slack - 2 >> in $A$ and $B$ only, then
    fill up each event with outcomes of its own: << regions >>."""
    return [a - slack + 1, b - slack + 1, c - 1, slack - 2, 0, 0, 1]


@mistake(of=regions, hint="How many times does the union bound count an outcome that is in all three events?")
def counts_the_centre_once(a, b, c, slack):
    return regions(a, b, c, slack + 1)


def check_regions(answer, a, b, c, slack):
    if min(answer) < 0:
        return False, "A region cannot have a negative number of outcomes."
    for event, wanted in zip("ABC", (a, b, c)):
        size = sum(count for region, count in zip(REGIONS, answer) if event in region)
        if size != wanted:
            return False, f"Your {event} has {size} outcomes, not {wanted}."
    if answer[-1] == 0:
        return False, "Your three events cannot happen together."
    excess = a + b + c - sum(answer)
    if excess != slack:
        return False, f"The union bound exceeds the probability of your union by {excess}/150."
    return True
