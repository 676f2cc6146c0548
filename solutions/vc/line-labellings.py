from itertools import product

from pacgrade import mistake
from pacgrade.theory import hypothesis_class

LINES = hypothesis_class("halfspaces", d=2)
# Convex, one point inside, and three or four on a line.
SHAPES = [
    [(0, 0), (3, 1), (4, 4), (1, 2)],
    [(0, 1), (4, 0), (3, 3), (1, 4)],
    [(0, 0), (4, 1), (1, 4), (2, 2)],
    [(0, 0), (4, 0), (2, 4), (2, 1)],
    [(0, 0), (2, 1), (4, 2), (1, 4)],
    [(0, 0), (1, 1), (3, 3), (4, 0)],
    [(0, 0), (1, 1), (3, 3), (4, 4)],
]


def draw_sample(rng):
    across, up, right, above = rng.choice((1, -1)), rng.choice((1, -1)), rng.integer(-2, 2), rng.integer(-2, 2)
    return [[across * x + right, up * y + above] for x, y in rng.shuffled(rng.choice(SHAPES))]


def two():
    """One point has 2 labellings. For two different points, a line can pass between them or beside them, facing either
    way, which gives all 4."""
    return 4


@mistake(of=two, hint="Can both points have the same label?")
def always_separates():
    return 2


def three(sample):
    """<% if three == 8 %>
    They form a triangle, and a line can cut off any corner, so all 8 labellings occur.
    <% else %>
    They lie on one line, so the middle point cannot differ from both others. That leaves 6 of the 8.
    <% endif %>"""
    return len(LINES.labellings(sample[:3]))


@mistake(of=three, hint="Does swapping the two sides of a line give a new labelling?")
def counts_splits(sample):
    return three(sample) // 2


def four(sample):
    """<% if four == 14 %>
    No three lie on a line, so just one split into two groups has hulls that meet: << crossing(sample) >>. Either group
    could be the positive one, so 2 of the 16 labellings are impossible, which leaves 14.
    <% elif four == 12 %>
    Three lie on a line. They have 6 labellings, and the fourth point can take either label with each, which makes 12.
    <% else %>
    All four lie on a line, where the label can change only once. That gives 8.
    <% endif %>"""
    return len(LINES.labellings(sample))


@mistake(of=four, hint="Can a line give every labelling of four points?")
def counts_all_labellings():
    return 16


def crossing(sample):
    labels = max(impossible(sample))
    groups = [[str(i + 1) for i in range(4) if labels[i] == side] for side in (1, -1)]
    return " against ".join("{" + ", ".join(group) + "}" for group in groups)


def impossible(sample):
    """A labelling is impossible exactly when the hull of its positive points meets the hull of its negative ones:
    << impossible | sort | map("signs") | join(", ") >>."""
    return set(product((1, -1), repeat=4)) - LINES.labellings(sample)


@mistake(of=impossible, hint="If a labelling is impossible, what about its opposite?", credit=0.5)
def forgets_the_opposites(sample):
    return {labels for labels in impossible(sample) if labels[0] == 1}
