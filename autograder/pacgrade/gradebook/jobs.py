"""A stored attempt as a job for the grader."""

from ..course.variant import Variant
from ..grading.grader import Job
from . import releases
from .attempts import Attempt, files_of
from .store import Gradebook


def variants_for(book: Gradebook, attempt: Attempt) -> list[Variant]:
    if attempt.chosen_variant:
        return list(filter(None, [releases.variant_by_code(book, attempt.assignment, attempt.chosen_variant)]))
    return [variant for who in attempt.submitters for variant in releases.variants_of(book, attempt.assignment, who)]


def job_for(book: Gradebook, attempt: Attempt) -> Job:
    return Job(files_of(book, attempt), variants_for(book, attempt), attempt.chosen_file, bool(attempt.chosen_variant))
