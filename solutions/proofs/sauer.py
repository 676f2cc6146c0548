from math import comb

from pacgrade import mistake


def proof():
    """The labellings that extend in both ways are counted twice, and they form a class of smaller dimension."""
    return {
        "split": [],
        "count": ["split"],
        "first": ["split"],
        "larger": ["split"],
        "second": ["larger"],
        "pascal": ["count", "first", "second"],
    }


def most(d, m):
    r"""The lemma gives $\Phi_{<< d >>}(<< m >>) = << most >>$, and the class of all sets of at most << d >> points reaches it."""
    return sum(comb(m, i) for i in range(d + 1))


@mistake(of=most, hint="Where does the sum start?", credit=0.5)
def starts_at_one(d, m):
    return most(d, m) - 1
