"""Course grades as a file: for programs, spreadsheets and Canvas."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cache

from ..course.folder import Course
from ..course.tables import csv_text, for_excel, inert
from ..errors import did_you_mean
from ..gradebook.attempts import unmatched_count
from ..gradebook.course_grades import CourseGrade, Item, Term, percent_text
from ..gradebook.posted import COURSE, note_posted, posted_figures
from ..gradebook.releases import released_names
from ..gradebook.shown import record_shown
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students, naming
from ..runtime.wording import counted
from . import canvas
from .export import workbook_of
from .posting import decimal_text

CANVAS_TITLE = "Course grade"
CANVAS_STEPS = [
    "choose Grades > Import and give it this file",
    "in that column's assignment, tick 'Do not count this assignment towards the final grade', or Canvas will add it "
    "to its own total",
]


def term_file(
    book: Gradebook, term: Term, to: str, to_file: bool, column: str, hidden: bool, notices: list[str]
) -> bytes:
    """`to` is json, csv, xlsx or canvas. `to_file` is whether a spreadsheet may open it, rather than a pipe read it."""
    if to == "json":
        return term_json(term).encode()
    if to == "canvas":
        return csv_text(canvas_table(book, term, column, hidden, notices)).encode()
    rows, numeric = term_table(book, term)
    if to == "xlsx":
        return workbook_of(rows, numeric)
    return for_excel(csv_text(rows)) if to_file else csv_text(rows).encode()


def term_json(term: Term) -> str:
    @cache
    def fields(item: Item) -> dict[str, object]:
        return item._asdict()

    def record(grade: CourseGrade) -> dict[str, object]:
        return grade._asdict() | {
            "categories": {name: {"percent": own.percent, **own._asdict()} for name, own in grade.categories.items()},
            "assignments": {name: fields(item) for name, item in grade.assignments.items()},
            "final": grade.status == "final",
        }

    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    return "[\n" + ",\n".join(encode(record(grade)) for grade in term.grades) + "\n]\n"


def term_table(book: Gradebook, term: Term) -> tuple[list[list[str]], list[int]]:
    """The rows, and which columns are numbers. An assignment with no score has its status in its cell."""
    students, points = all_students(book), cache(decimal_text)
    lead = ["student", "name", "email", "section", "status", "letter"]
    numbers = ["percent", "so_far", *(f"{name} %" for name in term.categories), *term.counted, "late_days_left"]
    rows = [list(map(inert, [*lead, *numbers, "dropped"]))]
    for grade in term.grades:
        subtotals = grade.categories.values()
        percents = map(percent_text, [grade.percent, grade.so_far, *(own.percent for own in subtotals)])
        scores = [item.status if item.score is None else points(item.score) for item in grade.assignments.values()]
        words = map(inert, [*students[grade.student].cells, grade.status, grade.letter or ""])
        dropped = inert(", ".join(name for own in subtotals for name in own.dropped))
        rows.append([*words, *percents, *scores, str(grade.late_days_left), dropped])
    return rows, list(range(len(lead), len(lead) + len(numbers)))


def canvas_table(book: Gradebook, term: Term, wanted: str, hidden: bool, notices: list[str]) -> list[list[str]]:
    """A percent gives marks away, so unless Canvas keeps it `hidden` it goes only to those who may see them all."""
    rows, column = canvas.canvas_rows(book), canvas.find_column(book, [CANVAS_TITLE], wanted)
    ready, most = {grade.student: grade for grade in term.grades if grade.percent is not None}, column.points or 100
    waits = ("pending", "held")
    causes = {
        "nothing counts yet": [g.student for g in term.grades if g.percent is None and g.status not in waits],
        "they have no course grade yet": [grade.student for grade in term.grades if grade.status in waits],
        "Canvas's sheet lacks them": [student for student in ready if student not in rows],
        "they can still hand in work that it counts; if Canvas hides the column, add --hidden": [
            student
            for student, grade in ready.items()
            if not hidden and any(item.can_hand_in and item.score is not None for item in grade.assignments.values())
        ],
    }
    for cause, students in causes.items():
        notices += naming(book, f"Left out, as {cause}", students)
        for student in students:
            ready.pop(student, None)
    if column.is_new:
        notices.append(f"Canvas will offer to make the assignment '{column.title}'. To fill another, give --column.")
    if most != 100:
        notices.append(f"Percents are scaled to Canvas's {most:g} points.")
    with book.transaction():
        for name in () if hidden else {*released_names(book)} & {*term.counted}:
            scored = (student for student, grade in ready.items() if grade.assignments[name].status == "graded")
            record_shown(book, name, dict.fromkeys(scored, "verdicts"))
        note_posted(book, COURSE, "canvas", {student: percent_text(grade.percent) for student, grade in ready.items()})
    cells = {student: percent_text((grade.percent or 0) * most / 100) for student, grade in ready.items()}
    return canvas.import_table(column.title, decimal_text(most), rows, cells)


def file_notices(course: Course, term: Term) -> Iterator[str]:
    """What may be a slip in course.yaml."""
    if uncounted := [name for name in term.titles if name not in term.counted]:
        yield f"In no category of course.yaml, so not counted: {', '.join(uncounted)}."
    lacking = [name for name in term.counted if name not in term.titles]
    for name in (name for name in lacking if name not in course.assignments()):
        hint = did_you_mean(name, uncounted) if uncounted else ""
        yield f"course.yaml lists '{name}', which has no assignment file and no imported scores yet.{hint}"
    if (weights := round(sum(category.weight for category in term.categories.values()), 6)) not in (1, 100):
        yield f"The weights add up to {weights:g}, so each counts as its share of that."


def grade_notices(book: Gradebook, term: Term) -> Iterator[str]:
    """Who has no grade yet and why, and who has a zero for handing in nothing."""
    groups: dict[tuple[str, str, str], list[str]] = {}
    for grade in term.grades:
        for name, item in grade.assignments.items():
            if item.status in ("pending", "held", "missing"):
                groups.setdefault((name, item.status, item.note), []).append(grade.student)
    for (name, status, note), students in sorted(groups.items(), key=lambda pair: term.counted.index(pair[0][0])):
        lead = f"{name} counts as 0, as they handed in nothing" if status == "missing" else f"{name} is {status}"
        yield from naming(book, lead + f", as {note}" * bool(note), students)
    for name in term.counted:
        if count := unmatched_count(book, name):
            yield f"{name} has {counted(count, 'unmatched upload')}, which may be anyone's. Run `pacgrade held {name}`."
    posted = posted_figures(book, COURSE)[1]
    changed = [g.student for g in term.grades if g.student in posted and posted[g.student] != percent_text(g.percent)]
    yield from naming(book, "Their course grade has changed since the export to Canvas", changed)
    if gone := [student.id for student in all_students(book).values() if not student.active]:
        yield from naming(book, "Left out, as they dropped the course", gone)
    counts = Counter(grade.status for grade in term.grades)
    yield f"Course grades: {', '.join(f'{count} {status}' for status, count in counts.most_common()) or 'none'}."
