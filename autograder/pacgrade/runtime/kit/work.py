"""Finds the file that a student has worked in, and runs the public checks on it as the grader would run it."""

import json
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..answers import Failure, Invalid, Program, Run
from ..checks import Check, Outcome, ask_for, run_check
from ..forms import reader
from ..header import find_headers
from ..portable import run_portable
from ..programs import DOCUMENT_NAME, HELPER_NAME, read_program
from .folder import ISSUED, Kit, fingerprint, is_drawable


class AnswerFile(NamedTuple):
    path: str
    program: Program
    rivals: Sequence[str] = ()  # other files that hold answers


class Report(NamedTuple):
    outcomes: list[Outcome]
    notes: list[str]


def find_work(kit: Kit, path: str = "") -> AnswerFile:
    """The file at `path`, or else the edited one. Of several with answers, the last saved."""
    if path:
        return _load(kit, os.path.abspath(path) if os.path.exists(path) else path)
    names = [name for name in sorted(os.listdir(kit.folder), reverse=True) if _could_be_work(kit, name)]
    if not names:
        raise Invalid(f"There is no {kit.assignment}.py or {kit.assignment}.ipynb beside check.py.")
    issued = json.loads(kit.read(ISSUED))
    found = [_load(kit, name) for name in names]
    edited = [work for work in found if fingerprint(work.program.cells) not in issued]
    if len(edited) > 1:
        edited = [work for work in edited if _has_answers(kit, work.program)] or edited[:1]
    newest, *rest = sorted(edited or found[:1], key=lambda work: -os.path.getmtime(work.path))
    return newest._replace(rivals=[work.program.name for work in rest])


def run(kit: Kit, program: Program, checks: Sequence[Check]) -> Run:
    asks = [ask_for(check) for check in checks]
    return run_portable(
        program, asks, kit.seconds, memory_mb=kit.memory_mb, forbidden=kit.forbidden, packages=kit.packages
    )


def check_work(kit: Kit, work: AnswerFile, checks: Sequence[Check]) -> Report:
    for check in checks:  # load these now, while the worker's Python is still starting
        for call in check.get("calls", [check])[:1]:
            reader(call["form"])
    answers, notes = run(kit, work.program, checks)
    outcomes = [run_check(check, answers[check["name"]]) for check in checks]
    return Report(outcomes, [note for note in notes if not any(note in outcome.message for outcome in outcomes)])


def written_parts(checks: Sequence[Check]) -> list[str]:
    return [check["name"] for check in checks if check.get("form", {}).get("reader") == "forms.text"]


def documents_of(kit: Kit, work: AnswerFile, checks: Sequence[Check]) -> dict[str, str]:
    """By name, the path of each PDF or photo beside the work that could answer a written part."""
    if not written_parts(checks):
        return {}
    folder, plots = os.path.dirname(work.path), [f"{check['name']}.png" for check in checks if is_drawable(check)]
    names = {name for name in os.listdir(folder) if re.search(DOCUMENT_NAME, name) and not name.startswith(".")}
    paths = {name: os.path.join(folder, name) for name in sorted(names - {"handout.pdf", *kit.data, *plots})}
    return {name: path for name, path in paths.items() if os.path.isfile(path)}


def header_fault(kit: Kit, program: Program) -> str:
    """Why the grader might not match this file to this kit's numbers, if so."""
    headers = {(header.assignment, header.variant) for header in find_headers("\n".join(program.cells))}
    if not headers:
        return f"{program.name} has lost its header. Put back this line:\n    {kit.header.line()}"
    if others := headers - {(kit.assignment, kit.variant)}:
        other = " variant ".join(min(others))
        return f"{program.name} has the header of {other}, but this kit is {kit.assignment} variant {kit.variant}."
    return ""


def _could_be_work(kit: Kit, name: str) -> bool:
    """A copy such as 'hw1 (1).ipynb' counts, and so does a renamed file that has a header."""
    stem, suffix = os.path.splitext(name.lower())
    if suffix not in (".py", ".ipynb") or name.startswith(".") or not os.path.isfile(kit.path(name)):
        return False
    return stem == kit.assignment.lower() or b"# pacgrade:" in kit.read(name)


def _has_answers(kit: Kit, program: Program) -> bool:
    answers = run(kit, program, kit.select([])).answers.values()
    return not all(isinstance(answer, Failure) and answer.verdict == "unanswered" for answer in answers)


def _load(kit: Kit, name: str) -> AnswerFile:
    path, data = kit.path(name), kit.read(name)
    program = read_program(os.path.basename(name), data)
    helpers = helpers_of(kit, path, program.cells) | {name: kit.read(name) for name in kit.data}
    return AnswerFile(path, read_program(program.name, data, helpers) if helpers else program)


def helpers_of(kit: Kit, path: str, cells: Sequence[str]) -> dict[str, bytes]:
    """The student's own modules and data that the code names, directly or through one of those."""
    folder = os.path.dirname(path)
    unused = set(os.listdir(folder)) - {os.path.basename(path), "check.py", "tests", f"{kit.assignment}.py"}
    helpers: dict[str, bytes] = {}
    texts = ["\n".join(cells)]
    while texts:
        text = texts.pop()
        for name in sorted(name for name in unused if _names(text, name)):
            unused.remove(name)
            inside = [
                os.path.join(top, file) for top, _, files in os.walk(os.path.join(folder, name)) for file in files
            ]
            for file in filter(HELPER_NAME.search, inside or [os.path.join(folder, name)]):
                data = helpers[os.path.relpath(file, folder).replace(os.sep, "/")] = kit.read(file)
                texts += [data.decode("utf-8", "replace")] if file.endswith(".py") else []
    return helpers


def _names(code: str, name: str) -> bool:
    stem = name.removesuffix(".py")
    if stem not in code:
        return False
    imported = rf"\b(?:from +|import +(?:.*, *)?|import_module\(.){re.escape(stem)}\b"
    run = rf"""(?:%run|["']run["'], *["']).*\b{re.escape(stem)}\b"""
    return bool(re.search(rf"""{imported}|{run}|["'/]{re.escape(name)}["'/]""", code, re.M))
