"""The form in which a question is answered, for practice, homework and exams.

Its state is each part's text, of which kit/answers.py makes the script that is graded.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import Blueprint, Flask
from markupsafe import Markup, escape

from ...course.task import Task
from ...course.variant import Question
from ...course.web_input import WebInput
from ...errors import PacgradeError
from ...feedback.page import VERDICTS
from ...grading.grader import PublicReport
from ...kit.answers import in_boxes
from ...render import markup
from ...render.maths import mathml
from ...render.pictures import svg
from ...render.prose import typeset
from ...render.question import part_points_text, worth_text
from ...runtime.answers import Invalid, Plain
from ...runtime.forms import MAX_TEXT

FIELD = "answer:"
MAX_PARTS = 500


class PartForm(NamedTuple):
    name: str
    title: str
    points: str
    prompt: Markup
    input: WebInput  # with its Markdown turned into HTML
    stub: str


class QuestionForm(NamedTuple):
    key: str
    title: str
    points: str
    statement: Markup
    files: Mapping[str, str]  # each data file's start, if it is text
    parts: Sequence[PartForm]


def equip(app: Flask) -> None:
    """Adds the macros of answering.html, with their scripts and styles."""
    if "answering" not in app.blueprints:
        app.register_blueprint(Blueprint("answering", __name__, "static", "/-/answering", "templates"))
        app.jinja_env.globals.update(ANSWER_FIELD=FIELD)


def html(markdown: str) -> Markup:
    return Markup(markup.html(markdown))


def _part_form(task: Task) -> PartForm:
    part, given = task.part, task.part.web_input(task)
    shown = given._replace(
        instructions=html(given.instructions),
        options={letter: html(text) for letter, text in given.options.items()},
        help=[html(text) for text in given.help],
    )
    title = task.id.replace("_", " ").capitalize()
    points = part_points_text(part.points, part.bonus)
    return PartForm(task.name, title, points, html(task.render(part.prompt)), shown, part.stub(task))


def question_form(question: Question) -> QuestionForm:
    problem = question.problem
    figures = Markup("".join(f"<figure>{svg(picture)}</figure>" for picture in question.pictures))
    return QuestionForm(
        question.key,
        markup.one_line(problem.title),
        worth_text(problem),
        html(question.statement) + figures,
        {name: data[:MAX_TEXT] if isinstance(data, str) else "" for name, data in problem.source.files.items()},
        [_part_form(task) for task in question.tasks],
    )


def _bounded(name: str, text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if len(text) > MAX_TEXT:
        raise PacgradeError(f"The answer {name[:80]} has {len(text):,} characters; the limit is {MAX_TEXT:,}.")
    return text


def texts_from(fields: Mapping[str, str]) -> dict[str, str]:
    """The state in a form that was sent."""
    texts = {name.removeprefix(FIELD): text for name, text in fields.items() if name.startswith(FIELD)}
    if len(texts) > MAX_PARTS:
        raise PacgradeError(f"The form has {len(texts):,} answers; the limit is {MAX_PARTS}.")
    return {name: _bounded(name, text) for name, text in texts.items()}


def reading(task: Task, text: str) -> dict[str, Plain]:
    """How the text is read, as JSON for the page. It runs no code of the student's."""
    try:
        text = _bounded(task.name, text).strip()
    except PacgradeError as error:
        return {"ok": False, "html": escape(str(error))}
    if not text or task.part.arguments(task) is not None:
        return {"ok": True, "html": ""}
    try:
        echo = task.part.web_echo(task, text)
    except Invalid as problem:
        return {"ok": False, "html": escape(str(problem))}
    formula = Markup(mathml(r"\displaystyle " + echo.latex)) if echo.latex else ""
    return {"ok": True, "html": escape(echo.message) + formula + typeset(echo.prose), "drawing": echo.drawing}


def checked(report: PublicReport, name: str, source: str = "") -> dict[str, Plain]:
    """One part's public check, as JSON for the page. `source` is the script that was run."""
    outcome = next((outcome for outcome in report.outcomes if outcome.name == name), None)
    if outcome is None:
        raise PacgradeError("This page has no such answer. Reload it.")
    verdict, tone = VERDICTS[outcome.verdict]
    notes = [note for note in report.notes if not any(note in other.message for other in report.outcomes)]
    return {"verdict": verdict, "tone": tone, "message": in_boxes("\n".join([outcome.message, *notes]), source)}
