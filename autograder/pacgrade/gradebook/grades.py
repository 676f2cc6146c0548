"""The grade of record: the attempt that counts, with marks and policy applied."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from ..course.release import Release
from .attempts import IMPORTED, Attempt, attempts_by_student, attempts_of, standing
from .marks import WHOLE, Mark, answer_digest, marks_by_student
from .policy import Policy, load_policy
from .releases import variants_of
from .store import Gradebook

NOT_RUN = "its upload is stored but not graded yet; run `pacgrade grade`"
OUT_OF_DATE = "graded before the last accepted edit; run `pacgrade grade`"
SET_BY_STAFF = "score set by staff"
TIME_UNKNOWN = "marked late with no time, so the penalty is unknown; give the time with `pacgrade submitted`"


class PartGrade(NamedTuple):
    score: float
    max_score: float
    verdict: str
    note: str = ""  # set when a mark or an adjustment replaces the judge's score
    comment: str = ""


# A class has few distinct ones, and sharing them saves most of the time that working out its grades takes.
_part_grade = lru_cache(maxsize=4096, typed=True)(PartGrade)


@dataclass
class Grade:
    student: str
    max_score: float
    status: str = "missing"  # graded, pending, held, missing or excused
    raw_score: float = 0
    penalty: float = 0
    days_late: int = 0
    due: datetime | None = None
    flags: list[str] = field(default_factory=list)
    parts: dict[str, PartGrade] = field(default_factory=dict)
    comment: str = ""
    variant: str = ""
    attempt: Attempt | None = None
    in_doubt: bool = False  # a later upload is held, and may yet replace this one
    mark_outdated: bool = False  # an answer has changed since it was marked

    @property
    def score(self) -> float | None:
        return round(self.raw_score - self.penalty, 6) if self.status == "graded" else None


def _verdict_for(score: float, most: float) -> str:
    return "correct" if score >= most else "partial" if score else "wrong"


def apply_policy(
    policy: Policy,
    student: str,
    parts: Mapping[str, Sequence[Any]],
    submitted: datetime | None,
    platform_due: datetime | None,
    marks: Mapping[str, Mark] = {},
) -> Grade:
    """The grade for a result's `summary`. Gradescope and the gradebook both use this."""
    grade = Grade(student, 0, "graded", due=policy.due_for(student, platform_due))
    dropped, given = policy.targets("dropped"), policy.targets("given")
    for name, (score, most, verdict, digest) in parts.items():
        note, mark = "", marks.get(name)
        if name in dropped:
            score, most, note = 0, 0, "This part was dropped for everyone."
            verdict = "dropped" if verdict in ("pending", "grader_error") else verdict
        elif name in given:
            score, verdict, note = most, "correct", "Everyone gets full marks for this part."
        elif mark and mark.score is not None:
            score = min(mark.score, most)
            verdict, note = _verdict_for(score, most), "Marked by staff."
        if mark and mark.digest != digest and name not in dropped and name not in given:
            grade.flags.append(f"{name} changed after it was marked")
            grade.mark_outdated = True
        if verdict == "grader_error":
            grade.status = "held"
            grade.flags.append(f"{name} could not be graded")
        elif verdict == "pending" and grade.status == "graded":
            grade.status = "pending"
        grade.parts[name] = _part_grade(score, most, verdict, note, mark.comment if mark else "")
        grade.raw_score += score
        grade.max_score += most
    grade.raw_score, grade.max_score = round(grade.raw_score, 6), round(grade.max_score, 6)
    if submitted and grade.due and (days := policy.days_late(submitted, grade.due)):
        grade.days_late, grade.penalty = days, round(grade.raw_score * policy.penalty_share(days), 6)
        grade.flags.append(f"{days} day{'s' * (days > 1)} late")
    return grade


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _from_attempt(policy: Policy, student: str, attempt: Attempt, marks: Mapping[str, Mark]) -> Grade:
    variant, flags, parts = json.loads(attempt.summary or "")
    due = policy.due_for_group(attempt.submitters, _time(attempt.platform_due))
    grade = apply_policy(policy, student, parts, _time(attempt.submitted_at), due, marks)
    imported = datetime.fromisoformat(attempt.imported_at)
    grade.variant, grade.flags = variant, [*flags, *grade.flags]
    if WHOLE in marks and marks[WHOLE].digest != answer_digest(parts, WHOLE):
        grade.flags.append("the answers changed after the whole assignment was marked")
        grade.mark_outdated = True
    # Whatever the platform's own deadline was, an upload that was imported by this one met it.
    if attempt.marked_late and not attempt.submitted_at and not policy.is_open(grade.due, imported):
        grade.flags.append(TIME_UNKNOWN if policy.late else "late")
        grade.status = "held" if policy.late else grade.status
    return grade


def _grade(
    book: Gradebook,
    release: Release,
    policy: Policy,
    student: str,
    attempts: Sequence[Attempt],
    marks: Mapping[str, Mark],
) -> Grade:
    attempt, held = standing(attempts)
    if attempt and attempt.summary:
        grade = _from_attempt(policy, student, attempt, marks)
        # The result of a fault or of a stale zip names no release, and says so itself.
        if attempt.graded_with.removeprefix(IMPORTED) not in ("", release.digest):
            grade.flags.append(OUT_OF_DATE)
    else:
        grade = Grade(student, _points_for(book, release, policy, student), due=policy.due_for(student))
        grade.status = "held" if attempt or held else "missing"
        grade.flags += [NOT_RUN] if attempt else []
    grade.attempt, grade.in_doubt = attempt, bool(attempt and held)
    grade.flags += [f"{'a later upload' if attempt else 'its upload'} is held: {later.cause}" for later in held]
    if whole := marks.get(WHOLE):
        grade.comment = whole.comment
        if whole.score is not None:
            grade.status, grade.raw_score, grade.penalty = "graded", min(whole.score, grade.max_score), 0
            grade.flags.append(SET_BY_STAFF)
    if student in policy.targets("excused"):
        grade.status = "excused"
    return grade


def _points_for(book: Gradebook, release: Release, policy: Policy, student: str) -> float:
    """With a pool, whether a dropped part lowers the total depends on the student's own problems."""
    if not (dropped := policy.targets("dropped")):
        return release.points
    lost = 0.0
    for draw in next((variant.draws for variant in variants_of(book, release.name, student)), ()):
        problem = release.problem(draw.edition)
        lost += sum(problem.parts[name].points for name in problem.asked if f"{draw.key}_{name}" in dropped)
    return round(release.points - lost, 6)


def grade_of(book: Gradebook, release: Release, student: str) -> Grade:
    with book.transaction(write=False):
        marks = marks_by_student(book, release.name, student).get(student, {})
        return _grade(
            book, release, load_policy(book, release), student, attempts_of(book, release.name, student), marks
        )


def class_list(book: Gradebook, name: str) -> list[str]:
    """In roster order, the students who have not dropped and have a variant, an upload or a mark."""
    has = "EXISTS (SELECT 1 FROM {} WHERE assignment = ?1 AND student = students.id)"
    involved = " OR ".join(map(has.format, ("variants", "attempts", "marks")))
    return [
        row[0] for row in book.rows(f"SELECT id FROM students WHERE active AND ({involved}) ORDER BY position", name)
    ]


def class_grades(
    book: Gradebook, release: Release, attempts: Mapping[str | None, Sequence[Attempt]] | None = None
) -> list[Grade]:
    """A caller that has just read `attempts_by_student` may pass them in."""
    with book.transaction(write=False):
        policy, marks = load_policy(book, release), marks_by_student(book, release.name)
        attempts = attempts or attempts_by_student(book, release.name)
        return [
            _grade(book, release, policy, student, attempts.get(student, ()), marks.get(student, {}))
            for student in class_list(book, release.name)
        ]
