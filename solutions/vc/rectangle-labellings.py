from itertools import product

from pacgrade import mistake
from pacgrade.theory import hypothesis_class


def draw_sample(rng):
    """Points with few enough impossible labellings to list by hand."""
    while True:
        sample = [[rng.integer(0, 5), rng.integer(0, 5)] for _ in range(4)]
        if 1 <= len(impossible(sample)) <= 4:
            return sample


def impossible(sample):
    """Every rectangle that holds the positive points holds their bounding box. So a labelling is impossible exactly when
    a negative point lies in that box or on its edge. That happens for << len(impossible) >> of the 16:
    << impossible | sort | map("signs") | join(", ") >>."""
    return set(product((1, -1), repeat=4)) - hypothesis_class("boxes", d=2).labellings(sample)


@mistake(of=impossible, hint="Which label do the points inside a rectangle get?")
def puts_minus_inside(sample):
    return {tuple(-label for label in labels) for labels in impossible(sample)}


def conclusion():
    """These four points are not shattered, but another four might be. An upper bound must cover every set."""
    return "open"


@mistake(of=conclusion, hint="Must every set of four points be shattered, or is one enough?")
def wants_every_set_shattered():
    return "below"
