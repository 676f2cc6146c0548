from pacgrade import mistake


def proof():
    r"""The two sums cover every binomial coefficient of $m$ but $\binom{m}{<< a + 1 >>}$. So the union has VC dimension
    at most << a + b + 1 >>."""
    return {
        "take": [],
        "first": ["take"],
        "second": ["take"],
        "mirror": ["second"],
        "add": ["first", "mirror"],
        "finish": ["add"],
    }


def least(a, b):
    """The union shatters whatever either class does, and nothing more if one class contains the other."""
    return max(a, b)


@mistake(of=least, hint="Does the union still shatter what the richer class shatters?")
def smaller(a, b):
    return min(a, b)
