"""A formula with its domain, and the comparison of two functions by their values."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from ...runtime import formulas as reader
from ...runtime.algebra.compiler import NO_VALUE, Arithmetic, Compiled, Compiler, Scope, Value
from ...runtime.algebra.matrices import Matrix, Scalar, entries, total
from ...runtime.algebra.printing import as_text
from ...runtime.algebra.trees import free_names
from ...runtime.answers import Plain
from ...runtime.grammar import ExpressionError
from ..functions import Pole
from ..operations import operand
from ..reals import Unresolved, limited_effort, precision, to_fraction, with_care
from .breaks import break_pairs
from .domain import Domain, Pair, pairs, whole_pairs
from .evaluation import CAREFUL, EXACT, balls

TOLERANCE = Fraction(1, 10**30)
BALL_BITS = 256
EFFORT_BITS = 1024
# Before a mark is lost on what may be cancellation, more is spent: on one number, and on all of a formula's.
CAREFUL_BITS, CAREFUL_FORMULA_BITS = 2048, 2**21
_SLOW_AT_MANY_BITS = {"gamma", "factorial", "beta", "binom"}

Function = Callable[[Scope, Arithmetic], Value]


@contextmanager
def comparing() -> Iterator[None]:
    """Everything that evaluates a formula runs under this."""
    with limited_effort(EFFORT_BITS), precision(BALL_BITS):
        yield


class Formula:
    """A typed formula. A reference can call it, as in `estimator(N1=3, N0=2)`, or put it in an f-string."""

    def __init__(self, answer: Plain, domain: Domain) -> None:
        """Raises Invalid."""
        self.domain = domain
        parsed = reader.formula(answer, domain.dimensions, domain.up_to, moving=dict(domain.limits))
        self.text, self.tree, self.shape, self.caution = parsed.text.strip(), parsed.tree, parsed.shape, parsed.caution
        self._compiled: dict[Arithmetic, Compiled] = {}
        self._profiles: dict[str | None, Profile] = {}

    def __str__(self) -> str:
        return self.text

    def __format__(self, specification: str) -> str:
        # The formula that takes it in may leave no constant free.
        return f"({as_text(self.tree, constant='1') if self.domain.up_to else self.text})"

    def __call__(self, **given: object) -> Any:
        """A number, or a list for a vector or matrix. Lengths follow from the lists that are given."""
        values = {name: operand(value) for name, value in given.items() if name in self.domain.names}
        for variable in self.domain.variables:
            array: Any = values.get(variable.name)
            for size in variable.dimensions if array is not None else ():
                values.setdefault(str(size), len(array))
                array = array[0]
        for name in sorted(free_names(self.tree) & set(self.domain.names) - set(values)):
            raise ExpressionError(f"no value is given for '{name}'")
        with limited_effort(EFFORT_BITS):
            value = self.at(EXACT.scope(values), EXACT)
            if type(value) is not Matrix:
                return to_fraction(value)
            return [*map(to_fraction, entries(value))] if self.shape[1] == 1 else value.mapped(to_fraction).rows

    def at(self, scope: Scope, arithmetic: Arithmetic) -> Value:
        if arithmetic not in self._compiled:
            self._compiled[arithmetic] = Compiler(arithmetic, self.domain.dimensions).formula(self.tree)
        return self._compiled[arithmetic](scope)

    def profile(self, up_to: str | None = None) -> "Profile":
        if up_to not in self._profiles:
            self._profiles[up_to] = Profile(self.at, up_to, self._careful_bits)
        return self._profiles[up_to]

    @property
    def _careful_bits(self) -> int:
        nodes = list(self.tree.walk())
        calls = {node.value for node in nodes if node.kind == "call"}
        is_long = any(self.domain.dimensions.values()) or any(node.kind == "series" for node in nodes)
        return CAREFUL_BITS if is_long or calls & _SLOW_AT_MANY_BITS else CAREFUL_FORMULA_BITS // max(len(nodes), 16)

    def failures(self) -> Iterator[Exception | None]:
        """For each of the domain's points, why it has no value there, if so."""
        return map(self.profile().failure, pairs(self.domain))

    @cached_property
    def breaks(self) -> list[Pair]:
        with comparing():
            return break_pairs(self.tree, self.domain)

    @cached_property
    def dependencies(self) -> frozenset[str]:
        """The variables that change its value, so not the x of `0*x`. Lengths are left out."""

        def matters(name: str) -> bool:
            moved = pairs(self.domain._replace(wrt=(name,), up_to=None, limits=()))
            return any(_differs(self.at, pair) for pair in moved)

        with comparing():
            return frozenset(filter(matters, free_names(self.tree) & set(self.domain.names) - self.domain.sizes))

    @cached_property
    def size(self) -> int:
        """How many numbers and names it is written with."""
        return sum(not node.children for node in self.tree.walk())


# A class hands in few different texts, and a Formula remembers its values.
_remembered = lru_cache(maxsize=512)(Formula)


def formula(answer: Plain, domain: Domain) -> Formula:
    return _remembered(answer, domain) if isinstance(answer, str) else Formula(answer, domain)


def _differs(function: Function, pair: Pair) -> bool:
    for arithmetic in (balls(), EXACT):
        try:
            first, second = (entries(function(point.scope(arithmetic), arithmetic)) for point in pair)
            if any(a < b or a > b for a, b in zip(first, second)):
                return True
            if arithmetic.is_exact or all(map(is_zero, (a - b for a, b in zip(first, second)))):
                return False
        except NO_VALUE:
            continue
    return False


def is_zero(ball: Scalar) -> bool:
    """Whether a ball holds zero and next to nothing else."""
    return bool(ball.contains(0) and ball.rad() < 2.0**-180)


class Profile:
    """A function's values at pairs of points, with an additive `constant` or a positive `factor` removed."""

    def __init__(self, function: Function, up_to: str | None = None, careful_bits: int = CAREFUL_BITS) -> None:
        self.function, self.up_to, self.careful_bits = function, up_to, careful_bits
        self._known: dict[tuple[Pair, Arithmetic], list[Scalar] | Exception] = {}

    def at(self, pair: Pair, arithmetic: Arithmetic) -> list[Scalar] | Exception:
        found = self._known.get((pair, arithmetic))
        if found is None:
            if len(self._known) > 2000:  # a key meets the breaks of every answer
                self._known.clear()
            try:
                found = self._numbers(pair, arithmetic)
            except NO_VALUE as error:
                found = error.with_traceback(None)
            self._known[pair, arithmetic] = found
        return found

    def _numbers(self, pair: Pair, arithmetic: Arithmetic) -> list[Scalar]:
        values = entries(self.function(pair[0].scope(arithmetic), arithmetic))
        if self.up_to is None:
            return values
        others = entries(self.function(pair[1].scope(arithmetic), arithmetic))
        if self.up_to == "constant":
            return [value - other for value, other in zip(values, others)]
        scale = total(map(abs, values + others))
        return values + others if scale == 0 else [value / scale for value in values + others]

    def failure(self, pair: Pair) -> Exception | None:
        with comparing():
            rough = self.at(pair, balls())
            if isinstance(rough, list) and all(ball.is_finite() for ball in rough):
                return None
            exact = self.at(pair, EXACT)
        return exact if isinstance(exact, Exception) else None


def _close(given: list[Scalar], expected: list[Scalar], tolerance: Scalar) -> bool | None:
    """None if the numbers cannot tell. A vector's entries are judged at the scale of the whole."""
    if len(given) != len(expected):
        return False
    if len(given) == 1:
        gap, allowed = abs(given[0] - expected[0]), abs(expected[0]) * tolerance
    else:
        gap, allowed = total(abs(a - b) for a, b in zip(given, expected)), total(map(abs, expected)) * tolerance
    # Strictly less, so that a tie between numbers too small to resolve earns nothing.
    if gap < allowed or (allowed == 0 and gap == 0):
        return True
    return False if gap > allowed else None


def _verdicts(
    given: Profile, expected: Profile, places: list[Pair], domain: Domain, tolerance: Fraction
) -> Iterator[bool | None]:
    """Whether they match at each pair, or None where it is passed over."""
    rough = balls()
    margin = rough.number(tolerance)
    for pair in places:
        mine, theirs = given.at(pair, rough), expected.at(pair, rough)
        if isinstance(mine, list) and isinstance(theirs, list) and (close := _close(mine, theirs, margin)) is not None:
            yield close
            continue
        verdict = _exact_verdict(given, expected, pair, domain, tolerance, EXACT)
        if domain.thorough and (verdict is False or (verdict is None and pair in pairs(domain))):
            with with_care(min(given.careful_bits, expected.careful_bits) if pair in pairs(domain) else CAREFUL_BITS):
                verdict = _exact_verdict(given, expected, pair, domain, tolerance, CAREFUL)
        yield verdict


def _exact_verdict(
    given: Profile, expected: Profile, pair: Pair, domain: Domain, tolerance: Fraction, arithmetic: Arithmetic
) -> bool | None:
    if isinstance(theirs := expected.at(pair, arithmetic), Exception):
        return None
    if isinstance(mine := given.at(pair, arithmetic), Exception):
        return _without_value(mine, theirs, pair, domain)
    try:
        close = _close(mine, theirs, tolerance)
    except Unresolved:
        return None
    except OverflowError:
        close = None
    # Near the end of a range, a right form may cancel more digits than are worked out.
    return False if close is None and pair in pairs(domain) else close


def _without_value(error: Exception, expected: list[Scalar], pair: Pair, domain: Domain) -> bool | None:
    """A right form may have holes, as 1/(1 + b/a) has at a = 0 and N!/(N - 2)! has at N = 1."""
    cause = error.__cause__ or error
    if isinstance(cause, ZeroDivisionError | Unresolved):
        return None
    if not domain.thorough:
        return False
    if isinstance(cause, Pole):
        return True if all(value.rational == 0 for value in expected) else None
    at_end = any(v.whole and pair[0].values[v.name] in (v.low, v.high) for v in domain.variables if v.high > v.low + 1)
    return None if at_end or (isinstance(cause, OverflowError) and pair not in pairs(domain)) else False


def agree(given: Profile, expected: Profile, domain: Domain, tolerance: Fraction = TOLERANCE) -> bool:
    """Whether they match at the domain's points wherever both have a value, which must be at half of them or more."""
    compared = 0
    with comparing():
        for verdict in _verdicts(given, expected, pairs(domain), domain, tolerance):
            if verdict is False:
                return False
            compared += bool(verdict)
    return 2 * compared >= len(pairs(domain))


def first_difference(given: Formula, expected: Formula, places: list[Pair]) -> Pair | None:
    domain = expected.domain
    with comparing():
        verdicts = _verdicts(given.profile(domain.up_to), expected.profile(domain.up_to), places, domain, TOLERANCE)
        return next((pair for pair, verdict in zip(places, verdicts) if verdict is False), None)


def special_difference(given: Formula, expected: Formula) -> Pair | None:
    """Where they differ among the points that are worth trying besides the domain's own."""
    if not expected.domain.thorough:
        return None
    return first_difference(given, expected, [*whole_pairs(given.domain), *expected.breaks, *given.breaks])


def constant(text: str) -> Fraction:
    """The value of arithmetic such as sqrt(2)/3. Raises ExpressionError."""
    tree = reader.read(text, {}).tree
    with limited_effort(EFFORT_BITS):
        return to_fraction(Compiler(EXACT, {}).formula(tree)({}))
