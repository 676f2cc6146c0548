"""A class's grades, kept up to date for a process that shows them again and again."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from .attempts import Attempt, attempts_by_student, held_attempts
from .grades import Grade, class_grades, class_list, grade_of
from .late_days import course_file_of, free_days_for
from .policy import load_policy
from .releases import load_release, release_number
from .store import Gradebook
from .students import Student, all_students

# Past this share of the class, working out every grade together is quicker than one by one.
_FEW = 0.2
_MARKS = (
    "SELECT student, group_concat(part || at || quote(score) || out_of || basis || terms || digest || comment) "
    "FROM marks WHERE assignment = ? GROUP BY student"
)


@contextmanager
def _uncollected() -> Iterator[None]:
    """A class's grades are many small objects with no cycles, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class LiveGrades:
    """`refresh` notices any write, by any process, and works out again only the grades whose inputs changed."""

    def __init__(self, book: Gradebook, name: str) -> None:
        self.book, self.name = book, name
        self._release_number = release_number(book, name)
        self.release = load_release(book, name)
        self.policy = load_policy(book, self.release)
        self.grades: dict[str, Grade] = {}  # in roster order
        self.students: dict[str, Student] = {}
        self.held: list[Attempt] = []
        self._version = (-1, -1)
        self._course_file = course_file_of(book)
        self._inputs: dict[str, tuple[Any, ...]] = {}

    def refresh(self) -> None:
        book = self.book
        # The first number follows other connections' commits, and the second this one's own writes.
        version = book.value("PRAGMA data_version"), book.db.total_changes
        course_file = course_file_of(book)
        if (version, course_file) == (self._version, self._course_file):
            return
        with _uncollected(), book.transaction(write=False):
            if (number := release_number(book, self.name)) != self._release_number:
                self.release, self._release_number = load_release(book, self.name), number
            self.policy = load_policy(book, self.release)
            attempts = attempts_by_student(book, self.name)
            inputs = self._read_inputs(attempts)
            changed = {student for student, now in inputs.items() if now != self._inputs.get(student)}
            if len(changed) > _FEW * len(inputs):
                self.grades = {grade.student: grade for grade in class_grades(book, self.release, attempts)}
            else:
                fresh = {student: grade_of(book, self.release, student) for student in changed}
                self.grades = {student: fresh.get(student) or self.grades[student] for student in inputs}
            self.students, self.held = all_students(book), held_attempts(book, self.name)
        self._inputs, self._version, self._course_file = inputs, version, course_file

    def refresh_one(self, student: str) -> None:
        """Quicker, if all that this connection wrote since `refresh` is a mark or adjustment of this student's."""
        # A mark can be all that puts a student with no variant in the class, so its removal needs a full look.
        # An extension moves a whole group.
        attempt = self.grades[student].attempt if student in self.grades else None
        if attempt and not attempt.mates:
            self.policy = load_policy(self.book, self.release)
            self.grades[student] = grade_of(self.book, self.release, student)
            self._inputs.pop(student, None)
            self._version = self._version[0], self.book.db.total_changes

    def _read_inputs(self, attempts: Mapping[str | None, Sequence[Attempt]]) -> dict[str, tuple[Any, ...]]:
        """For each student of the class, all that their grade depends on."""
        marks = dict(self.book.rows(_MARKS, self.name))
        extensions, excused, dropped, given = map(self.policy.targets, ("extension", "excused", "dropped", "given"))
        common = (self._release_number, *dropped, None, *given, self.policy.moodle_zones)
        moved = (*extensions, *self.policy.targets("extra_minutes"), *self.policy.on_moodle)
        dues = {student: self.policy.due_for(student) for student in moved}
        inputs, free_days = {}, free_days_for(self.book, self.release)
        for student in class_list(self.book, self.name):
            own = attempts.get(student, ())
            dates = [dues.get(student), *(dues.get(mate) for attempt in own for mate in attempt.mates)]
            free = free_days(student) if student in self.grades and self.grades[student].days_late else None
            inputs[student] = (common, own, marks.get(student), dates, student in excused, free)
        return inputs
