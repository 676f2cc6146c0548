"""Takes packets back. Each decision is replayed once, and only over the state that its maker saw."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..course.folder import Course
from ..errors import PacgradeError
from . import attempts, rulings
from .decisions import Decision, decisions_of, is_known, store_decision
from .marks import Mark, in_words, mark_of, save_mark
from .packets import Label, opened_packet, packet_label
from .policy import adjust, adjustment_of
from .releases import load_release
from .secret import course_fingerprint
from .store import Gradebook, exclusive
from .students import known_as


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


def merge(course: Course, paths: Sequence[Path], keep: str = "") -> list[Merged]:
    """All or nothing. A conflict changes nothing and comes up at every merge until `keep` is ours or theirs."""
    outcomes = []
    with exclusive(course), Gradebook.open(course) as book, book.transaction():
        if packet_label(book):
            raise PacgradeError("This is itself a packet. Merge in the course's own folder.")
        for path in paths:
            with opened_packet(course, path) as (packet, label):
                if course_fingerprint(packet) != course_fingerprint(book):
                    raise PacgradeError(f"{path} is from another course or term. Nothing was merged.")
                outcomes.append(_Merger(book, packet, Merged(path, label), keep).run())
    return outcomes


class _Merger:
    def __init__(self, book: Gradebook, packet: Gradebook, outcome: Merged, keep: str) -> None:
        self.book, self.packet, self.outcome, self.keep = book, packet, outcome, keep
        self.name = outcome.label.assignment
        self.release = load_release(book, self.name)
        self.attempt_ids: dict[int, int] = {}  # ours, by the packet's

    def run(self) -> Merged:
        theirs = [attempt for own in attempts.attempts_by_student(self.packet, self.name).values() for attempt in own]
        theirs.sort(key=lambda attempt: (attempt.rank, attempt.id))
        for attempt in theirs:
            self.attempt_ids[attempt.id] = self._take_upload(attempt)
        chains: dict[str, list[Decision]] = {}
        for decision in decisions_of(self.packet, self.name):
            if not is_known(self.book, decision):
                chains.setdefault(json.dumps([decision.topic, decision.subject]), []).append(decision)
        for chain in chains.values():
            self._replay(list(map(self._in_our_terms, chain)))
        for attempt in theirs:
            self._take_result(attempt)
        criteria = self.packet.rows("SELECT * FROM criteria ORDER BY rowid")
        self.book.db.executemany("INSERT OR IGNORE INTO criteria VALUES (?, ?, ?, ?)", criteria)
        self.book.db.executemany(
            "INSERT OR IGNORE INTO aliases SELECT ?1, ?2, ?3 WHERE ?3 IN (SELECT id FROM students) "
            "AND ?2 NOT IN (SELECT value FROM aliases)",
            self.packet.rows("SELECT kind, value, student FROM aliases"),
        )
        return self.outcome

    def _student(self, theirs: str | None) -> Any:
        """Our id for them, which differs if two records have been linked since."""
        if not theirs or self.book.value("SELECT 1 FROM students WHERE id = ?", theirs):
            return theirs
        if len(found := known_as(self.book, theirs)) != 1:
            raise PacgradeError(f"{self.outcome.path} has work of {theirs}. Add them to the roster, then merge again.")
        return found.pop()

    def _take_upload(self, theirs: attempts.Attempt) -> int:
        """Our attempt for the packet's; a new one if the TA took in a download that we have not."""
        query = "SELECT id FROM attempts WHERE assignment = ? AND origin = ? AND imported_at = ? AND upload = ?"
        if known := self.book.value(query, self.name, theirs.origin, theirs.imported_at, theirs.upload):
            return known
        new = theirs._replace(student=self._student(theirs.student), graded_with="", held="", summary=None)
        others = attempts.attempts_of(self.book, self.name, new.student) if new.student else []
        if same := attempts.same_attempt(self.book, new, others):
            return same.id
        self.outcome.uploads += 1
        self.book.log(f"took {new.origin} from {self.outcome.label.ta}'s packet", self.name, new.student or "")
        new = new._replace(rank=attempts.rank_among(others, new, new.assigned))
        return attempts.insert(self.book, new, attempts.files_of(self.packet, theirs))

    def _take_result(self, theirs: attempts.Attempt) -> None:
        """Saves running an upload again, if the TA graded it for the same student on the same release."""
        ours = attempts.attempt_by_id(self.book, self.name, self.attempt_ids[theirs.id])
        current = theirs.graded_with.endswith(self.release.digest) and theirs.summary and not ours.summary
        if current and rulings.Ruling.of(ours)[:4] == rulings.Ruling.of(theirs)[:4] and ours.team == theirs.team:
            result = attempts.result_of(self.packet, theirs)
            assert result
            attempts.save_result(self.book, ours, result, theirs.graded_with)

    def _in_our_terms(self, decision: Decision) -> Decision:
        topic, subject = decision.topic, decision.subject
        if topic == "mark":
            return decision._replace(subject=[self._student(subject[0]), subject[1]])
        if topic == "adjustment":
            personal = subject[0] in ("extension", "excused")
            return decision._replace(subject=[subject[0], self._student(subject[1])]) if personal else decision
        if topic == "ruling":
            before, after = ([self._student(state[0]), *state[1:]] for state in (decision.before, decision.after))
            decision = decision._replace(before=before, after=after)
        return decision._replace(subject=self.attempt_ids[subject])

    def _replay(self, chain: Sequence[Decision]) -> None:
        """`chain` is what the packet did to one subject since it was last merged."""
        last, ta = chain[-1], self.outcome.label.ta
        base, ours, theirs = (_essence(last.topic, state) for state in (chain[0].before, self._state(last), last.after))
        # A mark that is only given again, for an answer that has changed, still has to be taken.
        renewed = last.topic == "mark" and chain[0].before == self._state(last) != last.after
        take = renewed or (ours == base and theirs != base)
        if theirs not in (base, ours) and ours != base:
            conflict = Conflict(*self._describe(last), self.keep)
            self.outcome.conflicts.append(conflict)
            self._log_conflict(last, conflict)
            if not self.keep:
                return
            take = self.keep == "theirs"
        if take:
            self._apply(last, "; ".join(filter(None, [last.reason, f"by {last.who} in {ta}'s packet"])))
            self.outcome.taken += 1
        for decision in chain:
            store_decision(self.book, decision)

    def _state(self, decision: Decision) -> Any:
        if decision.topic == "mark":
            mark = mark_of(self.book, self.name, *decision.subject)
            return list(mark) if mark else None
        if decision.topic == "adjustment":
            return adjustment_of(self.book, self.name, *decision.subject)
        attempt = attempts.attempt_by_id(self.book, self.name, decision.subject)
        return attempt.submitted_at if decision.topic == "time" else list(rulings.Ruling.of(attempt))

    def _apply(self, decision: Decision, reason: str) -> None:
        book, subject, state = self.book, decision.subject, decision.after
        if decision.topic == "mark":
            save_mark(book, self.name, subject[0], subject[1], Mark(*state) if state else None, reason)
        elif decision.topic == "adjustment":
            kind, value = state or (self._state(decision)[0], None)
            adjust(book, self.release, kind, subject[1], value, reason)
            self.outcome.adjusted = True
        elif decision.topic == "time":
            moment = datetime.fromisoformat(state) if state else None
            rulings.set_submitted(book, attempts.attempt_by_id(book, self.name, subject), moment, reason)
        else:
            rulings.save_ruling(book, attempts.attempt_by_id(book, self.name, subject), state, reason)

    def _describe(self, decision: Decision) -> tuple[str, str, str]:
        topic, subject = decision.topic, decision.subject
        if topic == "mark":
            title = f"{subject[0]}'s mark on {subject[1] or self.name}"
        else:
            title = " ".join(reversed(subject)).strip() if topic == "adjustment" else f"attempt {subject}"
        return title, _in_words(topic, self._state(decision)), _in_words(topic, decision.after)

    def _log_conflict(self, decision: Decision, conflict: Conflict) -> None:
        """Once, so that the side that loses is on record."""
        student, part = decision.subject if decision.topic == "mark" else ("", "")
        change = f"conflict over {conflict.subject}: {conflict.ours} here, {conflict.theirs} in "
        change += f"{self.outcome.label.ta}'s packet" + f"; kept {conflict.kept}" * bool(conflict.kept)
        query = "SELECT 1 FROM log WHERE assignment = ? AND student = ? AND change = ?"
        if not self.book.value(query, self.name, student, change):
            self.book.log(change, self.name, student, part)


def _essence(topic: str, state: Any) -> Any:
    """What was decided, without who decided it or when."""
    return state[:2] if state and topic == "mark" else state[:5] if topic == "ruling" else state


def _in_words(topic: str, state: Any) -> str:
    if not state:
        return "none"
    if topic == "mark":
        return f"{in_words(Mark(*state))} by {Mark(*state).who}"
    if topic == "ruling":
        return str(rulings.Ruling(*state))
    return state if topic == "time" else " ".join(state).strip()
