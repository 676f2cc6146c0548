"""What a student wrote, pasted or plotted in a notebook, and under which question."""

import base64
import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from ..runtime.programs import without_kit

# The end of a written part's cell as it is issued, so that whatever follows is the student's.
LAST_WORDS = "A person marks it."
WORDS_ELSEWHERE = 12  # that make a remark a possible answer, wherever it stands

_TITLE = re.compile(r"# .*\n\n- \*\*Student:\*\*")
_HEADING = re.compile(r"#{2,3} ([\w\\]+)(?:\. .*)? \([^()\n]*points?[^()\n]*\)\s*$", re.MULTILINE)
_SETS = re.compile(r"^(?:def +)?(\w+) *[=(]", re.MULTILINE)
_EMBEDDED = re.compile(r"data:image/[\w.+-]+;base64,([A-Za-z0-9+/=]+)")
_FORMATS = ("image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", "image/svg+xml")


class WrittenCell(NamedTuple):
    number: int  # from 1
    question: str  # the question and part that it stands under, if any
    part: str
    text: str
    pictures: list[bytes]
    is_output: bool


def cells_of(notebook: bytes) -> Iterator[tuple[str, bool, Mapping[str, Any]]]:
    """Each cell's text, whether it is code, and the cell. The notebook must have passed `read_program`."""
    document = json.loads(notebook.decode("utf-8-sig", "replace"))
    for cell in document.get("cells") or [one for sheet in document.get("worksheets", ()) for one in sheet["cells"]]:
        source, is_code = _text(cell.get("source", cell.get("input"))), cell["cell_type"] == "code"
        yield without_kit(source) if is_code else source, is_code, cell


def written_cells(
    notebook: bytes, keys: Collection[str], parts: Collection[str], written: Collection[str]
) -> Iterator[WrittenCell]:
    """Cells are known by their text, as editors drop ids and metadata."""
    question = part = ""
    for number, (source, is_code, cell) in enumerate(cells_of(notebook), 1):
        if is_code:
            name, text = next((name for name in _SETS.findall(source) if name in parts), ""), ""
            bundles = [] if source.startswith("plot_answer(") else [o.get("data", o) for o in _dicts(cell, "outputs")]
        else:
            name, text = _own_text(source, keys, parts, written)
            bundles = _dicts(cell, "attachments")
        if name:
            question = max((key for key in keys if f"{name}_".startswith(f"{key}_")), key=len, default="")
            part = name if name in parts else ""
        pictures = [*filter(None, map(_picture, bundles)), *map(_decoded, _EMBEDDED.findall(text))]
        text = _EMBEDDED.sub("picture", text).strip()
        if text or pictures:
            yield WrittenCell(number, question, part, text, pictures, is_code)


def _own_text(source: str, keys: Collection[str], parts: Collection[str], written: Collection[str]) -> tuple[str, str]:
    """The question or part that a Markdown cell heads, if any, and what of it the student wrote."""
    heading = _HEADING.match(source)
    name = heading[1].replace("\\", "") if heading else ""
    if name in written:
        return name, source.split(LAST_WORDS, 1)[-1]
    if name in keys or name in parts:
        return name, ""
    return "", "" if _TITLE.match(source) else source


def _text(value: object) -> str:
    return "".join(map(str, value)) if isinstance(value, list) else value if isinstance(value, str) else ""


def _dicts(cell: Mapping[str, object], field: str) -> list[Any]:
    value = cell.get(field)
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [item for item in items if isinstance(item, dict)]


def _picture(bundle: object) -> bytes:
    """The best of the formats in which one picture is saved. nbformat 3 has shorter names for them."""
    for name in (*_FORMATS, "png", "jpeg") if isinstance(bundle, dict) else ():
        if isinstance(bundle, dict) and (text := _text(bundle.get(name))):
            return text.encode(errors="replace") if "<svg" in text else _decoded(text)
    return b""


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError:
        return text.encode(errors="replace")  # the marking page says that it is damaged
