"""Answers that were given in a web page, as the script that a student with a kit would hand in.

Only that script is graded and stored, so a page and a kit score alike.
"""

import re
from collections.abc import Mapping, Sequence

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..render.pages import BUILT_IN, template_text

Texts = Mapping[str, str]  # what is in each box, by the part's name; a part with no text is unanswered

_BOX = re.compile(r"^# %% Answer (\w+)\n", re.M)


def answers_script(
    release: Release,
    variant: Variant,
    texts: Texts,
    course: Course = BUILT_IN,
    questions: Sequence[Question] | None = None,
) -> str:
    """Give the variant's `questions` if they are at hand."""
    cells = [f"{variant.header(release).line()}\n{template_text(course, 'imports.txt').strip()}"]
    for task in (task for question in questions or variant.questions(release) for task in question.tasks):
        text = texts.get(task.name, "")
        code = task.part.web_source(task, text) if text.strip() else task.part.stub(task)
        cells.append(f"# %% Answer {task.name}\n{code}")
    return "\n\n\n".join(cells) + "\n"


def cells_in(script: bytes) -> dict[str, str]:
    """Each part's code in such a script, with what comes before them all under the empty name."""
    pieces, cells = ["", *_BOX.split(script.decode(errors="replace"))], dict[str, str]()
    for name, code in zip(pieces[::2], pieces[1::2]):
        cells[name] = f"{cells.get(name, '')}\n{code}".strip("\n")
    return cells


def addition_of(cells: Mapping[str, str], parts: Sequence[str]) -> str:
    """Code for the end of another file: the imports without the header, then these parts."""
    imports = cells[""].partition("\n")[2]
    return "\n\n\n".join([imports, *(f"# %% Answer {part}\n{cells[part]}" for part in parts)]) + "\n"


def in_boxes(message: str, script: str) -> str:
    """A message about such a script, with its lines numbered as the page's boxes number them."""
    starts = [(script.count("\n", 0, box.end()), box[1]) for box in _BOX.finditer(script)]

    def renumbered(place: re.Match[str]) -> str:
        start, name = max((box for box in starts if box[0] < int(place[2])), default=(0, ""))
        return f"{place[1]} {int(place[2]) - start} of {name}" if name else place[0]

    return re.sub(r"\b([Ll]ine) (\d{1,9})(?=[:,.)]|$| and| on)", renumbered, message)
