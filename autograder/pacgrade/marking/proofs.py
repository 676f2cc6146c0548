"""Proves a class's upper bounds, and deals the sets that refute some of them to everyone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..course.task import Task
from ..course.variant import Variant
from ..errors import PacgradeError
from ..gradebook import attempts, releases
from ..gradebook.attempts import Attempt
from ..gradebook.grades import class_grades
from ..gradebook.jobs import judged_variant
from ..gradebook.offered_sets import note_offered_sets
from ..gradebook.store import Gradebook, exclusive
from ..grading.archives import Files, expand
from ..grading.pool import Report, core_count, in_parallel, no_report
from ..grading.upload import find_candidates, with_helpers
from ..kinds.decks import Offer
from ..prover.proving import Proof, can_prove, prove_answer, proving_sandbox
from ..release.point_sets import with_added_sets, without_their_sets
from ..runtime.answers import Invalid, Program
from ..runtime.wording import counted
from ..sandbox import SandboxError
from .grade import GradeOptions, GradeOutcome, grade


class Proved(NamedTuple):
    """The outcome for one student's answer."""

    student: str
    part: str
    proof: Proof
    attempt: int


class _Upload(NamedTuple):
    files: Files
    file: str
    variant: Variant
    parts: Sequence[str]


@dataclass(frozen=True)
class _Worker:
    release: Release
    trusted: bool
    protect: Sequence[Path]

    @contextmanager
    def __call__(self) -> Iterator[Callable[[_Upload], dict[str, Proof]]]:
        with proving_sandbox(self.release, self.trusted, self.protect) as sandbox:
            sandbox.prove()

            def prove_one(task: Task, program: Program | None) -> Proof:
                if not program:
                    return Proof("open", "The file that was graded is not stored.", final=False)
                try:
                    return prove_answer(task, program, sandbox)
                except SandboxError as error:
                    return Proof("open", f"The prover failed; run it again. {error}", final=False)

            def prove(upload: _Upload) -> dict[str, Proof]:
                program, tasks = self._program(upload), upload.variant.tasks(self.release)
                return {task.name: prove_one(task, program) for task in tasks if task.name in upload.parts}

            yield prove

    def _program(self, upload: _Upload) -> Program | None:
        try:
            files = expand(upload.files)
            found = (each for tier in find_candidates(self.release, files, upload.file).tiers for each in tier)
            return next((with_helpers(self.release, each, files) for each in found), None)
        except Invalid:
            return None


def prove_class(
    course: Course, name: str, trusted: bool = False, processes: int | None = None, report: Report = no_report
) -> list[Proved]:
    """Every answered upper bound in the uploads that count. Each outcome is kept with its result, until a regrade."""
    with exclusive(course), Gradebook.open(course) as book:
        release = releases.load_release(book, name)
        if not any(part.exhaustive for edition in release.editions for part in release.problem(edition).parts.values()):
            raise PacgradeError(f"{name} asks for no upper bound on a VC dimension, so there is nothing to prove.")
        counting = [(each.student, each.attempt) for each in class_grades(book, release) if each.attempt]
        proofs: dict[int, dict[str, Proof]] = {}
        due = []
        for attempt in {attempt.id: attempt for _, attempt in counting}.values():
            result = attempts.result_of(book, attempt)
            variant = judged_variant(book, name, result) if result and result.parts else None
            if not (result and variant):
                continue
            judged = {task.name: result.parts.get(task.name) for task in variant.tasks(release) if can_prove(task)}
            answered = {part: each.proof for part, each in judged.items() if each and each.verdict != "unanswered"}
            proofs[attempt.id] = {part: Proof.from_stored(stored) for part, stored in answered.items() if stored}
            if parts := [part for part, stored in answered.items() if not stored]:
                due.append((attempt, _Upload({}, result.file, variant, parts)))
        uploads = ((attempt, upload._replace(files=attempts.files_of(book, attempt))) for attempt, upload in due)
        worker = _Worker(release, trusted, course.private_folders)
        finished = in_parallel(worker, uploads, min(processes or core_count(), len(due))) if due else ()
        for done, (attempt, found) in enumerate(finished, 1):
            proofs[attempt.id] |= found
            _keep(book, attempt, found)
            report(done, len(due))
        outcomes = [
            Proved(student, part, own[part], attempt.id)
            for student, attempt in counting
            for own in [proofs.get(attempt.id, {})]
            for part in release.part_points
            if part in own
        ]
        # None can be accepted until the class has moved to stored sets.
        note_offered_sets(book, name, 0 if without_their_sets(release) else len(offers_in(outcomes)))
    return outcomes


def _keep(book: Gradebook, attempt: Attempt, proofs: dict[str, Proof]) -> None:
    with book.transaction():
        result = attempts.result_of(book, attempt)
        # Staff may have chosen another file or variant in the review page meanwhile.
        if result and attempts.attempt_by_id(book, attempt.assignment, attempt.id) == attempt:
            kept = {name: result.parts[name]._replace(proof=p.to_stored()) for name, p in proofs.items() if p.final}
            attempts.write_result(book, attempt.id, result._replace(parts={**result.parts, **kept}))


def offers_in(outcomes: Sequence[Proved]) -> list[Offer]:
    return list(dict.fromkeys(each.proof.offer for each in outcomes if each.proof.offer))


def must_move_first(release: Release) -> str:
    """How to move a release that cannot take new sets yet. Empty if it can."""
    if not without_their_sets(release):
        return ""
    name = release.name
    return (
        f"{name} was released with an earlier version's point sets, so none can be added yet. See who would move with "
        f"`pacgrade grade {name} --dry-run`, move the class with `pacgrade release {name} --accept` and `pacgrade "
        f"grade {name}`, then run `pacgrade prove {name}` again."
    )


def deal_to_class(
    course: Course, name: str, outcomes: Sequence[Proved], options: GradeOptions, report: Report = no_report
) -> GradeOutcome:
    """Adds the offered sets to the release and regrades everyone; with `options.dry_run`, only shows who would move."""
    offers = offers_in(outcomes)
    with exclusive(course), Gradebook.open(course) as book:
        frozen = releases.load_release(book, name)
        if notice := must_move_first(frozen):
            raise PacgradeError(notice)
        revised = with_added_sets(frozen, offers)
        if not options.dry_run:
            with book.transaction():
                releases.save_release(book, revised)
                note_offered_sets(book, name, 0)
                book.log(f"added {counted(len(offers), 'point set')} for the upper bounds", name)
    regraded = grade(course, name, None, options, report, revised if options.dry_run else None)
    if not options.dry_run:
        with exclusive(course), Gradebook.open(course) as book:
            # The code is the same, so what was proved or left open stands, unless a new set has caught it.
            for each in (each for each in outcomes if each.proof.outcome != "refuted"):
                attempt = attempts.attempt_by_id(book, name, each.attempt)
                if attempt.summary and each.part in (parts := attempt.summary.parts):
                    _keep(book, attempt, {each.part: each.proof} if parts[each.part].verdict == "correct" else {})
    return regraded
