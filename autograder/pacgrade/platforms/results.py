"""results.json, laid out as Otter writes it for Gradescope, and the part of it that the gradebook reads back."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ..course.deadlines import late_words
from ..course.release import Release
from ..feedback.page import VERDICTS
from ..feedback.reasons import (
    LATER_HELD,
    NO_RUBRICS,
    MarkedCriterion,
    Rubrics,
    lateness_text,
    reason_lines,
    remarks_on_total,
)
from ..gradebook.grades import Grade, PartGrade
from ..gradebook.store import Gradebook
from ..grading.result import Hold, PartResult, Result
from .seal import seal, seal_key, unseal

GradescopeTest = dict[str, Any]

FORMAT = 2
NOT_GRADED = "NOT GRADED"
NO_ANSWERS = "no answers"
# Never `after_due_date`: Gradescope fixes that when it grades, and an extension may be given afterwards.
AFTER_PUBLISHED = "after_published"
LATE_PENALTY = "Late penalty"
UNFINISHED = "The autograder stopped before it had graded this upload."

_BYTES_FOR_A_PART = 400


class Imported(NamedTuple):
    result: Result = Result()
    due: datetime | None = None  # Gradescope's date for these students
    stale: bool = False  # the zip is older than the gradebook's release
    held: str = ""  # why the result must not count until staff have looked
    attempt: bool = True  # false for an upload without answers
    students: Sequence[str] = ()  # whom the zip took the submitters to be


def entry(name: str, output: str, visibility: str, **fields: object) -> GradescopeTest:
    return {"name": name, **fields, "visibility": visibility, "output": output}


def not_graded(cause: str) -> list[GradescopeTest]:
    """Gradescope needs some score, but shows the student none while an entry is hidden."""
    advice = "This is not a grade. Put it right and upload again if you can; otherwise tell the course staff."
    return [
        entry(NOT_GRADED, f"{NOT_GRADED}: {cause}\n\n{advice}", "visible", status="failed"),
        entry("For staff", "Do not post this score. `pacgrade grade` imports this upload as held.", "hidden"),
    ]


def _part_text(graded: PartGrade, judged: PartResult | None, criteria: Sequence[MarkedCriterion]) -> str:
    """All that a student may read about a part once its deadline has passed."""
    verdict = "dropped" if graded.source == "dropped" else graded.verdict
    words = VERDICTS[verdict][0] if verdict in VERDICTS else verdict.capitalize()
    return "\n".join(dict.fromkeys([f"{words}.", *reason_lines(graded, judged, criteria)]))


def scored_entries(
    release: Release, grade: Grade, result: Result, visibility: str, rubrics: Rubrics = NO_RUBRICS
) -> list[GradescopeTest]:
    """They add up to the grade."""
    entries = []
    for name, part in grade.parts.items():
        text = _part_text(part, result.parts.get(name), rubrics.get(name, ()))
        entries.append(entry(name, text, visibility, score=part.score, max_score=part.in_total))
        if part.bonus:  # out of 0, it would always look passed
            status = "passed" if part.score >= part.max_score else "failed"
            entries[-1] |= {"status": status, "output": f"{text}\nThis is a bonus, worth up to {part.max_score:g}."}
    if grade.penalty:
        entries.append(
            entry(LATE_PENALTY, lateness_text(release, grade), visibility, score=-grade.penalty, max_score=0)
        )
    return entries


def lateness(grade: Grade) -> str:
    return f"Handed in {late_words(grade.days_late, grade.free_days)}."


def document(lines: Sequence[str], entries: Sequence[GradescopeTest], score: float | None) -> dict[str, Any]:
    """Every text is declared plain, as Gradescope would read the top one as HTML."""
    return {
        **({} if score is None else {"score": score}),
        "output": "\n".join(filter(None, lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": list(entries),
    }


def otter_results(
    release: Release, grade: Grade, result: Result | None, early: bool, rubrics: Rubrics = NO_RUBRICS
) -> dict[str, Any]:
    """The grade of record as results.json. It has a total only if the grade is final."""
    visibility = "hidden" if early else AFTER_PUBLISHED
    entries = scored_entries(release, grade, result or Result(), visibility, rubrics)
    if grade.status != "graded":
        causes = {"missing": "nothing was handed in.", "excused": "excused.", "pending": "a part awaits a mark."}
        cause = causes.get(grade.status, "held for the course staff.")
        entries.insert(0, entry(NOT_GRADED, f"{NOT_GRADED}: {cause}", "visible", status="failed"))
    elif change := round((grade.score or 0) - sum(scored["score"] for scored in entries), 6):
        entries.append(
            entry("Set by staff", " ".join(remarks_on_total(release, grade)), visibility, score=change, max_score=0)
        )
    marker = {"student": grade.student, "status": grade.status, "max_score": grade.max_score}
    return document([release.settings.title, LATER_HELD * grade.in_doubt, grade.comment], entries, grade.score) | {
        "extra_data": marker
    }


def carry(key: bytes, release: Release, imported: Imported, shown: str, after_work: bool = False) -> dict[str, Any]:
    """The `extra_data` that `read_results` reads. `shown` is the status as the student was told it."""
    result, due = imported.result, imported.due.isoformat() if imported.due else None
    content = {**imported._asdict(), "result": result.to_stored(), "due": due, "release": release.digest}
    # The block grows only with what the student wrote, so verdicts never change the length.
    their_own = sum(map(len, [*result.notes, *(part.answer for part in result.parts.values())]))
    their_own += sum(len(label) + 16 for part in result.parts.values() for label in part.attached)
    block = _BYTES_FOR_A_PART * (len(result.parts) + 2) + their_own
    marker = {"format": FORMAT, "status": shown, "due": due, "sealed": seal(key, content, block)}
    return {"pacgrade": marker | {"after_work": after_work}}


def marker_of(results: object) -> Mapping[str, Any] | None:
    for key in ("extra_data", "pacgrade"):
        results = results.get(key) if isinstance(results, Mapping) else None
    return results if isinstance(results, Mapping) else None


def read_results(book: Gradebook, release: Release, results_json: object) -> Imported | None:
    """What the autograder found, or None if pacgrade did not write these results."""
    marker = marker_of(results_json)
    if marker is None:
        return None
    if marker.get("format") not in (1, FORMAT):
        return _unusable("Its results come from another version of pacgrade.")
    if "sealed" not in marker:
        return _unusable(UNFINISHED)
    content = unseal(seal_key(book, release.name), marker["sealed"])
    if content is None:
        return _unusable(f"Its results were not written by this term's autograder.zip for {release.name}.")
    if marker["format"] == 1:
        from ..gradebook.format_1 import read_sealed

        content = read_sealed(content)
    due, stale = (
        datetime.fromisoformat(content["due"]) if content["due"] else None,
        content["release"] != release.digest,
    )
    result = Result.from_stored(content["result"])
    return Imported(result, due, stale, content["held"], content["attempt"], content["students"])


def _unusable(cause: str) -> Imported:
    return Imported(Result(held=Hold(cause)), held=cause)
