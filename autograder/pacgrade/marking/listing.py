"""An uploaded file as numbered lines of text. Nothing here compiles it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..course.release import Release
from ..gradebook.attempts import Attempt, files_of
from ..gradebook.store import Gradebook
from ..grading.archives import expand
from ..grading.upload import find_candidates
from ..runtime.answers import Invalid
from ..runtime.programs import read_program

MAX_LINES = 3000
MAX_CHARACTERS = 300_000
MAX_EXCERPT_LINES = 40

_DEFINITION = re.compile(r"(?:def +(\w+)|(\w+) *(?::[^=]+)?=(?!=))")


class Listing(NamedTuple):
    name: str
    lines: Sequence[str] = ()
    note: str = ""  # why some or all of it is not shown

    def definitions(self) -> dict[str, int]:
        """The line, counting from 1, on which each name is last set at the margin."""
        found = ((_DEFINITION.match(line), number) for number, line in enumerate(self.lines, 1))
        return {match[1] or match[2]: number for match, number in found if match}

    def excerpt(self, first: int) -> str:
        """The statement that starts on that line, as far as its indentation shows."""
        lines = self.lines[first - 1 : first - 1 + MAX_EXCERPT_LINES]
        end = next((index for index, line in enumerate(lines) if index and line[:1] not in " \t)]}"), None)
        is_cut = end is None and len(lines) == MAX_EXCERPT_LINES
        return "\n".join(lines[:end]).rstrip() + "\n…" * is_cut

    def passages(self) -> dict[str, str]:
        """For each name, the lines from where it is set up to the next such line, without comments and gaps."""
        found: dict[str, list[str]] = {}
        lines: list[str] = []
        for line in self.lines:
            if match := _DEFINITION.match(line):
                lines = found.setdefault(match[1] or match[2], [])
            if line.strip() and not line.lstrip().startswith("#"):
                lines.append(line.rstrip())
        return {name: "\n".join(lines) for name, lines in found.items()}


def uploaded_files(book: Gradebook, attempt: Attempt) -> Mapping[str, bytes]:
    """Zips are opened, if they can be."""
    files = files_of(book, attempt)
    try:
        return expand(files)
    except Invalid:
        return files


def listing_of(files: Mapping[str, bytes], wanted: str) -> Listing | None:
    """The `wanted` file, or else the likeliest one."""
    if not files:
        return None
    name = wanted if wanted in files else min(files, key=lambda name: (not name.endswith((".py", ".ipynb")), name))
    try:
        is_data = name.endswith(".json") and b'"cell_type"' not in files[name]
        text = files[name].decode(errors="replace") if is_data else "\n\n".join(read_program(name, files[name]).cells)
    except Invalid as cause:
        return Listing(name, note=str(cause))
    lines = text[:MAX_CHARACTERS].rstrip("\n").split("\n")
    is_cut = len(text) > MAX_CHARACTERS or len(lines) > MAX_LINES
    return Listing(name, lines[:MAX_LINES], "Only the start is shown; download the file for the rest." * is_cut)


def differences(release: Release, files: Mapping[str, bytes]) -> dict[str, dict[str, str]]:
    """If several files could be the answer: each answer or helper that they write differently, and then each file's."""
    try:
        rivals = next((tier for tier in find_candidates(release, files).tiers if len(tier) > 1), [])
    except Invalid:
        return {}
    written = {
        rival.path: Listing(rival.path, "\n".join(rival.program.cells).split("\n")).passages() for rival in rivals
    }
    names = dict.fromkeys(name for passages in written.values() for name in passages)
    table = {name: {path: passages.get(name, "") for path, passages in written.items()} for name in names}
    return {name: texts for name, texts in table.items() if len(set(texts.values())) > 1}
