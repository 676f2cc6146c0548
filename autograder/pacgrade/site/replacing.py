"""A hand-in from the page is made of its boxes alone, which show neither an uploaded file nor a teammate's answers."""

import json
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook import attempts, drafts
from ..gradebook.store import Gradebook
from ..grading.archives import Files, expand
from ..grading.attachments import is_document
from ..grading.upload import find_candidates
from ..kit.answers import addition_of, cells_in
from ..runtime.answers import Invalid
from .standing import Standing
from .state import Site


class Clash(NamedTuple):
    """What handing in the boxes would do to the hand-in that counts."""

    attempt: int
    blank: list[str]  # parts that it answers, and whose boxes are empty
    older: list[str]  # or were last typed in before it
    newer: list[str]  # the other boxes that hold an answer
    combined: Files  # its files with the newer answers added, if that can be done


class MustChoose(PacgradeError):
    def __init__(self, clash: Clash) -> None:
        super().__init__("Nothing was handed in, since it would replace answers that are not in the page.")
        self.clash = clash


def chosen_files(site: Site, book: Gradebook, standing: Standing, files: Files, choice: str) -> Files:
    """`files` are the page's. A choice names the hand-in that it is about, so a later one makes it void."""
    clash = None if standing.sitting else _clash(site, book, standing, files)
    if not clash or choice == f"replace {clash.attempt}":
        return files
    if clash.combined and choice == f"add {clash.attempt}":
        return clash.combined
    raise MustChoose(clash)


def _clash(site: Site, book: Gradebook, standing: Standing, files: Files) -> Clash | None:
    if not (last := attempts.standing(attempts.attempts_of(book, standing.name, standing.student))[0]):
        return None
    script, stored = f"{standing.name}.py", attempts.files_of(book, last)
    cells, before = cells_in(files[script]), cells_in(stored.get(script, b""))
    if before[""] != cells[""]:  # not made by the page, so an answer may be set anywhere in it
        before = {}
    at = last.handed_in or datetime.fromisoformat(last.imported_at)
    typed = drafts.typed_since(book, standing.name, standing.student, at)
    changed = [part for part in cells if part in standing.release.part_points and cells[part] != before.get(part)]
    if before and last.origin == f"{drafts.PLATFORM}/{standing.student}" and typed.issuperset(changed):
        return None  # they have edited their own boxes
    if stored and all(path in files and is_document(path, data) for path, data in stored.items()):
        return None
    stubs = cells_in(site.script(standing.release, standing.variant, {})[script])
    report = drafts.report_of(book, last.id)
    unanswered = {one.name for one in report.outcomes if one.verdict == "unanswered"} if report else set()
    unanswered |= {part for part in stubs if before.get(part) == stubs[part]}
    filled = [part for part in changed if cells[part] != stubs.get(part)]
    blank = [part for part in changed if part not in filled and part not in unanswered]
    older = [part for part in filled if part not in typed | unanswered]
    if not (blank or older):
        return None
    newer = [part for part in filled if part not in older]
    combined: Files = {}
    # Staff may have matched what came by another route to the wrong student.
    if newer and last.platform == drafts.PLATFORM:
        with suppress(Invalid):
            combined = _with_code(standing.release, expand(stored), addition_of(cells, newer))
    return Clash(last.id, blank, older, newer, combined)


def _with_code(release: Release, files: Files, code: str) -> Files:
    """The code goes last, so its answers are the ones that count. Nothing, unless it is clear which file is graded."""
    if len(found := [one for tier in find_candidates(release, files).tiers for one in tier]) != 1:
        return {}
    path, program, _ = found[0]
    if not program.notebook:
        return {**files, path: f"{program.cells[0]}\n\n{code}".encode(errors="replace")}
    with suppress(ValueError, LookupError):
        notebook = json.loads(files[path])
        notebook["cells"].append(
            {"cell_type": "code", "metadata": {}, "source": code, "outputs": [], "execution_count": None}
        )
        return {**files, path: json.dumps(notebook).encode()}
    return {}
