from itertools import product

from pacgrade import mistake


def draw_rows(rng):
    def column_block(width, patterns):
        chosen = rng.shuffled(product((1, -1), repeat=width))[:patterns]
        return rng.shuffled(chosen + [rng.choice(chosen) for _ in range(5 - patterns)])

    return [
        [*left, *right]
        for left, right in zip(column_block(4, rng.integer(2, 4)), column_block(2, rng.choice([1, 2, 3, 4, 4, 4])))
    ]


def labellings(rows):
    """Read the first four columns of each row, and drop the repeats:
    << labellings | sort | map("signs") | join(", ") >>."""
    return {tuple(row[:4]) for row in rows}


def count(rows):
    """Hypotheses that agree on $S$ count once, so five hypotheses give << count >> labellings."""
    return len(labellings(rows))


@mistake(of=count, hint="Do some hypotheses agree on every point of S?")
def counts_the_hypotheses():
    return 5


@mistake(of=count, hint="Does the class give every labelling that four points could have?")
def counts_all_labellings():
    return 16


def other(rows):
    """The last two columns show << other >> of the 4 possible patterns. The count depends on the sample as well as on
    the class."""
    return len({tuple(row[4:]) for row in rows})


@mistake(of=other, hint="Do some hypotheses agree on both points of T?")
def counts_the_hypotheses_again():
    return 5


def shattered(rows):
    """A sample of $M$ points is shattered when it has all $2^M$ labellings. $S$ has << count >> of 16, and $T$ has
    << other >> of 4."""
    return "small" if other(rows) == 4 else "neither"
