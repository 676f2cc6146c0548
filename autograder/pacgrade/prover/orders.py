"""What the comparisons so far imply about the others. Like tracer.py, it is copied into the student's process."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product

# A relation between two numbers is a set of these bits.
LESS, EQUAL, MORE, ANY = 1, 2, 4, 7
MIRRORED = [(mask & EQUAL) | (mask & LESS) << 2 | (mask & MORE) >> 2 for mask in range(8)]


def _composed(first: int, second: int) -> int:
    """What a-to-b and b-to-c say about a-to-c."""
    if EQUAL in (first, second):
        return first ^ second ^ EQUAL
    either = first | second
    return ANY if either & LESS and either & MORE else either & ~EQUAL | first & second & EQUAL


_COMPOSED = [[_composed(first, second) for second in range(8)] for first in range(8)]

# The signs that a product can have, by those of its factors.
_PRODUCT = [[(b if a & MORE else 0) | (MIRRORED[b] if a & LESS else 0) | a & EQUAL for b in range(8)] for a in range(8)]


class Order:
    """What is known of the order of some numbers. A comparison that follows from it needs no branch."""

    def __init__(self, relations: list[list[int]]) -> None:
        self.relations = relations
        self._after: dict[tuple[int, int, int], Order] = {}

    @staticmethod
    def of(count: int, earlier_to_later: int = ANY) -> "Order":
        by_place = {0: EQUAL, 1: earlier_to_later, -1: MIRRORED[earlier_to_later]}
        return Order([[by_place[(i < j) - (i > j)] for j in range(count)] for i in range(count)])

    def given(self, i: int, j: int, mask: int) -> "Order":
        if (i, j, mask) not in self._after:
            new = [row.copy() for row in self.relations]
            for a, row in enumerate(self.relations):
                onwards = _COMPOSED[_COMPOSED[row[i]][mask]]
                for b, relation in enumerate(self.relations[j]):
                    new[a][b] &= onwards[relation]
                    new[b][a] &= MIRRORED[onwards[relation]]
            self._after[i, j, mask] = Order(new)
        return self._after[i, j, mask]


@cache
def fit_together(areas: Sequence[int], across: Order, up: Order) -> bool:
    """Whether four points' triangles can have these signs, given the orders along the axes. Most ways of lying in a row
    cannot, and following them would swell the tree a hundredfold."""
    xs, ys = across.relations, up.relations
    for area, (i, j, k) in zip(areas, combinations(range(4), 3)):
        for a, b, c in ((i, j, k), (j, k, i), (k, i, j)):
            if not area & _COMPOSED[_PRODUCT[xs[b][a]][ys[c][a]]][MIRRORED[_PRODUCT[xs[c][a]][ys[b][a]]]]:
                return False
    # Weighted by the areas opposite them, with alternating signs, the points' offsets from any one of them sum to zero.
    weights = areas[3], MIRRORED[areas[2]], areas[1], MIRRORED[areas[0]]
    for axis, origin in product((xs, ys), range(4)):
        first, second, third = (_PRODUCT[weights[i]][axis[i][origin]] for i in range(4) if i != origin)
        if not _COMPOSED[first][second] & MIRRORED[third]:
            return False
    return True
