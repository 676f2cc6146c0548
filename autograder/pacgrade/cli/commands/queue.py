"""Commands for held uploads."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..console import Assignment, Reason, Trust, say
from ..gradebooks import Undo, opened, other_moves, show_grade

if TYPE_CHECKING:
    from ...course.release import Release
    from ...gradebook.attempts import Attempt
    from ...gradebook.store import Gradebook

app = typer.Typer()

AttemptId = Annotated[int, typer.Argument(metavar="ATTEMPT", min=1, max=10**15, help="Its number in `held` or `show`.")]


@app.command(rich_help_panel="Grade")
def held(assignment: Assignment) -> None:
    """List the uploads and grades that wait for staff."""
    from ...gradebook.attempts import held_attempts
    from ...gradebook.grades import class_grades
    from ...grading.upload import listing
    from ...marking.listing import uploaded_files

    with opened(assignment) as (_, book, release):
        uploads = held_attempts(book, assignment)
        for attempt in uploads:
            say(f"Attempt {attempt.id}: {attempt.origin} ({attempt.student or 'unmatched'})")
            say(f"  {attempt.cause}", f"  Files: {listing(sorted(uploaded_files(book, attempt))) or 'none'}")
        if uploads:
            say(f"Settle each with `pacgrade assign {assignment} ATTEMPT [STUDENT]`, or with `pacgrade dismiss`.")
        others = [grade for grade in class_grades(book, release) if grade.status == "held" and grade.attempt]
        for grade in others:
            show_grade(book, grade)
        if not uploads and not others:
            say("Nothing is held.")


@app.command(rich_help_panel="Grade")
def assign(
    assignment: Assignment,
    attempt: AttemptId,
    student: Annotated[str, typer.Argument(help="Whose it is, if it matched nobody or the wrong student.")] = "",
    file: Annotated[str, typer.Option(help="The file to grade.")] = "",
    variant: Annotated[str, typer.Option(help="Grade on this variant code, or on this student's numbers.")] = "",
    undo: Undo = False,
    reason: Reason = "",
    trust_submissions: Trust = False,
) -> None:
    """Make an upload the one that counts for a student, and grade it."""
    from ...marking.queue import assign, unassign

    with opened(assignment) as (course, book, release), other_moves(book, assignment) as shown:
        if undo:
            shown.add(_show(book, release, unassign(course, book, release, attempt, reason, trust_submissions)))
            return
        outcome = assign(course, book, release, attempt, student, file, variant, reason, trust_submissions)
        shown.add(_show(book, release, outcome))
    if outcome.cause:
        say("It is still held. --variant STUDENT grades it on that student's numbers, and --file picks the file.")
        raise typer.Exit(1)


@app.command(rich_help_panel="Grade")
def dismiss(
    assignment: Assignment,
    attempt: AttemptId,
    undo: Undo = False,
    reason: Reason = "",
    trust_submissions: Trust = False,
) -> None:
    """Set an upload aside. It stays stored, and the one before it counts."""
    from ...marking.queue import dismiss

    with opened(assignment) as (course, book, release), other_moves(book, assignment) as shown:
        shown.add(_show(book, release, dismiss(course, book, release, attempt, reason, undo, trust_submissions)))


def _show(book: "Gradebook", release: "Release", attempt: "Attempt") -> str | None:
    """Returns whose grade it showed."""
    from ...gradebook.grades import grade_of
    from ...gradebook.rulings import Ruling

    say(f"Attempt {attempt.id} ({attempt.origin}) is {Ruling.of(attempt)}.")
    if attempt.student:
        show_grade(book, grade_of(book, release, attempt.student))
    return attempt.student
