"""Takes in a download, then grades whatever may count and is not up to date. Stopping at any point loses nothing."""

import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TypeVar

from ..course.folder import Course
from ..course.release import Release
from ..gradebook import attempts, releases
from ..gradebook.attempts import IMPORTED, Attempt
from ..gradebook.grades import FEW_STUDENTS, Grade, class_grades, class_list, grades_of
from ..gradebook.jobs import job_for, variants_for
from ..gradebook.marks import follow_rubrics
from ..gradebook.moves import Move, knock_on, moves_between
from ..gradebook.policy import load_policy
from ..gradebook.secret import inputs_seed
from ..gradebook.store import Gradebook, exclusive
from ..gradebook.students import find_student, strangers_notice
from ..gradebook.teams import inherit_marks
from ..gradebook.totals import grades_kept
from ..gradebook.unseen import note_download, note_if_whole
from ..grading.batch import Cluster, Graders, GradingWorker
from ..grading.pool import Report, no_report
from ..grading.result import Result
from ..release.point_sets import without_their_sets
from ..release.revise import edited_files, revise

T = TypeVar("T")
COMMIT_SECONDS = 0.25
COMMIT_BYTES = 32 << 20


@dataclass(frozen=True)
class GradeOptions:
    students: Sequence[str] = ()
    from_results: bool = False
    dry_run: bool = False
    force: bool = False
    trusted: bool = False
    processes: int | None = None
    cluster: Cluster | None = None


DEFAULTS = GradeOptions()


@dataclass
class GradeOutcome:
    release: Release
    uploads: int = 0
    ran: int = 0
    sheet_lines: Sequence[str] = ()  # what came of a sheet of paper answers
    notices: Sequence[str] = ()
    grades: list[Grade] = field(default_factory=list)  # of the students that this run concerned
    moves: Sequence[Move] = ()
    repeats: list[Attempt] = field(default_factory=list)  # came again, but later uploads had replaced them
    held: list[Attempt] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)  # by part, the cause of a grader_error


def grade(
    course: Course,
    name: str,
    path: Path | None = None,
    options: GradeOptions = DEFAULTS,
    report: Report = no_report,
    trial: Release | None = None,
) -> GradeOutcome:
    """With no `path`, regrades the stored uploads. A dry run uses `trial`, or the course's files as they are now."""
    with exclusive(course), Gradebook.open(course) as book:
        frozen = releases.load_release(book, name)
        rehearse = options.dry_run
        revised = trial or frozen
        if rehearse and not trial and edited_files(course, frozen):
            revised = revise(course, frozen, seed=inputs_seed(book, name)).release
        with (
            book.as_it_stands() as before,
            _rehearsal(course, book, revised) if rehearse else nullcontext(book) as used,
        ):
            worker = _worker(course, used, revised, options.trusted, path)
            with Graders(worker, options.processes, options.cluster) as graders:
                outcome = _grade(used, graders, path, options, report)
            # A worksheet beside the download may have moved the due dates of students who are not in it.
            same_dates = load_policy(before, frozen) == load_policy(used, frozen)
            later = outcome.grades if same_dates else class_grades(used, revised)
            earlier = grades_of(before, frozen, [after.student for after in later])
            elsewhere = knock_on(before, used, name, earlier, later)
        outcome.moves = [*moves_between(earlier, later, first_grades=rehearse), *elsewhere]
        return outcome


@contextmanager
def _rehearsal(course: Course, book: Gradebook, revised: Release) -> Iterator[Gradebook]:
    with tempfile.TemporaryDirectory(dir=course.state, prefix="rehearsal-") as folder:
        book.copy_to(path := Path(folder) / "copy.sqlite")
        with Gradebook(path) as rehearsal:
            with rehearsal.transaction():
                follow_rubrics(rehearsal, revised)
            yield rehearsal


def _grade(book: Gradebook, graders: Graders, path: Path | None, options: GradeOptions, report: Report) -> GradeOutcome:
    release = graders.worker.release
    outcome = GradeOutcome(release)
    students = [find_student(book, text).id for text in options.students] or None
    if path and path.suffix.lower() in (".xlsx", ".csv"):
        from ..paper.entry import take_sheet

        outcome.sheet_lines = take_sheet(book, release, path).lines()
    elif path:
        arrived = _take_in(book, graders, path, options.from_results, students, outcome)
        students = students or arrived
    if not options.from_results:
        done: set[int] = set()
        # If an upload turns out to be held, the one before it counts, and may need grading too.
        while due := [a for a in _due(book, release, students, options.force, bool(path)) if a.id not in done]:
            _run(book, graders, due, outcome, report)
            done |= {attempt.id for attempt in due}
        outcome.ran = len(done)
    concerned = class_list(book, release.name) if students is None else students
    outcome.grades = grades_kept(book, release, concerned)
    counting = {grade.student: grade.attempt for grade in outcome.grades}
    outcome.repeats = [a for a in outcome.repeats if (own := counting.get(a.student or "")) and own.rank > a.rank]
    outcome.held = attempts.held_attempts(book, release.name)
    return outcome


def _batches(items: Iterable[T], size_of: Callable[[T], int] = lambda item: 0) -> Iterator[list[T]]:
    """Groups items for short transactions, so that the review page is never locked out for long."""
    batch, size, deadline = [], 0, time.monotonic() + COMMIT_SECONDS
    try:
        for item in items:
            batch.append(item)
            size += size_of(item)
            if size > COMMIT_BYTES or time.monotonic() > deadline:
                yield batch
                batch, size, deadline = [], 0, time.monotonic() + COMMIT_SECONDS
    except KeyboardInterrupt:
        yield batch
        raise
    yield batch


def _take_in(
    book: Gradebook, graders: Graders, path: Path, from_results: bool, only: Sequence[str] | None, outcome: GradeOutcome
) -> list[str]:
    """Stores the download's uploads, and returns whose they are."""
    from ..gradebook.moodle_times import zone_notice
    from ..platforms.downloads import read_download

    students: dict[str, None] = {}
    release, newest = graders.worker.release, attempts.newest_id(book)
    platforms = set[str]()
    note_download(book, release.name)
    download = read_download(book, release, path, from_results, only)
    for batch in _batches(download, lambda pair: sum(map(len, pair[0].files.values()))):
        with book.transaction():
            for arrival, result in batch:
                stored = attempts.record(book, release.name, arrival)
                platforms.add(arrival.platform)
                if not from_results:
                    graders.expect(stored - newest)
                if stored <= newest and not (arrival.submitted_at or arrival.serial):
                    outcome.repeats.append(attempts.attempt_by_id(book, release.name, stored))
                if arrival.student and arrival.team:
                    inherit_marks(book, release.name, arrival.student)
                if result:
                    _adopt(book, release, attempts.attempt_by_id(book, release.name, stored), result)
                if arrival.student:
                    students[arrival.student] = None
        outcome.uploads += len(batch)
    if not only:
        note_if_whole(book, release.name, platforms, len(students))
    outcome.notices = [*zone_notice(book, release), *strangers_notice(book, release.name)]
    return list(students)


def _adopt(book: Gradebook, release: Release, attempt: Attempt, result: Result) -> None:
    """Takes a platform's result, unless there is a current one of our own. One from a stale zip stays due."""
    if attempt.graded_with != release.digest:
        stale = any(flag.code == "stale_zip" for flag in result.flags)
        attempts.save_result(book, attempt, result, IMPORTED + ("" if stale else release.digest))


def _due(
    book: Gradebook, release: Release, students: Sequence[str] | None, force: bool, rerun_imported: bool
) -> list[Attempt]:
    if students is not None and len(students) < FEW_STUDENTS:
        histories = [attempts.attempts_of(book, release.name, student) for student in students]
    else:
        everyone = attempts.attempts_by_student(book, release.name)
        histories = [
            everyone.get(student, []) for student in (filter(None, everyone) if students is None else students)
        ]
    fresh = () if force else (release.digest,) if rerun_imported else (release.digest, IMPORTED + release.digest)
    return [
        attempt
        for counting, held in map(attempts.standing, histories)
        for attempt in (*held, counting)
        if attempt and not attempt.hold and attempt.graded_with not in fresh
    ]


def _worker(
    course: Course, book: Gradebook, release: Release, trusted: bool, path: Path | None = None
) -> GradingWorker:
    protect = [*course.private_folders, *([path] if path else [])]
    return GradingWorker(release, releases.spare_variants(book, release.name), trusted, protect)


def _on_paper(book: Gradebook, release: Release, attempt: Attempt) -> Result:
    from ..paper.entry import judge_paper
    from ..paper.stored import all_answers

    chosen = bool(attempt.chosen_variant)
    spares = () if chosen else releases.spare_variants(book, release.name).values()
    return judge_paper(release, [*variants_for(book, attempt), *spares], all_answers(book, attempt), chosen)


def _run(book: Gradebook, graders: Graders, due: Sequence[Attempt], outcome: GradeOutcome, report: Report) -> None:
    release = graders.worker.release
    code = [attempt for attempt in due if attempt.platform != "paper"]
    jobs = ((attempt, job_for(book, attempt)) for attempt in code)
    results = chain(
        ((attempt, _on_paper(book, release, attempt)) for attempt in due if attempt.platform == "paper"),
        graders.grade(jobs, len(code)) if code else (),
    )
    done, standing = 0, without_their_sets(release)
    for batch in _batches(results):
        with book.transaction():
            for attempt, result in batch:
                result = _with_stored_parts(book, attempt, result, standing) if standing else result
                outcome.faults |= result.faults
                # Staff may have assigned it elsewhere in the review page while it ran.
                if attempts.attempt_by_id(book, release.name, attempt.id) == attempt:
                    attempts.save_result(book, attempt, result, release.digest if result.settled else "")
                    if attempt.platform == "paper":
                        from ..paper.stored import mark_scores

                        mark_scores(book, release, attempt)
        done += len(batch)
        report(done, len(due))


def _with_stored_parts(book: Gradebook, attempt: Attempt, result: Result, names: Collection[str]) -> Result:
    """These parts cannot be judged again as they were issued, so what was stored for the same file stands."""
    stored = attempts.result_of(book, attempt)
    if not stored or (stored.variant, stored.file, stored.issues) != (result.variant, result.file, result.issues):
        return result
    kept = {name: part for name, part in stored.parts.items() if name in names and part.verdict != "grader_error"}
    return result._replace(parts={name: kept.get(name, part) for name, part in result.parts.items()})


def grade_attempt(course: Course, book: Gradebook, release: Release, attempt: Attempt, trusted: bool = False) -> None:
    """Grades one stored upload now, as it stands in the gradebook."""
    current = attempts.attempt_by_id(book, release.name, attempt.id)
    with Graders(_worker(course, book, release, trusted)) as graders:
        _run(book, graders, [current], GradeOutcome(release), no_report)
