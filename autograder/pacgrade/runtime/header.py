"""The line that says which assignment, student and variant a file belongs to."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

_HEADER = re.compile(r"# *pacgrade: +assignment=(\S+) +student=(\S*) +variant=(\w+)")


class Header(NamedTuple):
    assignment: str
    student: str  # empty on a spare variant
    variant: str

    def line(self) -> str:
        student = quote(self.student, safe="@+")
        return f"# pacgrade: assignment={self.assignment} student={student} variant={self.variant}"


def find_headers(text: str) -> set[Header]:
    return {Header(name, unquote(student), code.upper()) for name, student, code in _HEADER.findall(text)}
