"""The workbook into which staff type the answers from paper."""

import io
from collections.abc import Sequence
from itertools import product
from typing import Any

from ..course.release import Release
from ..course.task import Part
from .judging import BLANK, SCORE, WRONG
from .printing import Paper

SHEET_HELP = [
    ("", ""),
    ("A student used a spare", "Type their id in the spare's row, and leave their own row empty"),
    ("A student was absent", "Leave the row empty"),
]


def _parts(release: Release) -> dict[str, list[Part]]:
    """Under each name, its part in each problem of a pool."""
    parts: dict[str, list[Part]] = {}
    for slot in release.slots:
        for key, problem in product(slot.question_keys, map(release.problem, slot.editions)):
            for name in problem.asked:
                parts.setdefault(f"{key}_{name}", []).append(problem.parts[name])
    return parts


def answer_columns(release: Release) -> list[str]:
    """Prose is marked and not typed. A long answer may be either."""
    columns = []
    for name, parts in _parts(release).items():
        columns += [name] * (not all(part.marked_by_staff for part in parts))
        columns += [name + SCORE] * any(part.marked_by_staff or part.long_on_paper for part in parts)
    return columns


def typing_help(release: Release) -> list[tuple[str, str]]:
    """What each sort of box in this exam holds, and how to type that."""
    kinds = dict.fromkeys(part.typing_help for parts in _parts(release).values() for part in parts)
    blank = ("Nothing", f"Nothing; or {BLANK} to take back what was typed before")
    return [*filter(None, kinds), blank, ("Something that is no answer", WRONG)]


def answer_workbook(release: Release, papers: Sequence[Paper]) -> bytes:
    """Every cell is formatted as text, so that 3/4 stays 3/4 and a name such as =1+1 stays a name."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet, help_sheet = workbook.create_sheet("Answers"), workbook.create_sheet("How to type")
    bold, grey = Font(bold=True), PatternFill("solid", fgColor="D9D9D9")

    def cell(owner: Any, text: str, **style: Any) -> Any:
        made = WriteOnlyCell(owner, ILLEGAL_CHARACTERS_RE.sub(" ", text) or None)
        made.data_type, made.number_format = "s" if text else "n", "@"
        for name, value in style.items():
            setattr(made, name, value)
        return made

    columns = answer_columns(release)
    header = ["id", "name", "code", *columns]
    for index, title in enumerate(header, 1):
        dimension = sheet.column_dimensions[get_column_letter(index)]
        dimension.width, dimension.number_format = 26 if title == "name" else max(14, len(title) + 3), "@"
    sheet.freeze_panes = "D2"
    sheet.append([cell(sheet, title, font=bold) for title in header])
    for paper in papers:
        asked = {key["name"] for key in paper.keys}
        # A grey cell belongs to another problem of a pool.
        styles = ({} if column.removesuffix(SCORE) in asked else {"fill": grey} for column in columns)
        person = [cell(sheet, text) for text in (paper.person.student, paper.person.name, paper.person.code)]
        sheet.append(person + [cell(sheet, "", **style) for style in styles])
    help_sheet.column_dimensions["A"].width, help_sheet.column_dimensions["B"].width = 32, 64
    for index, row in enumerate([("What the box holds", "What to type"), *typing_help(release), *SHEET_HELP]):
        help_sheet.append([cell(help_sheet, text, **({} if index else {"font": bold})) for text in row])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
