"""The variables of formulas, which a problem may declare once for all its parts."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..theory.expressions import Expression
from .kind_registry import part_class
from .schema import Model, fault_at


def _ends(value: object) -> Any:
    if not (isinstance(value, list) and len(value) == 2 and all(isinstance(end, int | Fraction) for end in value)):
        raise ValueError("expected two numbers, as in [0, 1]")
    if value[0] >= value[1]:
        raise ValueError("the first end must be below the second")
    return tuple(Fraction(end.numerator, end.denominator) for end in value)


def _named(variables: dict[str, "Range"]) -> dict[str, "Range"]:
    for name in variables:
        if not (name.isidentifier() and name.isascii()):
            raise ValueError(f"'{name}' cannot name a variable; use letters, digits and _")
    return variables


def _readable(conditions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(Expression(condition).text for condition in conditions)


Ends = Annotated[Any, BeforeValidator(_ends)]
Words = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v, str | list[str])]
Conditions = Annotated[Words, AfterValidator(_readable)]


class Range(Model):
    """The values of a variable at which formulas are compared. For a vector or matrix, those of its entries."""

    real: Ends = Field(None, description="Real numbers strictly between two ends.")
    integer: Ends = Field(None, description="Whole numbers, both ends included.")
    length: int | str | None = Field(None, description="Makes it a vector: a number, or an `integer` variable's name.")
    shape: list[int | str] = Field([], description="Makes it a matrix: its rows and columns, each as in `length`.")
    positive_definite: bool = Field(False, description="Whether a square matrix is symmetric and positive definite.")

    @model_validator(mode="after")
    def _consistent(self) -> "Range":
        if (self.real is None) == (self.integer is None):
            raise ValueError("give either real: [low, high] or integer: [low, high]")
        if any(end.denominator != 1 for end in self.integer or ()):
            raise fault_at("integer", "the ends must be whole numbers")
        if self.shape and (len(self.shape) != 2 or self.length is not None):
            raise fault_at("shape", "give a matrix `shape: [rows, columns]`, or a vector `length`")
        if self.positive_definite and not (self.shape and self.shape[0] == self.shape[1]):
            raise fault_at("positive_definite", "only a square matrix can be positive definite")
        return self

    @property
    def dimensions(self) -> tuple[int | str, ...]:
        return tuple(self.shape) if self.length is None else (self.length,)


Variables = Annotated[dict[str, Range], AfterValidator(_named)]


def handed_down(problem: Mapping[str, Any]) -> dict[str, Any]:
    """The parts of a valid problem file, as if each that takes variables had declared the problem's too.

    A step of a derivation inherits them from the part before it.
    """

    def conditions(data: Mapping[str, Any]) -> list[str]:
        return [data["where"]] if isinstance(data.get("where"), str) else data.get("where", [])

    def declaring(part: Mapping[str, Any]) -> Mapping[str, Any]:
        if "variables" not in part_class(part["kind"]).model_fields or part.get("of"):
            return part
        variables = problem.get("variables", {}) | part.get("variables", {})
        where = [*conditions(problem), *conditions(part)]
        return {**part, "variables": variables, **({"where": where} if conditions(problem) else {})}

    return {name: declaring(part) for name, part in problem["parts"].items()}
