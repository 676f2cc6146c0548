"""Linear inequalities, solved exactly in integers."""

from collections.abc import Sequence
from math import gcd, lcm

from ...runtime.hypotheses import Exact

Vector = Sequence[Exact]


def solve(weak: Sequence[Vector], strict: Sequence[Vector], size: int) -> tuple[int, ...] | None:
    """Integers w with a.w >= 0 for each a in `weak` and a.w > 0 for each a in `strict`, or None.

    By Farkas's lemma there is no such w exactly when a non-negative combination of the rows, with weight 1 in all on
    the strict ones, is zero. Phase one of the simplex method looks for that combination; if it fails, its dual is w.
    """
    columns = [(*_integral(a), 0) for a in weak] + [(*_integral(a), 1) for a in strict]
    count = len(columns)
    rows = [
        [column[row] for column in columns] + [int(row == other) for other in range(size + 1)] + [int(row == size)]
        for row in range(size + 1)
    ]
    basis = list(range(count, count + size + 1))
    rows.append([-sum(column) for column in columns] + [0] * (size + 1) + [-1])
    scale = 1
    while rows[-1][-1]:
        costs = rows[-1]
        # Bland's rule: these tableaux are highly degenerate, and other rules can cycle.
        entering = next((column for column in range(count) if costs[column] < 0), None)
        if entering is None:
            solution = [cost - scale for cost in costs[count : count + size]]
            divisor = gcd(*solution) or 1
            return tuple([value // divisor for value in solution])
        leaving = _leaving_row(rows, basis, entering)
        basis[leaving] = entering
        pivot_row = rows[leaving]
        pivot = pivot_row[entering]
        for index, row in enumerate(rows):
            if index != leaving:
                factor = row[entering]
                rows[index] = [(pivot * a - factor * b) // scale for a, b in zip(row, pivot_row)]
        scale = pivot
    return None


def _leaving_row(rows: list[list[int]], basis: list[int], entering: int) -> int:
    candidates = [index for index in range(len(basis)) if rows[index][entering] > 0]
    best = candidates[0]
    for index in candidates[1:]:
        difference = rows[index][-1] * rows[best][entering] - rows[best][-1] * rows[index][entering]
        if difference < 0 or (difference == 0 and basis[index] < basis[best]):
            best = index
    return best


def _integral(vector: Vector) -> list[int]:
    multiple = lcm(*[value.denominator for value in vector])
    return [value.numerator * (multiple // value.denominator) for value in vector]
