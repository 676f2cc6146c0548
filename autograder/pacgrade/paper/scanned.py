"""Scanned papers in the gradebook: judging them as their boxes are read, and what staff must put right."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..course.release import Release
from ..course.task import Task
from ..errors import AuthorError, PacgradeError
from ..gradebook import attempts, scans
from ..gradebook.attempts import Attempt
from ..gradebook.grades import Grade, class_list
from ..gradebook.marks import scans_seen
from ..gradebook.papers import is_spare, papers_with_marks_put_by
from ..gradebook.releases import variant_by_code
from ..gradebook.rulings import Ruling, save_ruling
from ..gradebook.scans import TWO_TONE, Place, Reading, Scan
from ..gradebook.store import Gradebook
from ..gradebook.students import find_student, known_as
from ..gradebook.unclaimed import may_be_used
from ..grading.result import PartResult
from ..mistakes import Mistake
from ..runtime.answers import Invalid
from .entry import judge_again, open_paper
from .following import follow_paper, follow_reading
from .judging import text_for
from .stored import PLATFORM, UNUSED, is_unused, papers_with_code, typed_answers, typed_papers, withdraw


def settle(book: Gradebook, release: Release, code: str) -> None:
    """Judges a paper after its pages or readings have changed. An unused paper is nobody's attempt."""
    with book.transaction():
        name, holder = release.name, scans.holder_of(book, release.name, code)
        is_used = may_be_used(book, name, pages := scans.scans_of(book, name, code))
        if pages and not is_used:
            _close_unused(book, release, code)
        # A held row of a sheet may have this code by a slip of the typist's.
        known = [one for one in papers_with_code(book, name, code) if not one.hold or one.student == holder]
        latest = {one.student: one for one in reversed(known) if not (one.dismissed or one.hold)}
        for student, attempt in latest.items():
            judge_again(book, release, attempt)
            follow_paper(book, release, student or "")
        if holder and is_used and all(map(is_unused, known)):
            open_paper(book, release, holder, code)


def _close_unused(book: Gradebook, release: Release, code: str) -> None:
    """A paper that counted only for what its missing pages might hold has turned out empty. What staff did stands."""
    name, variant = release.name, variant_by_code(book, release.name, code)
    for attempt in papers_with_code(book, name, code) if variant and not is_spare(variant.owner) else ():
        is_marked = not attempt.hold and scans.is_being_marked(book, name, code)
        if not (attempt.dismissed or attempt.assigned or is_marked or typed_answers(book, attempt).cells):
            save_ruling(book, attempt, Ruling.of(attempt)._replace(dismissed=True, hold=UNUSED), UNUSED)
            follow_paper(book, release, attempt.student or "")


def settle_merged(
    book: Gradebook, release: Release, ruled: Sequence[Attempt], codes: Collection[str], students: Collection[str]
) -> None:
    """After a packet's decisions on these attempts (as they were before), scanned papers and students.

    The packet may have had other pages, so its results for scanned papers are not taken."""
    name = release.name
    for attempt in ruled:
        withdraw(book, release, attempt, "")
    moved = [one.student for before in ruled for one in (before, attempts.attempt_by_id(book, name, before.id))]
    concerned = sorted({*students, *filter(None, moved)}) if scans.has_printed(book, name) else []
    for student in concerned:
        follow_paper(book, release, student)
    theirs = {one.chosen_variant or typed.code for who in concerned for one, typed in typed_papers(book, release, who)}
    scanned = scans.scanned_codes(book, name)
    for code in sorted({*codes, *theirs & scanned}):
        settle(book, release, code)
    # Last, since that may have shown a mark to be for a paper that another student has.
    for code in sorted(papers_with_marks_put_by(book, name) & scanned):
        settle(book, release, code)


def claim_spare(book: Gradebook, release: Release, code: str, who: str) -> None:
    with book.transaction():
        student = find_student(book, who).id
        open_paper(book, release, student, code, refuse=True)


def place_scan(book: Gradebook, release: Release, scan: Scan, who: str, page: int, turns: int) -> None:
    """Says which page a picture is. `who` is a paper's code, or the id of a student who has only one paper."""
    name = release.name
    if variant := variant_by_code(book, name, "".join(who.split())):
        code = variant.code
    else:
        if not known_as(book, who):
            raise PacgradeError(f"'{who}' is neither a student nor the code of a paper of {name}.")
        student = find_student(book, who).id
        own = [code for code, holder in scans.holders_of(book, name).items() if holder == student]
        if len(own) != 1:
            raise PacgradeError(f"{who} has {len(own)} papers of {name}, so give the code at the top of the page.")
        code = own[0]
    printing = next((other.printing for other in scans.scans_of(book, name, code) if other.printing), "")
    paper = scans.printed_paper(book, name, code, printing)
    if not paper or not 1 <= page <= paper.pages:
        raise PacgradeError(f"The paper {code} " + (f"has {paper.pages} pages." if paper else "was not printed."))
    if scan.printing and (scan.code, scan.page) != (code, page):
        raise PacgradeError(f"Its own code says that this is page {scan.page} of {scan.code}.")
    move_scan(book, release, scan, Place(code, page, turns % 4))


def move_scan(book: Gradebook, release: Release, scan: Scan, place: Place) -> None:
    with book.transaction():
        scans.save_place(book, release.name, scan, place)
        for code in scans.papers_touched(book, release.name, scan, place):
            settle(book, release, code)


class Suggestion(NamedTuple):
    """An answer that one key enters. It is stored as its value, so it outlasts a fix to the reference."""

    mistake: Mistake | None  # None for the key
    shown: str
    text: str


def suggestions(task: Task) -> list[Suggestion]:
    """This student's key, then their known mistakes."""
    found = []
    for mistake in (None, *task.mistakes):
        try:
            answer = task.answer_from(task.part.source(task, mistake))
            found.append(Suggestion(mistake, *text_for(task, answer)))
        except (AuthorError, Invalid):
            continue
    return found


def read_box(book: Gradebook, release: Release, grade: Grade, part: str, text: str) -> PartResult:
    """Stores what a box holds and judges the paper. Text that cannot be read is refused."""
    with book.transaction():
        seen = scans_seen(book, grade.attempt, part)
        scans.save_reading(book, release.name, grade.variant, part, Reading(text, book.who, seen))
        assert grade.attempt
        judged = judge_again(book, release, grade.attempt).parts[part]
        if judged.detail:
            raise PacgradeError(f"Not saved: {judged.detail}")
        follow_reading(book, release, grade.student, part)
    return judged


class Survey(NamedTuple):
    """The state of an exam's scans. Papers are named by their codes."""

    holders: Mapping[str, str | None]
    papers: Mapping[str, Sequence[Scan]]
    missing: Mapping[str, Sequence[int]]
    repeated: Sequence[Sequence[Scan]]  # the copies of each such page
    unreadable: Sequence[Scan]
    set_aside: Sequence[Scan]
    unclaimed: Sequence[str]  # spares that may have been written on
    unused: Sequence[str]  # students' papers with every box empty
    held: Sequence[Attempt]
    absent: Sequence[str]  # students with no page and no other work

    def whose(self, code: str) -> str:
        return f"{self.holders.get(code) or 'the spare'} ({code})"

    def lines(self) -> list[str]:
        lines = [f"Papers: {len(self.papers)} scanned, {len(self.papers) - len(self.missing)} of them whole."]
        for code, pages in self.missing.items():
            lines.append(f"Missing: page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))} of {self.whose(code)}.")
        for copies in self.repeated:
            where = " and ".join(scan.origin for scan in copies)
            lines.append(f"Repeated: page {copies[0].page} of {self.whose(copies[0].code)}, in {where}.")
        lines += [f"Unreadable: {scan.origin}. Scan it again, or place it by hand." for scan in self.unreadable]
        lines += [f"The spare {code} needs the id of the student who used it." for code in self.unclaimed]
        for code in self.unused:
            lines.append(f"Every box of {self.whose(code)} is empty, so it counts as not handed in.")
            if any(TWO_TONE in scan.doubts.values() for scan in self.papers[code]):
                lines[-1] += " Black and white loses light pencil, so look at the paper, or scan it in grey."
        lines += [f"Held as attempt {attempt.id}: {attempt.origin}. {attempt.cause}" for attempt in self.held]
        if self.absent:
            more = f" and {len(self.absent) - 20} more" * (len(self.absent) > 20)
            lines.append(f"No pages yet: {', '.join(self.absent[:20])}{more}.")
        return lines


def survey(book: Gradebook, release: Release) -> Survey:
    name, every = release.name, scans.all_scans(book, release.name)
    holders, counts = scans.holders_of(book, name), scans.page_counts(book, name)
    latest = {code: pages for (code, _), pages in counts.items()}
    papers: dict[str, list[Scan]] = {}
    for scan in sorted(every, key=lambda scan: holders.get(scan.code) or ""):
        if scan.code and not scan.set_aside:
            papers.setdefault(scan.code, []).append(scan)
    missing, repeated = {}, []
    for code, pages in papers.items():
        copies = Counter(scan.page for scan in pages)
        count = max(counts.get((code, scan.printing), 0) for scan in pages) or latest[code]
        if lacking := [page for page in range(1, count + 1) if page not in copies]:
            missing[code] = lacking
        repeated += [[scan for scan in pages if scan.page == page] for page in copies if copies[page] > 1]
    work = {who for who, own in attempts.attempts_by_student(book, name).items() if not all(map(is_unused, own))}
    idle = [code for code in papers if not holders[code] or holders[code] not in work]
    written = {code for code in idle if may_be_used(book, name, papers[code])}
    present = {*work, *(holders[code] for code in papers)}
    return Survey(
        holders,
        papers,
        missing,
        repeated,
        [scan for scan in every if not (scan.code or scan.set_aside)],
        [scan for scan in every if scan.set_aside],
        [code for code in idle if code in written and not holders[code]],
        [code for code in idle if code not in written and code not in missing and holders[code]],
        [attempt for attempt in attempts.held_attempts(book, name) if attempt.platform == PLATFORM],
        [student for student in class_list(book, name) if student not in present],
    )
