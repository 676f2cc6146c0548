"""The grade of record. `work_out` is the one rule, a pure function of stored facts; the rest reads those facts."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ..course.deadlines import late_words
from ..course.release import Release
from ..grading.result import UNSCORED, Flag, FlagCode
from .attempts import IMPORTED, Attempt, attempts_by_student, attempts_of, standing
from .late_days import FreeDays, free_days_for, no_free_days
from .marks import WHOLE, Mark, answer_digest, bonus_of, marks_by_student, terms_of, total_of
from .moodle_times import ask_for_zone
from .policy import Policy, load_adjustments, load_policy
from .releases import asked_of
from .store import Gradebook
from .students import naming
from .summary import PartGrade, Summary

Status = Literal["graded", "pending", "held", "missing", "excused"]

NOT_RUN = Flag("its upload is stored but not graded yet; run `pacgrade grade`", "not_run")
OUT_OF_DATE = Flag("graded before the last accepted edit; run `pacgrade grade`", "out_of_date")
SET_BY_STAFF = Flag("score set by staff", "total_set")
TIME_UNKNOWN = Flag(
    "marked late with no time, so the penalty is unknown; give the time with `pacgrade submitted`", "time_unknown"
)
LATE_AGAIN = Flag(
    "replaced earlier work after the class's due date; check that Gradescope's grades were not yet published",
    "late_again",
)
FEW_STUDENTS = 50  # are looked up one by one, so that the time does not grow with the class

_HAS = "EXISTS (SELECT 1 FROM {} WHERE assignment = ?1 AND student = students.id)"
_INVOLVED = " OR ".join(map(_HAS.format, ("variants", "attempts", "marks")))


@dataclass(slots=True)
class Grade:
    student: str
    max_score: float
    status: Status = "missing"
    raw_score: float = 0
    penalty: float = 0
    days_late: int = 0
    due: datetime | None = None
    flags: list[Flag] = field(default_factory=list)
    parts: dict[str, PartGrade] = field(default_factory=dict)
    comment: str = ""
    variant: str = ""
    attempt: Attempt | None = None
    free_days: int = 0  # of `days_late`, those that the student's budget paid for
    bonus: float = 0  # the points that can be earned beyond `max_score`

    @property
    def ceiling(self) -> float:
        return round(self.max_score + self.bonus, 6)

    @property
    def score(self) -> float | None:
        return round(self.raw_score - self.penalty, 6) if self.status == "graded" else None

    @property
    def issues(self) -> Mapping[str, str]:
        return self.attempt.summary.issues if self.attempt and self.attempt.summary else {}

    def has(self, *codes: FlagCode) -> bool:
        return any(flag.code in codes for flag in self.flags)

    @property
    def in_doubt(self) -> bool:
        """A later upload is held, and may yet replace the one that counts."""
        return bool(self.attempt) and self.has("later_held")

    @property
    def mark_outdated(self) -> bool:
        return self.has("answer_changed", "rubric_changed")

    @property
    def total_set(self) -> bool:
        return self.has("total_set", "total_outdated")


def work_out(
    release: Release,
    policy: Policy,
    student: str,
    attempts: Sequence[Attempt],
    marks: Mapping[str, Mark],
    asked: Mapping[str, float],
    free_days: FreeDays,
) -> Grade:
    """`attempts` come highest rank first. `asked` has the points of each part, for a student who has no result."""
    attempt, held = standing(attempts)
    summary = attempt.summary if attempt else None
    if attempt and summary:
        grade = _from_attempt(release, policy, student, attempt, summary, marks, free_days)
    else:
        grade = Grade(student, total_of(policy, asked), due=policy.due_for(student), bonus=bonus_of(policy, asked))
        grade.status = "held" if attempt or held else "missing"
        grade.flags += [NOT_RUN] if attempt else []
    grade.attempt = attempt
    for later in held:
        grade.flags.append(Flag(f"{'a later' if attempt else 'its'} upload is held: {later.cause}", "later_held"))
    if whole := marks.get(WHOLE):
        _apply_total(grade, whole, terms_of(policy, grade.parts or asked))
    if student in policy.targets("excused"):
        grade.status = "excused"
    return grade


def _from_attempt(
    release: Release,
    policy: Policy,
    student: str,
    attempt: Attempt,
    summary: Summary,
    marks: Mapping[str, Mark],
    free_days: FreeDays,
) -> Grade:
    due, at = attempt.due_there, attempt.handed_in
    if attempt.mates:
        due = policy.due_for_group(attempt.submitters, due)
    grade = apply_policy(policy, student, summary, at, due, marks, free_days)
    if policy.late and policy.moodle_zones and policy.depends_on_zone(attempt):
        text = "its late days depend on the time zone of Moodle's worksheet, which names none"
        grade.status = "held"
        grade.flags.append(Flag(f"{text}. {ask_for_zone(release.name)}", "time_unknown"))
    if WHOLE in marks and marks[WHOLE].digest != answer_digest(summary, WHOLE):
        grade.flags.append(Flag("the answers changed after the whole assignment was marked", "answer_changed"))
    # Whatever the platform's own deadline was, an upload that was imported by this one met it.
    is_late = attempt.marked_late and not attempt.submitted_at
    if is_late and not policy.deadline(grade.due).is_on_time(datetime.fromisoformat(attempt.imported_at)):
        grade.flags.append(TIME_UNKNOWN if policy.late else Flag("late", "late"))
        grade.status = "held" if policy.late else grade.status
    if attempt.scored_before and not attempt.assigned and at and policy.deadline(policy.due).days_late(at):
        grade.flags.append(LATE_AGAIN)
    # The result of a fault or of a stale zip names no release, and says so itself.
    if attempt.graded_with.removeprefix(IMPORTED) not in ("", release.digest):
        grade.flags.append(OUT_OF_DATE)
    return grade


def apply_policy(
    policy: Policy,
    student: str,
    summary: Summary,
    submitted: datetime | None,
    platform_due: datetime | None,
    marks: Mapping[str, Mark] = {},
    free_days: FreeDays = no_free_days,
) -> Grade:
    """The grade for one result. Gradescope and the gradebook both use this."""
    parts, flags = summary.parts, summary.flags
    dropped, given = policy.targets("dropped"), policy.targets("given")
    for name, mark in marks.items():
        if part := parts.get(name):
            flag = None if name in dropped or name in given else _doubt(name, mark, summary)
            flags += [flag] if flag else []
            parts[name] = _marked(part, mark, bool(flag))
    for name in given.keys() & parts.keys() if given else ():
        parts[name] = parts[name]._replace(score=parts[name].max_score, verdict="correct", source="given")
    for name in dropped.keys() & parts.keys() if dropped else ():
        verdict = "dropped" if parts[name].verdict in UNSCORED else parts[name].verdict
        parts[name] = PartGrade(0, 0, verdict, "dropped", parts[name].comment)
    if flags:  # typed text that cannot be read, or a missing page, matters only until its part has a score
        flags = [f for f in flags if f.code not in ("unread", "unscanned") or parts[f.part].verdict == "pending"]

    scores, maxima, verdicts, *_ = zip(*parts.values()) if parts else ((), (), ())
    status: Status = "held" if "grader_error" in verdicts else "pending" if "pending" in verdicts else "graded"
    if status == "held":
        faulty = (name for name, part in parts.items() if part.verdict == "grader_error")
        flags += [Flag(f"{name} could not be graded", "fault", name) for name in faulty]
    score, most = round(sum(scores), 6), round(sum(maxima), 6)
    due = policy.due_for(student, platform_due)
    grade = Grade(student, most, status, score, 0, 0, due, flags, parts, "", summary.variant)
    if policy.bonus:
        points = dict(zip(parts, maxima))
        grade.max_score, grade.bonus = total_of(policy, points), bonus_of(policy, points)
        parts |= {name: parts[name]._replace(bonus=True) for name in policy.bonus & parts.keys()}
    if submitted and due and submitted > due and (days := policy.deadline(due).days_late(submitted)):
        deadline = policy.deadline(due)._replace(free_days=free_days(student))
        grade.days_late, grade.free_days = days, deadline.days_spent(days)
        grade.penalty = deadline.penalty(grade.raw_score, days)
        flags.append(Flag(late_words(days, grade.free_days), "late"))
    return grade


def _marked(part: PartGrade, mark: Mark, outdated: bool) -> PartGrade:
    most = part.max_score
    if mark.reopened:
        return PartGrade(0, most, "pending", comment=mark.comment)
    if (score := mark.scaled(most)) is None:
        return part._replace(comment=mark.comment, outdated=outdated)
    return PartGrade(
        score, most, "correct" if score >= most else "partial" if score else "wrong", "mark", mark.comment, outdated
    )


def _doubt(name: str, mark: Mark, summary: Summary) -> Flag | None:
    if mark.reopened:
        return Flag(f"the scans of {name} changed after it was marked", "reopened", name)
    if not summary.has_answer(name, mark.digest):
        return Flag(f"{name} changed after it was marked", "answer_changed", name)
    if mark.basis == "lapsed":
        return Flag(f"{name} was marked with a criterion that has left the rubric", "rubric_changed", name)
    return None


def _apply_total(grade: Grade, whole: Mark, terms: str) -> None:
    """Nothing says which parts a total came from, so it cannot follow a change in what the parts are worth."""
    grade.comment = whole.comment
    if whole.score is None:
        return
    if whole.digest and grade.status == "missing":
        cause = "for work that no longer counts for this student"
    elif (whole.out_of, whole.terms) != (grade.max_score, terms) or whole.score > grade.ceiling:
        cause = "before parts were dropped, given or reweighted"
    else:
        grade.status, grade.raw_score, grade.penalty = "graded", whole.score, 0
        grade.flags.append(SET_BY_STAFF)
        return
    text = f"its total was set to {whole.score:g} of {whole.out_of:g} {cause}"
    grade.status = "held"
    grade.flags.append(Flag(f"{text}; confirm it with `pacgrade mark --score`, or undo it", "total_outdated"))


def class_list(book: Gradebook, name: str) -> list[str]:
    """In roster order, the students who have not dropped and have a variant, an upload or a mark."""
    return book.column(f"SELECT id FROM students WHERE active AND ({_INVOLVED}) ORDER BY position", name)


def without_kit(book: Gradebook, name: str, among: Sequence[str] | None = None) -> list[str]:
    """Those whom `class_list` lacks although they are enrolled, or are `among` these."""
    chosen = "active" if among is None else "id IN (SELECT value FROM json_each(?2))"
    query = f"SELECT id FROM students WHERE {chosen} AND NOT ({_INVOLVED}) ORDER BY position"
    return book.column(query, name) if among is None else book.column(query, name, json.dumps(among))


def kitless_notice(book: Gradebook, name: str) -> list[str]:
    """What every command that covers the class says of those whom it cannot."""
    excused = load_adjustments(book, name).get("excused", {})
    lacking = [student for student in without_kit(book, name) if student not in excused]
    return naming(book, f"Left out, as they have no kit; `pacgrade release {name}` gives them one", lacking)


def grade_of(book: Gradebook, release: Release, student: str) -> Grade:
    return grades_of(book, release, [student])[0]


def class_grades(
    book: Gradebook, release: Release, attempts: Mapping[str | None, Sequence[Attempt]] | None = None
) -> list[Grade]:
    """A caller that has just read `attempts_by_student` may pass them in."""
    with book.transaction(write=False):
        return grades_of(book, release, class_list(book, release.name), attempts)


def grades_of(
    book: Gradebook,
    release: Release,
    students: Sequence[str],
    attempts: Mapping[str | None, Sequence[Attempt]] | None = None,
    free_days: FreeDays | None = None,
) -> list[Grade]:
    name, grades = release.name, []
    with book.transaction(write=False):
        policy, few = load_policy(book, release), len(students) < FEW_STUDENTS
        free_days = free_days or free_days_for(book, release)
        marks = {} if few else marks_by_student(book, name)
        attempts = attempts or ({} if few else attempts_by_student(book, name))
        for student in students:
            own = attempts_of(book, name, student) if few else attempts.get(student, ())
            marked = (marks_by_student(book, name, student) if few else marks).get(student, {})
            counting = standing(own)[0]
            # With a pool, whether a dropped or given part concerns a student depends on their own problems.
            personal = policy.targets("dropped") or WHOLE in marked
            asked = {} if counting and counting.summary else asked_of(book, release, student if personal else "")
            grades.append(work_out(release, policy, student, own, marked, asked, free_days))
    return grades
