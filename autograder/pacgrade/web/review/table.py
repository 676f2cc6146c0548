"""The class table."""

import statistics
from collections import Counter
from functools import partial

from flask import request, url_for
from werkzeug import Response

from ...gradebook.grades import Grade
from ...gradebook.live import LiveGrades
from ...grading.result import UNSCORED
from ...marking.selection import Selection
from ..site import page, paged

STATUSES = ("graded", "pending", "held", "missing", "excused")


def selection() -> Selection:
    return Selection._make(request.args.get(name, "") for name in Selection._fields)


def in_list(live: LiveGrades, chosen: Selection, view: str, **arguments: object) -> str:
    """An address that keeps the list's search, filters and order."""
    kept = {name: value for name, value in (arguments | chosen._asdict()).items() if value}
    return url_for(view, name=live.name, **kept)  # type: ignore[arg-type]


def student_address(live: LiveGrades, chosen: Selection, grade: Grade) -> str:
    return in_list(live, chosen, ".student", id=grade.student, _anchor=chosen.part_found(grade))


def subtotals(grade: Grade) -> dict[str, tuple[float, str]]:
    """By question, the points so far and the class that colours them."""
    totals: dict[str, tuple[float, float, bool]] = {}
    for name, part in grade.parts.items():
        key = name.partition("_")[0]
        score, most, waits = totals.get(key, (0, 0, False))
        totals[key] = score + part.score, most + part.max_score, waits or part.verdict in UNSCORED
    return {
        key: (score, "waits" if waits else "good" if score >= most else "fair" if score else "bad")
        for key, (score, most, waits) in totals.items()
    }


def table(live: LiveGrades) -> Response:
    everyone, chosen = live.grades.values(), selection()
    scores = [score for grade in everyone if (score := grade.score) is not None]
    return page(
        "table.html",
        live=live,
        rows=paged(chosen.grades(live)),
        address=partial(student_address, live, chosen),
        counts=dict.fromkeys(STATUSES, 0) | Counter(grade.status for grade in everyone),
        points=sorted({grade.max_score for grade in everyone}) or [live.release.points],
        median=statistics.median(scores) if scores else None,
        sections=sorted({live.students[student].section for student in live.grades} - {""}),
        keys=live.release.question_keys,
        subtotals=subtotals,
    )
