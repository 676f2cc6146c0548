"""The schema of course.yaml, which says how assignments add up to a course grade."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from .dates import zone_named
from .document import Document
from .folder import read_text
from .schema import Amount, Model, Text, fault_at

FILE_NAMES = ("course.yaml", "course.yml")
FAILED = "F"  # below every letter's bound

Percent = Annotated[Amount, BeforeValidator(lambda value: value.rstrip("% ") if isinstance(value, str) else value)]


class Category(Model):
    """Assignments that share a weight. Its percent is the points earned over the points possible."""

    weight: Percent = Field(description="Its share of the course grade, relative to the other categories' weights.")
    assignments: list[Text] = Field(min_length=1, description="Names of assignments, or of scores from outside.")
    drop_lowest: int = Field(0, ge=0, description="How many to leave out, chosen in each student's favour.")

    @model_validator(mode="after")
    def _keeps_one(self) -> "Category":
        if self.drop_lowest >= len(self.assignments):
            raise fault_at("drop_lowest", f"dropping {self.drop_lowest} of {len(self.assignments)} would leave none.")
        return self


class CourseFile(Model):
    """`course.yaml`, at the course's root. The file and all of its keys are optional."""

    format: Literal[1] = 1
    timezone: str | None = Field(None, description="For assignments that name none, such as America/New_York.")
    late_days: int = Field(0, ge=0, le=365, description="Late days that are free for each student, over the term.")
    categories: dict[str, Category] = Field({}, description="Without them, every assignment counts by its points.")
    letters: dict[str, Percent] = Field({}, description="Each letter's lower bound, in percent. Below all is F.")
    practice: list[Text] = Field([], description="Problems, or folders of them, to practise on the course site.")

    @model_validator(mode="after")
    def _is_consistent(self) -> "CourseFile":
        try:
            if self.timezone:
                zone_named(self.timezone)
        except ValueError as error:
            raise fault_at("timezone", str(error)) from None
        for name in (name for name in self.listed if self.listed.count(name) > 1):
            raise fault_at("categories", f"'{name}' is listed twice, and can count only once.")
        if self.categories and not any(category.weight for category in self.categories.values()):
            raise fault_at("categories", "every weight is 0.")
        bounds = list(self.letters.values())
        for bound in (bound for bound in bounds if bounds.count(bound) > 1):
            raise fault_at("letters", f"two letters start at {bound:g}.")
        if bounds and 0 < max(bounds) <= 1:
            raise fault_at("letters", "bounds are in percent, so write 90 rather than 0.9.")
        return self

    @property
    def listed(self) -> list[str]:
        return [name for category in self.categories.values() for name in category.assignments]

    def counts(self, assignment: str) -> bool:
        return not self.categories or assignment in self.listed

    def letter(self, percent: float) -> str | None:
        reached = [(bound, letter) for letter, bound in self.letters.items() if percent >= bound]
        return max(reached)[1] if reached else FAILED if self.letters else None


NO_FILE = CourseFile.model_construct()


def read_course_file(root: Path) -> CourseFile:
    """As the file stands now."""
    for name in FILE_NAMES:
        if (root / name).is_file():
            return _parsed(name, read_text(root / name))
    return NO_FILE


@lru_cache(maxsize=8)
def _parsed(name: str, text: str) -> CourseFile:
    if all(line.lstrip()[:1] in ("", "#") for line in text.splitlines()):
        return NO_FILE
    return Document(name, text).validate(CourseFile.model_validate)
