"""The keys with which an author says how near a number must be, and the words that tell students."""

from fractions import Fraction
from itertools import count
from typing import ClassVar

from pydantic import Field, model_validator

from ..course.schema import Amount, Digits, Model, fault_at
from ..course.task import Part
from ..runtime.forms import last_place
from ..runtime.precision import Precision
from ..runtime.wording import counted

ZERO = 1e-12  # the error that a key of 0 allows when nothing gives it a scale


class Tolerance(Model):
    """The error that passes. With both keys, the larger of the two does."""

    absolute: Amount = Field(0, description="The largest difference from the key.")
    relative: Amount = Field(0, lt=1, description="The largest difference as a share of the key, so 0.01 is 1%.")

    @model_validator(mode="after")
    def _allows_something(self) -> "Tolerance":
        if not (self.absolute or self.relative):
            raise ValueError("give `absolute`, `relative` or both, above 0")
        return self


class PrecisePart(Part):
    """A part whose numbers are judged to `digits`, to `places` or within a `tolerance`."""

    digits: Digits = Field(4, description="How many significant digits must be right.")
    places: int | None = Field(None, ge=0, le=15, description="How many decimal places must be, instead.")
    tolerance: Tolerance | None = Field(None, description="The error that passes, instead.")

    editable: ClassVar[frozenset[str]] = Part.editable | {"digits", "places", "tolerance"}

    @model_validator(mode="after")
    def _one_precision(self) -> "PrecisePart":
        given = [key for key in ("digits", "places", "tolerance") if key in self.model_fields_set]
        if len(given) > 1:
            raise fault_at(given[1], f"give `{given[0]}` or `{given[1]}`, not both.")
        return self

    def stated_precision(self) -> Precision:
        if self.tolerance:
            return Precision(absolute=self.tolerance.absolute, relative=self.tolerance.relative, zero=ZERO)
        return Precision(self.digits, zero=ZERO) if self.places is None else Precision(places=self.places)

    def digits_enough_for(self, value: float | Fraction) -> int:
        """The fewest significant digits at which rounding cannot spoil a number of this size, which is not 0."""
        allowed = self.stated_precision().allowance(exact := Fraction(value))
        return next(digits for digits in count(1) if last_place(exact, digits) / 2 <= allowed)

    def precision_words(self) -> str:
        """Follows "right to", as in "right to 4 significant digits" or "right to within 0.01"."""
        if self.tolerance:
            absolute, relative = self.tolerance.absolute, self.tolerance.relative
            errors = [f"{absolute:.12g}"] * bool(absolute) + [f"{100 * relative:.12g}%"] * bool(relative)
            return f"within {' or '.join(errors)}{' (whichever is larger)' * (len(errors) > 1)}"
        number, noun = (self.digits, "significant digit") if self.places is None else (self.places, "decimal place")
        return counted(number, noun)
