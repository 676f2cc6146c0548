"""The plain layout: a folder, a zip or loose files for each student, named by any of their aliases."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from ..gradebook.attempts import Arrival
from ..gradebook.store import Gradebook
from ..gradebook.students import known_as
from .listing import DownloadItem, is_zip
from .uploads import Upload, is_paperwork, whose

MAX_WORDS = 16

_ENDING = re.compile(r"( ?\(\d+\))?(\.(py|ipynb))?(\.[a-z]+)?$", re.IGNORECASE)
_WORD = re.compile(r"[^\s_.,()\[\]-]+")


def students_named(book: Gradebook, assignment: str, item: DownloadItem) -> set[str]:
    """A folder's name is an alias. A file's name may also have words around one, as in hw1_ab12_final.py."""
    if item.is_folder:
        return _spelt(book, item.name)
    stem = _ENDING.sub("", item.name, count=1)
    if exact := _spelt(book, stem):
        return exact
    stem = re.sub(rf"(?<![^\W_]){re.escape(assignment)}(?![^\W_])", "/", stem, flags=re.IGNORECASE)
    words = list(_WORD.finditer(stem))[:MAX_WORDS]
    spans = [(first.start(), last.end()) for index, first in enumerate(words) for last in words[index:]]
    found = {(start, end): students for start, end in spans if (students := _spelt(book, stem[start:end]))}
    # In hw1_ann-lee.py, the id ann-lee wins over the id ann.
    longest = [a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found)]
    return {student for span in longest for student in found[span]}


def _spelt(book: Gradebook, name: str) -> set[str]:
    """An id with odd characters is percent-encoded in a folder's name."""
    return ("%" in name and known_as(book, unquote(name))) or known_as(book, name)


def plain_uploads(book: Gradebook, assignment: str, items: Sequence[DownloadItem]) -> list[Upload]:
    uploads: list[Upload] = []
    loose: dict[str, Upload] = {}
    for item in items:
        students = students_named(book, assignment, item)
        if not students and is_paperwork(item):
            continue
        student, hold = whose(students, f"No student on the roster has the id, email or login '{item.name}'.")
        upload = Upload(Arrival(item.name, {}, student, hold=hold), [(item.name, item)])
        if student and not item.is_folder and not is_zip(item):
            if student in loose:
                loose[student].items += upload.items
                continue
            loose[student] = upload
        uploads.append(upload)
    return uploads
