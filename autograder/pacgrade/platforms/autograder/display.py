"""What Gradescope shows of an assessment, and when.

Student code sees the hidden cases while it runs, so it can put them into any message, and can choose its own verdict.
Entries that are visible at once are therefore made from the public run and from our own fixed words.
"""

import base64
import html
from collections.abc import Iterator
from typing import Any

from ...course.images import ADDRESS, image_at
from ...course.release import Release
from ...course.task import Task
from ...course.variant import Variant
from ...feedback.page import early_feedback, part_feedback
from ...grading.result import BLANK_AFTER_WORK
from ...kit.stub import script
from ...render.markup import plain
from ...render.pictures import svg
from ...render.prose import spelt
from ...render.question import part_view
from ...runtime.checks import Outcome
from ..results import (
    AFTER_PUBLISHED,
    NO_ANSWERS,
    NOT_GRADED,
    GradescopeTest,
    Imported,
    carry,
    document,
    entry,
    lateness,
    not_graded,
    scored_entries,
)
from .assess import OUR_FAULT, OUT_OF_TIME, Assessment

PUBLIC_TESTS = "Public Tests"  # Otter's name for it
REPLACES_WORK = (
    "WARNING: you have handed in earlier work, and this upload is now your active submission. Open Submission History "
    "and activate the earlier one, or upload your answers again."
)


def gradescope_results(assessment: Assessment) -> dict[str, Any]:
    grade, status = assessment.grade, shown_status(assessment)
    entries = []
    if status == NOT_GRADED:
        entries += not_graded(cause_shown(assessment))
    if status == NO_ANSWERS:
        entries.append(_no_answers(assessment))
    elif assessment.variant:
        entries.append(_public_tests(assessment))
    if status == NO_ANSWERS or assessment.result.held:
        entries += _own_kits(assessment)
    elif assessment.release.settings.feedback == "verdicts":
        entries.append(_early_verdicts(assessment))
    entries += scored_entries(assessment.release, grade, assessment.result, AFTER_PUBLISHED)
    if assessment.out_of_time:
        entries.append(entry("Out of time", "Not every part was tried. Staff will grade it again.", AFTER_PUBLISHED))
    if status != NOT_GRADED and assessment.policy.published:
        entries += _solutions(assessment, AFTER_PUBLISHED if assessment.level == "solutions" else "hidden")
    lacks_work = status != "graded" or grade.has("no_code")
    lines = [*heading(assessment), REPLACES_WORK * (lacks_work and assessment.metadata.earlier_work)]
    return document(lines, entries, round(grade.raw_score - grade.penalty, 6)) | {"extra_data": carried(assessment)}


def shown_status(assessment: Assessment) -> str:
    if assessment.has_no_code:
        return NO_ANSWERS
    if assessment.result.held or assessment.grade.status == "held":
        return NOT_GRADED
    blank = assessment.public and all(outcome.verdict == "unanswered" for outcome in assessment.public.outcomes)
    return NO_ANSWERS if blank else "graded"


def cause_shown(assessment: Assessment) -> str:
    return assessment.result.held or OUR_FAULT


def carried(assessment: Assessment) -> dict[str, Any]:
    result = assessment.result
    attempt = not assessment.has_no_code and bool(result.held or not result.blank)
    if attempt:
        held = OUT_OF_TIME if assessment.out_of_time else result.held
    else:
        held = BLANK_AFTER_WORK if assessment.metadata.earlier_work else ""
    # Only Gradescope's own date: the zip's may be an extension that has since been taken back.
    imported = Imported(result, assessment.metadata.due, False, held, attempt, assessment.submitters.students)
    return carry(
        assessment.key, assessment.release, imported, shown_status(assessment), assessment.metadata.earlier_work
    )


def heading(assessment: Assessment) -> list[str]:
    lines, grade = [assessment.release.settings.title], assessment.grade
    if assessment.due:
        lines.append(f"Your due date: {assessment.due:%Y-%m-%d %H:%M %z}.")
    if grade.days_late and assessment.variant:
        share = assessment.policy.deadline(assessment.due).penalty_share(grade.days_late - grade.free_days)
        lines.append(lateness(grade) + f" The penalty is {share:.0%} of the score." * bool(share))
        if assessment.budget(""):
            lines.append("Your free late days may have changed since this was set up. The course's gradebook decides.")
    # That an earlier issue scored best would tell the student which key they hit.
    flags = (flag for flag in assessment.result.flags if flag.code != "earlier_issue")
    return lines + [f"Flagged for the staff: this upload {flag}." for flag in flags]


def outcome_line(outcome: Outcome) -> str:
    return f"{outcome.name}: {outcome.verdict}. {outcome.message}"


def _public_tests(assessment: Assessment) -> GradescopeTest:
    if not assessment.public:
        return entry(PUBLIC_TESTS, f"The public checks could not run. {OUR_FAULT}", "visible", status="failed")
    outcomes, notes = assessment.public
    caution = "These checks test the form of each answer and the stated examples. Passing them is not a score."
    output = "\n".join([*map(outcome_line, outcomes), *notes, "", caution])
    return entry(PUBLIC_TESTS, output, "visible", status="passed" if all(o.passed for o in outcomes) else "failed")


def _no_answers(assessment: Assessment) -> GradescopeTest:
    lines = [
        assessment.result.held or "The upload has no answers.",
        "It does not count as an attempt.",
        *(assessment.public.notes if assessment.public else ()),
    ]
    return entry("No answers", "\n".join(lines), "visible", status="failed")


def _own_kits(assessment: Assessment) -> list[GradescopeTest]:
    if assessment.release.settings.exam:
        return []  # its questions are seen only on paper
    entries: list[GradescopeTest] = []
    for variant in assessment.issued or filter(None, [assessment.variant]):
        try:
            entries += _kit(assessment.release, variant)
        except Exception as error:
            assessment.faults.append(f"stub: {error}")
            entries.append(entry("Your problems", OUR_FAULT, "visible", status="failed"))
    return entries


def _kit(release: Release, variant: Variant) -> Iterator[GradescopeTest]:
    """The stub, which holds the student's own statement, and the figures and data that it names."""
    questions = variant.questions(release)
    stub = script(release, variant, questions)
    yield entry(f"Your problems: save this as {release.name}.py, fill it in and upload it", stub, "visible")
    for question in questions:
        for picture in question.pictures:
            image = base64.b64encode(svg(picture).encode()).decode()
            tag = f'<img alt="{html.escape(picture["alt"])}" src="data:image/svg+xml;base64,{image}">'
            yield entry(f"Figure for {question.key}", tag, "visible", output_format="html")
        yield from _pictures(question.key, question.statement, "visible")
        for part in map(part_view, question.tasks):
            yield from _pictures(part.name, f"{part.prompt}\n{part.instructions}", "visible")
        for name, content in question.problem.source.files.items():
            if isinstance(content, str):
                yield entry(f"Data for {question.key}: save this as {name}", content, "visible")
            else:
                code = f"import base64\nopen({name!r}, 'wb').write(base64.b64decode({base64.b64encode(content)!r}))"
                yield entry(f"Data for {question.key}: run this in Python to make {name}", code, "visible")


def _pictures(name: str, markdown: str, visibility: str) -> Iterator[GradescopeTest]:
    """Each under the line that shows it, which has an option's letter."""
    shown = ""
    for line in markdown.split("\n"):
        if images := [image for address in ADDRESS.findall(line) if (image := image_at(address))]:
            tags = "".join(f'<img alt="" src="{image.uri}">' for image in images)
            shown += f"<p>{html.escape(plain(line))}<br>{tags}</p>"
    if shown:
        yield entry(f"Pictures for {name}", shown, visibility, output_format="html")


def _tasks(assessment: Assessment) -> list[Task]:
    return assessment.variant.tasks(assessment.release) if assessment.variant and assessment.public else []


def _early_verdicts(assessment: Assessment) -> GradescopeTest:
    judged, graded = assessment.result.parts, assessment.grade.parts
    parts = [early_feedback(task, judged[task.name], graded[task.name]) for task in _tasks(assessment)]
    lines = [f"{part.name}: {'. '.join(filter(None, [part.verdict, spelt(part.message)]))}" for part in parts]
    return entry(
        "Verdicts and hints", "\n".join([*lines, "", "Scores and details follow when grades are published."]), "visible"
    )


def _solutions(assessment: Assessment, visibility: str) -> Iterator[GradescopeTest]:
    for part in (part_feedback(task, None, solution=True) for task in _tasks(assessment)):
        text = f"{part.solution}\n\n{part.key}"
        yield entry(f"Solution to {part.name}", plain(text), visibility)
        yield from _pictures(f"the solution to {part.name}", text, visibility)
