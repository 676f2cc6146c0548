"""The class table."""

import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache

from flask import request
from werkzeug import Response

from ...gradebook.grades import Grade
from ...gradebook.live import LiveGrades
from ...gradebook.students import Student, known_as
from ..site import page, paged

STATUSES = ("graded", "pending", "held", "missing", "excused")


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@cache
def _searched(student: Student) -> str:
    return _plain(f"{student.name} {student.id} {student.email}")


def _filters(live: LiveGrades) -> list[Callable[[Grade], object]]:
    query, students = request.args, live.students
    text, part, verdict = query.get("q", "").strip(), query.get("part"), query.get("verdict")
    words, known = _plain(text).replace(",", " ").split(), known_as(live.book, text)

    def is_found(grade: Grade) -> bool:
        searched = _searched(students[grade.student])
        return all(word in searched for word in words) or grade.student in known or grade.variant == text.upper()

    def has_verdict(grade: Grade) -> bool:
        if part and part not in grade.parts:
            return False
        parts = [grade.parts[part]] if part else grade.parts.values()
        return any(one.verdict == verdict if verdict else one.score < one.max_score for one in parts)

    every: list[tuple[object, Callable[[Grade], object]]] = [
        (query.get("status"), lambda grade: grade.status == query["status"]),
        (query.get("section"), lambda grade: students[grade.student].section == query["section"]),
        (query.get("flagged"), lambda grade: grade.flags),
        (text, is_found),
        (part or verdict, has_verdict),
    ]
    return [test for wanted, test in every if wanted]


def _sorted(live: LiveGrades, grades: list[Grade], order: str) -> list[Grade]:
    if order == "name":
        return sorted(grades, key=lambda grade: _searched(live.students[grade.student]))
    if order in ("score", "-score"):
        sign = 1 if order == "score" else -1
        return sorted(grades, key=lambda grade: (grade.status != "graded", sign * (grade.raw_score - grade.penalty)))
    return grades


def subtotals(grade: Grade) -> dict[str, tuple[float, str]]:
    """By question, the points so far and the class that colours them."""
    totals: dict[str, tuple[float, float, bool]] = {}
    for name, part in grade.parts.items():
        key = name.partition("_")[0]
        score, most, waits = totals.get(key, (0, 0, False))
        totals[key] = score + part.score, most + part.max_score, waits or part.verdict in ("pending", "grader_error")
    return {
        key: (score, "waits" if waits else "good" if score >= most else "fair" if score else "bad")
        for key, (score, most, waits) in totals.items()
    }


def table(live: LiveGrades) -> Response:
    grades = everyone = list(live.grades.values())
    for test in _filters(live):
        grades = list(filter(test, grades))
    scores = [score for grade in everyone if (score := grade.score) is not None]
    return page(
        "table.html",
        live=live,
        rows=paged(_sorted(live, grades, request.args.get("sort", ""))),
        counts=dict.fromkeys(STATUSES, 0) | Counter(grade.status for grade in everyone),
        median=statistics.median(scores) if scores else None,
        sections=sorted({live.students[student].section for student in live.grades} - {""}),
        keys=[key for slot in live.release.slots for key in slot.question_keys],
        subtotals=subtotals,
    )
