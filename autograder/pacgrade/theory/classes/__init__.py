"""Hypothesis classes: exact realizability, labellings, growth functions and VC dimensions."""

from ...errors import did_you_mean
from ...runtime.hypotheses import BUILT_IN
from ..stream import Stream
from . import finite, line, linear, shapes
from .base import HardSet, HypothesisClass, Realized
from .placement import order_types

__all__ = ["CLASSES", "HardSet", "HypothesisClass", "Realized", "Stream", "hypothesis_class", "order_types"]

# Each extends the runtime's class of the same name, which holds the half that students may see.
_BY_CLASS_NAME = vars(finite) | vars(line) | vars(linear) | vars(shapes)
CLASSES: dict[str, type[HypothesisClass]] = {name: _BY_CLASS_NAME[half.__name__] for name, half in BUILT_IN.items()}


def hypothesis_class(name: str, **params: object) -> HypothesisClass:
    if name not in CLASSES:
        raise ValueError(f"There is no hypothesis class '{name}'.{did_you_mean(name, CLASSES)}")
    return CLASSES[name](**params)
