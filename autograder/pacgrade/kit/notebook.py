"""The notebook: the script's cells with rendered maths, check cells, and all that those need packed into one cell."""

import base64
import json
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any

from ..course.folder import Course
from ..course.images import ADDRESS, Image, image_at
from ..course.release import Release
from ..course.variant import Question, Variant
from ..render import markup
from ..render.pages import BUILT_IN, python_template
from ..render.pictures import svg
from ..render.question import AssignmentView, assignment_view
from ..render.typesetting import png
from ..runtime.checks import Check
from ..runtime.kit.folder import is_drawable
from .public_tests import public_checks, test_files
from .runtime_zip import notebook_runtime, readers_of
from .stub import Cell, header_lines, opening, question_cells

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    # Without this, `jupyter nbconvert --to script` writes a .txt file and leaves magics as they are.
    "language_info": {"name": "python", "file_extension": ".py", "nbconvert_exporter": "python"},
}
# Jupyter's and Colab's ways to fold a cell.
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form", "deletable": False}
Raster = Callable[[str], bytes]  # SVG to PNG


def notebook(
    release: Release,
    variant: Variant,
    questions: Sequence[Question] | None = None,
    answers: Mapping[str, str] = {},
) -> str:
    """As `stub.script`, but a notebook."""
    questions = questions or variant.questions(release)
    view, checks = assignment_view(release, variant, questions=questions), public_checks(questions)
    return as_json(notebook_cells(BUILT_IN, view, checks, test_files(BUILT_IN, release, view, checks), answers))


def notebook_cells(
    course: Course,
    view: AssignmentView,
    checks: Mapping[str, Sequence[Check]],
    tests: Mapping[str, str],
    answers: Mapping[str, str] = {},
    raster: Raster = png,
) -> list[dict[str, Any]]:
    start = opening(course, view, "notebook.md")
    cells = list(_cells(start._replace(code=header_lines(view) + start.code), raster))
    cells.append(_code("set-up", _set_up(course, view, tests), _FOLDED))
    for question in view.questions:
        for cell in question_cells(question, answers):
            cells += _cells(cell, raster)
        cells.append(_code(f"{question.key}-check", f'grader.check("{question.key}")'))
        for name in (check["name"] for check in checks[question.key] if is_drawable(check)):
            cells.append(_code(f"{name}-plot", f'plot_answer("{name}")  # draws your points and witnesses'))
    return cells


def as_json(cells: Sequence[Mapping[str, object]]) -> str:
    # Asking `json` for indentation would make it several times slower.
    return json.dumps({"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}) + "\n"


def _set_up(course: Course, view: AssignmentView, tests: Mapping[str, str]) -> str:
    data = tuple(item for question in view.questions for item in question.files.items())
    packed = base64.b64encode(zlib.compress(json.dumps(tests).encode(), 1)).decode()
    values = {"runtime": notebook_runtime(readers_of(tests), data), "tests": packed}
    return python_template(course, "notebook_setup.py", values).strip()


def _cell_id(name: str) -> str:
    return f"{zlib.crc32(name.encode()):08x}"


def _code(name: str, source: str, metadata: Mapping[str, object] = {}) -> dict[str, Any]:
    cell = {"cell_type": "code", "id": _cell_id(name), "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}


def _cells(cell: Cell, raster: Raster) -> Iterator[dict[str, Any]]:
    heading = f"{'#' * cell.level} {markup.literal(cell.heading) if cell.level < 3 else cell.heading}"
    text = [heading, *(_markdown(paragraph, raster) for paragraph in cell.paragraphs if paragraph)]
    text += [_image(picture, raster) for picture in cell.pictures]
    yield {"cell_type": "markdown", "id": _cell_id(f"{cell.name}-text"), "metadata": {}, "source": "\n\n".join(text)}
    if cell.code:
        yield _code(cell.name, cell.code)


def _markdown(text: str, raster: Raster) -> str:
    def embedded(address: re.Match[str]) -> str:
        if not (image := image_at(address[0])):
            return address[0]
        return (Image("png", raster(image.data.decode())) if image.format == "svg" else image).uri

    return ADDRESS.sub(embedded, markup.without_tags(text))


def _image(picture: Mapping[str, Any], raster: Raster) -> str:
    """Colab shows no embedded SVG."""
    drawing, alt = svg(picture), escape(picture["alt"]).replace("$", "&#36;")
    width = drawing.partition(' width="')[2].partition('"')[0]
    return f'<img alt="{alt}" src="{Image("png", raster(drawing)).uri}" width="{width}">'
