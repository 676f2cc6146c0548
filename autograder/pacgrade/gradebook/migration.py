"""Brings a gradebook of format 1 up to date, in one transaction: a kill at any point leaves it as it was.

Tables are made from schema/ and filled by column name, so a new table, or a new column with a default, needs no
step here."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache

from ..course.release import Release
from ..errors import PacgradeError
from ..grading.grader import NO_ANSWERS
from ..grading.result import Result
from . import attempts, format_1
from .decisions import Decision, Fields, store_decision
from .grades import Grade, class_grades
from .marks import (
    WHOLE,
    Mark,
    counting_summary,
    follow_rubrics,
    marks_by_student,
    rubric_of,
    terms_of,
    ticked_score,
    total_of,
    write_mark,
)
from .policy import load_policy
from .releases import asked_of, load_release, released_names
from .store import FORMAT, UNMATCHED, Gradebook, schema

ORIGINAL = "gradebook.format-1.sqlite"


def migrate(book: Gradebook) -> list[str]:
    """Returns what to tell staff, which is also logged. The original stays beside the gradebook."""
    original = book.path.with_name(ORIGINAL)
    book.run("PRAGMA foreign_keys = OFF")
    with book.transaction():
        if book.format == FORMAT:
            return []  # another command got here first
        with Gradebook(book.path) as committed:
            if found := committed.damage(thorough=False):
                raise book.damaged(found)
            for stale in original.parent.glob(f"{ORIGINAL}*"):
                stale.unlink()
            committed.copy_to(original)
        with Gradebook(original) as old:
            _copy_tables(old, book)
            _Converter(old, book).run()
            _verify(old, book)
            lines = [line for name in released_names(book) for line in _report(old, book, name)]
        book.run(f"PRAGMA user_version = {FORMAT}")
    book.run("PRAGMA foreign_keys = ON")
    return [f"Upgraded the gradebook to format {FORMAT}. The original is kept as {ORIGINAL} beside it.", *lines]


def _copy_tables(old: Gradebook, book: Gradebook) -> None:
    for table in old.tables():
        book.run(f"DROP TABLE {table}")
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(schema())
        for (statement,) in model.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid"):
            book.run(statement)
    for table in (table for table in old.tables() if table != "decisions"):
        columns = [column for column in old.columns(table) if column in book.columns(table)]
        book.insert_rows(table, columns, old.run(f"SELECT {', '.join(columns)} FROM {table}"))


class _Converter:
    def __init__(self, old: Gradebook, book: Gradebook) -> None:
        self.old, self.book = old, book
        self._release = cache(self._read_release)

    def run(self) -> None:
        old, book = self.old, self.book
        for number in old.column("SELECT id FROM releases"):
            stored = json.dumps(self._release(number).to_stored())
            book.run("UPDATE releases SET release = ? WHERE id = ?", stored, number)
        for name, code, draws in old.run("SELECT assignment, code, draws FROM variants"):
            stored = json.dumps(format_1.read_draws(draws))
            book.run("UPDATE variants SET draws = ? WHERE assignment = ? AND code = ?", stored, name, code)
        for attempt, stored, summary in old.run(
            "SELECT id, result, summary FROM results JOIN attempts ON id = attempt"
        ):
            attempts.write_result(book, attempt, format_1.read_result(json.loads(stored)))
            if not summary:
                book.run("DELETE FROM summaries WHERE attempt = ?", attempt)
        published = "SELECT assignment, max(at) FROM log WHERE change = 'published' GROUP BY assignment"
        for name, at in old.rows(published):
            if book.run(
                "UPDATE adjustments SET value = ? WHERE assignment = ? AND kind = 'published'", at, name
            ).rowcount:
                book.insert("shown", {"assignment": name, "student": "", "level": "solutions", "at": at})
        if label := old.meta("packet"):
            book.set_meta("packet", json.dumps(dict(zip(("ta", "assignment"), json.loads(label)))))
        book.run("UPDATE log SET student = ? WHERE student = '' AND change LIKE 'attempt %'", UNMATCHED)
        for at, decision in format_1.logged_decisions(old):
            store_decision(book, self._weighed(decision, at) if decision.topic == "criterion" else decision)
        for name in released_names(book):
            for part, most in load_release(book, name).part_points.items():  # a merged criterion has no log entry
                book.run(
                    "UPDATE criteria SET out_of = ? WHERE assignment = ? AND part = ? AND NOT out_of", most, name, part
                )
            for student, marks in marks_by_student(book, name).items():
                for part, mark in marks.items():
                    write_mark(book, name, student, part, self._completed(name, student, part, mark))
        for decision in format_1.read_decisions(old):
            store_decision(book, self._with_marks(decision) if decision.topic == "mark" else decision)

    def _read_release(self, number: int) -> Release:
        return format_1.read_release(self.old.value("SELECT release FROM releases WHERE id = ?", number))

    def _release_at(self, name: str, at: str) -> Release:
        query = "SELECT coalesce(max(CASE WHEN at <= ? THEN id END), min(id)) FROM releases WHERE assignment = ?"
        return self._release(self.old.value(query, at, name))

    def _weighed(self, decision: Decision, at: str) -> Decision:
        name, part, text = decision.assignment, decision.subject["part"], decision.subject["text"]
        most = self._release_at(name, at).part_points.get(part, 0)
        self.book.run(
            "UPDATE criteria SET out_of = ? WHERE assignment = ? AND part = ? AND text = ?", most, name, part, text
        )
        before, after = (state and {**state, "out_of": most} for state in (decision.before, decision.after))
        return decision._replace(before=before, after=after)

    def _with_marks(self, decision: Decision) -> Decision:
        def completed(state: Fields) -> Fields:
            return self._completed(decision.assignment, **decision.subject, mark=Mark(out_of=0, **state))._asdict()

        before, after = (state and completed(state) for state in (decision.before, decision.after))
        return decision._replace(before=before, after=after)

    def _completed(self, name: str, student: str, part: str, mark: Mark) -> Mark:
        """Works out what a mark was out of, and whether it came from ticks, by the release of its day."""
        book, then = self.book, self._release_at(name, mark.at)
        summary = counting_summary(book, name, student)
        points = asked_of(book, then, student, summary.variant if summary else "")
        if part == WHOLE:
            policy = replace(load_policy(book, then), adjustments=self._adjustments_at(name, mark.at))
            return mark._replace(out_of=total_of(policy, points), terms=terms_of(policy, points))
        most = points.get(part) or then.part_points.get(part, 0)
        # A merged mark may have been given on a release other than that of its day.
        mark = mark._replace(out_of=max(most, mark.score or 0))
        rubric = rubric_of(book, then, student, part, most) if mark.rubric else {}
        explained = rubric and set(mark.rubric) <= set(rubric) and mark.score == ticked_score(rubric, mark.rubric, most)
        return mark._replace(basis="ticks") if explained else mark

    def _adjustments_at(self, name: str, at: str) -> dict[str, dict[str, str]]:
        query = "SELECT part, change FROM log WHERE assignment = ? AND student = '' AND at <= ? AND change IN "
        last = dict(
            self.old.rows(f"{query} ('dropped', 'given', 'undone: dropped', 'undone: given') ORDER BY id", name, at)
        )
        return {kind: {part: "" for part in last if last[part] == kind} for kind in ("dropped", "given")}


def _verify(old: Gradebook, book: Gradebook) -> None:
    counts = ((table, *(side.value(f"SELECT count(*) FROM {table}") for side in (old, book))) for table in old.tables())
    short = [table for table, before, after in counts if after < before]
    if found := f"rows of {', '.join(short)} would be lost" * bool(short) or book.damage(thorough=False):
        raise PacgradeError(f"The gradebook {book.path} could not be upgraded, and is unchanged: {found}.")


def _report(old: Gradebook, book: Gradebook, name: str) -> Iterator[str]:
    """Applies the corrected rules, and compares every grade with what format 1 made of it."""
    release = load_release(book, name)
    counted = {grade.student: grade.attempt for grade in class_grades(book, release)}
    follow_rubrics(book, release)
    emptied = set()
    for student, attempt in counted.items():
        blank = (
            attempt and attempt.summary and {part.verdict for part in attempt.summary.parts.values()} == {"unanswered"}
        )
        if (
            attempt
            and blank
            and not attempt.assigned
            and not any(map(bytes.strip, attempts.files_of(book, attempt).values()))
        ):
            attempts.write_result(book, attempt.id, Result(held=NO_ANSWERS))
            emptied.add(student)
    policy = load_policy(book, release)
    for grade in class_grades(book, release):
        attempt = counted[grade.student]
        score, days = format_1.old_score(old, release, policy, grade, attempt.id if attempt else None)
        if cause := _cause(grade, score, days, grade.student in emptied):
            now = grade.status if grade.status == "held" else f"{grade.raw_score - grade.penalty:g}"
            book.log(f"upgrade: {score:g} -> {now}", name, grade.student, reason=cause)
            yield f"  {name}, {grade.student}: {score:g} -> {now}, as {cause}."
    if any(slot.issue > 1 for slot in release.slots):
        yield (
            f"  {name} has reissued problems, and its results stand. `pacgrade grade {name} --force` would give each "
            "problem its best issue, and list who moves."
        )


def _cause(grade: Grade, score: float, days: int, emptied: bool) -> str:
    if emptied:
        return "an empty file is now held for staff"
    if grade.has("total_outdated"):
        return "the total was set before parts were dropped, given or reweighted, and awaits confirming"
    if abs(grade.raw_score - grade.penalty - score) < 1e-5:
        return ""
    if days != grade.days_late:
        return "days late are now counted from the due time as written, on the local clock"
    return "a mark now keeps its share of a part's points, and follows the rubric"
