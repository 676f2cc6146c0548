"""The cells that script and notebook share, and the script."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..course import templates
from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..render import markup
from ..render.pages import BUILT_IN, template_text
from ..render.question import AssignmentView, QuestionView, assignment_view

# What an editor would take for the start of a cell, or the grader for a header, if it began a comment.
_DIRECTIVE = re.compile(r"^(?= *(?:%%|In ?\[|<codecell>))|(?<=pacgrade)(?=:)", re.M)


class Cell(NamedTuple):
    """Text, then code; either may be empty."""

    name: str
    level: int  # of the heading
    heading: str  # plain text
    paragraphs: Sequence[str]  # Markdown
    code: str = ""
    pictures: Sequence[Mapping[str, Any]] = ()


def header_lines(view: AssignmentView) -> str:
    return f"{view.header.line()}\n# Keep the line above: it says which numbers are yours.\n"


def opening(course: Course, view: AssignmentView, guide: str) -> Cell:
    """`guide` is the template that says how to work."""
    facts = [f"- **{label}:** {markup.literal(value)}" for label, value in view.facts]
    paragraphs = ["\n".join(facts), view.instructions, guide_text(course, guide, view.header.assignment)]
    code = template_text(course, "imports.txt").strip()
    return Cell("start", 1, view.title, [*paragraphs, " ".join(view.rules), *view.guidance], code)


@lru_cache(maxsize=16)
def guide_text(course: Course, name: str, assignment: str) -> str:
    return templates.render(template_text(course, name), {"assignment": assignment})


def question_cells(question: QuestionView, answers: Mapping[str, str]) -> Iterator[Cell]:
    files = ", ".join(f"`{name}`" for name in question.files)
    paragraphs = [question.statement, files and f"Your code can open {files} by name."]
    yield Cell(
        question.key, 2, f"{question.key}. {question.title} ({question.points})", paragraphs, "", question.pictures
    )
    for part in question.parts:
        code = answers.get(part.name, part.stub)
        yield Cell(part.name, 3, f"{part.name} ({part.points})", [part.prompt, part.instructions], code)


def script(
    release: Release,
    variant: Variant,
    questions: Sequence[Question] | None = None,
    answers: Mapping[str, str] = {},
    course: Course = BUILT_IN,
) -> str:
    """The stub or, with `answers` mapping names to their source, a finished submission."""
    return script_of(course, assignment_view(release, variant, questions=questions), answers)


def script_of(course: Course, view: AssignmentView, answers: Mapping[str, str] = {}) -> str:
    cells = [opening(course, view, "script.md")]
    cells += [cell for question in view.questions for cell in question_cells(question, answers)]
    # Python obeys "coding:" in the first two lines, so no text of a user's goes there.
    return header_lines(view) + "\n" + "\n\n\n".join(map(_written, cells)) + "\n"


def _written(cell: Cell) -> str:
    figures = [markup.literal(f"Figure, in the handout: {picture['alt']}") for picture in cell.pictures]
    comments = "\n#\n".join(_comment(text) for text in (*cell.paragraphs, *figures) if text)
    heading = _DIRECTIVE.sub("'", cell.heading)
    rule = "# " + "=" * markup.WIDTH if cell.level < 3 else ""
    return "\n".join(filter(None, [f"# %% {heading}", rule, comments])) + (f"\n\n{cell.code}" if cell.code else "")


@lru_cache(maxsize=4096)
def _comment(markdown: str) -> str:
    text = markup.plain(markdown)
    if "%%" in text or "pacgrade" in text or "In" in text or "<codecell>" in text:
        text = _DIRECTIVE.sub("'", text)
    return "\n".join([f"# {line}" if line else "#" for line in text.split("\n")])
