"""The report as one HTML page."""

import itertools
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import clock
from ..course.folder import Course
from ..course.release import Release
from ..gradebook.grades import Grade
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students
from ..grading.pool import Report, no_report
from ..render.pages import render_page
from . import copying, effects, plots
from .clusters import clusters
from .survey import ClassSurvey, PartStatistics
from .values import shown

HARD_BELOW = 0.5
HARDEST_NAMED = 3
WEAK_BELOW = 0.15
# With fewer students, a low correlation is no sign of a weak part.
FEWEST_TO_CALL_WEAK = 50


class ClassReport(NamedTuple):
    html: str
    submissions: int
    matches: int


def chance_text(chance: float) -> str:
    if chance < 1e-6:
        return "under 1 in a million"
    return f"about 1 in {float(f'{1 / chance:.1g}'):,.0f}"


def _remarks(item: PartStatistics) -> list[str]:
    hard = item.mean is not None and item.mean < HARD_BELOW and item.is_measured
    weak = len(item.shares) >= FEWEST_TO_CALL_WEAK and item.discrimination is not None
    weak = weak and (item.discrimination or 0) < WEAK_BELOW
    return ["hard"] * hard + ["discriminates little"] * weak


def _scores(grades: Sequence[Grade]) -> dict[str, Any] | None:
    """A pending grade counts with its points so far. Without those, only who left a part blank would be counted."""
    pending = [grade.raw_score - grade.penalty for grade in grades if grade.status == "pending"]
    if not (scores := [*(grade.score for grade in grades if grade.score is not None), *pending]):
        return None
    most = max(grade.max_score for grade in grades)
    figures = {"Mean": statistics.fmean(scores), "Median": statistics.median(scores)}
    if len(scores) > 1:
        figures |= {"Standard deviation": statistics.stdev(scores), "Lowest": min(scores), "Highest": max(scores)}
    return {
        "pending": len(pending),
        "count": len(scores),
        "most": most,
        "figures": {name: f"{round(value, 1):g}" for name, value in figures.items()},
        "picture": plots.histogram(scores, max(most, *scores)),
    }


def class_report(course: Course, book: Gradebook, release: Release, report: Report = no_report) -> ClassReport:
    """Runs no student's code and needs no secret."""
    with book.transaction(write=False):
        survey = ClassSurvey(book, release, report)
        findings = survey.copying.findings()
        students = all_students(book)
    items = survey.items
    mistakes = [(item, names, count) for item in items for names, count in item.mistakes.items()]
    found = [(item, cluster) for item in items for cluster in clusters(item.misses)]
    measured = [item for item in items if item.mean is not None and item.mean < 1]
    measured = [item for item in measured if item.is_measured] or [item for item in measured if not item.waiting]
    hardest = sorted(measured, key=lambda item: item.mean or 0)[:HARDEST_NAMED]
    harder, comparisons = survey.effects.effects()
    html = render_page(
        course,
        "report.html",
        title=release.settings.title,
        written=f"{clock.now().astimezone():%Y-%m-%d %H:%M}",
        statuses=Counter(grade.status for grade in survey.grades).most_common(),
        survey=survey,
        scores=_scores(survey.grades),
        hardest=hardest,
        item_map=plots.item_map(items, hardest),
        problems=[(key, list(parts)) for key, parts in itertools.groupby(items, lambda item: (item.slot, item.title))],
        remarks=_remarks,
        mistakes=sorted(mistakes, key=lambda one: -one[2]),
        clusters=sorted(found, key=lambda one: -len(one[1].misses)),
        unexplained=sum(len(item.misses) for item in items),
        clustered=sum(len(cluster.misses) for _, cluster in found),
        effects=harder,
        comparisons=comparisons,
        effect_limit=round(1 / effects.REPORTED_BELOW),
        findings=findings,
        match_limit=round(1 / copying.LISTED_BELOW),
        students=students,
        chance=chance_text,
        shown=shown,
    )
    return ClassReport(html, survey.submissions, len(findings))
