"""Where each assignment stands, and what waits for staff.

A feature adds a line with a view in its schema file, named waiting_*, whose columns are those of `Waiting`."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..course.disclosure import can_hand_in
from ..course.release import Release
from .canvas_groups import unknown_teams
from .late_days import Budget, budget_after, by_due_date, course_file_of, takes_late_days
from .packets import packet_label
from .policy import time_in_words
from .posted import changed_since_posted, feedback_owed, platform_for
from .releases import current_releases
from .scans import has_printed
from .shown import Disclosure
from .store import Gradebook
from .totals import count_totals
from .unclaimed import unclaimed_spares

KITS_SENT = "kits sent for {}"  # in `meta`, until there are new ones

_DOUBTS = {
    "regrade": ("to grade again", "grade"),  # first, since grading may settle a hold
    "upload": ("with an upload that is held", "held"),
    "mark": ("marked before the answer or rubric changed", "review"),
    "page": ("with a page that has not been scanned", "review"),
}


class Waiting(NamedTuple):
    assignment: str
    number: int
    what: str  # follows the number
    command: str


class Progress(NamedTuple):
    release: Release
    state: str
    counts: Counter[str]  # of the enrolled, by their grade's status
    waiting: list[Waiting]
    next_step: str  # once nothing waits
    budget: Budget
    way_out: str  # if it has closed and nobody's work is here


def progress_of_term(book: Gradebook) -> list[Progress]:
    """In the order of due dates."""
    with book.transaction(write=False):
        views = book.column("SELECT name FROM sqlite_master WHERE type = 'view' AND name GLOB 'waiting_*' ORDER BY 1")
        others = [Waiting(*row) for view in views for row in book.rows(f"SELECT * FROM {view}")]
        settings, term = course_file_of(book), []
        budget = Budget(settings.late_days, {})
        for release in by_due_date(current_releases(book).values()):
            own = budget if takes_late_days(release) else Budget(0, {})
            term.append(_progress(book, release, others, own))
            if own.days and settings.counts(release.name):
                budget = budget_after(book, release, budget)
        return term


def _progress(book: Gradebook, release: Release, others: list[Waiting], budget: Budget) -> Progress:
    name, counts, causes = release.name, Counter[str](), Counter[str]()
    for status, doubt, count in count_totals(book, release):
        counts[status] += count
        causes[doubt if doubt and status != "excused" else status] += count
    waiting = [*(line for line in others if line.assignment == name), *_waiting(name, causes)]
    if counts["missing"] and unknown_teams(book, name):
        what = "with no work, who may be in a Canvas group"
        waiting.insert(0, Waiting(name, counts["missing"], what, f"pacgrade teams {name} FILE"))
    spares = len(unclaimed_spares(book, name))
    waiting.insert(
        0, Waiting(name, spares, f"scanned spare{'s' * (spares != 1)} with no student", f"pacgrade review {name}")
    )
    download = f"pacgrade grade {name} DOWNLOAD"
    waiting.insert(0, Waiting(name, causes["download"], "handed in on Moodle, but not here", download))
    disclosure = Disclosure(book, release)
    policy, now, last = disclosure.policy, disclosure.now, disclosure.last_deadline()
    is_open = can_hand_in(last, policy.published, now)
    if not is_open and disclosure.early_download and not packet_label(book):
        waiting.insert(0, Waiting(name, 1, "more download, as work could arrive after the last", download))
    posted = changed_since_posted(book, release, budget, counts.total())
    if posted and (changed := [who for who in posted.students if not (is_open and disclosure.can_hand_in(who))]):
        what = f"with a grade that has changed since the export to {posted.platform.title()}"
        waiting.append(Waiting(name, len(changed), what, f"pacgrade export {name} --to {posted.platform}"))
    if (owed := None if is_open else feedback_owed(book, name, counts["graded"])) is not None:
        what = "with a grade that is newer than their feedback"
        waiting.append(Waiting(name, owed, what, f"pacgrade export {name} --to feedback"))
    late_adds = _missing(book, name, disclosure.late_kits)
    waiting.append(Waiting(name, len(late_adds), "whose kit is newer than any work that was graded", download))
    if is_open or late_adds:
        waiting.insert(0, _unsent_kits(book, disclosure, late_adds))
    if policy.due and policy.deadline(policy.due).is_on_time(now):
        state = f"due {time_in_words(release, policy.due)}"
    elif is_open and last.closes:
        state = f"late work until {time_in_words(release, last.closes)}"
    else:
        state = "published" if policy.published else "closed" if policy.due else "no due date"
    way_out = ""
    if not (counts["graded"] or counts["pending"] or counts["held"]):
        step = _first_step(book, release, state)
        if state in ("closed", "published") and counts["missing"]:
            way_out = f"If nobody handed in {name}, run `pacgrade mark {name} STUDENT --score 0` for one who had to."
    elif is_open:
        step = f"grade {name} DOWNLOAD"
    elif not posted and (platform := platform_for(book, name)):
        step = f"export {name} --to {platform}"
    elif not policy.published:
        step = f"publish {name}"
    elif owed is None and not book.value("SELECT 1 FROM shown WHERE assignment = ? AND level = 'solutions'", name):
        step = f"export {name} --to feedback"
    else:
        step = ""
    waiting = [line for line in waiting if line.number]
    return Progress(release, state, counts, waiting, step and f"pacgrade {step}", budget, way_out)


def _unsent_kits(book: Gradebook, disclosure: Disclosure, late_adds: Collection[str]) -> Waiting:
    release, name, unsent = disclosure.release, disclosure.release.name, set[str]()
    if not book.meta(KITS_SENT.format(name)):
        extended = _missing(book, name, disclosure.policy.targets("extension"))
        unsent = {*late_adds, *filter(disclosure.can_hand_in, extended)}
    count = len(unsent) if unsent and _needs_distribute(book, release) else 0
    what = "who can still hand in, and whose kit may not have been packed"
    return Waiting(name, count, what, f"pacgrade distribute {name}")


def _missing(book: Gradebook, name: str, among: Collection[str]) -> list[str]:
    query = "SELECT who FROM json_each(?) CROSS JOIN totals ON assignment = ? AND who = value AND status = 'missing' "
    return book.column(f"{query} JOIN students ON students.id = who AND active", json.dumps([*among]), name)


def _needs_distribute(book: Gradebook, release: Release) -> bool:
    """The course site and Gradescope hand out kits themselves."""
    if release.settings.exam or release.settings.timed:
        return False
    query = "SELECT 1 FROM student_links UNION ALL SELECT 1 FROM lti_courses UNION ALL SELECT 1 FROM attempts "
    newest = "SELECT (SELECT max(id) FROM attempts WHERE assignment = releases.assignment) FROM releases"
    return not book.value(f"{query} WHERE id IN ({newest}) AND platform IN ('site', 'gradescope')")


def _first_step(book: Gradebook, release: Release, state: str) -> str:
    """While nobody's work is here."""
    name, is_ahead = release.name, state.startswith("due")
    if has_printed(book, name):
        return f"scan {name} SCANS"
    if release.settings.exam:
        return f"exam {name}" if is_ahead else f"grade {name} SHEET"
    is_ahead = is_ahead or (state == "no due date" and _needs_distribute(book, release))
    if is_ahead and not book.meta(KITS_SENT.format(name)):
        return "serve" if release.settings.timed else f"distribute {name}"
    return f"grade {name} DOWNLOAD"


def _waiting(name: str, causes: Counter[str]) -> Iterator[Waiting]:
    lines = _DOUBTS | {
        "held": ("with a grade that is held", "held"),
        "pending": ("with answers to mark", "review"),
        "no kit": ("with no kit", "release"),
    }
    for cause, (what, command) in lines.items():
        yield Waiting(name, causes[cause], f"student{'s' * (causes[cause] != 1)} {what}", f"pacgrade {command} {name}")
