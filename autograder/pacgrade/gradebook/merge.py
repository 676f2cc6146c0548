"""Takes packets back. Each decision is replayed once, and only over the state that its maker saw."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..errors import PacgradeError
from . import attempts
from .decisions import Decision, Fields, decisions_of, is_known, store_decision
from .marks import follow_rubrics, mark_of, save_mark
from .moodle_times import Retiming, times_in_step
from .moves import Move, watching
from .packets import Label, opened_packet, packet_label
from .papers import counts_for
from .releases import load_release
from .replay import REPLAYS, MarkPutBy
from .rulings import Ruling
from .secret import course_fingerprint
from .sheet_order import clock_shift
from .sheets import merge_worksheet, sheet_rows
from .shown import showings
from .sights import Sight
from .store import UNMATCHED, Gradebook, exclusive
from .students import all_students, known_as
from .teams import fit_to_teams, set_teams, sharing, teams_of
from .unseen import downloaded_at, note_download


class Conflict(NamedTuple):
    subject: str
    ours: str
    theirs: str
    kept: str  # ours or theirs; empty while it is open


@dataclass
class Merged:
    path: Path
    label: Label
    taken: int = 0
    uploads: int = 0
    adjusted: bool = False  # something that autograder.zip carries has changed
    conflicts: list[Conflict] = field(default_factory=list)
    moves: Sequence[Move] = ()
    not_taken: Sequence[str] = ()  # changes to the class, which version 0.1.0 let a TA make


# Is given the attempts that were ruled on, as they were before, the codes of the scanned papers that changed, and the
# students who have new uploads or marks.
Settle = Callable[[Gradebook, Release, Sequence[attempts.Attempt], Collection[str], Collection[str]], None]


def merge(course: Course, paths: Sequence[Path], keep: str = "", settle: Settle = lambda *_: None) -> list[Merged]:
    """All or nothing. A conflict changes nothing and comes up at every merge until `keep` is ours or theirs."""
    outcomes = []
    with exclusive(course), Gradebook.open(course) as book, book.transaction():
        if packet_label(book):
            raise PacgradeError("This is itself a packet. Merge in the course's own folder.")
        for path in paths:
            with opened_packet(course, path) as (packet, label):
                if course_fingerprint(packet) != course_fingerprint(book):
                    raise PacgradeError(f"{path} is from another course or term. Nothing was merged.")
                with watching(book, label.assignment) as moves:
                    outcomes.append(_Merger(book, packet, Merged(path, label, moves=moves), keep).run(settle))
    return outcomes


class _Merger:
    def __init__(self, book: Gradebook, packet: Gradebook, outcome: Merged, keep: str) -> None:
        self.book, self.packet, self.outcome, self.keep = book, packet, outcome, keep
        self.name = outcome.label.assignment
        self.release = load_release(book, self.name)
        self.attempt_ids: dict[int, int] = {}  # ours, by the packet's
        self.ruled: list[attempts.Attempt] = []
        self.reassigned: set[str | None] = set()  # the students on whose uploads the packet ruled
        self.papers: set[str] = set()
        self.teams: dict[str, str] = {}
        self.new_uploads: list[attempts.Attempt] = []
        self.marked: dict[tuple[str, str], bool] = {}  # by student and part, whether the packet's mark was taken

    def run(self, settle: Settle) -> Merged:
        theirs = [attempt for own in attempts.attempts_by_student(self.packet, self.name).values() for attempt in own]
        theirs.sort(key=lambda attempt: (attempt.rank, attempt.id))
        chains: dict[str, list[Decision]] = {}
        for decision in decisions_of(self.packet, self.name):
            if not is_known(self.book, decision):
                chains.setdefault(json.dumps([decision.topic, decision.subject], sort_keys=True), []).append(decision)
        rulings = (decision for chain in chains.values() for decision in chain if decision.topic == "ruling")
        self.reassigned = {state["student"] for one in rulings for state in (one.before, one.after) if state}
        note_download(self.book, self.name, downloaded_at(self.packet, self.name))
        theirs = self._take_worksheet(theirs)
        self._replay_all(chain for chain in chains.values() if chain[0].topic == "team")
        set_teams(self.book, self.name, self.teams)
        for attempt in theirs:
            self.attempt_ids[attempt.id] = self._take_upload(attempt)
        fit_to_teams(self.book, self.name, self.new_uploads)
        self._replay_all(chain for chain in chains.values() if chain[0].topic != "team")
        self._mark_teammates()
        students = {student for student, _ in self.marked} | {new.student for new in self.new_uploads if new.student}
        settle(self.book, self.release, self.ruled, self.papers, students)
        for attempt in theirs:
            self._take_result(attempt)
        for student, level, at in showings(self.packet, self.name):
            row = {"assignment": self.name, "student": self._student(student), "level": level, "at": at.isoformat()}
            self.book.insert("shown", row, "OR IGNORE")
        follow_rubrics(self.book, self.release)
        added = (student for student in all_students(self.packet) if not known_as(self.book, student))
        edits = (e for e in self.packet.history("") if e.change.startswith(("dropped", "is now called", "now has")))
        self.outcome.not_taken = [*(f"{id} added" for id in added), *(f"{e.student} {e.change}" for e in edits)]
        return self.outcome

    def _student(self, theirs: str | None) -> str | None:
        """Our id for them, which differs if two records have been linked since."""
        if not theirs or self.book.value("SELECT 1 FROM students WHERE id = ?", theirs):
            return theirs
        if len(found := known_as(self.book, theirs)) != 1:
            raise PacgradeError(f"{self.outcome.path} has work of {theirs}. Add them to the roster, then merge again.")
        return found.pop()

    def _take_worksheet(self, theirs: list[attempts.Attempt]) -> list[attempts.Attempt]:
        """Returns their uploads, with the times that they have here."""
        known, rows = all_students(self.book), sheet_rows(self.packet, "moodle", self.name)
        with times_in_step(self.book, self.name):
            merge_worksheet(self.book, self.name, {student: row for student, row in rows.items() if student in known})
        if not (zone := self.release.settings.zone):
            return theirs
        ours = sheet_rows(self.book, "moodle", self.name)
        return list(map(Retiming(rows, ours, dict.fromkeys(rows, clock_shift(ours, rows)), zone, zone), theirs))

    def _mark_teammates(self) -> None:
        """The packet may not have known of a team when one member's work was marked."""
        teams = teams_of(self.book, self.name)
        for (student, part), is_taken in self.marked.items():
            for mate in sharing(self.book, self.name, student) if is_taken and part and student in teams else ():
                if (mate, part) not in self.marked:
                    mark = mark_of(self.book, self.name, student, part)
                    save_mark(self.book, self.name, mate, part, mark, f"as for {student}, a teammate")

    def _take_upload(self, theirs: attempts.Attempt) -> int:
        """Our attempt for the packet's; a new one if the TA took in a download that we have not."""
        query = "SELECT id FROM attempts WHERE assignment = ? AND origin = ? AND imported_at = ? AND upload = ?"
        if known := self.book.value(query, self.name, theirs.origin, theirs.imported_at, theirs.upload):
            return known
        new = theirs._replace(student=self._student(theirs.student), graded_with="", summary=None)
        others = attempts.attempts_of(self.book, self.name, new.student) if new.student else []
        files = attempts.files_of(self.packet, theirs)
        if same := attempts.same_attempt(self.book, new, files, others):
            return same.id
        self.outcome.uploads += 1
        self.new_uploads.append(new)
        self.book.log(f"took {new.origin} from {self.outcome.label.ta}'s packet", self.name, new.student or UNMATCHED)
        return attempts.insert(self.book, new._replace(rank=attempts.rank_among(others, new, new.assigned)), files)

    def _take_result(self, theirs: attempts.Attempt) -> None:
        """Saves running an upload again, if the TA graded it for the same student on the same release."""
        ours = attempts.attempt_by_id(self.book, self.name, self.attempt_ids[theirs.id])
        current = theirs.graded_with.endswith(self.release.digest) and theirs.summary and not ours.summary
        alike = Ruling.of(ours).grades_like(Ruling.of(theirs)) and ours.team == theirs.team
        if current and alike and (result := attempts.result_of(self.packet, theirs)):
            attempts.save_result(self.book, ours, result, theirs.graded_with)

    def _in_our_terms(self, decision: Decision) -> Decision:
        def ours(fields: Fields) -> Fields:
            student = {"student": self._student(fields["student"])} if "student" in fields else {}
            return {
                **fields,
                **student,
                **({"attempt": self.attempt_ids[fields["attempt"]]} if "attempt" in fields else {}),
            }

        before, after = (state and ours(state) for state in (decision.before, decision.after))
        return decision._replace(subject=ours(decision.subject), before=before, after=after)

    def _replay_all(self, chains: Iterable[Sequence[Decision]]) -> None:
        for chain in chains:
            self._replay([self._in_our_terms(decision) for decision in chain], chain[-1].subject.get("student", ""))

    def _where_marked(self, first: Decision, last: Decision, theirs: str | None) -> Fields:
        """A paper may have left its student here. If the packet moved it, it moved the marks too."""
        subject, states = last.subject, filter(None, (first.before, last.after))
        papers = {Sight.read(state["terms"]).paper for state in states} if subject["part"] else set()
        if len(papers) != 1:
            return subject
        if not (paper := papers.pop()):
            typed = attempts.counting_attempt(self.packet, self.name, theirs or "")
            if not typed or typed.platform != "paper" or theirs in self.reassigned:
                return subject
            here = attempts.attempt_by_id(self.book, self.name, self.attempt_ids[typed.id])
            return {**subject, "student": here.student or subject["student"]}
        theirs = counts_for(self.packet, self.name, paper)
        if theirs in self.reassigned or self._student(theirs) != subject["student"]:
            return subject
        student = counts_for(self.book, self.name, paper)
        return {**subject, "student": student} if student else {**subject, "paper": paper}

    def _replay(self, chain: Sequence[Decision], student: str) -> None:
        """`chain` is what the packet did to one subject since it was last merged, and `student` its id for them."""
        first, last, ta = chain[0], chain[-1], self.outcome.label.ta
        if last.topic == "mark":
            last = last._replace(subject=self._where_marked(first, last, student))
        replay = (MarkPutBy if "paper" in last.subject else REPLAYS[last.topic])(self.book, self.release, last.subject)
        state = replay.state()
        if last.topic == "mark":
            self.marked[last.subject["student"], last.subject["part"]] = False
        base, ours, theirs = (side and replay.essence(side) for side in (first.before, state, last.after))
        take = ours == base and (theirs != base or replay.renews(first.before, state, last.after))
        if theirs not in (base, ours) and ours != base:
            sides = (replay.in_words(side) if side else "none" for side in (state, last.after))
            conflict = Conflict(replay.title(), next(sides), next(sides), self.keep)
            self.outcome.conflicts.append(conflict)
            self._log_conflict(last.subject, conflict)
            if not self.keep:
                return
            take = self.keep == "theirs"
        if take:
            if last.topic == "ruling":
                self.ruled.append(attempts.attempt_by_id(self.book, self.name, last.subject["attempt"]))
            self.papers |= replay.papers(last.after)
            if last.topic == "mark":
                self.marked[last.subject["student"], last.subject["part"]] = True
            if last.topic == "team":
                self.teams[last.subject["student"]] = last.after["team"] if last.after else ""
            else:
                replay.apply(last.after, "; ".join(filter(None, [last.reason, f"by {last.who} in {ta}'s packet"])))
            self.outcome.taken += 1
            self.outcome.adjusted |= last.topic in ("adjustment", "alias")
        for decision in chain:
            store_decision(self.book, decision)

    def _log_conflict(self, subject: Fields, conflict: Conflict) -> None:
        """Once, so that the side that loses is on record."""
        change = f"conflict over {conflict.subject}: {conflict.ours} here, {conflict.theirs} in "
        change += f"{self.outcome.label.ta}'s packet" + f"; kept {conflict.kept}" * bool(conflict.kept)
        student = subject.get("student", "" if "part" in subject else UNMATCHED)
        query = "SELECT 1 FROM log WHERE assignment = ? AND student = ? AND change = ?"
        if not self.book.value(query, self.name, student, change):
            self.book.log(change, self.name, student, subject.get("part", ""))
