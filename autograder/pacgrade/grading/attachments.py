"""Written work that is no text in the code: documents, photos, and a notebook's Markdown cells and pictures.

Where it is unclear what something answers, a person looks at it. Nothing here decodes a picture."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from ..course.release import Release
from ..runtime.answers import Invalid
from ..runtime.checks import Outcome
from ..runtime.programs import DOCUMENT_NAME, read_program
from .archives import Files
from .notebook_work import WORDS_ELSEWHERE, written_cells
from .result import PartResult

_TEXT = re.compile(r"\.(md|markdown|tex|typ|txt|html?)$", re.IGNORECASE)
_SIGNATURES = (b"%PDF-", b"\xff\xd8\xff", b"\x89PNG")
_KIT_FILES = {"handout.html", "readme.md", "readme.txt", "requirements.txt"}
_INK = re.compile(rb"/Subtype\s*/(Ink|FreeText|Stamp|Text)\b")


class Attachment(NamedTuple):
    label: str  # the file's path, and the cell if it is one
    form: Literal["document", "text"]
    content: bytes
    about: Collection[str] = ()  # the parts that it is meant for; it also stands in for any that has no other answer


Attached = Mapping[str, list[Attachment]]  # by part


def is_document(path: str, data: bytes) -> bool:
    """A PDF, picture or word processor's file, whatever it is called."""
    return bool(data and re.search(DOCUMENT_NAME, path)) or data.startswith(_SIGNATURES)


def staff_marked(release: Release) -> list[str]:
    """The parts that staff mark, in any problem of a pool."""
    return list(
        dict.fromkeys(
            f"{key}_{name}"
            for slot in release.slots
            for problem in map(release.problem, slot.editions)
            for name in problem.asked
            if problem.parts[name].marked_by_staff
            for key in slot.question_keys
        )
    )


def attachments_in(release: Release, files: Files) -> list[Attachment]:
    paths = sorted(path for path in files if not path.endswith(".py"))
    if not paths or not (written := staff_marked(release)):
        return []
    found, given = [], release.data_files()
    for path in paths:
        *folders, name = path.lower().split("/")
        data = files[path]
        if data in given.values() or _untouched_handout(name, data):
            continue
        if is_document(path, data):
            found.append(Attachment(path, "document", data, _named(release, written, name)))
        elif ".ipynb" in name:
            with suppress(Invalid):  # grading reports a notebook that it needs and cannot read
                found += _from_notebook(release, written, path, data)
        elif _TEXT.search(name) and name not in _KIT_FILES and "tests" not in folders and _is_prose(data):
            found.append(Attachment(path, "text", data, _named(release, written, name)))
    return found


def _is_prose(data: bytes) -> bool:
    return bool(data.strip()) and b"# pacgrade:" not in data.replace(b"\0", b"")


def _untouched_handout(name: str, data: bytes) -> bool:
    """Students also write on it with a tablet, whose program then adds to the file or rewrites it."""
    return name == "handout.pdf" and b"Typst" in data and data.count(b"%%EOF") == 1 and not _INK.search(data)


def mentioned(names: Collection[str], text: str) -> list[str]:
    spaced = f" {' '.join(re.findall(r'[a-z0-9]+', text.lower()))} "
    return [name for name in names if f" {name.lower().replace('_', ' ')} " in spaced]


def _named(release: Release, written: Collection[str], name: str) -> Collection[str]:
    """The written parts that a file's name speaks of. One that names no part or question is for them all."""
    if parts := mentioned(written, name):
        return parts
    keys = mentioned(release.question_keys, name)
    return of_questions(written, keys) if keys else written


def of_questions(parts: Collection[str], keys: Collection[str]) -> list[str]:
    return [part for part in parts if part.startswith(tuple(f"{key}_" for key in keys))]


def _from_notebook(release: Release, written: Collection[str], path: str, data: bytes) -> Iterator[Attachment]:
    read_program(path.rpartition("/")[2], data)  # for its limits
    keys = release.question_keys
    for cell in written_cells(data, keys, release.part_points, written):
        about = mentioned(written, cell.text) + ([cell.part] if cell.part in written else [])
        about = about or of_questions(written, [cell.question])
        label = f"{path}, cell {cell.number}"
        # Elsewhere, a plot or a remark of a few words belongs to something else.
        if cell.text and (about or len(cell.text.split()) >= WORDS_ELSEWHERE or "$" in cell.text):
            yield Attachment(label, "text", cell.text.encode(errors="replace"), about)
        if about or not (cell.is_output and cell.question):
            for number, picture in enumerate(cell.pictures, 1):
                yield Attachment(f"{label}, picture {number}", "document", picture, about)


def shared_out(found: Collection[Attachment], has_text: Mapping[str, bool]) -> Attached:
    """`has_text` says of each written part whether the code answers it. One with no answer gets what might be one."""
    shares = {}
    for part, answered in has_text.items():
        own = [one for one in found if part in one.about]
        if share := own if own or answered else list(found):
            shares[part] = share
    return shares


def with_attachments(judged: PartResult, attachments: Collection[Attachment]) -> PartResult:
    """The digest follows their content and not their names, so a mark is in doubt just when the work has changed."""
    if judged.verdict == "grader_error":
        return judged
    contents = sorted({hashlib.blake2s(one.content).hexdigest() for one in attachments})
    is_text = judged.verdict == "pending"
    digest = hashlib.blake2s(" ".join([judged.digest * is_text, *contents]).encode(), digest_size=6).hexdigest()
    labels = [one.label for one in attachments]
    return PartResult(0, judged.max_score, "pending", "Awaiting a mark.", digest, judged.answer, attached=labels)


def attached_outcome(part: str, attachments: Collection[Attachment]) -> Outcome:
    from .upload import listing

    return Outcome(part, "passed", f"A person will mark what you handed in: {listing(a.label for a in attachments)}.")
