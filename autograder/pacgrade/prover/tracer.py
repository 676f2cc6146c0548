"""Unrolls a function of points into a decision tree, by calling it on unknowns and answering each comparison both ways.

This file is copied into the student's confined process, so it imports only orders.py and unknowns.py. Nothing that it
returns is trusted: tree.py reads it as plain data, and the solver checks every branch and leaf.
"""

import math
import numbers
import operator
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from types import FrameType
from typing import Any, NoReturn

from .orders import ANY, EQUAL, LESS, MIRRORED, MORE, Order, fit_together
from .unknowns import Number, Opaque, teach_the_standard_library

# All limits count work, so that an outcome does not depend on the machine or its load.
MAX_PATHS = 10_000
MAX_STEPS = 1_500_000
MAX_DEPTH = 300
MAX_EXPRESSIONS = 30_000
MAX_BITS = 8000
# Random paths, which estimate the tree's size, are followed until they hold this many comparisons.
SAMPLED = 500
# With more points than this, there are too many orders in which to list them.
MOST_POINTS_IN_ANY_ORDER = 6

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", __package__}
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}


class Lost(BaseException):
    """The function did something that unknowns cannot follow. Its argument is a key of tree.REASONS."""


class Tracer:
    # Of the path that is being followed: where its next node goes, and the answers that it begins with.
    _parent: list[Any]
    _side: int
    _plan: Sequence[bool]

    def __init__(self, function: Callable[..., Any], count: int, d: int, bare: bool, given: Sequence[int]) -> None:
        self._function, self._bare, self._given = function, bare, given
        self._random = random.Random(0)
        self.expressions: list[Number] = []
        self._by_samples: dict[tuple[Any, ...], Number] = {}
        self._results: dict[tuple[Any, ...], Number] = {}
        # By a quantity up to scale: the numbers among which it is a difference, the two of them, and the quantity.
        self._differences: dict[Fraction, tuple[int, int, int, Number]] = {}
        self._unrelated = Order.of(2)
        self._steps = 0
        self.doubt = self._lost = ""
        self._zero = self._constant(0)
        self._points = [[self._coordinate(point, axis) for axis in range(d)] for point in range(count)]
        for axis, (i, j) in product(range(d), combinations(range(count), 2)):
            gap = self._points[i][axis] - self._points[j][axis]
            self._differences[Fraction(*gap._samples)] = -1 - axis, i, j, gap
        # Among four points in the plane: the signed area of each triangle.
        self._areas: list[int] = []
        for corners in combinations(range(count), 3) if (count, d) == (4, 2) else ():
            (ax, ay), (bx, by), (cx, cy) = (self._points[corner] for corner in corners)
            area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            self._differences[Fraction(*area._samples)] = area._index, 0, 1, area
            self._areas.append(area._index)

    def _coordinate(self, point: int, axis: int) -> Number:
        return self._kept(("x", point, axis), (self._random.getrandbits(62), self._random.getrandbits(62)), False)

    def _constant(self, value: Any, fraction: bool = False) -> Number:
        return self._kept(("n", value), (value, value), fraction)

    def _kept(self, recipe: tuple[Any, ...], samples: tuple[Any, Any], fraction: bool) -> Number:
        if (number := self._by_samples.get((samples, fraction))) is None:
            size = samples[0].numerator.bit_length() + samples[0].denominator.bit_length()
            if size > MAX_BITS or len(self.expressions) > MAX_EXPRESSIONS:
                self.lose("size")
            self._steps += 10 + size // 20
            number = self._by_samples[samples, fraction] = Number(self, recipe, samples, fraction)
            self.expressions.append(number)
        return number

    def lose(self, reason: str) -> NoReturn:
        self._lost = self._lost or reason  # kept, in case the function catches the exception
        raise Lost(reason)

    def watch(self, frame: FrameType, event: str, argument: Any) -> Any:
        """For `sys.settrace`. A library may refuse unknowns without touching one, and the function may catch that."""
        if event == "exception" and issubclass(argument[0], TypeError | AttributeError):
            self._lost = self._lost or "numbers"
        frame.f_trace_lines = False
        return None if frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES else self.watch

    def number(self, value: object) -> Number | None:
        """A constant as an unknown, or None for what is no number, such as an array."""
        if isinstance(value, Opaque):
            return value if type(value) is Number else None
        if type(value) is int or isinstance(value, numbers.Integral):
            return self._constant(int(value))
        if isinstance(value, Fraction) or (isinstance(value, float) and math.isfinite(value)):
            return self._constant(Fraction(value), isinstance(value, Fraction))
        return self.lose("operation") if isinstance(value, numbers.Number) else None

    def calculate(self, sign: str, left: Number, right: Number) -> Number:
        self._steps += 1
        fraction = left._fraction or right._fraction
        if sign == "/":
            if not right:
                raise ZeroDivisionError("division by zero")
            self.doubt = self.doubt if fraction else "rounding"
        if (result := self._results.get(key := (sign, left._index, right._index))) is None:
            first, second = map(_OPERATIONS[sign], left._samples, right._samples)
            result = self._results[key] = self._kept(key, (first, second), fraction)
        return result

    def holds(self, left: Number, right: Number, mask: int) -> bool:
        """Whether the relation of `left` to `right` is in `mask`, on the path that is being followed."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            self.lose("size")
        if (question := left._questions.get(right._index)) is None:
            question = left._questions[right._index] = self._question(left, right)
        if len(question) == 2:
            sign, factors = question
            for factor in factors:
                sign = EQUAL if not factor else MIRRORED[sign] if factor < self._zero else sign
            return bool(sign & mask)
        group, i, j, quantity, mirrored = question
        mask = MIRRORED[mask] if mirrored else mask
        order = self._known.get(group, self._unrelated)
        known = order.relations[i][j]
        if not known & mask or not known & ~mask:
            return bool(known & mask)
        for answer in (False, True) if self._areas else ():
            self._known[group] = order.given(i, j, known & (~mask if answer else mask))
            if not self._can_be_drawn():
                break
        else:
            answer = self._branch(quantity._index, mask)
        self._known[group] = order.given(i, j, known & (mask if answer else ~mask))
        return answer

    def _can_be_drawn(self) -> bool:
        known = self._known
        areas = tuple([known[group].relations[0][1] if group in known else ANY for group in self._areas])
        return min(areas) == ANY or fit_together(areas, known[-1], known[-2])

    def _question(self, left: Number, right: Number) -> tuple[Any, ...]:
        """A known sign and the factors that it is multiplied by, or else a place in `_differences` and a direction."""
        quantity = left if right._samples == (0, 0) else left - right
        first, second = quantity._samples
        if quantity._constant:
            return MORE if first > 0 else LESS if first else EQUAL, ()
        if quantity._recipe[0] in "*/":
            factors = [self.expressions[index] for index in quantity._recipe[1:]]
            if not any(factor._constant for factor in factors):
                return MORE, factors
        place = self._differences.setdefault(Fraction(first, second), (quantity._index, 0, 1, quantity))
        return *place, (first > 0) != (place[3]._samples[0] > 0)

    def _branch(self, quantity: int, mask: int) -> bool:
        """A node is [quantity, mask, if not, if so], and a leaf is a tuple."""
        node, depth = self._parent[self._side], len(self._taken)
        if depth > MAX_DEPTH:
            self.lose("size")
        if node is None:
            node = self._parent[self._side] = [quantity, mask, None, None]
        elif node[0] != quantity or node[1] != mask:
            self.doubt = "unsteady"
            self.lose("unsteady")
        answer = self._plan[depth] if depth < len(self._plan) else self._random.random() < 0.5
        self._taken.append(answer)
        self._parent, self._side = node, 2 + answer
        return answer

    def _follow(self, root: list[Any], start: dict[int, Order], plan: Sequence[bool]) -> list[bool]:
        """Adds one path to the tree under `root`: first as planned, then at random. Returns the answers given."""
        self._parent, self._side, self._plan, self._lost = root, 0, plan, ""
        self._known: dict[int, Order] = dict(start)
        self._taken: list[bool] = []
        points = [point[0] if self._bare else point.copy() for point in self._points]
        leaf: tuple[str, Any] = ("lost", "")
        try:
            leaf = "labels", _labels(self._function(points, *self._given))
        except (Exception, SystemExit, Lost) as error:
            leaf = "error", type(error).__name__
        leaf = ("lost", self._lost) if self._lost else leaf
        if self._parent[self._side] is None:
            self._parent[self._side] = leaf
        elif self._parent[self._side] != leaf and not self._lost:
            self.doubt = "unsteady"
        return self._taken

    def unroll(self, in_order: bool) -> dict[str, Any]:
        """The whole tree if it is small enough, and else a sample of its paths."""
        count, d = len(self._points), len(self._points[0])
        start = {-1 - axis: Order.of(count, LESS | EQUAL if in_order and not axis else ANY) for axis in range(d)}
        root: list[Any] = [None]
        depths: list[int] = []
        self._steps = 0
        while sum(depths) + 4 * len(depths) < SAMPLED and any(depths or [1]):
            depths.append(len(self._follow(root, start, ())))
        # Knuth's estimate: a random path of depth n stands for 2^n leaves.
        whole = sum(2**depth for depth in depths) <= MAX_PATHS * len(depths)
        whole &= in_order or count <= MOST_POINTS_IN_ANY_ORDER
        plans: list[list[bool]] = [[]] if whole else []
        for _ in range(2 * MAX_PATHS):
            if not plans or self._steps > MAX_STEPS:
                break
            plan = plans.pop()
            taken = self._follow(root, start, plan)
            plans += [[*taken[:depth], not taken[depth]] for depth in range(len(plan), len(taken))]
        return {"in_order": in_order, "whole": whole and not plans, "doubt": self.doubt, **self._written(root[0])}

    def _written(self, root: Any) -> dict[str, Any]:
        """Nodes and expressions, each after its parts. Equal subtrees are written once, which shrinks most trees."""
        nodes: dict[tuple[Any, ...], int] = {}
        expressions: dict[int, tuple[int, tuple[Any, ...]]] = {}

        def expression(index: int) -> int:
            if index not in expressions:
                sign, *parts = recipe = self.expressions[index]._recipe
                recipe = (sign, *map(expression, parts)) if sign in _OPERATIONS else recipe
                expressions[index] = len(expressions), recipe
            return expressions[index][0]

        def node(found: Any) -> int:
            if type(found) is list:
                if (if_not := node(found[2])) == (if_so := node(found[3])):
                    return if_so
                found = "if", expression(found[0]), found[1], if_not, if_so
            return nodes.setdefault(found or ("lost", "size"), len(nodes))

        return {"root": node(root), "nodes": list(nodes), "expressions": [recipe for _, recipe in expressions.values()]}


def _labels(result: Iterable[object]) -> Any:
    if isinstance(result, str):
        return result
    labels = tuple(result.tolist() if hasattr(result, "tolist") else result)
    return labels if {int, bool}.issuperset(map(type, labels)) else tuple(map(_label, labels))


def _label(value: Any) -> Any:
    if isinstance(value, Opaque):
        return 1 if value == 1 else -1 if value == -1 else 0
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, bool | str) else float(value)


def unroll(
    function: Callable[..., Any], count: int, d: int, bare: bool, given: Sequence[int], may_catch: bool
) -> list[dict[str, Any]]:
    """The tree for points in any order. If that is only a sample, then also the tree for points sorted by their first
    coordinate, which is enough to prove the bound."""
    teach_the_standard_library()
    tracer = Tracer(function, count, d, bare, given)
    sys.settrace(tracer.watch if may_catch else None)
    trees = [tracer.unroll(in_order=False)]
    return trees if trees[0]["whole"] else [*trees, tracer.unroll(in_order=True)]
