"""What the commands that read or change the gradebook share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from .console import say

if TYPE_CHECKING:
    from ..course.folder import Course
    from ..course.release import Release
    from ..gradebook.grades import Grade
    from ..gradebook.store import Gradebook

Who = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, email or login.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


@contextmanager
def opened(assignment: str) -> Iterator[tuple["Course", "Gradebook", "Release"]]:
    """Afterwards it names any edits that the command did not use."""
    from ..course.folder import Course
    from ..gradebook.releases import load_release
    from ..gradebook.store import Gradebook

    course = Course.find()
    with Gradebook.open(course) as book:
        release = load_release(book, assignment)
        yield course, book, release
    name_edits(course, release)


def name_edits(course: "Course", release: "Release") -> None:
    from ..release.revise import unaccepted_notice

    say(*filter(None, [unaccepted_notice(course, release)]), aside=True)


def show_grade(book: "Gradebook", grade: "Grade") -> None:
    from ..gradebook.students import student_by_id

    outcome = grade.status if grade.score is None else f"{grade.score:g} of {grade.max_score:g}"
    penalty = f", after a penalty of {grade.penalty:g}" if grade.score is not None and grade.penalty else ""
    say(f"{student_by_id(book, grade.student)}: {outcome}{penalty}", *(f"  ! {flag}" for flag in grade.flags))


@contextmanager
def other_moves(book: "Gradebook", name: str) -> Iterator[set[str | None]]:
    """Ends by listing the grades that moved. Add to the set those whose grade the command shows itself."""
    from ..gradebook.moves import watching
    from .summaries import show_moves

    shown = set[str | None]()
    with watching(book, name) as moves:
        yield shown
    show_moves([move for move in moves if move.elsewhere or move.after.student not in shown])


def renew_zip(course: "Course", book: "Gradebook", release: "Release") -> None:
    from ..marking.adjust import refresh_zip

    if refresh_zip(course, book, release):
        say(
            f"To show this on Gradescope too, upload the new out/{release.name}/staff/autograder.zip and regrade there."
        )


def given_or_undone(value: object, undo: bool, what: str) -> None:
    if (value is None) != undo:
        raise typer.BadParameter(f"give either {what} or --undo.")
