"""Formulas that will not render, each with the file and line that it came from."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from ..course.problem import Problem
from ..render.markup import math_faults

_FORMULA = re.compile(r"\$\$?[^$]+\$\$?")


def formula_faults(problem: Problem, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        for fault in math_faults(text):
            pieces = [*_FORMULA.findall(text), *text.split("\n")]
            piece = next((piece for piece in pieces if fault in math_faults(piece)), text)
            yield f"{_place(problem, piece)}: {fault}"


def _place(problem: Problem, piece: str) -> str:
    """The line that shares most with the piece, whose numbers have been filled in since."""
    files = {problem.document.path: problem.source.yaml, problem.solution.path: problem.source.solution}
    lines = {f"{path}:{at}": line for path, text in files.items() for at, line in enumerate(text.split("\n"), 1)}

    def shared(place: str) -> int:
        blocks = SequenceMatcher(None, piece[:500], lines[place][:2000], autojunk=False).get_matching_blocks()
        return sum(block.size**2 for block in blocks)

    return max(lines, key=shared)
