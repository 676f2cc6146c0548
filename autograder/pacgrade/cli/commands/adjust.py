"""Commands that change grades without running any code."""

from typing import Annotated

import typer

from ..console import Assignment, Reason, say, table
from ..gradebooks import Undo, Who, given_or_undone, opened, other_moves, renew_zip, show_grade

app = typer.Typer()

Part = Annotated[str, typer.Argument(help="A part such as q2_m, or a whole problem such as q2.")]
When = Annotated[str | None, typer.Argument(help="Such as '2027-02-07 23:59', in the assignment's time zone.")]


@app.command(rich_help_panel="Adjust")
def mark(
    assignment: Assignment,
    student: Who,
    part: Annotated[str, typer.Argument(help="Such as q2_m; without it, the whole assignment.")] = "",
    score: Annotated[float | None, typer.Option(help="For the whole assignment, no penalty is taken from it.")] = None,
    comment: Annotated[str | None, typer.Option(help="The student sees it.")] = None,
    undo: Undo = False,
    reason: Reason = "",
) -> None:
    """Set a score or a comment, which regrades leave alone."""
    from ...marking.adjust import mark, unmark

    given_or_undone(comment if score is None else score, undo, "--score, --comment")
    with opened(assignment) as (_, book, release):
        if undo:
            show_grade(book, unmark(book, release, student, part, reason))
        else:
            show_grade(book, grade := mark(book, release, student, part, score, comment, reason))
            graded = grade.parts.get(part)
            if graded and score is not None and (grade.total_set or graded.source != "mark"):
                cause = "the total was set" if grade.total_set else f"{part} was {graded.source} for everyone"
                say(f"The mark is kept, but changes nothing while {cause}.")


@app.command(rich_help_panel="Adjust")
def criteria(
    assignment: Assignment,
    part: Annotated[str, typer.Argument(help="A written part, such as q3_proof.")],
    criterion: Annotated[str, typer.Argument(help="Its text, or its number in the list.")] = "",
    points: Annotated[float | None, typer.Option(help="Its points; negative for a deduction.")] = None,
    text: Annotated[str, typer.Option(help="Reword it.")] = "",
    remove: Annotated[bool, typer.Option("--remove", help="Remove it, if no mark ticks it.")] = False,
    reason: Reason = "",
) -> None:
    """List a part's criteria and the marks that tick one, or add or edit one. The marks follow."""
    from ...gradebook.moves import watching
    from ...marking.adjust import change_criterion, criterion_named, list_criteria
    from ..summaries import show_moves

    with opened(assignment) as (_, book, release):
        criterion = criterion_named(list_criteria(book, release, part), criterion)
        if points is not None or text or remove:
            with book.transaction(), watching(book, assignment) as moves:
                change_criterion(book, release, part, criterion, text, points, remove, reason)
            show_moves(moves)
            criterion = ""
        listed = list_criteria(book, release, part)
        rows = [
            (number, "" if row.points is None else f"{row.points:+g}", len(row.students), row.source, row.text)
            for number, row in enumerate(listed, 1)
        ]
        table(["", "points", "marks", "from", "criterion"], rows)
        if criterion:
            students = [student for row in listed if row.text == criterion for student in row.students]
            say(f"'{criterion}' is ticked for {', '.join(students) or 'nobody'}.")


@app.command(rich_help_panel="Adjust")
def extend(assignment: Assignment, student: Who, until: When = None, undo: Undo = False, reason: Reason = "") -> None:
    """Give a student a later due date."""
    from ...gradebook.policy import time_in_words
    from ...marking.adjust import extend, extension_notice

    given_or_undone(until, undo, "the new due date")
    with opened(assignment) as (course, book, release):
        with other_moves(book, assignment) as shown:
            show_grade(book, grade := extend(book, release, student, until, reason))
            shown.add(grade.student)
            if grade.due:
                say(f"Due {time_in_words(release, grade.due)}.")
        say(*extension_notice(book, release, grade.student) if until else ())
        renew_zip(course, book, release)


@app.command(rich_help_panel="Adjust")
def submitted(assignment: Assignment, student: Who, time: When = None, undo: Undo = False, reason: Reason = "") -> None:
    """Say when a student handed in, as for an upload that Canvas marks LATE."""
    from ...gradebook.grades import grade_of
    from ...marking.queue import set_submitted

    given_or_undone(time, undo, "the time")
    with opened(assignment) as (course, book, release), other_moves(book, assignment) as shown:
        attempt = set_submitted(course, book, release, student, time, reason)
        shown.add(attempt.student)
        show_grade(book, grade_of(book, release, attempt.submitters[0]))


@app.command(rich_help_panel="Adjust")
def excuse(assignment: Assignment, student: Who, undo: Undo = False, reason: Reason = "") -> None:
    """Excuse a student from an assignment."""
    from ...marking.adjust import excuse

    with opened(assignment) as (_, book, release), other_moves(book, assignment) as shown:
        show_grade(book, grade := excuse(book, release, student, undo, reason))
        shown.add(grade.student)


@app.command(rich_help_panel="Adjust")
def drop(assignment: Assignment, part: Part, undo: Undo = False, reason: Reason = "") -> None:
    """Take a part out of everyone's score and out of the total."""
    _adjust_parts(assignment, "dropped", part, undo, reason)


@app.command(rich_help_panel="Adjust")
def give(assignment: Assignment, part: Part, undo: Undo = False, reason: Reason = "") -> None:
    """Give full marks for a part to everyone who handed in."""
    _adjust_parts(assignment, "given", part, undo, reason)


def _adjust_parts(assignment: str, kind: str, part: str, undo: bool, reason: str) -> None:
    from ...gradebook.moves import watching
    from ...marking.adjust import adjust_parts

    with opened(assignment) as (course, book, release):
        with book.transaction(), watching(book, assignment) as moves:
            parts = adjust_parts(book, release, kind, part, undo, reason)
        say(f"{'No longer ' + kind if undo else kind.title()}: {', '.join(parts)}.")
        for move in (move for move in moves if move.after.has("total_outdated")):
            show_grade(book, move.after)
        renew_zip(course, book, release)
