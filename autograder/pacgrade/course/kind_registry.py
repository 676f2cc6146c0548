"""Finds the answer kinds, which plug into a course from `kinds/`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .part import Part

# Imported on demand, so a command pays only for the kinds that it meets.
KINDS = {
    "integer": "numeric.IntegerPart",
    "number": "numeric.NumberPart",
    "vector": "numeric.VectorPart",
    "table": "numeric.TablePart",
    "optimum": "numeric.OptimumPart",
    "choice": "choice.ChoicePart",
    "labellings": "labellings.LabellingsPart",
    "formula": "formula.FormulaPart",
    "function": "function.FunctionPart",
    "checker": "checker.CheckerPart",
    "written": "written.WrittenPart",
    "shatter": "shatter.ShatterPart",
    "unshatterable": "unshatterable.UnshatterablePart",
}


def part_class(kind: str) -> type["Part"]:
    module, _, name = KINDS[kind].partition(".")
    return getattr(import_module(f"..kinds.{module}", __package__), name)
