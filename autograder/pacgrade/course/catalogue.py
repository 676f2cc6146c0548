"""What problems there are. It reads only titles and kinds, so it is quick and runs no solution."""

from typing import NamedTuple

from .document import Document
from .folder import Course, read_text


class Listed(NamedTuple):
    id: str
    title: str
    kinds: list[str]


def catalogue(course: Course) -> list[Listed]:
    entries = []
    for name, path in sorted(course.problems().items()):
        document = Document(f"problems/{name}.yaml", read_text(path))
        try:
            kinds = dict.fromkeys(str(part["kind"]) for part in document.data["parts"].values())
            entries.append(Listed(name, str(document.data["title"]), list(kinds)))
        except (KeyError, TypeError, AttributeError):
            from .problem import ProblemFile

            document.validate(ProblemFile.model_validate)
            raise
    return entries
