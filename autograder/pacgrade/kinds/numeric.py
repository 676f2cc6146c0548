"""Answers that are numbers: integer, number, vector, table and any of several tied optima."""

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import Field

from ..course.schema import Digits
from ..course.task import SMALL_BOX, Box, Judgement, Task
from ..course.templates import significant
from ..runtime import forms
from ..runtime.answers import Answer, Invalid, Plain
from ..theory.parameters import Whole, exact, number_text
from . import typed
from .value import ValuePart, entries, plain_result

# An earlier answer further than this from its key is no slip, and could make a reference run for ever.
CARRY_FACTOR = 1000


def number_literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(number_literal, value))}]"
    if value == math.inf:
        return '"inf"'
    if value.denominator == 1:
        return str(value.numerator)
    if value.denominator >= 10**9:
        return f"{float(value):.15g}" if 1e-300 < abs(value) < 1e300 else f'"{Fraction(value)}"'
    return number_text(Fraction(value))


def precision(digits: int) -> str:
    return f"a decimal with at least {digits} significant digit{'s' * (digits != 1)}, or a fraction"


class Numeric(ValuePart):
    numeric = True
    typing_help = ("A number", "3/4 or 0.75 or 75% or sqrt(2)/3 or inf")

    def paper_box(self, task: Task) -> Box:
        return SMALL_BOX

    def literal(self, task: Task, value: Any) -> str:
        return number_literal(value)

    def carries(self, task: Task, own: Any) -> bool:
        pairs = list(zip(entries(own), entries(task.key)))
        if any(math.inf in pair for pair in pairs) or set(entries(own)) <= {0, 1}:
            return False
        largest = max(abs(key) for _, key in pairs) or 1
        return all(
            abs(mine) <= CARRY_FACTOR * largest and (len(pairs) > 1 or abs(key) <= CARRY_FACTOR * abs(mine))
            for mine, key in pairs
        )

    def trivial(self, task: Task, carried: Any, own: Mapping[str, Any]) -> bool:
        if set(entries(carried)) <= {0, 1}:
            return True
        return any(carried == value and task.key != task.earlier[name].key for name, value in own.items())


class IntegerPart(Numeric):
    """A whole number, exact at any size."""

    kind: str = "integer"
    infinite: bool = Field(False, description="Whether infinity is a possible answer, as for a VC dimension.")

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.integer", "infinite": self.infinite}

    def instructions(self, task: Task) -> str:
        return 'Give a whole number, or `"inf"` for infinity.' if self.infinite else "Give a whole number."

    def paper_instructions(self, task: Task) -> str:
        return r"Give a whole number, or $\infty$." if self.infinite else "Give a whole number."

    def typed(self, task: Task, text: str) -> Plain:
        return typed.whole_number(task, text)

    def read(self, task: Task, answer: Answer) -> Any:
        # Fractions are read too, since leaving out the rounding is a mistake worth a hint.
        try:
            return super().read(task, answer)
        except Invalid:
            return forms.number(answer)

    def key_value(self, task: Task) -> Any:
        key = super().key_value(task)
        if isinstance(key, Fraction):
            raise task.solution.fault(f"part '{task.id}'", ValueError(f"{float(key)} is not a whole number"))
        return Whole(key) if isinstance(key, int) else key

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        unrounded = isinstance(given, Fraction) and isinstance(expected, Fraction)
        return forms.close(given, expected, 4) if unrounded else bool(given == expected)

    def partly(self, task: Task, given: Any) -> Judgement:
        return Judgement(0, "Expected a whole number.", "invalid") if isinstance(given, Fraction) else Judgement(0)


class NumberPart(Numeric):
    """A real number, as a decimal or a fraction."""

    kind: str = "number"
    digits: Digits = Field(4, description="An error up to half a unit in this significant digit of the key passes.")

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.number"}

    def instructions(self, task: Task) -> str:
        return f"Give {precision(self.digits)}."

    def typed(self, task: Task, text: str) -> Plain:
        return typed.number(typed.tidied(task, text))

    def digits_asked(self) -> int | None:
        return self.digits

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return forms.close(given, expected, self.digits)

    def comparable_key(self, task: Task) -> Hashable | None:
        return significant(task.key, self.digits)

    def key_text(self, task: Task) -> str:
        literal, rounded = self.literal(task, task.key), significant(task.key, max(self.digits, 6))
        return f"`{literal}` ≈ {rounded}" if "/" in literal else f"`{rounded}`"


class VectorPart(NumberPart):
    """A list of numbers, each judged like a `number`. Students are told its length."""

    kind: str = "vector"
    whole: bool = Field(False, description="Whether the entries are whole numbers, to be matched exactly.")
    entrywise: bool = Field(False, description="Whether each right entry earns its share of the points.")

    depth: ClassVar[int] = 1
    editable = NumberPart.editable | {"entrywise"}
    typing_help = ("A list", "1/2, 1/3, 1/6")

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.array", "shape": forms.shape_of(task.key), "whole": self.whole}

    def interpret(self, task: Task, result: Any) -> Any:
        value = forms.array(plain_result(result), whole=self.whole)
        if len(forms.shape_of(value)) != self.depth or not entries(value):
            raise Invalid(f"A {self.kind} cannot be {forms.shape_words(forms.shape_of(value))}.")
        return exact(value) if self.whole else value

    def instructions(self, task: Task) -> str:
        rows = ", as a list of rows" if self.depth == 2 else ""
        each = "a whole number" if self.whole else precision(self.digits)
        return f"Give {forms.shape_words(forms.shape_of(task.key))}{rows}; each entry is {each}."

    def paper_box(self, task: Task) -> Box:
        return typed.array_box(len(task.key) if self.depth == 2 else 1)

    def typed(self, task: Task, text: str) -> Plain:
        return typed.array(task, text)

    def digits_asked(self) -> int | None:
        return None if self.whole else self.digits

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return bool(given == expected) if self.whole else super().accepts(task, given, expected)

    def comparable_key(self, task: Task) -> Hashable | None:
        return self.literal(task, task.key) if self.whole else super().comparable_key(task)

    def key_text(self, task: Task) -> str:
        return f"`{self.literal(task, task.key)}`" if self.whole else super().key_text(task)

    def partly(self, task: Task, given: Any) -> Judgement:
        right = [self.accepts(task, mine, key) for mine, key in zip(entries(given), entries(task.key))]
        message = f"Right entries: {sum(right)} of {len(right)}."
        return Judgement(sum(right) / len(right) if self.entrywise else 0, message)


class TablePart(VectorPart):
    """A list of rows of numbers, each judged like a `number`. Students are told its shape."""

    kind: str = "table"

    depth = 2
    typing_help = ("A table", "1, 2; 3, 4")


class OptimumPart(NumberPart):
    """A number that may be any of several tied optima. The reference returns them all; later parts get that list."""

    kind: str = "optimum"

    numeric = False  # its key is a list of alternatives

    def interpret(self, task: Task, result: Any) -> Any:
        plain = plain_result(result)
        if plain == []:
            raise Invalid("The list of optima is empty.")
        return sorted(map(forms.number, plain if isinstance(plain, list) else [plain]))

    def instructions(self, task: Task) -> str:
        return f"{super().instructions(task)} If several values tie, give any one of them."

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return any(forms.close(mine, key, self.digits) for mine in entries(given) for key in expected)

    def literal(self, task: Task, value: Any) -> str:
        return number_literal(value[0])

    def key_text(self, task: Task) -> str:
        return " or ".join(f"`{number_literal(value)}`" for value in task.key)

    def carries(self, task: Task, own: Any) -> bool:
        return False
