"""Searching, filtering and ordering a class's grades."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..gradebook.grades import Grade
from ..gradebook.live import LiveGrades
from ..gradebook.students import Student, known_as
from .names import plain


@cache
def _searched(student: Student) -> str:
    return plain(f"{student.name} {student.id} {student.email}")


class Selection(NamedTuple):
    """An empty field leaves everyone in."""

    q: str = ""  # words of a name, id or email; or an alias, or a variant's code
    status: str = ""
    section: str = ""
    flagged: str = ""
    part: str = ""
    verdict: str = ""  # with a part and no verdict, those who lost points on it
    sort: str = ""  # name, score or -score; otherwise the roster's order

    def part_found(self, grade: Grade) -> str | None:
        """The first part for which the student is listed, if parts or verdicts are asked for."""
        for name, part in grade.parts.items() if self.part or self.verdict else ():
            matches = part.verdict == self.verdict if self.verdict else part.score < part.max_score
            if matches and self.part in ("", name):
                return name
        return None

    def grades(self, live: LiveGrades, also: str = "") -> list[Grade]:
        """The student `also` keeps their place, even if a new mark has taken them off the list."""
        text, students, grades = self.q.strip(), live.students, list(live.grades.values())
        words, known = plain(text).replace(",", " ").split(), known_as(live.book, text)

        def is_found(grade: Grade) -> bool:
            searched = _searched(students[grade.student])
            return all(word in searched for word in words) or grade.student in known or grade.variant == text.upper()

        tests: list[tuple[str, Callable[[Grade], object]]] = [
            (self.status, lambda grade: grade.status == self.status),
            (self.section, lambda grade: students[grade.student].section == self.section),
            (self.flagged, lambda grade: grade.flags),
            (text, is_found),
            (self.part or self.verdict, self.part_found),
        ]
        for test in (test for wanted, test in tests if wanted):
            grades = [grade for grade in grades if test(grade) or grade.student == also]
        if self.sort == "name":
            grades.sort(key=lambda grade: _searched(students[grade.student]))
        elif sign := {"score": 1, "-score": -1}.get(self.sort):
            grades.sort(key=lambda grade: (grade.status != "graded", sign * (grade.raw_score - grade.penalty)))
        return grades
