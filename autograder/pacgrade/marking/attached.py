"""A written answer's attachments as a marker sees them. Students' files are decoded only in a confined process."""

import hashlib
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from queue import Empty, LifoQueue
from typing import NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..grading.archives import Files
from ..grading.attachments import Attachment, attachments_in
from ..grading.stray_prose import passage_at
from ..runtime.answers import Ask, Failure, Program
from ..runtime.forms import MAX_TEXT
from ..sandbox import Limits, Sandbox, SandboxError

MAX_BYTES = 16 << 20  # of one file
MAX_PAGES = 30  # of one file
MAX_SHOWN = 40  # attachments of one answer
SECONDS = 30  # for one answer, on the wall clock
AT_ONCE = 4  # answers being drawn; each takes a process, and one of the server's threads
KEPT_CHARACTERS = 64 << 20

_LIMITS = Limits(seconds=5, memory_mb=768, packages=("pypdfium2", "pillow_heif"))
_JPEG = re.compile(r"/9j/[A-Za-z0-9+/=]+")
_STRAY = "This part has no readable answer, but the student added this text to their file."
_DOWNLOAD = "Download it to read it."


class DrawnPages(NamedTuple):
    pages: Sequence[str] = ()  # JPEG, in base 64
    note: str = ""  # why some or all of it is not shown


class ShownAttachment(NamedTuple):
    label: str
    file: str = ""  # the uploaded file that holds it
    text: str = ""
    drawing: DrawnPages = DrawnPages()
    for_others: bool = False  # its name or place does not say that it answers this part


# One PDF often answers several questions, and markers go back and forth.
_kept: dict[bytes, DrawnPages] = {}


@lru_cache(maxsize=4)
def _idle_sandboxes(course: Course, trusted: bool) -> LifoQueue[Sandbox]:
    """Each starts when it is first used. Once closed it has no process, but need not prove itself again."""
    idle = LifoQueue[Sandbox]()
    for _ in range(AT_ONCE):
        idle.put(Sandbox(_LIMITS, trusted=trusted, protect=course.private_folders))
    return idle


@contextmanager
def _borrowed(idle: LifoQueue[Sandbox]) -> Iterator[Sandbox | None]:
    """None if all are in use, since nobody should wait behind another's slow file."""
    try:
        sandbox = idle.get_nowait()
    except Empty:
        yield None
        return
    try:
        yield sandbox
    finally:
        sandbox.close()
        idle.put(sandbox)


def shown_attachments(
    course: Course, release: Release, files: Files, part: str, labels: Sequence[str], trusted: bool
) -> list[ShownAttachment]:
    found = {one.label: one for one in attachments_in(release, files)} if labels else {}
    with _borrowed(_idle_sandboxes(course, trusted)) as sandbox:
        deadline = time.monotonic() + SECONDS

        def show(number: int, label: str) -> ShownAttachment:
            if label not in found and (passage := passage_at(files, label)):
                file, text = passage
                note = f"{_STRAY} Only its start is shown. {_DOWNLOAD}" if len(text) > MAX_TEXT else _STRAY
                return ShownAttachment(label, file, text[:MAX_TEXT], DrawnPages(note=note))
            if not (one := found.get(label)):
                return ShownAttachment(
                    label, drawing=DrawnPages(note="This file is not stored here. Open it on the platform.")
                )
            shown = ShownAttachment(label, label if label in files else label.rpartition(", cell ")[0])
            shown = shown._replace(for_others=part not in one.about)
            if number >= MAX_SHOWN:
                return shown._replace(drawing=DrawnPages(note=f"Only {MAX_SHOWN} attachments are shown. {_DOWNLOAD}"))
            if one.form == "document":
                return shown._replace(drawing=_drawing(sandbox, one, deadline))
            text = one.content.decode("utf-8-sig", "replace")
            note = f"Only the first {MAX_TEXT:,} characters are shown. {_DOWNLOAD}" * (len(text) > MAX_TEXT)
            return shown._replace(text=text[:MAX_TEXT], drawing=DrawnPages(note=note))

        return [show(*pair) for pair in enumerate(labels)]


def _drawing(sandbox: Sandbox | None, attachment: Attachment, deadline: float) -> DrawnPages:
    if len(attachment.content) > MAX_BYTES:
        return DrawnPages(note=f"It is larger than {MAX_BYTES >> 20} MB, so it is not shown. {_DOWNLOAD}")
    key = hashlib.blake2s(attachment.content).digest()
    if drawing := _kept.get(key):
        return drawing
    if not sandbox:
        return DrawnPages(note=f"{AT_ONCE} other answers are being drawn. Reload in a moment, or download it.")
    try:
        drawing = _draw(sandbox, attachment.content, deadline)
    except SandboxError:
        return DrawnPages(
            note=f"It is not shown, as this machine cannot confine it; see `pacgrade doctor`. {_DOWNLOAD}"
        )
    if time.monotonic() >= deadline:
        return drawing._replace(note=f"Not all of it could be drawn in {SECONDS} seconds. {_DOWNLOAD}")
    if sum(len(page) for kept in list(_kept.values()) for page in kept.pages) > KEPT_CHARACTERS:
        _kept.clear()
    _kept[key] = drawing
    return drawing


def _draw(sandbox: Sandbox, content: bytes, deadline: float) -> DrawnPages:
    names = [f"page_{index}" for index in range(MAX_PAGES)]
    lines = [
        Path(__file__).with_name("draw_pages.py").read_text("utf-8"),
        "work = opened()",
        "count = page_count(work)",
    ]
    lines += [f"{name} = page(work, {index})" for index, name in enumerate(names)]
    program = Program("draw_pages.py", ["\n".join(lines)], helpers={"work": content})
    answers = sandbox.run(program, [Ask(name) for name in ("count", *names)], deadline).answers
    if type(count := answers["count"]) is not int:
        locked = isinstance(count, Failure) and "password" in count.message.lower()
        cause = "It needs a password" if locked else "It is damaged, or of a kind that this page cannot show"
        return DrawnPages(note=f"{cause}. {_DOWNLOAD}")
    # A hostile file may have taken over the process, so only base 64 is let into the page.
    pages = ["".join(map(str, answers[name])) if type(answers[name]) is list else "" for name in names[:count]]
    lost = [str(number) for number, page in enumerate(pages, 1) if not _JPEG.fullmatch(page)]
    notes = [f"Too large or damaged to show: page {', '.join(lost)}."] * bool(lost)
    notes += [f"Only the first {MAX_PAGES} of its {count:,} pages are shown."] * (count > MAX_PAGES)
    return DrawnPages(list(filter(_JPEG.fullmatch, pages)), " ".join([*notes, _DOWNLOAD]) if notes else "")
