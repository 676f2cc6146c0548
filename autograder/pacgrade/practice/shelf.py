"""Problems as their files stand now, read without running anything."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..course.document import Document
from ..course.folder import read_text, solution_path
from ..errors import AuthorError, PacgradeError, did_you_mean

_TOPICS = {"vc": "VC dimension", "code": "Programming", "": "Other problems"}
_PHRASE_WORDS = 4
# The share of the shorter file's phrases that makes a copy. No two problems of the bank share so many.
COPIED_STATEMENT, COPIED_SOLUTION = 0.75, 0.55


class Shelved(NamedTuple):
    id: str
    yaml: str
    solution: str

    @classmethod
    def read(cls, id: str, path: Path) -> "Shelved":
        solution = solution_path(id, path)
        return cls(id, read_text(path), read_text(solution) if solution.is_file() else "")

    @property
    def title(self) -> str:
        return _title(self.yaml) or self.id

    @property
    def topic(self) -> str:
        folder = self.id.partition("/")[0] if "/" in self.id else ""
        return _TOPICS.get(folder) or folder.replace("-", " ").replace("_", " ").capitalize()

    def gives_away(self, other: "Shelved") -> bool:
        """Whether it is the other problem, or a copy of it that may have been renamed, cut or edited."""
        return (
            self.id == other.id
            or _shared(self.yaml, other.yaml) >= COPIED_STATEMENT
            or _shared(self.solution, other.solution) >= COPIED_SOLUTION
        )


@lru_cache(maxsize=2048)
def _title(yaml: str) -> str:
    try:
        return " ".join(str(Document("", yaml).data["title"]).split())
    except (AuthorError, KeyError, TypeError):
        return ""


@lru_cache(maxsize=4096)
def _phrases(text: str) -> frozenset[int]:
    """Numbers are left out, since those are what a copy changes first."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return frozenset(
        hash(tuple(words[at : at + _PHRASE_WORDS])) for at in range(max(len(words) - _PHRASE_WORDS, 0) + 1)
    )


@lru_cache(maxsize=1 << 16)
def _shared(one: str, other: str) -> float:
    mine, theirs = _phrases(one), _phrases(other)
    return len(mine & theirs) / min(len(mine), len(theirs))


def matching(name: str, known: Collection[str]) -> list[str]:
    """The problem with this id, or those in this folder."""
    name = name.rstrip("/")
    return sorted(id for id in known if id.startswith(name) and id[len(name) : len(name) + 1] in ("", "/"))


def named(names: Iterable[str], known: Collection[str]) -> list[str]:
    ids: list[str] = []
    for name in names:
        if not (found := matching(name, known)):
            hint = did_you_mean(name, {*known, *(id.partition("/")[0] for id in known)})
            raise PacgradeError(f"There is no problem or folder of problems '{name}'.{hint}")
        ids += found
    return list(dict.fromkeys(ids))
