"""What students do: save drafts, hand in, and sit timed exams. Each step is on disk when it returns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from .. import clock
from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook import attempts, drafts
from ..gradebook.attempts import Arrival
from ..gradebook.policy import load_policy, time_in_words
from ..gradebook.releases import released_names, variants_of
from ..gradebook.shown import LateArrivals
from ..gradebook.store import Gradebook
from ..gradebook.teams import for_members, team_of
from ..grading.archives import Files, expand
from ..grading.attachments import is_document, staff_marked
from ..grading.grader import PublicReport
from ..runtime.answers import Invalid
from .exams import GRACE, end_of
from .limits import MAX_STORED_BYTES
from .replacing import chosen_files
from .running import BACKGROUND, Runner
from .standing import Standing
from .state import Site, log


class Closed(PacgradeError):
    """The student may not do that now."""


class Work:
    def __init__(self, site: Site) -> None:
        self.site, self.runner = site, Runner(site)

    def save(self, book: Gradebook, standing: Standing, answers: Mapping[str, str]) -> None:
        """Parts that `answers` does not name stay as they were."""
        require_open(standing)
        own = {name: text for name, text in answers.items() if name in standing.release.part_points}
        with self.site.writing(book):
            _require_unfinished(book, standing)
            drafts.save_draft(book, standing.name, standing.student, own, standing.now)

    def check(self, book: Gradebook, standing: Standing, answers: Mapping[str, str]) -> PublicReport:
        """The public checks of the draft with these answers in it. Nothing is stored."""
        require_open(standing)
        draft = drafts.load_draft(book, standing.name, standing.student)
        return self.runner.check(book, standing.release, standing.variant, {**draft, **answers})

    def hand_in_draft(self, book: Gradebook, standing: Standing, answers: Mapping[str, str], choice: str = "") -> int:
        """Saves the answers and hands in the whole draft, which ends a timed exam. Returns the attempt's id.

        Raises `MustChoose` if that would replace other answers, and `choice` does not say what to do with them."""
        self.save(book, standing, answers)
        draft = drafts.load_draft(book, standing.name, standing.student)
        script = self.site.script(standing.release, standing.variant, draft)
        files = {**_documents(_last_files(book, standing)), **script}
        return self._hand_in(book, standing, chosen_files(self.site, book, standing, files, choice))

    def hand_in_files(self, book: Gradebook, standing: Standing, files: Files) -> int:
        require_open(standing)
        if not standing.has_kit:
            raise Closed("A timed exam is answered in the page.")
        if not files:
            raise PacgradeError("Nothing was handed in: choose a file first.")
        try:
            expanded = expand(files)
        except Invalid as cause:
            raise PacgradeError(f"Nothing was handed in. {cause}") from None
        return self._hand_in(book, standing, self._completed(book, standing, expanded) or files)

    def _completed(self, book: Gradebook, standing: Standing, files: Files) -> Files:
        """Answers and documents may come one after the other, and neither then removes the other."""
        if not staff_marked(standing.release):
            return {}
        last, documents = _last_files(book, standing), _documents(files)
        if len(documents) < len(files):
            return {**_documents(last), **files} if _documents(last) and not documents else {}
        if len(_documents(last)) == len(last) and (draft := drafts.load_draft(book, standing.name, standing.student)):
            last = {**last, **self.site.script(standing.release, standing.variant, draft)}
        return {**last, **files} if last else {}

    def _hand_in(self, book: Gradebook, standing: Standing, files: Files) -> int:
        release, student = standing.release, standing.student
        if not standing.sitting:
            self.site.hand_ins.spend(student)
            if drafts.bytes_handed_in(book, release.name, student) + sum(map(len, files.values())) > MAX_STORED_BYTES:
                limit = f"{MAX_STORED_BYTES >> 20} MB"
                raise PacgradeError(f"Nothing was handed in: your hand-ins would pass the limit of {limit} in all.")
        at, mates = min(standing.now, standing.ends or standing.now), teammates(book, standing)
        with self.site.writing(book):
            _require_unfinished(book, standing)
            attempt = _record(book, release, [student, *mates], files, at)
            if standing.sitting:
                drafts.close_sitting(book, release.name, student, finished=True)
        self.runner.answer(book, release, student)
        for mate in mates:
            self.runner.grade(book, release, mate, student)
        return attempt

    def start(self, book: Gradebook, standing: Standing) -> None:
        if standing.stage not in ("ready", "sitting"):
            raise Closed("You have sat this exam already." if standing.sitting else "This cannot be started now.")
        with self.site.writing(book):
            drafts.start_sitting(book, standing.name, standing.student)

    def collect(self, book: Gradebook) -> None:
        """Hands in the draft of every sitting whose time is up, as of the moment that it was."""
        for name in released_names(book):
            if sittings := drafts.uncollected(book, name):
                release = self.site.release(book, name)
                policy, now = load_policy(book, release), clock.now()
                for sitting in sittings:
                    if (end := end_of(release, policy, sitting)) + GRACE <= now:
                        try:
                            self._collect(book, release, sitting.student, end)
                        except PacgradeError as error:  # it must not keep the rest waiting
                            log.error("The exam of %s is saved, but not handed in yet: %s", sitting.student, error)

    def _collect(self, book: Gradebook, release: Release, student: str, end: datetime) -> None:
        draft = drafts.load_draft(book, release.name, student)
        files = self.site.script(release, variants_of(book, release.name, student)[0], draft)
        with self.site.writing(book):
            sitting = drafts.sitting_of(book, release.name, student)
            # If a last save slipped in, the next round takes it.
            if not sitting or sitting.collected or draft != drafts.load_draft(book, release.name, student):
                return
            _record(book, release, [student], files, end)
            drafts.close_sitting(book, release.name, student, finished=False)
        self.runner.grade(book, release, student, BACKGROUND)


def _documents(files: Files) -> Files:
    return {path: data for path, data in files.items() if is_document(path, data)}


def _last_files(book: Gradebook, standing: Standing) -> Files:
    """Of the hand-in that counts, if it came through the site and there is written work to keep."""
    if not staff_marked(standing.release):
        return {}
    last = attempts.counting_attempt(book, standing.name, standing.student)
    with suppress(Invalid):
        return expand(attempts.files_of(book, last)) if last and last.platform == drafts.PLATFORM else {}
    return {}


def teammates(book: Gradebook, standing: Standing) -> list[str]:
    """Those for whom the student's hand-ins count too. An exam is sat alone."""
    team = team_of(book, standing.name, standing.student)
    return [who for who in team.members if who != standing.student] if team.name and not standing.minutes else []


def _record(book: Gradebook, release: Release, members: Sequence[str], files: Files, at: datetime) -> int:
    """The first member is the sender, whose attempt's id it returns."""
    hold, origin = LateArrivals(book, release).hold(members, at, None, in_zip=False), f"{drafts.PLATFORM}/{members[0]}"
    arrival = Arrival(origin, files, members[0], platform=drafts.PLATFORM, submitted_at=at, hold=hold, active=True)
    return [attempts.record(book, release.name, each) for each in for_members(arrival, members)][0]


def require_open(standing: Standing) -> None:
    if standing.can_answer:
        return
    if standing.sitting:
        raise Closed("Your exam is over. The answers that were saved before its end count.")
    if standing.stage == "closed" and (closes := standing.deadline.closes) and closes < standing.now:
        raise Closed(f"Hand-in closed at {time_in_words(standing.release, closes)}. Only staff can extend it.")
    raise Closed("This is not open for answers.")


def _require_unfinished(book: Gradebook, standing: Standing) -> None:
    """Another tab may have ended the exam since `standing` was read."""
    if standing.sitting and (sitting := drafts.sitting_of(book, standing.name, standing.student)) and sitting.finished:
        raise Closed("You have handed in this exam already.")
