"""Grades one upload from the zip's frozen assignment, with the engine and policy that `pacgrade grade` uses."""

import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ... import clock
from ...course.disclosure import Level, level_for
from ...course.release import Release
from ...course.variant import Variant
from ...errors import PacgradeError
from ...gradebook.grades import Grade, apply_policy
from ...gradebook.jobs import judged_variant
from ...gradebook.late_days import FreeDays, free_days_for
from ...gradebook.policy import Policy, load_policy
from ...gradebook.releases import load_release, released_names, spare_variants, variants_of
from ...gradebook.store import Gradebook
from ...gradebook.summary import Summary
from ...grading.archives import read_folder
from ...grading.grader import Grader, Job, PublicReport, open_sandbox
from ...grading.result import Flag, Hold, Result
from ...runtime.answers import Invalid
from .frozen import frozen_key, open_frozen
from .metadata import Metadata, read_metadata
from .submitters import Submitters, named_by_header, named_by_platform

# On the wall clock. With the judge's own time they stay inside run_autograder's limit.
HIDDEN_SECONDS = 330
PUBLIC_SECONDS = 150

OUR_FAULT = "The autograder met a fault on our side. The staff will put it right."
OUT_OF_TIME = "The autograder ran out of time before it had tried every part. Grade this upload with `pacgrade grade`."
UNKNOWN_FLAG = Flag("has a submitter whom the autograder did not know", "stranger")


@dataclass
class Assessment:
    """`public` is the only run of the student's code that may be shown before their deadline."""

    release: Release
    policy: Policy
    key: bytes
    budget: FreeDays
    metadata: Metadata = Metadata()
    submitters: Submitters = Submitters()
    issued: Sequence[Variant] = ()  # each submitter's current variant
    variant: Variant | None = None  # the one that was graded
    result: Result = Result()
    public: PublicReport | None = None
    out_of_time: bool = False
    faults: list[str] = field(default_factory=list)  # for staff only, since they may quote a reference

    @property
    def due(self) -> datetime | None:
        return self.policy.due_for_group(self.submitters.students or [""], self.metadata.due)

    @property
    def free_days(self) -> int:
        """As the zip knows them. A group has one score here, so it gets the most that any member has."""
        return max(map(self.budget, self.submitters.students or [""]))

    @property
    def level(self) -> Level:
        """Gradescope may take work after the late days end, so its own last date counts as a due date here.

        Days that were spent may have been given back since the zip was built, so the whole budget counts."""
        due = max(filter(None, [self.due, self.metadata.closes]), default=None)
        deadline = self.policy.deadline(due)._replace(free_days=self.budget(""))
        return level_for(deadline, self.policy.published, max(filter(None, [clock.now(), self.metadata.submitted])))

    @property
    def grade(self) -> Grade:
        summary = Summary.of(self.result)
        return apply_policy(self.policy, "", summary, self.metadata.submitted, self.due, {}, lambda _: self.free_days)

    @property
    def has_no_code(self) -> bool:
        return self.result.held.code == "no_code"


def assess(root: Path, upload: Path) -> Assessment:
    """`root` holds source/ and submission_metadata.json. Whatever stops the grading ends in `result.held`."""
    with open_frozen(root / "source") as book:
        release = load_release(book, released_names(book)[0])
        assessment = Assessment(release, load_policy(book, release), frozen_key(book), free_days_for(book, release))
        try:
            _fill(assessment, book, root, upload)
        except Invalid as cause:
            assessment.result = Result(held=Hold(str(cause)))
        except Exception as error:
            assessment.result = Result(held=Hold(OUR_FAULT, "our_fault"))
            assessment.faults.append(_described(error))
    assessment.faults += [f"{name}: {part.detail}" for name, part in assessment.result.parts.items() if part.detail]
    return assessment


def _fill(assessment: Assessment, book: Gradebook, root: Path, upload: Path) -> None:
    release, metadata_path = assessment.release, root / "submission_metadata.json"
    with open_sandbox(release, False, [root / "source", root / "results", metadata_path, upload]) as sandbox:
        assessment.metadata = read_metadata(metadata_path)
        users, files = assessment.metadata.users, read_folder(upload)
        submitters = named_by_platform(book, users) if users else named_by_header(book, release, files)
        owned = [variants_of(book, release.name, student) for student in submitters.students]
        assessment.submitters, assessment.issued = submitters, [variants[0] for variants in owned]

        grader = Grader(release, spare_variants(book, release.name), sandbox)
        job = Job(files, [variant for variants in owned for variant in variants])
        deadline = time.monotonic() + HIDDEN_SECONDS
        result = grader.grade(job, deadline)
        assessment.out_of_time = time.monotonic() >= deadline
        if result.held and submitters.strangers and not submitters.students:
            raise Invalid(
                f"This autograder does not know {' or '.join(submitters.strangers)}, and the upload is no spare kit. "
                "Ask the course staff for a kit."
            )
        assessment.result = result._replace(flags=[*result.flags, *[UNKNOWN_FLAG] * bool(submitters.strangers)])
        if result.held:
            return
        assessment.variant = judged_variant(book, release.name, result)
        try:
            assessment.public = grader.public_report(job, result, time.monotonic() + PUBLIC_SECONDS)
        except Exception as error:
            assessment.faults.append(f"public checks: {_described(error)}")


def _described(error: Exception) -> str:
    return str(error) if isinstance(error, PacgradeError) else "".join(traceback.format_exception(error))
