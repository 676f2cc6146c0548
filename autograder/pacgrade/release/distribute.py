"""Gets each student their own kit or feedback: by a private link, or through Moodle's feedback files."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..course.drawing import keyed
from ..course.folder import Course
from ..course.release import Release
from ..course.tables import csv_text, for_excel, inert
from ..course.variant import Variant
from ..errors import PacgradeError
from ..feedback.class_pages import feedback_pages
from ..files import as_bytes, write_tree, write_whole
from ..gradebook.grades import class_list
from ..gradebook.releases import variants_of
from ..gradebook.secret import read_secret
from ..gradebook.sheet_row import SheetRow
from ..gradebook.store import Gradebook, exclusive
from ..gradebook.students import all_students, naming
from ..grading.pool import core_count, in_parallel
from ..kit.folder import KitMaker
from ..kit.handout import handout
from ..platforms.moodle import group_numbers, is_for_teams, moodle_rows, workflow_steps
from ..platforms.moodle_times import check_dates
from ..zips import zipped
from .issuing import folders_of

Files = Mapping[str, str | bytes]

# With an index of its own, a folder is not listed by a web server.
_FRONT = {
    "index.html": '<!DOCTYPE html><html lang="en"><meta name="robots" content="noindex"><title>Private</title>'
    "<p>Use the link that you were sent.</p></html>\n",
    "robots.txt": "User-agent: *\nDisallow: /\n",
}


class Parcel(NamedTuple):
    """What one student gets."""

    student: str
    page: str
    downloads: Files  # the first is all that Moodle carries; if there is none, that is the page


class Distribution(NamedTuple):
    students: int
    paths: list[Path]
    warnings: list[str]
    steps: list[str]  # what is left to do


@dataclass(frozen=True)
class _KitWorker:
    """Makes kits afresh from the release, so that one that staff tried out in out/ never goes out with its answers."""

    course: Course
    release: Release

    @contextmanager
    def __call__(self) -> Iterator[Callable[[tuple[Variant, str]], Parcel]]:
        kits, name = KitMaker(self.course, self.release), self.release.name

        def pack(order: tuple[Variant, str]) -> Parcel:
            variant, student_name = order
            questions = variant.questions(self.release)
            files = kits.files(variant, student_name, questions)
            pdf = self.course.out(name) / folders_of(variant.student, variant.code)[0] / "handout.pdf"
            files |= {pdf.name: pdf.read_bytes()} if pdf.is_file() else {}
            downloads = {f"{name}.zip": zipped({f"{name}/{path}": content for path, content in files.items()})}
            links = {f"{name}.zip": "the whole kit", f"{name}.ipynb": "the notebook alone, as for Colab"}
            page = handout(self.release, variant, student_name, questions, self.course, links)
            return Parcel(variant.student, page, downloads | {f"{name}.ipynb": files[f"{name}.ipynb"]})

        yield pack


def _lacking(feedback: bool) -> str:
    return "they have no graded upload" if feedback else "no release has given them a kit"


def _parcels(
    course: Course, book: Gradebook, release: Release, feedback: bool, notices: list[str], teams: Mapping[str, str] = {}
) -> Iterator[Parcel]:
    if feedback:
        check_dates(book, release)
        return (Parcel(page.student, page.html, {}) for page in feedback_pages(course, book, release, notices, teams))
    if release.settings.exam:
        raise PacgradeError(
            f"{release.name} is a paper exam, so it has no kits. Its feedback goes out with --feedback."
        )
    if release.settings.timed:
        raise PacgradeError(f"{release.name} is a timed exam, whose questions are seen only on the course site.")
    students = all_students(book)
    # A late add can have an upload or a mark before they have a variant.
    issued = {id: own[0] for id in class_list(book, release.name) if (own := variants_of(book, release.name, id))}
    orders = ((id, (variant, students[id].name)) for id, variant in issued.items())
    packed = in_parallel(_KitWorker(course, release), orders, min(core_count(), 1 + len(issued) // 50))
    return (parcel for _, parcel in packed)


def distribute_links(course: Course, book: Gradebook, release: Release, url: str, feedback: bool) -> Distribution:
    """A folder to put on any web server, and beside the staff's files the table of links."""
    if url and not re.fullmatch(r"https?://[^\s?#]+", url):
        raise PacgradeError(f"'{url}' is not the address of a folder, such as https://example.edu/ml/{release.name}.")
    what, out, secret = "feedback" if feedback else "kits", course.out(release.name), read_secret(course, book)
    site, draft, table = out / f"{what}-site", out / f".{what}-site.part", out / "staff" / f"{what}-links.csv"
    links: dict[str, str] = {}
    warnings: list[str] = []
    with exclusive(course):
        parcels = _parcels(course, book, release, feedback, warnings)
        shutil.rmtree(draft, ignore_errors=True)
        write_tree(draft, _FRONT)
        for student, page, downloads in parcels:
            # Feedback has a link of its own, since a student may well have shared their kit's.
            token = keyed(secret, "link", what, release.name, student)
            write_tree(draft / token, {"index.html": page, **downloads})
            links[student] = f"{url.rstrip('/')}/{token}/index.html" if url else f"{token}/index.html"
        shutil.rmtree(site, ignore_errors=True)
        draft.rename(site)
        known = all_students(book)
        students = [known[id] for id in class_list(book, release.name)]
        rows = [[*map(inert, (s.id, s.name, s.email)), links[s.id]] for s in students if s.id in links]
        write_whole(table, for_excel(csv_text([["id", "name", "email", "link"], *rows])))
    warnings += naming(book, f"No link, as {_lacking(feedback)}", [s.id for s in students if s.id not in links])
    warnings += naming(book, "No email address", [id for id in links if not known[id].email])
    steps = [
        f"copy {site} to {url or 'a web server that does not list folders (not a public repository)'}",
        *["run this again with --url and that folder's address, to get whole links"] * (not url),
        f"send each student their link by mail merge from {table}, which must stay private",
    ]
    return Distribution(len(links), [site, table], warnings, steps)


def distribute_moodle(course: Course, book: Gradebook, release: Release, feedback: bool, max_mb: int) -> Distribution:
    """Zips for "Upload multiple feedback files in a zip", each within the site's limit on uploads."""
    rows, what = moodle_rows(book, release.name), "feedback" if feedback else "kits"
    staff, in_teams = course.out(release.name) / "staff", is_for_teams(rows.values())
    if in_teams and not feedback:
        raise PacgradeError(
            f"Moodle has {release.name} as a team assignment, so it takes files only by each group's number, and no "
            f"worksheet gives those. Send the kits by private link, with `pacgrade distribute {release.name}`."
        )
    warnings: list[str] = []
    made, reached = set[str](), set[str]()

    def noted(parcels: Iterable[Parcel]) -> Iterator[Parcel]:
        for parcel in parcels:
            made.add(parcel.student)
            yield parcel

    def entries() -> Iterator[tuple[str, bytes]]:
        teams = {student: row.team for student, row in rows.items()} if in_teams else {}
        parcels = noted(_parcels(course, book, release, feedback, warnings, teams))
        if in_teams:
            numbered = _by_team(parcels, rows, group_numbers(book, release.name, rows.values()))
        else:
            numbered = ((rows[p.student].number, [p.student], p) for p in parcels if p.student in rows)
        for number, students, (_, page, downloads) in numbered:
            reached.update(students)
            name, content = next(iter(downloads.items()), (f"{release.name}-feedback.html", page))
            # Moodle splits the name at underscores and reads only the number.
            folder = f"{'Group' if in_teams else 'Participant'}_{number}_assignsubmission_file_"
            yield f"{folder}/{name}", as_bytes(content)

    paths = []
    with exclusive(course):
        for old in staff.glob(f"moodle-{what}*.zip"):
            old.unlink()
        for number, batch in enumerate(_within(entries(), max_mb * 10**6), 1):
            paths.append(staff / f"moodle-{what}{f'-{number}' * (number > 1)}.zip")
            write_whole(paths[-1], zipped(batch))
    left_out = [id for id in class_list(book, release.name) if id not in reached]
    warnings += naming(book, "Left out, as Moodle's worksheet lacks them", [id for id in left_out if id not in rows])
    left_out = [id for id in left_out if id in rows]
    warnings += naming(book, f"Left out, as {_lacking(feedback)}", [id for id in left_out if id not in made])
    cause = "Left out, as their team has no number on Moodle or its members' pages differ; send theirs by link"
    warnings += naming(book, cause, [id for id in left_out if id in made])
    steps = [
        "upload the grades first, since Moodle takes a zip for a change to each grade" * feedback,
        "turn on 'Feedback files' in the assignment's feedback types",
        *(f"choose 'Upload multiple feedback files in a zip' and give it {path}" for path in paths),
        "before you confirm, see that each file is listed for its own team, as it is from Moodle 4.4 on" * in_teams,
        *workflow_steps(rows, f"their {what}"),
    ]
    return Distribution(len(reached), paths, warnings, [f"in Moodle, {step}" for step in steps if step])


def _by_team(
    parcels: Iterable[Parcel], rows: Mapping[str, SheetRow], numbers: Mapping[str, str]
) -> Iterator[tuple[str, list[str], Parcel]]:
    """Every member gets what is in a team's folder, so it has a page only if that is each member's own."""
    own, teams = {parcel.student: parcel for parcel in parcels}, dict[str, list[str]]()
    for student, row in rows.items():
        teams.setdefault(row.team, []).append(student)
    for team, number in numbers.items():
        pages = {own[member].page if member in own else "" for member in teams[team]}
        if len(pages) == 1 and all(pages):
            yield number, teams[team], own[teams[team][0]]


def _within(entries: Iterable[tuple[str, bytes]], most: int) -> Iterator[dict[str, bytes]]:
    batch: dict[str, bytes] = {}
    size = 0
    for name, content in entries:
        cost = len(content) + 2 * len(name) + 100  # with the zip's own records
        if batch and size + cost > most:
            yield batch
            batch, size = {}, 0
        batch[name] = content
        size += cost
    if batch:
        yield batch
