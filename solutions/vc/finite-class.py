from itertools import combinations, product

from pacgrade import mistake


def draw_rows(rng):
    return [list(row) for row in rng.shuffled(product((1, -1), repeat=5))[: rng.integer(9, 11)]]


def shattered(rows):
    subsets = (subset for size in range(5, 0, -1) for subset in combinations(range(5), size))
    largest = next(
        subset for subset in subsets if len({tuple(row[i] for i in subset) for row in rows}) == 2 ** len(subset)
    )
    return [column + 1 for column in largest]


def dimension(rows):
    """The columns << shattered(rows) | commas >> show all << 2 ** dimension >> patterns.
    <% if dimension == 3 %>
    Four columns would need 16 rows,
    <% else %>
    Each of the ten sets of three columns misses a pattern,
    <% endif %>
    so the VC dimension is << dimension >>."""
    return len(shattered(rows))


@mistake(of=dimension, hint="Is that the VC dimension, or the number of hypotheses?")
def counts_the_hypotheses(rows):
    return len(rows)


@mistake(of=dimension, hint="How many rows would it take to shatter all five points?")
def counts_the_points():
    return 5


def lower(rows):
    """Take the columns << lower.points | commas >>:

    << lower.table >>"""
    return shattered(rows)
