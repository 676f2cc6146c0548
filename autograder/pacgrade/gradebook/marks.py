"""Marks, overrides and comments. They are kept apart from results, so a regrade cannot touch them."""

import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from ..course.release import Release
from ..errors import AuthorError, PacgradeError
from .attempts import Attempt, counting_attempt
from .decisions import note_decision
from .jobs import judged_variant
from .policy import Policy, check_part, load_policy
from .releases import asked_of, variants_of
from .sights import Sight, sight_of
from .store import Gradebook, now
from .summary import Summary
from .teams import sharing

WHOLE = ""  # in place of a part: the final score, or a comment on the whole assignment
MAX_COMMENT = 20_000


class Mark(NamedTuple):
    score: float | None  # None for a comment alone
    out_of: float  # what the part was worth at the time
    comment: str = ""
    # A score was typed, or follows its ticks. It has lapsed, and stays as it was, if a tick has left the rubric.
    basis: Literal["score", "ticks", "lapsed"] = "score"
    digest: str = ""  # of the answer that was marked
    terms: str = ""  # for a total, `terms_of` at the time; for a box of a scanned paper, its `Sight`
    who: str = ""
    at: str = ""
    rubric: Sequence[str] = ()  # the criteria that were ticked

    @property
    def reopened(self) -> bool:
        return self.terms.startswith("{") and Sight.read(self.terms).reopened

    def scaled(self, most: float) -> float | None:
        """The score now that the part is worth `most`: a mark keeps its share."""
        if self.score is None or most == self.out_of or not self.out_of:
            return self.score
        return round(self.score * most / self.out_of, 6)

    def __str__(self) -> str:
        score = "" if self.score is None else f"{self.score:g}"
        return " ".join(filter(None, [score, self.comment and f'"{self.comment}"']))


@lru_cache(maxsize=1 << 12)
def _ticks(stored: str) -> list[str]:
    return json.loads(stored)


def marks_by_student(book: Gradebook, name: str, student: str | None = None) -> dict[str, dict[str, Mark]]:
    query = f"SELECT student, part, {', '.join(Mark._fields)} FROM marks WHERE assignment = ?"
    rows = book.rows(f"{query} AND student = ?", name, student) if student else book.rows(query, name)
    marks: dict[str, dict[str, Mark]] = {}
    for who, part, *fields, rubric in rows:
        marks.setdefault(who, {})[part] = Mark._make((*fields, _ticks(rubric)))
    return marks


def marks_of(book: Gradebook, name: str, student: str) -> dict[str, Mark]:
    """By part."""
    return marks_by_student(book, name, student).get(student, {})


def mark_of(book: Gradebook, name: str, student: str, part: str) -> Mark | None:
    return marks_of(book, name, student).get(part)


def counting_summary(book: Gradebook, name: str, student: str) -> Summary | None:
    attempt = counting_attempt(book, name, student)
    return attempt.summary if attempt else None


def answer_digest(summary: Summary | None, part: str) -> str:
    """What a mark on `part` is given for."""
    digests = summary.digests if summary else {}
    return " ".join(digests.values()) if part == WHOLE else digests.get(part, "")


def scans_seen(book: Gradebook, attempt: Attempt | None, part: str) -> str:
    """For a scanned paper, the `Sight` that a mark on `part` is given for."""
    if attempt and attempt.summary and attempt.platform == "paper":
        return sight_of(book, attempt.assignment, attempt.summary.variant, part)
    return ""


def total_of(policy: Policy, points: Mapping[str, float]) -> float:
    left_out = policy.bonus.union(policy.targets("dropped"))
    return round(sum(most for part, most in points.items() if part not in left_out), 6)


def bonus_of(policy: Policy, points: Mapping[str, float]) -> float:
    """What can be earned beyond `total_of`."""
    return round(sum(points.get(part, 0) for part in policy.bonus if part not in policy.targets("dropped")), 6)


def terms_of(policy: Policy, parts: Collection[str]) -> str:
    """Which of a student's parts are dropped or given."""
    return ", ".join(f"{p} {kind}" for kind in ("dropped", "given") for p in sorted(policy.targets(kind)) if p in parts)


def added_criteria(book: Gradebook, name: str, part: str, most: float) -> dict[str, float]:
    """Those that staff added, oldest first, for a part that is worth `most`. Negative points are a deduction."""
    query = "SELECT text, points, out_of FROM criteria WHERE assignment = ? AND part = ? ORDER BY rowid"
    return {text: Mark(points, out_of).scaled(most) or 0 for text, points, out_of in book.rows(query, name, part)}


def rubric_of(book: Gradebook, release: Release, student: str, part: str, most: float = 0) -> dict[str, float]:
    """A student's criteria: the solution file's, then those that staff added.

    Their points are for a part worth `most`, by default what the student's result has it worth."""
    summary, rubric = counting_summary(book, release.name, student), {}
    if summary and part in summary.parts:
        most, variant = most or summary.parts[part].max_score, judged_variant(book, release.name, summary)
    else:
        most, variant = most or release.part_points[part], next(iter(variants_of(book, release.name, student)), None)
    with suppress(AuthorError):  # a rubric that cannot be worked out has no criteria, and its marks lapse
        for task in variant.only(release, part).tasks(release) if variant else ():
            if task.name == part and task.part.marked_by_staff:
                scale = most / task.part.points if task.part.points else 0
                rubric = {" ".join(text.split()): points * scale for text, points in task.part.rubric(task).items()}
    added = added_criteria(book, release.name, part, most)
    return rubric | {text: points for text, points in added.items() if text not in rubric}


def ticked_score(rubric: Mapping[str, float], ticked: Collection[str], most: float) -> float:
    return round(min(max(sum(points for text, points in rubric.items() if text in ticked), 0), most), 6)


def set_mark(
    book: Gradebook,
    release: Release,
    student: str,
    part: str,
    score: float | None,
    comment: str = "",
    reason: str = "",
    rubric: Sequence[str] = (),
    from_paper: bool = False,
) -> None:
    """Marks the answer that counts now. With ticks and no other score, the mark follows the rubric from then on.

    With no score, ticks or comment it removes the mark. One that is typed `from_paper` does not depend on its scans."""
    if part != WHOLE:
        check_part(release, part)
    with book.transaction():
        if score is None and not comment and not rubric:
            save_for_team(book, release.name, student, part, None, reason)
            return
        attempt = counting_attempt(book, release.name, student)
        summary = attempt.summary if attempt else None
        points = {name: graded.max_score for name, graded in summary.parts.items()} if summary else {}
        if part == WHOLE:
            policy, points = load_policy(book, release), points or asked_of(book, release, student)
            mark = Mark(score, total_of(policy, points), terms=terms_of(policy, points))
            most = round(mark.out_of + bonus_of(policy, points), 6)
        elif part in points:
            seen = scans_seen(book, attempt, part)
            seen = str(Sight(Sight.read(seen).paper)) if from_paper else seen
            mark, most = Mark(score, points[part], terms=seen), points[part]
        else:
            raise PacgradeError(f"{student} has no graded answer {part} to mark. Mark the whole assignment instead.")
        if score is not None and not (math.isfinite(score) and 0 <= score <= most):
            what = part or release.name
            raise PacgradeError(f"The score for {what} must lie between 0 and {most:g}, not {score:g}.")
        if rubric:
            criteria = rubric_of(book, release, student, part)
            known, ticked = set(rubric) <= set(criteria), ticked_score(criteria, rubric, mark.out_of)
            if score is None and not known:
                raise PacgradeError("Not saved: a criterion that you ticked has left the rubric.")
            if known and score in (None, ticked):
                mark = mark._replace(score=ticked, basis="ticks")
        mark = mark._replace(comment=comment, digest=answer_digest(summary, part), rubric=list(rubric))
        save_for_team(book, release.name, student, part, mark._replace(who=book.who, at=now()), reason)


def save_for_team(book: Gradebook, name: str, student: str, part: str, mark: Mark | None, reason: str) -> None:
    """A mark on a part is for the work, so for all who share it. One on the whole assignment is for one student."""
    for member in [student] if part == WHOLE else sharing(book, name, student):
        save_mark(book, name, member, part, mark, reason)


def save_mark(book: Gradebook, name: str, student: str, part: str, mark: Mark | None, reason: str) -> None:
    """Stores or removes a mark as it is, and logs the change. Call it in a transaction."""
    if mark and len(mark.comment) > MAX_COMMENT:
        raise PacgradeError(f"A comment can have at most {MAX_COMMENT:,} characters.")
    before = mark_of(book, name, student, part)
    if mark:
        write_mark(book, name, student, part, mark)
    else:
        book.run("DELETE FROM marks WHERE assignment = ? AND student = ? AND part = ?", name, student, part)
    states = (state._asdict() if state else None for state in (before, mark))
    note_decision(book, name, "mark", {"student": student, "part": part}, *states, reason=reason)
    book.log(f"mark: {before or 'none'} -> {mark or 'none'}", name, student, part, reason)


def write_mark(book: Gradebook, name: str, student: str, part: str, mark: Mark) -> None:
    row = {"assignment": name, "student": student, "part": part, **mark._asdict(), "rubric": json.dumps(mark.rubric)}
    book.insert("marks", row, "OR REPLACE")


def ticked_marks(book: Gradebook, name: str, only: str | None = None) -> Iterable[tuple[str, str, Mark]]:
    """Student, part and mark, for every mark that has ticks."""
    everyone = marks_by_student(book, name, only)
    return [(student, part, mark) for student, own in everyone.items() for part, mark in own.items() if mark.rubric]


def follow_rubrics(book: Gradebook, release: Release, criterion: str = "", only: str | None = None) -> None:
    """Works out again each score that comes from ticks. Call it in any transaction that may change a rubric.

    It can keep to the marks that tick a `criterion`, or to `only` one student's. The scores are stored so that reading
    a grade runs no solution file."""
    for student, part, mark in ticked_marks(book, release.name, only):
        if mark.basis == "score" or (criterion and criterion not in mark.rubric):
            continue
        rubric, new = rubric_of(book, release, student, part, mark.out_of), mark._replace(basis="lapsed")
        if set(mark.rubric) <= set(rubric):
            new = mark._replace(score=ticked_score(rubric, mark.rubric, mark.out_of), basis="ticks")
        if new != mark:
            write_mark(book, release.name, student, part, new)
        if new.score != mark.score:
            book.log(f"mark: {mark} -> {new}", release.name, student, part, "the rubric changed")
