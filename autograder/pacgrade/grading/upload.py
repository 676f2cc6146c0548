"""Finds the files of an upload that could be the answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..course.release import Release
from ..runtime.answers import Invalid, Program
from ..runtime.header import Header, find_headers
from ..runtime.programs import HELPER_NAME, read_program
from .archives import Files

MAX_CANDIDATES = 6

_CODE_NAME = re.compile(r"\.(py|ipynb)( ?\(\d+\))?(\.txt|\.json)?$", re.IGNORECASE)
_RENAMED = re.compile(r"(?<=[^/])(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d{1,3}| ?\(\d+\))(?=\.\w+$)")
_TEXT_NAME = re.compile(r"[^.]+|.*\.txt", re.IGNORECASE)


class Candidate(NamedTuple):
    path: str
    program: Program
    headers: set[Header]


class Candidates(NamedTuple):
    """`tiers` are tried in turn until one holds answers: files with this assignment's header, then files that are
    named after it, then any other that sets an answer."""

    tiers: list[list[Candidate]]
    foreign: list[Candidate]  # with another assignment's header
    unreadable: str  # why a file without a header could not be read; it matters only if no other holds answers


@lru_cache(maxsize=8)
def _sets_an_answer(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"^[ \t]*(def +)?({'|'.join(names)})\b", re.MULTILINE)


def _has_header(data: bytes) -> bool:
    return b"# pacgrade:" in data.replace(b"\0", b"")  # in UTF-16 too


def from_the_kit(path: str) -> bool:
    *folders, name = path.split("/")
    return name == "check.py" or "tests" in folders


def find_candidates(release: Release, files: Files, only: str = "") -> Candidates:
    """Raises Invalid if a file with a header cannot be read. `only` is the file that staff chose."""
    if only and only not in files:
        raise Invalid(f"The upload has no file {only}.")
    headed, named, setting, others, foreign = (list[Candidate]() for _ in range(5))
    unreadable = ""
    for path in [only] if only else sorted(files):
        name = path.rpartition("/")[2]
        is_named = bool(only) or release.name.lower() in name.lower()
        is_code = _CODE_NAME.search(name) or (_TEXT_NAME.fullmatch(name) and _has_header(files[path]))
        if not (only or is_code) or (from_the_kit(path) and not is_named):
            continue
        try:
            program = read_program(name, files[path])
        except Invalid as cause:
            if _has_header(files[path]):
                raise
            unreadable = unreadable or str(cause)
            continue
        code = "\n".join(program.cells)
        candidate = Candidate(path, program, find_headers(code))
        if any(header.assignment == release.name for header in candidate.headers):
            headed.append(candidate)
        elif candidate.headers and not only:
            foreign.append(candidate)
        elif _sets_an_answer(tuple(release.part_points)).search(code):
            (named if is_named else setting).append(candidate)
        elif not from_the_kit(path):
            others.append(candidate)
    tiers = [tier for tier in (headed, named, setting) if tier] or ([others[:1]] if others and not foreign else [])
    if sum(map(len, tiers)) > MAX_CANDIDATES:
        raise Invalid(f"More than {MAX_CANDIDATES} files could be the answer. Hand in one.")
    return Candidates(tiers, foreign, unreadable)


def with_helpers(release: Release, candidate: Candidate, files: Files) -> Program:
    """The program with the student's own modules and data from beside it, and the problems' data files."""
    helpers = release.data_files()
    folder = candidate.path[: candidate.path.rfind("/") + 1]
    beside = {
        path.removeprefix(folder): data
        for path, data in files.items()
        if path.startswith(folder) and path != candidate.path and HELPER_NAME.search(path)
    }
    own = {path: data for path, data in beside.items() if not from_the_kit(path)}
    if not own:
        return candidate.program._replace(helpers=helpers)
    return read_program(candidate.program.name, files[candidate.path], _by_first_names(own) | own | helpers)


def _by_first_names(files: Files) -> dict[str, bytes]:
    """Canvas renames a second helpers.py to helpers-1.py, and a browser to helpers (1).py. The code imports neither."""
    renamed = [(name, path) for path in files for name in _earlier_names(path)]
    uses = Counter(name for name, _ in renamed)
    return {name: files[path] for name, path in renamed if uses[name] == 1}


def _earlier_names(path: str) -> Iterator[str]:
    """run-1-1.txt may have been run-1.txt or run.txt. Each is a copy of the file, so there are at most three."""
    for _ in range(3):
        path, changed = _RENAMED.subn("", path)
        if changed:
            yield path


def listing(paths: Iterable[str]) -> str:
    names = sorted(paths)
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
