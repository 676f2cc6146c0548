from pacgrade import mistake


def proof():
    r"""$R(\hat h) \le \hat R(\hat h) + \epsilon \le \hat R(h^*) + \epsilon \le R(h^*) + 2\epsilon$. The three
    inequalities may come in any order."""
    return {"up": [], "least": [], "down": [], "chain": ["up", "least", "down"]}


def worst(eps, best):
    r"""It is $R(h^*) + 2\epsilon$, reached when both training errors equal $R(h^*) + \epsilon$."""
    return best + 2 * eps


@mistake(of=worst, hint="How many times does the proof use the assumption?")
def one_gap(eps, best):
    return best + eps
