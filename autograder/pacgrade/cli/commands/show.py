"""Commands that look into the gradebook."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, say, table
from ..gradebooks import Who, opened, show_grade

app = typer.Typer()


@app.command(rich_help_panel="Grade")
def show(
    assignment: Assignment,
    student: Who,
    files: Annotated[Path | None, typer.Option(metavar="DIR", help="Save each attempt's files here.")] = None,
) -> None:
    """Show one student's grade, parts and attempts."""
    from ...gradebook.attempts import attempts_of, result_of
    from ...gradebook.grades import grade_of
    from ...gradebook.policy import time_in_words
    from ...gradebook.students import find_student
    from ...marking.queue import save_files

    with opened(assignment) as (_, book, release):
        grade = grade_of(book, release, find_student(book, student).id)
        show_grade(book, grade)
        facts = [
            grade.variant and f"variant {grade.variant}",
            f"due {time_in_words(release, grade.due)}" if grade.due else "",
        ]
        say(*(f"  {fact}" for fact in [*facts, grade.comment and f"comment: {grade.comment}"] if fact))
        result = result_of(book, grade.attempt) if grade.attempt and grade.parts else None
        if result:
            rows = []
            for name, part in grade.parts.items():
                said = [part.note or result.parts[name].detail or result.parts[name].message, part.comment]
                rows.append([name, f"{part.score:g}/{part.max_score:g}", part.verdict, " ".join(filter(None, said))])
            say("")
            table(["part", "score", "verdict", "message"], rows)
            say(*result.notes)
        if attempts := attempts_of(book, assignment, grade.student):
            rows = []
            for attempt in attempts:
                state = "counts" if attempt == grade.attempt else "held" if attempt.cause else "replaced"
                time = time_in_words(release, attempt.submitted_at) if attempt.submitted_at else "unknown"
                rows.append([str(attempt.id), attempt.origin, time, "dismissed" if attempt.dismissed else state])
            say("")
            table(["attempt", "upload", "handed in", "state"], rows)
        if files:
            say(*(f"Wrote {save_files(book, attempt, files)}" for attempt in attempts))


@app.command(rich_help_panel="Adjust")
def log(
    assignment: Annotated[str, typer.Argument(help="Without it, changes to the roster.")] = "",
    student: Annotated[str, typer.Argument(help="Only what concerns this student.")] = "",
) -> None:
    """Show who changed what, and why."""
    from datetime import datetime

    from ...course.folder import Course
    from ...gradebook.releases import load_release
    from ...gradebook.store import Gradebook
    from ...gradebook.students import find_student

    with Gradebook.open(Course.find()) as book:
        if assignment and not book.history(assignment):  # outside scores have a log, but no release
            load_release(book, assignment)
        entries = book.history(assignment, find_student(book, student).id if student else None)
    rows = [
        [f"{datetime.fromisoformat(e.at).astimezone():%Y-%m-%d %H:%M}", e.who, e.student, e.part, e.change, e.reason]
        for e in entries
    ]
    table(["when", "who", "student", "part", "change", "reason"], rows)
