"""Assignments that are only for some students, such as a make-up. Everyone else is excused, whenever they enrol."""

from .grades import without_kit
from .policy import adjust, load_adjustments
from .releases import load_release, released_names, variants_of
from .store import Gradebook
from .students import naming

_ONLY = "only for some: {}"


def restrict(book: Gradebook, name: str) -> None:
    book.set_meta(_ONLY.format(name), "yes")


def is_restricted(book: Gradebook, name: str) -> bool:
    return bool(book.meta(_ONLY.format(name)))


def excuse_outsiders(book: Gradebook, name: str) -> list[str]:
    """Excuses those who have no kit, unless staff have taken their excusal back. Returns who they are."""
    with book.transaction():
        undone = book.column("SELECT student FROM log WHERE assignment = ? AND change = 'undone: excused'", name)
        release, settled = load_release(book, name), {*undone, *load_adjustments(book, name).get("excused", {})}
        outsiders = [student for student in without_kit(book, name) if student not in settled]
        for student in outsiders:
            adjust(book, release, "excused", student, "", "released only to others")
    return outsiders


def excuse_newcomers(book: Gradebook, name: str = "") -> list[str]:
    """From this assignment or from all, where they are restricted. Returns what to tell staff."""
    lines = []
    for each in (each for each in ([name] if name else released_names(book)) if is_restricted(book, each)):
        lead = f"Excused from {each}, which is only for some; `pacgrade release {each} --roster FILE --only` adds them"
        lines += naming(book, lead, excuse_outsiders(book, each))
    return lines


def share_places(book: Gradebook, *records: str) -> None:
    """Of two records of one student, the one without a kit must not excuse the other."""
    for name in (name for name in released_names(book) if is_restricted(book, name)):
        if len(outside := [record for record in records if not variants_of(book, name, record)]) == 1:
            book.run("DELETE FROM adjustments WHERE assignment = ? AND kind = 'excused' AND target = ?", name, *outside)
