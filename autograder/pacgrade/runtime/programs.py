"""Reads an uploaded script or notebook as text. This runs in the trusted process, so nothing here compiles it."""

import json
import re
from collections.abc import Mapping

from .answers import Invalid, Program

MAX_FILE_BYTES = 32 << 20  # a notebook's saved plots count
MAX_CODE_CHARACTERS = 1_000_000
MAX_LINES = 50_000
MAX_JSON_CONTAINERS = 4_000_000  # more than fit in the largest file, indented as Jupyter saves it
MAX_HELPERS = 200
MAX_HELPER_BYTES = 16 << 20
# The files beside a submission that its code may import or read.
HELPER_NAME = re.compile(r"\.(py|csv|tsv|txt|json|npy|npz|dat)$", re.IGNORECASE)
# Those that could be written work.
DOCUMENT_NAME = r"(?i)\.(pdf|jpe?g|jfif|png|hei[cf]|avif|webp|tiff?|gif|bmp|svg|docx?|odt|rtf|pages|pptx?|one|xopp)$"

_KIT_LINES = ("    _runtime.write_bytes(", "    grader, plot_answer = _set_up(")
_JSON_OBJECT = re.compile(r'\s*\{\s*"(cells|metadata|nbformat\w*|worksheets)"\s*:')
_DOCUMENT = re.compile(r"\s*(\{\\rtf|<!doctype html|<html)", re.IGNORECASE)


def read_program(name: str, data: bytes, helpers: Mapping[str, bytes] = {}) -> Program:
    """The code in a script or notebook. Raises `Invalid` if it cannot be read or is past a limit."""
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    text = _text(name, data)
    if _DOCUMENT.match(text):
        raise Invalid(f"{name} is a rich-text file or a web page, not Python. Save the code as plain text.")
    # Browsers and mail programs rename files, and a notebook read as a script would score zero.
    notebook = ".ipynb" in name.lower().rpartition(".py")[2] or bool(_JSON_OBJECT.match(text))
    cells = [
        cell.replace("\r\n", "\n").replace("\r", "\n") for cell in (_code_cells(name, text) if notebook else [text])
    ]
    if sum(map(len, cells)) > MAX_CODE_CHARACTERS:
        raise Invalid(f"{name} holds more than the limit of {MAX_CODE_CHARACTERS:,} characters of code.")
    if sum(cell.count("\n") + 1 for cell in cells) > MAX_LINES:
        raise Invalid(f"{name} holds more than the limit of {MAX_LINES:,} lines of code.")
    _check_helpers(helpers)
    return Program(name, cells, notebook, helpers)


def _text(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    from importlib.util import decode_source

    try:
        return decode_source(data)  # Python lets a script declare another encoding
    except (SyntaxError, ValueError, LookupError):
        raise Invalid(f"{name} is not UTF-8 text (see line {line}). Save it with the UTF-8 encoding.") from None


def _code_cells(name: str, text: str) -> list[str]:
    if _has_too_many_containers(text):
        raise Invalid(f"{name} holds too much saved output. Clear its outputs and save it again.")
    try:
        notebook = json.loads(text, object_hook=_without_outputs)
        if "worksheets" in notebook:  # nbformat 3
            cells, field = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]], "input"
        else:
            cells, field = notebook["cells"], "source"
        sources = [cell[field] for cell in cells if cell["cell_type"] == "code"]
        return [without_kit(source if isinstance(source, str) else "".join(source)) for source in sources]
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}"
    except (KeyError, TypeError, ValueError, RecursionError):
        cause = "it has no readable list of cells"
    raise Invalid(f"{name} is not a Jupyter notebook: {cause}. Save it again from Jupyter.")


def without_kit(cell: str) -> str:
    """A notebook's set-up cell carries the public checks in two vast lines, which only a kernel runs."""
    if not cell.startswith("# @title Set-up"):
        return cell
    return "\n".join("    pass" if line.startswith(_KIT_LINES) else line for line in cell.split("\n"))


def _has_too_many_containers(text: str) -> bool:
    """Each list or object takes far more memory than its two characters. Brackets in printed text are neither."""
    if len(text) <= MAX_JSON_CONTAINERS or sum(map(text.count, "[{")) <= MAX_JSON_CONTAINERS:
        return False
    structure = re.sub(r'"[^"]*"', "", text.replace("\\\\", "").replace('\\"', ""))
    return sum(map(structure.count, "[{")) > MAX_JSON_CONTAINERS


def _without_outputs(fields: dict[str, object]) -> dict[str, object]:
    fields.pop("outputs", None)
    return fields


def _check_helpers(helpers: Mapping[str, bytes]) -> None:
    if len(helpers) > MAX_HELPERS:
        raise Invalid(f"The submission has more than the limit of {MAX_HELPERS} other files.")
    if sum(map(len, helpers.values())) > MAX_HELPER_BYTES:
        raise Invalid(f"The submission's other files are larger than the limit of {MAX_HELPER_BYTES >> 20} MB in all.")
    for path in helpers:
        parts = path.replace("\\", "/").split("/")
        if {"", ".", ".."} & set(parts) or "\0" in path or path[1:2] == ":":
            raise Invalid(f"The file name {path!r} does not stay inside the submission's folder.")
        if len(path.encode("utf-8", "replace")) > 255:
            raise Invalid(f"The file name {path[:40]!r}... is longer than the limit of 255 bytes.")
        if any("/".join(parts[:depth]) in helpers for depth in range(1, len(parts))):
            raise Invalid(f"The file {path!r} lies in a folder that has the name of another file.")
