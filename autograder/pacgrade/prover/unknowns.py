"""Numbers that stand for a point's coordinates, and report each use of them to a tracer.

Like tracer.py, this file is copied into the student's process.
"""

import builtins
import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from types import BuiltinFunctionType
from typing import Any, NoReturn, Protocol

from .orders import EQUAL, LESS, MORE

_BINARY = "add sub mul truediv floordiv mod divmod pow and or xor lshift rshift"


class Follower(Protocol):
    """What unknowns need of tracer.py."""

    doubt: str
    expressions: list["Number"]

    def lose(self, reason: str) -> NoReturn: ...
    def number(self, value: object) -> "Number | None": ...
    def calculate(self, sign: str, left: "Number", right: "Number") -> "Number": ...
    def holds(self, left: "Number", right: "Number", mask: int) -> bool: ...


def _comparison(mask: int) -> Callable[[Any, object], Any]:
    def compare(self: "Number", other: object) -> Any:
        tracer = self._tracer
        if type(other) is not Number:
            if isinstance(other, float) and not math.isfinite(other):
                return bool(mask & LESS if other > 0 else mask & MORE if other < 0 else mask == LESS | MORE)
            if (other := tracer.number(other)) is None:
                return NotImplemented
        return tracer.holds(self, other, mask)

    return compare


def _arithmetic(sign: str, reflected: bool = False) -> Callable[[Any, object], Any]:
    def calculate(self: "Number", other: object) -> Any:
        tracer = self._tracer
        if type(other) is not Number:
            if isinstance(other, float):
                tracer.doubt = "rounding"
            if (other := tracer.number(other)) is None:
                return NotImplemented
        return tracer.calculate(sign, other, self) if reflected else tracer.calculate(sign, self, other)

    return calculate


def _losing(reason: str) -> Callable[..., NoReturn]:
    return lambda self, *_: self._tracer.lose(reason)


class Opaque:
    """Whatever would reveal a value, or need one, ends the path or is noted, so that no branch goes unseen."""

    _tracer: Follower

    def __hash__(self) -> int:
        # Unknowns still find each other in a set, but never meet the constants in it.
        self._tracer.doubt = "hashing"
        return 0

    def __repr__(self) -> str:
        self._tracer.doubt = "text"
        return "?"

    def __format__(self, specification: str) -> str:
        return repr(self)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        self._tracer.lose("operation")

    def __deepcopy__(self, memo: object = None) -> "Opaque":
        return self

    __copy__ = __deepcopy__
    __float__ = __complex__ = _losing("float")
    __int__ = __index__ = __round__ = __trunc__ = __floor__ = __ceil__ = _losing("integer")


for _name in _BINARY.split():
    setattr(Opaque, f"__{_name}__", _losing("operation"))
    setattr(Opaque, f"__r{_name}__", _losing("operation"))


class Number(Opaque):
    """A ratio of polynomials in the coordinates, known by its values at two random sets of points."""

    def __init__(self, tracer: Follower, recipe: tuple[Any, ...], samples: tuple[Any, Any], fraction: bool) -> None:
        self._tracer, self._recipe, self._samples, self._fraction = tracer, recipe, samples, fraction
        self._index, self._constant = len(tracer.expressions), samples[0] == samples[1]
        self._questions: dict[int, tuple[Any, ...]] = {}  # by the index of what it was compared with

    __lt__, __le__, __eq__ = _comparison(LESS), _comparison(LESS | EQUAL), _comparison(EQUAL)
    __gt__, __ge__, __ne__ = _comparison(MORE), _comparison(MORE | EQUAL), _comparison(LESS | MORE)
    __add__, __sub__, __mul__, __truediv__ = map(_arithmetic, "+-*/")
    __radd__, __rsub__, __rmul__, __rtruediv__ = (_arithmetic(sign, reflected=True) for sign in "+-*/")
    __hash__ = Opaque.__hash__

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return Fraction if self._fraction else int

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> "Number":
        return self * -1

    def __pos__(self) -> "Number":
        return self

    def __abs__(self) -> "Number":
        return -self if self < 0 else self

    def __pow__(self, power: Any) -> Any:
        if power == 0.5:
            return self.sqrt()
        if isinstance(power, Opaque) or power not in range(40):
            self._tracer.lose("operation")
        return math.prod([self] * int(power), start=type(power)(1))

    def sqrt(self) -> "Root":
        if self < 0:
            raise ValueError("math domain error")
        self._tracer.doubt = "rounding"
        return Root(self)

    conjugate = __pos__


def _root_comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def through_squares(self: "Root", other: Any) -> bool:
        if type(other) is Root:
            return compare(self._square, other._square)
        return compare(0, -1) if other < 0 else compare(self._square, other * other)

    return through_squares


class Root(Opaque):
    """A square root, as of a distance. It can be compared, which is enough to find where such code fails."""

    def __init__(self, square: Number) -> None:
        self._tracer, self._square = square._tracer, square

    __lt__, __le__, __eq__ = map(_root_comparison, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(_root_comparison, (operator.gt, operator.ge, operator.ne))
    __hash__ = Opaque.__hash__

    def __bool__(self) -> bool:
        return bool(self._square)


def teach_the_standard_library() -> None:
    """Lets `Fraction` and the lengths in `math` take unknowns. The process ends with the tracing."""

    def also(original: Callable[..., Any], for_unknowns: Callable[..., Any]) -> Callable[..., Any]:
        def either(*arguments: Any, **options: Any) -> Any:
            flat = (item for given in arguments for item in (given if type(given) in (list, tuple) else [given]))
            traced = any(type(item) is Number for item in flat)
            return for_unknowns(*arguments) if traced else original(*arguments, **options)

        return either

    def hypot(*sides: Any) -> Root:
        square: Any = sum(side * side for side in sides)
        square._tracer.doubt = "rounding"
        return Root(square)

    fraction = also(Fraction.__new__, lambda _, top, bottom=1: top * Fraction(1) / bottom)
    Fraction.__new__ = staticmethod(fraction)  # type: ignore[method-assign]
    # Python would hand an unknown that calls itself an int to Fraction's own methods.
    for name in ("add", "sub", "mul", "truediv", "eq", "lt", "le", "gt", "ge"):
        setattr(Fraction, f"__{name}__", also(getattr(Fraction, f"__{name}__"), lambda *_: NotImplemented))
    replaced: dict[object, object] = {
        math.sqrt: also(math.sqrt, Number.sqrt),
        math.hypot: also(math.hypot, hypot),
        math.dist: also(math.dist, lambda first, second: hypot(*map(operator.sub, first, second))),
        print: lambda *_, **__: None,
    }
    for module in (math, builtins, sys.modules["submission"]):
        for name, value in list(vars(module).items()):
            if isinstance(value, BuiltinFunctionType) and value in replaced:
                setattr(module, name, replaced[value])
