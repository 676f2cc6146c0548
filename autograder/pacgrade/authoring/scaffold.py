"""Starts a problem or an assignment from a working example."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from ..course.folder import BUNDLED, Course, read_data
from ..course.kind_registry import known_kinds, part_class
from ..course.loader import load_problem
from ..errors import PacgradeError, did_you_mean
from ..files import write_whole
from .json_schema import FILES, json_schema

ASSIGNMENT = Path(__file__).with_name("assignment.yaml.in")
COURSE = Path(__file__).with_name("course.yaml.in")
SCHEMAS = ".schemas"

_ID = re.compile(r"[A-Za-z0-9][\w-]*(/[A-Za-z0-9][\w-]*)*", re.ASCII)


def _with_schema(new_id: str, file: str, text: str) -> str:
    """Adds the line by which editors find the schema."""
    text = re.sub(r"\A# yaml-language-server:.*\n", "", text)
    return f"# yaml-language-server: $schema={'../' * (new_id.count('/') + 1)}{SCHEMAS}/{file}.json\n{text}"


def _files_for(course: Course, new_id: str, kind: str | None, original: str | None) -> Mapping[str, str | bytes]:
    path = f"problems/{new_id}.yaml"
    if new_id == "course":
        return {"course.yaml": COURSE.read_text(encoding="utf-8")}
    if new_id.startswith("assignments/"):
        copied = course.assignment_path(original.removeprefix("assignments/")) if original else None
        text = (copied or ASSIGNMENT).read_text(encoding="utf-8-sig")
        return {path: _with_schema(new_id, "assignment", text)}
    if original:
        source = load_problem(course, original).source
        beside = {f"{path.rpartition('/')[0]}/{name}": text for name, text in source.all_files.items()}
        return {path: _with_schema(new_id, "problem", source.yaml), f"solutions/{new_id}.py": source.solution, **beside}
    kind = kind or "number"
    if kind not in known_kinds():
        raise PacgradeError(f"There is no kind '{kind}'.{did_you_mean(kind, known_kinds())}")
    problem, solution = part_class(kind).scaffold()
    return {path: _with_schema(new_id, "problem", problem), f"solutions/{new_id}.py": solution}


def scaffold(course: Course, new_id: str, kind: str | None, original: str | None) -> list[str]:
    """Returns the files that it wrote. An id that is in the bank is copied from there unless a kind is given."""
    new_id = new_id.removeprefix("problems/").removesuffix(".yaml")
    if not _ID.fullmatch(new_id):
        raise PacgradeError(f"'{new_id}' cannot be an id. Use letters, digits, - and /, as in bounds/my-problem.")
    if kind and original:
        raise PacgradeError("Give --kind or --from, not both.")
    if not kind and not original and (BUNDLED / "problems" / f"{new_id}.yaml").exists():
        original = new_id
    files = _files_for(course, new_id, kind, original)
    for name, text in files.items():
        target = course.root / name
        if target.exists() and (name.endswith((".yaml", ".py")) or read_data(target) != text):
            raise PacgradeError(f"{name} already exists, so nothing was written.")
    for name, text in files.items():
        write_whole(course.root / name, text)
    for file in FILES:
        write_whole(course.root / SCHEMAS / f"{file}.json", json.dumps(json_schema(file), indent=1))
    return list(files)
