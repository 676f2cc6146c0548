"""Course grades: each student's assignments and outside scores, added up as course.yaml says."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from ..course.course_file import Category, CourseFile
from ..course.disclosure import can_hand_in
from ..course.release import Release
from ..course.weighting import best_to_drop, total
from ..errors import PacgradeError
from .attempts import unmatched_count
from .canvas_groups import unknown_teams
from .late_days import by_due_date, course_file_of, takes_late_days
from .outside import outside_names, outside_scores
from .packets import packet_label
from .releases import current_releases
from .shown import Disclosure
from .store import Gradebook
from .students import enrolled
from .totals import Total, totals_of
from .unclaimed import unclaimed_scans
from .unseen import named_by_unmatched

EVERYTHING = "all"  # the one category of a course that lists none

ItemStatus = Literal["graded", "missing", "excused", "open", "not released", "pending", "held"]
CourseStatus = Literal["final", "in progress", "pending", "held"]

_DOUBTS: Mapping[str, tuple[ItemStatus, str]] = {
    "upload": ("held", "an upload is held"),
    "regrade": ("pending", "it awaits grading"),
    "mark": ("pending", "an answer or its rubric changed after it was marked"),
    "page": ("pending", "a page of their paper has not been scanned"),
    "download": ("pending", "Moodle has an upload that has not been graded"),
}
_MAY_BE_THEIRS = "an upload that matches nobody may be theirs"


class Item(NamedTuple):
    """One student's standing in one assignment. It counts if it has a score."""

    status: ItemStatus
    score: float | None = None  # after the penalty
    max_score: float | None = None
    penalty: float = 0
    days_late: int = 0
    free_days: int = 0  # those of the budget that it took
    can_hand_in: bool = False
    note: str = ""  # for staff: what it waits for


class Subtotal(NamedTuple):
    weight: float
    earned: float
    possible: float
    dropped: Sequence[str]

    @property
    def percent(self) -> float | None:
        return round(100 * self.earned / self.possible, 6) if self.possible else None


class CourseGrade(NamedTuple):
    student: str
    status: CourseStatus
    percent: float | None  # None while anything is pending or held, and until something counts
    letter: str | None
    so_far: float | None  # the percent of what counts now
    categories: Mapping[str, Subtotal]
    assignments: Mapping[str, Item]
    late_days_left: int


@dataclass(frozen=True)
class Term:
    settings: CourseFile
    categories: Mapping[str, Category]
    titles: Mapping[str, str]  # of everything that is released or has outside scores, whether or not it counts
    grades: Sequence[CourseGrade]  # in roster order

    @property
    def counted(self) -> list[str]:
        return [name for category in self.categories.values() for name in category.assignments]


def class_term(book: Gradebook) -> Term:
    """For staff: everyone who is enrolled."""
    return _term(book, None, False)


def student_term(book: Gradebook, student: str, as_student: bool = True, withheld: Collection[str] = ()) -> Term:
    """A term with one grade. `as_student`, work that is `withheld` or still open has no score and does not count."""
    return _term(book, student, as_student, withheld)


def _term(book: Gradebook, student: str | None, as_student: bool, withheld: Collection[str] = ()) -> Term:
    if packet_label(book):
        raise PacgradeError("A packet holds one assignment. Course grades are in the course's own folder.")
    with book.transaction(write=False):
        settings, students = course_file_of(book), enrolled(book) if student is None else [student]
        releases, outside = by_due_date(current_releases(book).values()), outside_names(book)
        titles = {release.name: release.settings.title for release in releases} | {name: name for name in outside}
        left = dict.fromkeys(students, settings.late_days)
        columns = {
            release.name: dict(_items(book, release, totals_of(book, release, student), left, as_student, withheld))
            for release in releases
            if settings.counts(release.name)
        }
        for name in outside:
            columns[name] = dict(_outside_items(book, name, students, student))
    categories = settings.categories or {EVERYTHING: Category.model_construct(weight=100, assignments=list(titles))}
    unreleased = dict.fromkeys(students, Item("not released"))
    counted = [(name, columns.get(name, unreleased)) for own in categories.values() for name in own.assignments]
    grades = [
        add_up(who, {name: column[who] for name, column in counted}, categories, settings, left[who])
        for who in students
    ]
    return Term(settings, categories, titles, grades)


def add_up(
    student: str, items: Mapping[str, Item], categories: Mapping[str, Category], settings: CourseFile, days_left: int
) -> CourseGrade:
    """A category in which nothing counts is left out, and the others share its weight."""
    subtotals, weighted, weights = {}, 0.0, 0.0
    for title, category in categories.items():
        scores = {n: (i.score, i.max_score or 0) for n in category.assignments if (i := items[n]).score is not None}
        dropped = best_to_drop(scores, category.drop_lowest) if category.drop_lowest else []
        earned, possible = total(scores, dropped)
        subtotals[title] = Subtotal(category.weight, round(earned, 6), round(possible, 6), dropped)
        if possible:
            weighted, weights = weighted + category.weight * earned / possible, weights + category.weight
    so_far = round(100 * weighted / weights, 6) if weights else None
    states = {"open" if item.can_hand_in and item.score is not None else item.status for item in items.values()}
    status: CourseStatus = "in progress" if "open" in states or "not released" in states or not items else "final"
    if "held" in states or "pending" in states:
        status = "held" if "held" in states else "pending"
    percent = so_far if status in ("final", "in progress") else None
    letter = None if percent is None else settings.letter(percent)
    return CourseGrade(student, status, percent, letter, so_far, subtotals, items, days_left)


def _items(
    book: Gradebook,
    release: Release,
    totals: Mapping[str, Total],
    left: dict[str, int],
    as_student: bool,
    withheld: Collection[str],
) -> Iterator[tuple[str, Item]]:
    """Takes the late days that this assignment uses out of `left`."""
    disclosure = Disclosure(book, release)
    policy, now = disclosure.policy, disclosure.now
    all_open = release.name in withheld or can_hand_in(policy.deadline(policy.due), policy.published, now)
    some_open = can_hand_in(disclosure.last_deadline(), policy.published, now)
    absence = cache(lambda: _absence(book, release, policy.due is not None))

    @cache
    def item_of(own: Total, free_days: int, is_open: bool) -> Item:
        most = own.max_score
        if own.status == "excused":
            return Item("excused", None, most)
        deadline = policy.deadline(policy.due)._replace(free_days=free_days)
        spent = deadline.days_spent(own.days_late)
        item = Item("graded", None, most, 0, own.days_late, spent, is_open)
        if is_open and (as_student or (own.status == "missing" and own.doubt in ("", "download"))):
            return item._replace(status="open")
        if own.status == "no kit":
            return item._replace(status="pending", note="they have no kit; release it to them, or excuse them")
        if own.doubt:
            return item._replace(status=_DOUBTS[own.doubt][0], note=_DOUBTS[own.doubt][1])
        if own.status == "pending" or own.status == "held":
            return item._replace(status=own.status, note="answers await marks" * (own.status == "pending"))
        if own.status == "missing":
            return absence()._replace(max_score=most)
        penalty = 0 if own.total_set else deadline.penalty(own.raw_score, own.days_late)
        return item._replace(score=round(own.raw_score - penalty, 6), penalty=penalty)

    has_budget, named = takes_late_days(release), named_by_unmatched(book, release.name)
    too_early = f"they could hand in after the last download; run `pacgrade grade {release.name} DOWNLOAD`"
    too_new = "no work has been graded since they got their kit; grade a new download, or excuse or mark them"
    for student, own in totals.items():
        is_open = all_open or (some_open and disclosure.can_hand_in(student))
        item = item_of(own, left[student] if has_budget and own.days_late else 0, is_open)
        if item.status == "missing" and student in disclosure.late_kits:
            item = item._replace(status="pending", score=None, note=too_new)
        if (named or disclosure.early_download) and item.score is not None and not own.total_set:
            if student in named:
                item = item._replace(status="held", score=None, penalty=0, note=_MAY_BE_THEIRS)
            elif not is_open and disclosure.awaits_download(student):
                item = item._replace(status="pending", score=None, penalty=0, note=too_early)
        left[student] -= item.free_days
        yield student, item


def _absence(book: Gradebook, release: Release, was_due: bool) -> Item:
    """What it means that a student who can no longer hand in has no work here."""
    work = "SELECT 1 FROM attempts WHERE assignment = ?1 AND NOT dismissed UNION ALL "
    if not book.value(f"{work} SELECT 1 FROM marks WHERE assignment = ?1", release.name):
        way_out = f"if nobody handed in, run `pacgrade mark {release.name} STUDENT --score 0` for one of them"
        return Item("pending", note=f"nobody's work has been graded yet; {way_out}") if was_due else Item("open")
    if unmatched_count(book, release.name):
        return Item("held", note=_MAY_BE_THEIRS)
    if scans := unclaimed_scans(book, release.name):
        return Item("held", note=f"{scans} may be theirs")
    if unknown_teams(book, release.name):
        return Item("held", note=f"a Canvas group's upload may be theirs; run `pacgrade teams {release.name} FILE`")
    return Item("missing", 0)


def _outside_items(book: Gradebook, name: str, students: Sequence[str], only: str | None) -> Iterator[tuple[str, Item]]:
    scores, lacking = outside_scores(book, name, only), Item("pending", note="no score has been imported for them")
    for student in students:
        score = scores.get(student)
        yield student, Item("excused" if score[0] is None else "graded", *score) if score else lacking


def percent_text(percent: float | None) -> str:
    """Rounded down, so that a percent never seems to reach a letter that it misses."""
    return "" if percent is None else f"{percent:.6f}"[:-4]
