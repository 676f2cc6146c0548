"""Asks z3 whether any real points lead a tree to a leaf that is wrong.

First every product of coordinates is taken for a free variable, which leaves linear arithmetic and settles most trees
in one query. A path that this cannot rule out is then tried alone, in full real arithmetic.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

import z3

from ..runtime.hypotheses import Labelling, Point
from ..theory.classes import HypothesisClass
from ..theory.classes.conditions import all_of, any_of, cofactors, no
from .algebra import Algebra, Constraint, TooLarge, text_of
from .orders import EQUAL
from .tree import Branch, Leaf, Tree

# In z3's own units of work, of which it does a few million a second.
WORK = 12_000_000
WORK_FOR_A_SAMPLE = 1_500_000
WORK_FOR_A_PATH = 400_000
MAX_PATHS = 150
MAX_COORDINATES = 40


class Theory(NamedTuple):
    """What a class says to the solver. The label of point i is the Boolean `li`."""

    algebra: Algebra
    size: int  # of a set
    realizable: str
    general: str
    in_order: str
    lemmas: str


class BadPath(NamedTuple):
    """A path that real points can take to a leaf that is not right."""

    leaf: Leaf
    query: str  # conditions that such points meet
    coordinates: list[Fraction] | None  # of some, roughly; None if the solver could not tell whether there are any


def theory_of(hypotheses: HypothesisClass) -> Theory:
    """Raises NotImplementedError for a class that states nothing for the solver."""
    count = hypotheses.break_point
    if count * hypotheses.coordinates > MAX_COORDINATES:
        raise TooLarge
    algebra = Algebra(count, hypotheses.coordinates)
    points, labels = algebra.points(), [Constraint(f"l{index}") for index in range(count)]
    conditions = (
        hypotheses.realizable(points, labels, algebra.unknown),
        all_of(quantity != 0 for quantity in hypotheses.ties(points)),
        all_of(first[0] <= second[0] for first, second in pairwise(points)),
        all_of(_lemmas(algebra)),
    )
    return Theory(algebra, count, *map(text_of, conditions))


def _lemmas(algebra: Algebra) -> Iterator[Constraint]:
    """Among d + 2 points, seen along some of the axes, the volumes and the gaps along another axis obey identities: a
    sum of products is zero, so if one is positive then another is negative. Each is checked before it is used."""
    points, d = algebra.points(), algebra.d
    if len(points) != d + 2 or d == 1:
        return
    for size in range(1, d + 1):
        for axes in combinations(range(d), size):
            for chosen in combinations(points, size + 2):
                weights = cofactors([[1, *(point[axis] for axis in axes)] for point in chosen])
                for origin in chosen:
                    for axis in range(d):
                        terms = [weight * (point[axis] - origin[axis]) for weight, point in zip(weights, chosen)]
                        terms.append(-sum(terms))
                        yield no(any_of(term > 0 for term in terms) ^ any_of(term < 0 for term in terms))


class Search:
    def __init__(self, theory: Theory, tree: Tree) -> None:
        self._theory, self._tree = theory, tree
        self._context = z3.Context()
        self.sampled = Leaf(lost="size") in tree.nodes
        self._work = WORK_FOR_A_SAMPLE if self.sampled else WORK
        self._spent = 0
        self._assumed = [theory.in_order] if tree.in_order else []
        self._conditions = {
            node[:2]: text_of(tree.algebra.sign_in(tree.expressions[node.quantity], node.mask))
            for node in tree.nodes
            if isinstance(node, Branch)
        }
        self._linear = z3.SimpleSolver(ctx=self._context)
        self._linear.from_string(self._whole_tree())

    def _whole_tree(self) -> str:
        """`n7` says that the points reach node 7. A leaf may be reached only if it is wrong."""
        tree, theory = self._tree, self._theory
        names = ["general", "lost", *(f"n{index}" for index in range(len(tree.nodes)))]
        names += [f"c{quantity}_{mask}" for quantity, mask in self._conditions]
        facts = [*self._assumed, f"n{tree.root}", f"(=> general {theory.general})"]
        facts += [f"(= c{quantity}_{mask} {text})" for (quantity, mask), text in self._conditions.items()]
        facts.append(f"(=> labelled {theory.realizable})")
        if any(tree.algebra.factors[name].total_degree() > 1 for name in _factors_in(facts[len(self._assumed) + 2 :])):
            facts.append(theory.lemmas)
        for index, node in enumerate(tree.nodes):
            if isinstance(node, Branch):
                facts.append(f"(=> n{index} (ite c{node.quantity}_{node.mask} n{node.if_so} n{node.if_not}))")
            elif node.lost:
                facts.append(f"(=> n{index} lost)")
            elif node.labels:
                facts.append(f"(=> n{index} (and labelled {_literals(node.labels)}))")
        return _script(tree.algebra, facts, [*names, "labelled"], linear=True)

    def _check(self, solver: z3.Solver, most: int, *assumptions: z3.BoolRef) -> z3.CheckSatResult:
        if self._spent >= self._work:
            raise TooLarge
        solver.set("rlimit", min(most, self._work - self._spent))
        result = solver.check(*assumptions)
        self._spent = solver.statistics().get_key_value("rlimit count")
        return result

    def suspects(self, general: bool, lost: bool = False) -> Iterator[BadPath]:
        """Ends only when there are no more, and else raises TooLarge. `general` keeps to points in general position,
        and `lost` takes in the leaves at which the function could not be followed."""
        assumptions = [self._boolean("general", general), self._boolean("lost", lost)]
        for _ in range(MAX_PATHS):
            result = self._check(self._linear, self._work, *assumptions)
            if result == z3.unsat:
                return
            if result == z3.unknown:
                break
            leaf, path = self._path(self._linear.model())
            facts = [*self._assumed, *(self._literal(*step) for step in path)]
            if leaf.labels:
                facts += [f"(and {_literals(leaf.labels)})", self._theory.realizable]
            blocked = [self._boolean(f"c{quantity}_{mask}", not holds) for quantity, mask, holds in path]
            self._linear.add(z3.Or(*blocked, self._boolean("general", not general)))
            result, coordinates = self._real_points(facts, general)
            if result != z3.unsat:
                yield BadPath(leaf, f"(and true {' '.join(facts)})", coordinates)
        raise TooLarge

    def _boolean(self, name: str, value: bool = True) -> z3.BoolRef:
        return z3.Bool(name, self._context) if value else z3.Not(z3.Bool(name, self._context))

    def _literal(self, quantity: int, mask: int, holds: bool) -> str:
        return self._conditions[quantity, mask] if holds else f"(not {self._conditions[quantity, mask]})"

    def _path(self, model: z3.ModelRef) -> tuple[Leaf, list[tuple[int, int, bool]]]:
        node, path = self._tree.nodes[self._tree.root], []
        while isinstance(node, Branch):
            holds = z3.is_true(model.eval(self._boolean(f"c{node.quantity}_{node.mask}"), model_completion=True))
            path.append((node.quantity, node.mask, holds))
            node = self._tree.nodes[node.if_so if holds else node.if_not]
        return node, path

    def _real_points(self, facts: list[str], general: bool) -> tuple[z3.CheckSatResult, list[Fraction] | None]:
        algebra = self._tree.algebra
        facts = [*facts, self._theory.general] if general else facts
        if algebra.moves_freely(_factors_in(facts)):
            facts = [*facts, *(f"(= v{axis} 0)" for axis in range(algebra.d))]
        solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.from_string(_script(algebra, facts))
        result = self._check(solver, WORK_FOR_A_PATH)
        return result, self._coordinates(solver, z3.Real) if result == z3.sat else None

    def whole_numbers(self, suspect: BadPath) -> list[Fraction] | None:
        """Coordinates on the suspect's path that are integers, if the solver finds some."""
        solver = z3.SimpleSolver(ctx=self._context)
        solver.from_string(_script(self._tree.algebra, [suspect.query], sort="Int"))
        return self._coordinates(solver, z3.Int) if self._check(solver, WORK_FOR_A_PATH) == z3.sat else None

    def _coordinates(self, solver: z3.Solver, sort: type) -> list[Fraction]:
        model, variables = solver.model(), [sort(f"v{i}", self._context) for i in range(self._tree.algebra.size)]
        values = [model.eval(variable, model_completion=True) for variable in variables]
        return [Fraction((value.approx(9) if z3.is_algebraic_value(value) else value).as_string()) for value in values]


def decided(
    theory: Theory, points: Sequence[Point], labellings: Iterable[Labelling]
) -> Iterator[tuple[Labelling, bool]]:
    """Whether each labelling of these points is possible, by what the class tells the solver, where it can tell."""
    algebra = theory.algebra.branched()
    given = enumerate(x for point in points for x in point)
    facts = [theory.realizable, *(text_of(algebra.sign_in(algebra.variable(i) - x, EQUAL)) for i, x in given)]
    solver = z3.Solver(ctx=(context := z3.Context()))
    solver.set("rlimit", WORK_FOR_A_PATH)
    solver.from_string(_script(algebra, facts))
    for labels in labellings:
        result = solver.check(*(z3.Bool(f"l{index}", context) == (label > 0) for index, label in enumerate(labels)))
        if result != z3.unknown:
            yield labels, result == z3.sat


def _script(
    algebra: Algebra, facts: Sequence[str], names: Sequence[str] = (), sort: str = "Real", linear: bool = False
) -> str:
    booleans = [*names, *(f"l{index}" for index in range(algebra.size // algebra.d))]
    lines = [algebra.definitions(_factors_in(facts), sort, linear)]
    lines += [f"(declare-const {name} Bool)" for name in booleans]
    return "\n".join([*lines, *(f"(assert {fact})" for fact in facts)])


def _factors_in(facts: Sequence[str]) -> list[str]:
    return sorted(set(re.findall(r"f\d+", " ".join(facts))))


def _literals(labels: Sequence[int]) -> str:
    return " ".join(f"l{index}" if label > 0 else f"(not l{index})" for index, label in enumerate(labels))
