"""The mathematics, as a library: exact numbers, expressions and hypothesis classes. Names load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .classes import HypothesisClass, hypothesis_class
    from .expressions import Expression, ExpressionError
    from .functions import beta, binom, exp, factorial, gamma, least, ln, log2, log10, sauer, sqrt
    from .reals import Real, ceil, e, floor, pi, to_fraction

__all__ = [
    "Expression",
    "ExpressionError",
    "HypothesisClass",
    "Real",
    "beta",
    "binom",
    "ceil",
    "e",
    "exp",
    "factorial",
    "floor",
    "gamma",
    "hypothesis_class",
    "least",
    "ln",
    "log2",
    "log10",
    "pi",
    "sauer",
    "sqrt",
    "to_fraction",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for source in ("reals", "functions", "expressions", "classes"):
            module = import_module(f".{source}", __name__)
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
