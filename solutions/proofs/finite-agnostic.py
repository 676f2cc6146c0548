from pacgrade import mistake
from pacgrade.theory import ceil, ln


def size(H, eps, delta):
    r"""Taking logarithms gives $M \ge \frac{1}{2\epsilon^2}\ln\frac{2|H|}{\delta}$, which rounds up to << size >>."""
    return ceil(ln(2 * H / delta) / (2 * eps**2))


@mistake(of=size, hint="Did you keep the factor of 2 for the two sides?", credit=0.5)
def one_sided(H, eps, delta):
    return ceil(ln(H / delta) / (2 * eps**2))


def proof():
    """Hoeffding's inequality holds for a hypothesis that is fixed before the sample. One that is chosen from the sample
    is covered only because the union bound covers them all."""
    return {
        "fix": [],
        "independent": ["fix"],
        "mean": ["fix"],
        "hoeffding": ["independent", "mean"],
        "union": ["hoeffding"],
        "solve": ["union"],
    }
