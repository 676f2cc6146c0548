"""From a folder or zip, as any platform lays it out, to uploads that are matched to students."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.attempts import Arrival
from ..gradebook.shown import LateArrivals
from ..gradebook.store import Gradebook
from ..gradebook.students import MAX_LISTED, known_as
from ..gradebook.teams import RIVALS, for_members, teams_of
from ..gradebook.unseen import HEADER_NAMES
from ..grading.archives import expand
from ..grading.result import Result
from ..runtime.answers import Invalid
from ..runtime.header import find_headers
from .canvas import canvas_uploads, is_canvas_file
from .listing import DownloadItem, OnDisk, contents, is_zip, item_at, read_upload
from .moodle import is_moodle_item, moodle_uploads, with_time_checked
from .plain import plain_uploads, students_named
from .uploads import Upload, is_paperwork

MAX_WRAPPERS = 4


def read_download(
    book: Gradebook, release: Release, path: Path, from_results: bool = False, only: Collection[str] | None = None
) -> Iterator[tuple[Arrival, Result | None]]:
    """Files are read one upload at a time. The result is the autograder's own, and comes only with `from_results`."""
    with ExitStack() as stack:
        uploads = _Sorter(book, release, from_results, stack).sort(item_at(Path(path)))
        if from_results and any(upload.arrival.platform != "gradescope" for upload in uploads):
            raise PacgradeError(f"--from-results needs a Gradescope export, and {path} has no submission_metadata.yml.")
        uploads = _for_teams(book, release, uploads)
        late = LateArrivals(book, release)
        twins: dict[str, list[Upload]] = {}
        for upload in uploads:
            if upload.arrival.student:
                twins.setdefault(upload.arrival.student, []).append(upload)
        for upload in (u for u in uploads if only is None or u.arrival.student in only):
            files, unreadable = read_upload(upload.items)
            arrival = upload.arrival._replace(files=files)
            if unreadable and not from_results:
                arrival = arrival._replace(hold=f"{arrival.hold} {unreadable}".strip())
            if not arrival.student:
                arrival = arrival._replace(hold=arrival.hold + _header_hint(arrival))
            elif len(twins[arrival.student]) > 1 and not arrival.hold:
                arrival = arrival._replace(hold=_rivalry(arrival, upload, twins[arrival.student]))
            if arrival.platform == "moodle" and (release.settings.late or late.possible):
                arrival = with_time_checked(book, release, arrival)
            if arrival.student and not arrival.hold:
                group, in_zip = [arrival.student, *arrival.team], arrival.platform == "gradescope"
                if (at := arrival.submitted_at) and arrival.platform == "moodle":
                    at = late.at_the_latest(arrival.student, at)
                arrival = arrival._replace(hold=late.hold(group, at, arrival.platform_due, in_zip))
            yield arrival, upload.result


def _for_teams(book: Gradebook, release: Release, uploads: Sequence[Upload]) -> list[Upload]:
    """An upload counts for its sender's whole team. What a student sent comes before what they merely share."""
    teams, own, shared = teams_of(book, release.name), [], []
    for upload in uploads:
        team = teams.get(upload.arrival.student or "")
        first, *others = (replace(upload, arrival=a) for a in for_members(upload.arrival, team.members if team else ()))
        own.append(first)
        shared += others
    return own + shared


def _header_hint(arrival: Arrival) -> str:
    files = arrival.files
    with suppress(Invalid):
        files = expand(files)
    texts = (data.decode(errors="replace") for data in files.values() if b"# pacgrade:" in data)
    named = {header.student for text in texts for header in find_headers(text) if header.student}
    return f" {HEADER_NAMES} {', '.join(who[:100] for who in sorted(named)[:MAX_LISTED])}." if named else ""


def _rivalry(arrival: Arrival, upload: Upload, twins: Sequence[Upload]) -> str:
    for other in twins:
        if other is not upload and read_upload(other.items)[0] != arrival.files:
            if arrival.team:
                return RIVALS
            return f"It and {other.arrival.origin} both match {arrival.student}. Assign the one that counts."
    return ""


class _Sorter:
    def __init__(self, book: Gradebook, release: Release, from_results: bool, stack: ExitStack) -> None:
        self.book, self.release, self.from_results, self.stack = book, release, from_results, stack

    def sort(self, root: OnDisk) -> list[Upload]:
        name = self.release.name
        own = students_named(self.book, name, root)
        if not (root.is_folder or is_zip(root)):
            return [self._lone_file(root, own)]
        try:
            items = contents(root, self.stack)
        except Invalid as cause:
            if not own:
                raise PacgradeError(str(cause)) from None
            items = ()
        # The path is one student's own, unless it holds other students or a platform's download.
        if own and all(students_named(self.book, name, item) <= own and not _is_foreign(item) for item in items):
            return plain_uploads(self.book, name, [root])
        near = [Path(root.path).parent, *[Path(root.path)] * root.is_folder]
        uploads = self._class_in(items, near, MAX_WRAPPERS)
        if uploads is None:
            uploads = plain_uploads(self.book, name, items)
            if not uploads:
                raise PacgradeError(f"{root.path} holds no uploads. The plain layout is PATH/<student id>/<files>.")
        return uploads

    def _lone_file(self, file: OnDisk, own: set[str]) -> Upload:
        folder = Path(file.path).parent.name
        students = own or known_as(self.book, folder)
        if len(students) != 1:
            raise PacgradeError(
                f"Nothing in the name of {file.path} says whose it is. Put it in a folder named after the student's "
                "id, or give the whole download."
            )
        return Upload(Arrival(file.name if own else folder, {}, students.pop()), [(file.name, file)])

    def _class_in(self, items: Sequence[DownloadItem], near: list[Path], depth: int) -> list[Upload] | None:
        """None if nothing here, or inside a lone wrapping folder, belongs to a platform or a student."""
        if any(map(_is_gradescope_metadata, items)):
            from .gradescope_export import gradescope_uploads

            return gradescope_uploads(self.book, self.release, items, self.from_results)
        if any(map(is_moodle_item, items)):
            return moodle_uploads(self.book, self.release, items, near)
        work = [item for item in items if is_canvas_file(item) or not is_paperwork(item)]
        canvas = canvas_uploads(self.book, items, near) if 2 * sum(map(is_canvas_file, work)) >= len(work) > 0 else []
        if _any_matched(canvas):
            return canvas
        plain = plain_uploads(self.book, self.release.name, items)
        if _any_matched(plain):
            return plain
        if canvas or len(work) != 1 or not depth:
            return canvas or None
        wrapper = work[0]
        if isinstance(wrapper, OnDisk) and wrapper.is_link:
            return None
        try:
            inside = contents(wrapper, self.stack)
        except Invalid:
            return None
        deeper = [Path(wrapper.path)] if isinstance(wrapper, OnDisk) and wrapper.is_folder else []
        return self._class_in(inside, near + deeper, depth - 1)


def _is_gradescope_metadata(item: DownloadItem) -> bool:
    return item.name == "submission_metadata.yml" and not item.is_folder


def _is_foreign(item: DownloadItem) -> bool:
    return _is_gradescope_metadata(item) or is_moodle_item(item)


def _any_matched(uploads: Sequence[Upload]) -> bool:
    return any(upload.arrival.student for upload in uploads)
