"""The two arithmetics in which formulas are compared.

Balls of a fixed precision are quick, and are sure to contain the value, but they come out wide or infinite at a tie, a
pole or a cancellation. Exact numbers settle those, and say why there is no value.
"""

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from functools import cache, reduce

from ...runtime.algebra.compiler import Arithmetic
from ...runtime.algebra.matrices import Scalar
from .. import functions, reals
from ..reals import Real


def _exact_whole(value: Real) -> int:
    if value != (whole := reals.floor(value)):
        raise ValueError("an index or limit must be a whole number")
    return whole


_SMOOTH = ("ln", "log", "log2", "log10", "exp", "sqrt", "gamma", "beta", "factorial")
EXACT = Arithmetic(
    reals.real,
    _exact_whole,
    {
        **{name: getattr(functions, name) for name in _SMOOTH},
        "binom": lambda n, k: reals.real(functions.binom(n, k)),
        "floor": lambda x: Real(reals.floor(x)),
        "ceil": lambda x: Real(reals.ceil(x)),
        "min": min,
        "max": max,
        "e": lambda: reals.e,
        "pi": lambda: reals.pi,
    },
    is_exact=True,
)
# The same, for use under `reals.with_care`. Values are remembered by their arithmetic, so the two are kept apart.
CAREFUL = copy(EXACT)


@cache
def balls() -> Arithmetic:
    """Use it only under `reals.precision`."""
    ball = reals.flint().arb

    def number(value: int | Fraction | Real) -> Scalar:
        return value.ball() if isinstance(value, Real) else ball(value.numerator) / value.denominator

    def whole(value: Scalar) -> int:
        if not (value.is_exact() and abs(value) < 2**62 and (found := value.unique_fmpz()) is not None):
            raise ValueError("not known to be whole")
        return int(found)

    def binom(n: Scalar, k: Scalar) -> Scalar:
        return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()

    def extreme(sign: int) -> Callable[..., Scalar]:
        def of_two(a: Scalar, b: Scalar) -> Scalar:
            if not (a.is_finite() and b.is_finite()):
                return a + b
            return a if sign * a > sign * b else b if sign * b > sign * a else a.union(b)

        return lambda *values: reduce(of_two, values)

    table = {
        **{name: getattr(ball, name) for name in ("exp", "sqrt", "gamma", "floor", "ceil")},
        "ln": ball.log,
        "log": lambda x, base: x.log() / base.log(),
        "log2": lambda x: x.log_base(2),
        "log10": lambda x: x.log_base(10),
        "factorial": lambda n: (n + 1).gamma(),
        "beta": lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(),
        "binom": binom,
        "min": extreme(-1),
        "max": extreme(1),
        "e": ball.const_e,
        "pi": ball.pi,
    }
    return Arithmetic(number, whole, table, is_exact=False)
