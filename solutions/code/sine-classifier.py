import math

from pacgrade import mistake


def frequency(labels, base):
    r"""Write $\omega = \pi t$. Then $\sin(\omega x_i)$ is positive exactly when the whole part of $t / << base >>^i$ is
    even. Work from the last point to the first, keeping that whole part: multiplying it by << base >> leaves the later
    points as they are, and adding 0 or 1 gives the next point its parity. Finally move to the middle of the interval,
    so that no sine is 0."""
    whole = 0
    for label in reversed(labels):
        whole *= base
        whole += (whole % 2 == 0) != (label == 1)
    return math.pi * base * (whole + 0.5)


def check_frequency(answer, labels, base):
    if abs(answer) > 1e12:
        return False, "That is over 10^12."
    for i, label in enumerate(labels, 1):
        if label * (sine := math.sin(answer / base**i)) < 1e-12:
            return False, f"At x_{i} the sine is {sine:.3g}, but the label is {label:+d}."
    return True


@mistake(of=frequency, hint="Which sign of the sine gives the label +1?", credit=0.5)
def flips_every_label(labels, base):
    return frequency([-label for label in labels], base)


def lesson():
    """Some set of every size is shattered, which is what infinite VC dimension means. Not every set is: no hypothesis
    gives $x$ and $-x$ the same label."""
    return "infinite"
