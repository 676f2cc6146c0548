"""Variant + upload -> result."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..course.release import Release
from ..course.variant import Variant
from ..errors import AuthorError
from ..runtime.answers import Invalid, Program
from ..runtime.checks import Outcome, ask_for, run_check
from ..sandbox import Limits, Sandbox
from .archives import Files, expand
from .judge import OUR_FAULT, asks_for, judge_questions
from .result import PartResult, Result
from .upload import Candidate, find_candidates, listing, with_helpers

NO_CODE = "The upload has no Python script or notebook"
SPARE_FLAG = "used a spare variant"


class Job(NamedTuple):
    files: Files
    variants: Sequence[Variant]  # all that were issued to the submitters, newest first
    file: str = ""  # the file that staff chose to grade
    ignore_header: bool = False  # staff chose `variants`


class PublicReport(NamedTuple):
    outcomes: Sequence[Outcome]
    notes: Sequence[str]


class Grader:
    def __init__(self, release: Release, spares: Mapping[str, Variant], sandbox: Sandbox) -> None:
        self.release, self._spares, self._sandbox = release, spares, sandbox

    def grade(self, job: Job, deadline: float | None = None) -> Result:
        """Raises SandboxError for a fault of the sandbox; any other reason not to grade is in `held`."""
        try:
            return self._grade(job, deadline)
        except Invalid as cause:
            return Result(held=str(cause))

    def _grade(self, job: Job, deadline: float | None) -> Result:
        files = expand(job.files)
        tiers, foreign, unreadable = find_candidates(self.release, files, job.file)
        blank = None
        # A file without a header is taken to belong with one that has it.
        usable = {candidate.path: self._variants_for(candidate, job) for tier in tiers for candidate in tier}
        default = next(filter(None, usable.values()), job.variants)
        for tier in tiers:
            results = [self._best(candidate, files, usable[candidate.path] or default, deadline) for candidate in tier]
            answered = [result for result in results if not result.blank]
            if len({(result.variant, *(part.digest for part in result.parts.values())) for result in answered}) > 1:
                raise Invalid(f"{listing(result.file for result in answered)} give different answers. Hand in one.")
            if answered:
                return answered[0]
            blank = blank or results[0]
        if unreadable:
            raise Invalid(unreadable)
        if foreign:
            other = min(foreign[0].headers).assignment
            raise Invalid(f"{foreign[0].path} is for the assignment {other}, not {self.release.name}.")
        if not blank:
            raise Invalid(f"{NO_CODE}{': it holds ' + listing(files) if files else ''}.")
        return blank

    def _variants_for(self, candidate: Candidate, job: Job) -> Sequence[Variant]:
        """The variant in the file's header, then its owner's other issues. Empty if the file has no header."""
        headers = [header for header in candidate.headers if header.assignment == self.release.name]
        if job.ignore_header or not headers:
            return ()
        issued = {variant.code: variant for variant in job.variants}
        owners = {who.casefold() for variant in job.variants for who in (variant.student, variant.former_id)}
        for header in headers:
            if header.student and header.student.casefold() not in owners:
                raise Invalid(f"The header of {candidate.path} names another student, {header.student}.")
            if header.variant not in issued and header.variant not in self._spares:
                raise Invalid(f"{candidate.path} is variant {header.variant}, which was not issued to this student.")
        named = [issued.get(header.variant) or self._spares[header.variant] for header in sorted(headers)]
        if len({variant.student or variant.code for variant in named}) > 1:
            raise Invalid(f"{candidate.path} has the headers of two kits. Keep the one whose numbers it uses.")
        first = named[0]
        return [first, *(other for other in job.variants if other.student == first.student and other is not first)]

    def _best(self, candidate: Candidate, files: Files, variants: Sequence[Variant], deadline: float | None) -> Result:
        """Work on an earlier issue of a problem stays valid, so each variant is tried; the first wins ties."""
        if not variants:
            raise Invalid(f"{candidate.path} has no header, so nothing says whose it is.")
        program = with_helpers(self.release, candidate, files)
        results = [self._run(program, variant, deadline)._replace(file=candidate.path) for variant in variants]
        faulty = (r for r in results if any(part.verdict == "grader_error" for part in r.parts.values()))
        return next(faulty, None) or max(results, key=lambda result: result.score)

    def _run(self, program: Program, variant: Variant, deadline: float | None) -> Result:
        flags = () if variant.student else (SPARE_FLAG,)
        try:
            questions = variant.questions(self.release)
        except AuthorError as error:
            parts = {
                f"{draw.key}_{name}": PartResult(0, part.points, "grader_error", OUR_FAULT, detail=str(error))
                for draw in variant.draws
                for problem in [self.release.problem(draw.edition)]
                for name, part in problem.parts.items()
                if name in problem.asked
            }
            return Result(variant.code, parts, flags=flags)
        run = self._sandbox.run(program, asks_for(questions), deadline)
        return Result(variant.code, judge_questions(questions, run.answers), notes=run.notes, flags=flags)

    def public_report(self, job: Job, result: Result, deadline: float | None = None) -> PublicReport:
        """The kit's checks, in a process that never holds a hidden case, so no message can carry one out."""
        files = expand(job.files)
        candidates = [found for tier in find_candidates(self.release, files, job.file).tiers for found in tier]
        candidate = next((found for found in candidates if found.path == result.file), None)
        if not candidate:
            raise Invalid("The file that was graded is not stored, as can happen with an imported result.")
        # Not `result.variant`: after a reissue, that would tell the student which key they hit.
        named = (self._variants_for(found, job) for found in (candidate, *candidates))
        variant = next(filter(None, named), job.variants)[0]
        checks = [task.part.public_check(task) for task in variant.tasks(self.release)]
        run = self._sandbox.run(with_helpers(self.release, candidate, files), list(map(ask_for, checks)), deadline)
        return PublicReport([run_check(check, run.answers[check["name"]]) for check in checks], run.notes)


def open_sandbox(release: Release, trusted: bool, protect: Sequence[Path]) -> Sandbox:
    """A sandbox with the assignment's limits."""
    settings = release.settings
    limits = Limits(
        settings.limits.seconds, settings.limits.memory_mb, tuple(settings.packages), tuple(settings.forbidden)
    )
    return Sandbox(limits, trusted=trusted, protect=protect)
