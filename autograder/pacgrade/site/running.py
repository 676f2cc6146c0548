"""Runs students' work on the site's workers, and stores what comes of it."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .. import clock
from ..course.release import Release
from ..course.variant import Variant
from ..gradebook import attempts, drafts, releases
from ..gradebook.attempts import Attempt
from ..gradebook.jobs import job_for
from ..gradebook.store import Gradebook
from ..grading.batch import SANDBOX_FAULT
from ..grading.grader import Grader, Job, PublicReport, open_sandbox
from ..grading.result import Hold, Result
from ..kit.answers import in_boxes
from ..runtime.answers import Invalid
from .state import Site, log
from .workers import LaneName, Ticket

WAIT_SECONDS = 1.0  # for an upload's checks or result, before the page goes out without them
_GLANCE_SECONDS = 0.04  # for its result, once its checks have something to show
_AHEAD = timedelta(minutes=10)
BACKGROUND = ("background",)  # owns the jobs for which nobody waits, so together they take one person's share


class RunRequest(NamedTuple):
    job: Job
    graded: bool
    to_check: bool = True


@dataclass(frozen=True)
class _Worker:
    release: Release
    spares: Mapping[str, Variant]
    protect: Sequence[Path]

    @contextmanager
    def __call__(self) -> Iterator[Callable[[RunRequest, float | None], tuple[Result, PublicReport | None]]]:
        with open_sandbox(self.release, False, self.protect) as sandbox:
            grader = Grader(self.release, self.spares, sandbox)
            sandbox.prove()

            def run(order: RunRequest, deadline: float | None) -> tuple[Result, PublicReport | None]:
                result = grader.grade(order.job, deadline) if order.graded else Result()
                with suppress(Invalid):
                    if order.to_check and not result.held:
                        result = result if order.graded else Result(file=grader.only_file(order.job))
                        report = grader.public_report(order.job, result, deadline)
                        return result, _by_box(report, order.job.files.get(result.file, b"").decode(errors="replace"))
                return result, None

            yield run


def _by_box(report: PublicReport, script: str) -> PublicReport:
    """With lines numbered as the page's boxes are, if the script came from the page."""
    outcomes = [outcome._replace(message=in_boxes(outcome.message, script)) for outcome in report.outcomes]
    return PublicReport(outcomes, [in_boxes(note, script) for note in report.notes])


class Runner:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._workers: dict[str, tuple[Hashable, _Worker]] = {}
        self._warmed: dict[str, Release] = {}
        self._queued: dict[int, Ticket] = {}  # by attempt
        self._faulty: set[int] = set()  # attempts that met a fault of ours twice, and are left to staff

    def _worker(self, book: Gradebook, release: Release) -> tuple[Hashable, _Worker]:
        if release.name not in self._workers or self._workers[release.name][1].release is not release:
            worker = _Worker(release, releases.spare_variants(book, release.name), self._site.course.private_folders)
            self._workers[release.name] = (release.name, release.digest, *worker.spares), worker
        return self._workers[release.name]

    def _draft_job(self, release: Release, variant: Variant, answers: Mapping[str, str]) -> Job:
        files = self._site.script(release, variant, answers)
        return Job(files, [variant], next(iter(files)), ignore_header=True)

    def check(self, book: Gradebook, release: Release, variant: Variant, answers: Mapping[str, str]) -> PublicReport:
        """The public checks of a draft. Nothing is stored."""
        order = RunRequest(self._draft_job(release, variant, answers), graded=False)
        _, report = self._site.workers.run(variant.student, *self._worker(book, release), order)
        return report or PublicReport([], ["Your answers could not be read."])

    def keep_warm(self, book: Gradebook) -> None:
        """Has the workers open what has just been released or opened, so that no student waits for that."""
        workers, now = self._site.workers, clock.now()
        for name in releases.released_names(book):
            release = self._site.release(book, name)
            opens, due = release.settings.opens_time or now, release.settings.due_time or now
            if opens - _AHEAD <= now <= due and not release.settings.exam and self._warmed.get(name) is not release:
                self._warmed[name] = release
                code = next(iter(releases.issued_codes(book, name)), "")
                if variant := releases.variant_by_code(book, name, code):
                    order = partial(RunRequest, self._draft_job(release, variant, {}), graded=True)
                    for lane in ("quick", "behind"):
                        for place in range(workers.widths[lane]):
                            workers.submit(Ticket((BACKGROUND, place), *self._worker(book, release), order), lane)

    def answer(self, book: Gradebook, release: Release, student: str) -> None:
        """Runs a hand-in's public checks, which its receipt shows, and has it graded behind everyone's checks."""
        if not (attempt := self._due(book, release.name, student)):
            return
        workers, order = self._site.workers, RunRequest(job_for(book, attempt), graded=False)
        reports: dict[Attempt, PublicReport] = {}

        def store(future: "Future[Any]") -> None:
            # Without a report, the checks run again with the grading.
            if not future.exception() and (report := future.result()[1]):
                with self._site.book() as book, self._site.writing(book):
                    if attempts.attempt_by_id(book, release.name, attempt.id).student == student:
                        drafts.save_report(book, attempt.id, report)
                        reports[attempt] = report

        check = Ticket(student, *self._worker(book, release), lambda: order)
        check.future.add_done_callback(store)
        workers.wait_briefly(workers.submit(check), WAIT_SECONDS)
        is_slow = check.tried.is_set() and not check.future.done()
        ticket = self.grade(book, release, student, student, "slow" if is_slow else "behind", reports)
        if ticket and check.future.done():
            # An upload with nothing to show may be held, which the student should hear at once.
            if not any(outcome.passed for report in reports.values() for outcome in report.outcomes):
                workers.wait_briefly(ticket, WAIT_SECONDS)
            elif not workers.has_backlog("behind"):
                workers.wait_briefly(ticket, _GLANCE_SECONDS)

    def grade(
        self,
        book: Gradebook,
        release: Release,
        student: str,
        owner: Hashable,
        lane: LaneName = "behind",
        checked: Container[Attempt] = (),
    ) -> Ticket | None:
        """Queues the student's latest upload that needs a result. The one before follows, if this one is held."""
        if not (attempt := self._due(book, release.name, student)):
            return None
        taken: list[Attempt] = []

        def order() -> RunRequest | None:
            with self._site.book() as book:
                due = self._due(book, release.name, student)
                taken[:] = [due] if due and due.id == attempt.id else []
                return (
                    RunRequest(job_for(book, taken[0]), graded=True, to_check=taken[0] not in checked)
                    if taken
                    else None
                )

        def store(future: "Future[Any]") -> None:
            with self._site.book() as book:
                try:
                    if taken:
                        self._store(book, release, taken[0], future)
                finally:
                    del self._queued[attempt.id]
                if taken or not future.exception():
                    self.grade(book, self._site.release(book, release.name), student, owner)

        ticket = Ticket(owner, *self._worker(book, release), order)
        if (queued := self._queued.setdefault(attempt.id, ticket)) is not ticket:
            return queued
        ticket.future.add_done_callback(store)
        return self._site.workers.submit(ticket, lane)

    def grade_for_staff(self, name: str, student: str) -> None:
        """A slow upload is left to finish by itself, so that it holds up nobody's page."""
        with self._site.book() as book:
            if ticket := self.grade(book, self._site.release(book, name), student, student, "quick"):
                self._site.workers.wait_briefly(ticket, WAIT_SECONDS)

    def catch_up(self, book: Gradebook) -> None:
        """Queues whatever a restart or a fault left ungraded."""
        for name, student in drafts.awaiting_grades(book):
            self.grade(book, self._site.release(book, name), student, BACKGROUND)

    def _due(self, book: Gradebook, name: str, student: str) -> Attempt | None:
        counting, held = attempts.standing(attempts.attempts_of(book, name, student))
        unsettled = (a for a in (*held, counting) if a and not a.hold and a.platform != "paper")
        return next((a for a in unsettled if not a.summary or (not a.graded_with and a.id not in self._faulty)), None)

    def _store(self, book: Gradebook, release: Release, attempt: Attempt, future: "Future[Any]") -> None:
        try:
            result, report = future.result()
        except Exception as error:
            log.error("Upload %d of %s could not be graded: %s", attempt.id, release.name, error)
            result, report = Result(held=Hold(f"{SANDBOX_FAULT} {error}", "our_fault")), None
        if attempt.summary and not result.settled:
            self._faulty.add(attempt.id)
        with self._site.writing(book):
            # Staff may have assigned it elsewhere while it ran.
            if attempts.attempt_by_id(book, release.name, attempt.id) == attempt:
                attempts.save_result(book, attempt, result, release.digest if result.settled else "")
                if report:
                    drafts.save_report(book, attempt.id, report)
