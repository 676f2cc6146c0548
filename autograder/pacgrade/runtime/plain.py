"""Turns whatever a student's code produced into plain values. Libraries are recognised, never imported."""

import numbers
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

from . import wire
from .answers import Invalid, Plain

_NUMBERS = frozenset({int, float, bool})
_TOO_BIG = 10**wire.MAX_DIGITS


class Converter:
    """Converts the values of one answer, which share its size limit. `Invalid` carries a predicate for a sentence."""

    def __init__(self) -> None:
        self._room = wire.MAX_VALUES
        self.blanks = 0  # how many `...` it has met; each becomes None

    def plain(self, value: Any, depth: int = 0) -> Plain:
        self._room -= 1
        if self._room < 0:
            raise Invalid(wire.TOO_LARGE)
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is int:
            if abs(value) >= _TOO_BIG:
                raise Invalid(wire.TOO_MANY_DIGITS)
            return value
        if kind is str:
            if len(value) > wire.MAX_TEXT:
                raise Invalid(wire.TOO_LONG)
            return value
        if depth > wire.MAX_DEPTH:
            raise Invalid(wire.TOO_DEEP)
        if kind is list or kind is tuple:
            if (
                0 < len(value) <= self._room
                and _NUMBERS.issuperset(map(type, value))
                and max(map(abs, value)) < _TOO_BIG
            ):
                self._room -= len(value)
                return list(value)
            return [self.plain(item, depth + 1) for item in value]
        if kind is Fraction:
            return Fraction(self.plain(int(value.numerator)), self.plain(int(value.denominator)))
        if value is ...:
            self.blanks += 1
            return None
        simpler = _from_library(value)
        return self._standard(value, depth) if simpler is value else self.plain(simpler, depth)

    def _standard(self, value: object, depth: int) -> Plain:
        if isinstance(value, str):
            return self.plain("".join(value))
        if isinstance(value, Decimal):
            return self.plain(_from_decimal(value))
        if isinstance(value, numbers.Integral):
            return self.plain(int(value))
        if isinstance(value, numbers.Rational):
            return self.plain(Fraction(int(value.numerator), int(value.denominator)))
        if isinstance(value, numbers.Complex):
            if value.imag:
                raise Invalid(f"holds the complex number {complex(value)}")
            return float(value.real)
        if isinstance(value, Mapping):
            if all(isinstance(key, str) for key in value):
                return {self.plain(key): self.plain(item, depth + 1) for key, item in value.items()}
            return [self.plain(pair, depth + 1) for pair in value.items()]
        if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
            items = [self.plain(item, depth + 1) for item in value]
            return _in_order(items) if isinstance(value, set | frozenset) else items
        what = "a function" if callable(value) else f"a value of type {type(value).__name__}"
        raise Invalid(f"holds {what}, where numbers, text or lists of them are expected")


def is_blank(value: object) -> bool:
    """Whether a value is the stub's `...`, or a list or dict with nothing else filled in."""
    if isinstance(value, dict):
        value = list(value.values())
    return value is ... or isinstance(value, list | tuple | Set) and bool(value) and all(map(is_blank, value))


def _in_order(items: list[Plain]) -> list[Plain]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def _from_decimal(value: Decimal) -> Fraction | float:
    if not value.is_finite():
        return float("nan") if value.is_nan() else float(value)
    if abs(value.adjusted()) > wire.MAX_DIGITS:
        raise Invalid(wire.TOO_MANY_DIGITS)
    return Fraction(value)


def _from_library(value: object) -> Any:
    """A simpler form of a NumPy, pandas or SymPy value; any other value as it is."""
    numpy, pandas, sympy = map(sys.modules.get, ("numpy", "pandas", "sympy"))
    if numpy and isinstance(value, numpy.generic | numpy.ndarray):
        return _from_numpy(value)
    if pandas and isinstance(value, pandas.DataFrame):
        return list(zip(*(column.to_numpy() for _, column in value.items())))
    if pandas and isinstance(value, pandas.Series | pandas.Index):
        return value.to_numpy()
    if sympy and isinstance(value, sympy.MatrixBase | sympy.NDimArray):
        return value.tolist()
    if sympy and isinstance(value, sympy.logic.boolalg.BooleanAtom):
        return bool(value)
    if sympy and isinstance(value, sympy.Expr):
        if value.is_Rational:
            return value.p if value.q == 1 else Fraction(value.p, value.q)
        return complex(value.evalf(30)) if value.is_number else str(value)
    return value


def _from_numpy(value: Any) -> Any:
    if value.size > wire.MAX_VALUES:
        raise Invalid(wire.TOO_LARGE)
    if value.dtype.kind == "f" and value.dtype.itemsize != 8:
        # np.float32(0.1) means 0.1, the shortest decimal that prints it.
        value = value.astype(str).astype(float)
    simpler = value.tolist()
    return complex(value) if type(simpler) is type(value) else simpler
