"""From a stored attempt to the grader's job, and from its result back to the questions that it was judged on."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from ..course.variant import Variant
from .attempts import Attempt, files_of
from .releases import issues_of, variant_by_code, variants_of
from .store import Gradebook

if TYPE_CHECKING:
    from ..grading.grader import Job


class Judged(Protocol):
    """A result, its summary or a grade."""

    @property
    def variant(self) -> str: ...

    @property
    def issues(self) -> Mapping[str, str]: ...


def variants_for(book: Gradebook, attempt: Attempt) -> list[Variant]:
    if attempt.chosen_variant:
        return issues_of(book, attempt.assignment, attempt.chosen_variant)
    return [variant for who in attempt.submitters for variant in variants_of(book, attempt.assignment, who)]


def job_for(book: Gradebook, attempt: Attempt) -> "Job":
    from ..grading.grader import Job  # commands that only read grades need no sandbox

    return Job(files_of(book, attempt), variants_for(book, attempt), attempt.chosen_file, bool(attempt.chosen_variant))


def judged_variant(book: Gradebook, name: str, judged: Judged) -> Variant | None:
    """The result's variant, with each problem in the issue on which it was judged."""
    variant = variant_by_code(book, name, judged.variant)
    for key, code in judged.issues.items():
        other = variant_by_code(book, name, code)
        variant = variant.taking(key, other) if variant and other else None
    return variant
