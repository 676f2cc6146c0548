from pacgrade import mistake
from pacgrade.theory import ceil, ln


def size(H, eps, delta):
    r"""Taking logarithms gives $M \ge \frac{1}{\epsilon}\ln\frac{|H|}{\delta}$, which rounds up to << size >>."""
    return ceil(ln(H / delta) / eps)


@mistake(of=size, hint="Does the inequality hold at your M?", credit=0.5)
def rounds_down(H, eps, delta):
    return size(H, eps, delta) - 1


def proof():
    """Bound the chance that one bad hypothesis survives, then add over all of them. The union bound needs no
    independence between hypotheses, and there is none: they are tested on the same examples."""
    return {"fix": [], "one": ["fix"], "all": ["one"], "exp": ["all"], "union": ["exp"], "solve": ["union"]}
