"""Commands about the whole term."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...runtime.wording import counted
from ..console import Reason, chosen_format, deliver, is_redirected, say, say_steps, table

if TYPE_CHECKING:
    from ...gradebook.course_grades import Term
    from ...gradebook.store import Gradebook

app = typer.Typer()

ENDINGS = {"json": ".json", "csv": ".csv", "xlsx": ".xlsx", "canvas": ".csv"}


@app.command(rich_help_panel="Start")
def status() -> None:
    """Show each assignment's state, what waits for staff, and the next command."""
    from ...course.folder import Course
    from ...gradebook.late_days import course_file_of
    from ...gradebook.outside import lacking_scores, outside_names
    from ...gradebook.packets import packet_label
    from ...gradebook.status import Waiting, progress_of_term
    from ...gradebook.store import Gradebook
    from ...gradebook.students import enrolled
    from ...gradebook.zip_state import outdated_zips
    from ...release.revise import NEWER_RULES, edited_files

    course = Course.find()
    with Gradebook.open(course) as book:
        term, size, packet = progress_of_term(book), len(enrolled(book)), packet_label(book)
        zips = dict(outdated_zips(book, {progress.release.name: progress.budget for progress in term}))
        outside = {name: len(lacking_scores(book, name)) for name in outside_names(book)}
        known = {*outside, *(progress.release.name for progress in term)}
        own = [name for name, path in course.assignments().items() if path.is_relative_to(course.root)]
        later = [name for name in dict.fromkeys([*course_file_of(book).listed, *own]) if name not in known]
    waiting = []
    for progress in term:
        # Nobody has to move to newer rules, so they do not wait for staff.
        name = progress.release.name
        edited = () if packet else {*edited_files(course, progress.release)} - {NEWER_RULES}
        waiting += progress.waiting
        waiting.append(
            Waiting(
                name, len(edited), f"edit{'s' * (len(edited) != 1)} since release", f"pacgrade release {name} --accept"
            )
        )
    waiting += [Waiting(name, n, "with no score", f"pacgrade scores {name} FILE") for name, n in outside.items()]
    waiting = [line for line in waiting if line.number]

    statuses = ["graded", "pending", "held", "missing", "excused"]
    rows = [[p.release.name, p.state, *(p.counts[s] or "-" for s in statuses), p.next_step] for p in term]
    for row in (row for row in rows if packet or any(line.assignment == row[0] for line in waiting)):
        row[-1] = "" if packet else "see below"
    rows += [[name, "outside scores", *[""] * 6] for name in outside]
    steps = {name: f"release {name}" if name in course.assignments() else f"scores {name} FILE" for name in later}
    rows += [[name, "not released", *[""] * 5, f"pacgrade {step}"] for name, step in steps.items()]
    say(f"{size} student{'s are' if size != 1 else ' is'} enrolled.", "")
    if rows:
        table(["assignment", "state", *statuses, "next"], rows)
        say("")
    if waiting:
        table(["waiting for staff", ""], ([f"{w.assignment}: {w.number} {w.what}", w.command] for w in waiting))
        say("")
    if zips := {name: zips[name] for name in zips if (course.out(name) / "staff" / "autograder.zip").is_file()}:
        lines = [[f"{name}: {', '.join(zips[name])} changed", f"pacgrade release {name}"] for name in zips]
        table(["autograder.zip is out of date", "if you use Gradescope, run this and upload it"], lines)
        say("")
    if not packet and (ways_out := [progress.way_out for progress in term if progress.way_out]):
        say(*ways_out, "")
    commands = [*["pacgrade roster FILE"] * (not size), *(line.command for line in waiting)]
    commands += ["zip this folder and send it back"] if packet else [str(row[-1]) for row in rows if row[-1]]
    say(f"Next: {next(iter(commands), 'pacgrade grades' if rows else 'pacgrade new assignments/hw1')}")


@app.command(rich_help_panel="Grade")
def grades(
    student: Annotated[str, typer.Argument(metavar="[STUDENT]", help="Show how this student's adds up.")] = "",
    to: Annotated[str, typer.Option(metavar="FORMAT", help="json, csv, xlsx or canvas.")] = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    column: Annotated[str, typer.Option(help="For Canvas, the title or id of the assignment to fill.")] = "",
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Canvas hides the column, so include those who can still hand in.")
    ] = False,
) -> None:
    """Show or write the course grades, added up as course.yaml says."""
    from ...course.folder import Course
    from ...gradebook.course_grades import class_term, student_term
    from ...gradebook.outputs import check_target, note_output
    from ...gradebook.store import Gradebook
    from ...gradebook.students import find_student
    from ...platforms import course_export

    to = chosen_format(to, output, ENDINGS) if to or output else ""
    course, content = Course.find(), b""
    if to == "xlsx" and not output and sys.stdout.isatty():
        output = course.root / "out" / "course-grades.xlsx"
    with Gradebook.open(course) as book:
        if output:
            check_target(book, output, ENDINGS[to])
        term = student_term(book, find_student(book, student).id, as_student=False) if student else class_term(book)
        notices = list(course_export.file_notices(course, term))
        if to:
            content = course_export.term_file(book, term, to, bool(output) or is_redirected(), column, hidden, notices)
            note_output(book, content)
        else:
            (_show_student if student else _show_class)(book, term)
        notices += () if student else course_export.grade_notices(book, term)
    deliver(content, output, notices)
    if to == "canvas":
        hide = ["set the course's Grade Posting Policy to Manually, so that the grades stay hidden"] * hidden
        say_steps("Canvas", [*hide, *course_export.CANVAS_STEPS])


def _show_class(book: "Gradebook", term: "Term") -> None:
    from ...gradebook.course_grades import percent_text
    from ...gradebook.students import all_students

    students, rows = all_students(book), []
    for grade in term.grades:
        percents = map(percent_text, [*(own.percent for own in grade.categories.values()), grade.percent])
        rows.append([grade.student, students[grade.student].name, *percents, grade.letter or "", grade.status])
    table(["student", "name", *term.categories, "percent", "letter", "status"], rows)


def _show_student(book: "Gradebook", term: "Term") -> None:
    from ...feedback.arithmetic import item_words, status_words, subtotal_words, total_words
    from ...gradebook.students import student_by_id

    (grade,) = term.grades
    student = student_by_id(book, grade.student)
    say(f"{student}{', who dropped the course' * (not student.active)}")
    for title, subtotal in grade.categories.items():
        rows = []
        for name in term.categories[title].assignments:
            item = grade.assignments[name]
            score = item.status if item.score is None else f"{item.score:g} of {item.max_score:g}"
            rows.append([f"  {name}", score, "Dropped. " * (name in subtotal.dropped) + item_words(item)])
        say("")
        table([title, f"weight {subtotal.weight:g}", subtotal_words(subtotal)], rows)
    letter = f", which is {grade.letter}" * bool(grade.letter)
    left = f"Free late days left: {grade.late_days_left} of {term.settings.late_days}." * bool(term.settings.late_days)
    say("", *filter(None, [total_words(grade) + letter, status_words(grade), left]))


@app.command(rich_help_panel="Grade")
def scores(
    name: Annotated[str, typer.Argument(help="What course.yaml calls them, such as project.")],
    file: Annotated[Path | None, typer.Argument(help="A CSV or xlsx file with ids or emails, and scores.")] = None,
    out_of: Annotated[float | None, typer.Option(min=0.001, max=1e6, help="The points possible.")] = None,
    column: Annotated[str, typer.Option(help="The column of scores, if that is not clear.")] = "",
    student: Annotated[str, typer.Option(help="With --score or --remove, change only this student's.")] = "",
    score: Annotated[str, typer.Option(help="A number, or EX to excuse them.")] = "",
    extra_credit: Annotated[bool, typer.Option("--extra-credit", help="Allow scores above the maximum.")] = False,
    skip_unknown: Annotated[bool, typer.Option("--skip-unknown", help="Leave out rows that match nobody.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove these scores.")] = False,
    reason: Reason = "",
) -> None:
    """Import scores from outside pacgrade, such as a project's, for the course grade."""
    from ...course.folder import Course
    from ...gradebook.late_days import course_file_of
    from ...gradebook.outside import lacking_scores, remove_scores, save_scores
    from ...gradebook.store import Gradebook
    from ...gradebook.students import find_student, naming
    from ...marking.score_sheet import SheetOptions, read_sheet, typed_score

    if bool(file) + bool(score) + remove != 1 or (not remove and bool(student) != bool(score)):
        raise typer.BadParameter("give a FILE, or --student with --score, or --remove.")
    with Gradebook.open(Course.find()) as book:
        who, is_counted = find_student(book, student).id if student else None, course_file_of(book).counts(name)
        if remove:
            say(f"Scores removed from {name}: {remove_scores(book, name, reason, who)}. The log keeps them.")
            return
        options = SheetOptions(out_of, column, extra_credit, skip_unknown)
        if file:
            found, left_out = read_sheet(book, file, name, options)
        else:
            found, left_out = {who or "": typed_score(book, name, score, options)}, []
        changed = save_scores(book, name, found, reason)
        most = next(iter(found.values())).out_of
        say(f"{name}: {counted(len(found), 'score')}, out of {most:g}.", *changed, *left_out)
        say(*naming(book, "No score, so no course grade until they have one or EX", lacking_scores(book, name)))
    if not is_counted:
        say(f"To count them, add {name} to a category in course.yaml.")
