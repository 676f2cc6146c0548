"""Answers that are numbers: integer, number, vector, table and any of several tied optima."""

import math
import re
from collections.abc import Hashable, Mapping
from decimal import Context
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import Field

from ..course.schema import Share
from ..course.task import SMALL_BOX, Box, Judgement, Runner, Task
from ..course.templates import significant
from ..course.web_input import Echo, Verbatim, WebInput
from ..mistakes import Function, Mistake
from ..runtime import forms
from ..runtime.answers import Answer, Invalid, Plain
from ..runtime.precision import Precision
from ..theory.parameters import Whole, as_parameter, floats, number_text
from . import noise, typed
from .near_misses import NEAR, UNEXPLAINED, near_miss
from .precision import PrecisePart
from .throwaways import SIMPLE, given_later, is_far, is_guess, is_simple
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


def _took_the_work(task: Task, own: Any) -> bool:
    """Whether it is the key, a known mistake or a near miss, which nobody could choose in order to save work."""
    part = task.part
    if not isinstance(part, Numeric):
        return False
    if part.accepts(task, own, task.key) or part.mistakes_giving(task, own):
        return True
    mine, key = ([*map(Fraction, entries(value))] for value in (own, task.key))
    return not is_simple(own) and near_miss(mine, key, Precision(4)) is not None


def _is_tiny(entry: Fraction | int) -> bool:
    return 0 < abs(entry.numerator) * 10**9 < entry.denominator


def _as_read(value: Plain) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_read, value))}]"
    if not isinstance(value, Fraction) or value.denominator == 1 or not 1e-300 < abs(value) < 1e300:
        return "∞" if value == "inf" else forms.describe(value)
    decimal = f"{float(value):.10g}"
    return decimal if Fraction(decimal) == value else str(value) if value.denominator < 10**6 else f"about {decimal}"


class Numeric(ValuePart):
    numeric = True
    typing_help = ("A number", "3/4 or 0.75 or 75% or sqrt(2)/3 or inf")

    def paper_box(self, task: Task) -> Box:
        return SMALL_BOX

    def web_echo(self, task: Task, text: str) -> Echo:
        super().web_echo(task, text)
        return Echo(f"Read as {_as_read(self.typed(task, Verbatim(text)))}")

    def literal(self, task: Task, value: Any) -> str:
        return number_literal(value)

    def carries(self, task: Task, own: Any) -> bool:
        pairs = list(zip(entries(own), entries(task.key)))
        if any(math.inf in pair for pair in pairs) or set(entries(own)) <= {0, 1}:
            return False
        if task.solution.rules > 1 and self.mistakes_giving(task, own):
            return True
        largest = max(abs(key) for _, key in pairs) or 1
        return all(
            abs(mine) <= CARRY_FACTOR * largest and (len(pairs) > 1 or abs(key) <= CARRY_FACTOR * abs(mine))
            for mine, key in pairs
        )

    def is_slip(self, task: Task, own: Any) -> bool:
        return not is_guess(own, task.key)

    def trivial(self, task: Task, carried: Any, own: Mapping[str, Any]) -> bool:
        if task.solution.rules > 1 and all(_took_the_work(task.earlier[name], value) for name, value in own.items()):
            return False
        if set(entries(carried)) <= {0, 1}:
            return True
        if any(carried == value and task.key != task.earlier[name].key for name, value in own.items()):
            return True
        return task.solution.rules > 1 and any(self._spares_work(task, carried, *item) for item in own.items())

    def _spares_work(self, task: Task, carried: Any, name: str, own: Any) -> bool:
        before = task.earlier[name]
        if not isinstance(before.part, Numeric) or _took_the_work(before, own):
            return False
        # With a later part's number, this part's answer is that part's, and one calculation would earn twice.
        if own in given_later(task):
            return True
        is_simple_anyway = is_simple(task.key) and is_simple(before.key)
        return is_far(own, before.key) and is_simple(carried) and not is_simple_anyway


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

    def web_input(self, task: Task) -> WebInput:
        return WebInput("line", self.instructions(task).replace('"', ""))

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
        return Precision(4).accepts(given, expected) if unrounded else bool(given == expected)

    def partly(self, task: Task, given: Any) -> Judgement:
        if isinstance(given, Fraction):
            return Judgement(0, "Expected a whole number.", "invalid")
        # Any clue would give a small whole number away.
        if math.inf in (given, task.key) or abs(task.key) <= SIMPLE:
            return Judgement(0, "It is not the right whole number. Test your reasoning on the smallest cases by hand.")
        if abs(given - task.key) <= max(1, NEAR * abs(task.key)):
            return Judgement(0, "It is close. Did you round on the way, or the wrong way, or miscount at one end?")
        miss = near_miss([Fraction(given)], [Fraction(task.key)], Precision())
        return Judgement(0, miss.message if miss else UNEXPLAINED)


class NumberPart(PrecisePart, Numeric):
    """A real number, as a decimal or a fraction."""

    kind: str = "number"
    close_credit: Share = Field(
        0,
        lt=1,
        description="The credit for too few digits, rounding on the way or a percentage. An assignment can set it too.",
    )

    editable = PrecisePart.editable | {"close_credit"}

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.number"}

    def _wanted(self) -> str:
        return f"a decimal right to {self.precision_words()}, or a fraction"

    def instructions(self, task: Task) -> str:
        return f"Give {self._wanted()}."

    def typed(self, task: Task, text: str) -> Plain:
        return typed.number(typed.tidied(task, text))

    def expected(self, task: Task, function: Function, **given: Any) -> Any:
        worked = super().expected
        value = worked(task, function, **given)
        if task.solution.rules == 1 or not any(map(_is_tiny, entries(value))):
            return value
        exact = {name: given[name] if name in given else task.value(name) for name in task.arguments_of(function)}
        start = [*map(floats, exact.values())]

        def moved(arguments: list[Any]) -> Any:
            changed = {name: as_parameter(new) for name, old, new in zip(exact, start, arguments) if new != old}
            return worked(task, function, **(exact | changed))

        zeros = noise.true_zeros(moved, start, entries(value))
        return noise.with_leaves(value, (0 * entry if zero else entry for entry, zero in zip(entries(value), zeros)))

    def blind_spots(self, task: Task, run: Runner) -> list[str]:
        if any(noise.looks_cancelled(float(entry)) for entry in entries(task.key) if abs(entry) < 1e-13):
            return [f"the key of '{task.id}' may be only rounding error. If 0 is meant, round the reference's result."]
        return []

    def digits_asked(self, task: Task) -> int | None:
        if self.places is None and not self.tolerance:
            return self.digits
        return max(map(self.digits_enough_for, filter(None, entries(task.key))), default=self.digits)

    def precision(self, task: Task, expected: Any) -> Precision:
        stated = self.stated_precision()
        if task.solution.rules == 1:
            return stated._replace(rounding_alike=False)
        if isinstance(expected, list) and 0 in (values := entries(expected)):
            return stated.at_scale(min(filter(None, map(abs, values)), default=0))
        return stated

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return self.precision(task, expected).accepts(given, expected)

    def missed(self, task: Task, given: Any, key: Any) -> Judgement:
        miss = near_miss(entries(given), entries(key), self.precision(task, key))
        return Judgement(self.close_credit * miss.is_close, miss.message) if miss else Judgement(0, UNEXPLAINED)

    def partly(self, task: Task, given: Any) -> Judgement:
        return self.missed(task, given, task.key)

    def comparable_key(self, task: Task) -> Hashable | None:
        rounding = Context(self.digits)
        return tuple(rounding.divide(entry.numerator, entry.denominator) for entry in entries(task.key))

    def _digits_shown(self, task: Task) -> int:
        """Enough that the key as shown would pass."""
        precision = self.stated_precision()
        keys = [Fraction(entry) for entry in entries(task.key)]
        enough = (n for n in range(6, 15) if all(precision.accepts(Precision(n).rounded(key), key) for key in keys))
        return next(enough, 15)

    def key_text(self, task: Task) -> str:
        literal, rounded = self.literal(task, task.key), significant(task.key, self._digits_shown(task))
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
        return as_parameter(value) if self.whole else value

    def instructions(self, task: Task) -> str:
        rows = ", as a list of rows" if self.depth == 2 else ""
        each = "a whole number" if self.whole else self._wanted()
        return f"Give {forms.shape_words(forms.shape_of(task.key))}{rows}; each entry is {each}."

    def paper_box(self, task: Task) -> Box:
        return typed.array_box(len(task.key) if self.depth == 2 else 1)

    def typed(self, task: Task, text: str) -> Plain:
        return typed.array(task, text)

    def web_input(self, task: Task) -> WebInput:
        each = "a whole number" if self.whole else self._wanted()
        return WebInput("grid", f"Each entry is {each}.", settings={"shape": forms.shape_of(task.key)})

    def digits_asked(self, task: Task) -> int | None:
        return None if self.whole else super().digits_asked(task)

    def precision(self, task: Task, expected: Any) -> Precision:
        return Precision() if self.whole else super().precision(task, expected)

    def comparable_key(self, task: Task) -> Hashable | None:
        return self.literal(task, task.key) if self.whole else super().comparable_key(task)

    def key_text(self, task: Task) -> str:
        return f"`{self.literal(task, task.key)}`" if self.whole else super().key_text(task)

    def partly(self, task: Task, given: Any) -> Judgement:
        precision = self.precision(task, task.key)
        right = list(map(precision.accepts, entries(given), entries(task.key)))
        share = sum(right) / len(right) if self.entrywise else 0
        miss = self.missed(task, given, task.key)
        credit, message = miss.credit, miss.message
        if message == UNEXPLAINED:
            message = "No one slip of rounding, sign or scale explains those that are wrong, so check the method."
        if len(right) > 1 and precision.accepts(sorted(entries(given)), sorted(entries(task.key))):
            credit, message = 0, "Check their order."
        message = f"Right entries: {sum(right)} of {len(right)}. {message}"
        return Judgement(share + (1 - share) * credit, message)


class TablePart(VectorPart):
    """A list of rows of numbers, each judged like a `number`. Students are told its shape."""

    kind: str = "table"

    depth = 2
    typing_help = ("A table", "1, 2; 3, 4")


class OptimumPart(NumberPart):
    """A number that may be any of several tied optima. The reference returns them all; later parts get that list."""

    kind: str = "optimum"

    numeric = False  # its key is a list of alternatives

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.numbers"}

    def typed(self, task: Task, text: str) -> Plain:
        try:
            return super().typed(task, text)
        except Invalid:
            values = typed.nested(re.sub(r"\b(and|or)\b", ";", typed.tidied(task, text)))
            if re.search(r"\d,\d", text):  # it could be one number
                raise
            return values

    def interpret(self, task: Task, result: Any) -> Any:
        plain = plain_result(result)
        if plain == []:
            raise Invalid("The list of optima is empty.")
        return sorted(map(forms.number, plain if isinstance(plain, list) else [plain]))

    def instructions(self, task: Task) -> str:
        return f"{super().instructions(task)} If several values tie, give any one of them."

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return all(any(NumberPart.accepts(self, task, mine, key) for key in expected) for mine in entries(given))

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return any(self.accepts(task, value, task.key) for value in self.mistaken(task, mistake))

    def partly(self, task: Task, given: Any) -> Judgement:
        if len(entries(given)) > 1:
            return Judgement(0, "Not every value that you list is an optimum.")
        misses = [self.missed(task, given, key) for key in task.key]
        return max(misses, key=lambda miss: (miss.credit, miss.message != UNEXPLAINED))

    def literal(self, task: Task, value: Any) -> str:
        return number_literal(value[0])

    def key_text(self, task: Task) -> str:
        return " or ".join(f"`{number_literal(value)}`" for value in task.key)

    def carries(self, task: Task, own: Any) -> bool:
        return False

    def trivial(self, task: Task, carried: Any, own: Mapping[str, Any]) -> bool:
        if task.solution.rules == 1:
            return super().trivial(task, carried, own)
        # A candidate that is 0 or 1 is no easier to pick than another.
        return any(self._spares_work(task, carried, *item) for item in own.items())
