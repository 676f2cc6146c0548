"""A course folder, and the built-in bank that it draws on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..errors import AuthorError, PacgradeError, did_you_mean

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the bank inside the package; a checkout has it at the top.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent
STATE = ".pacgrade"
MAX_FILE_BYTES = 5_000_000

_ASSIGNMENT_NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise AuthorError(f"{path}: the file is over the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AuthorError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None


def _yaml_files_in(root: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted((root / "problems").rglob("*.y*ml")):
        if not path.name.startswith("."):
            yield path.relative_to(root / "problems").with_suffix("").as_posix(), path


@cache
def _bank_files() -> list[tuple[str, Path]]:
    return list(_yaml_files_in(BUNDLED))


def solution_path(problem_id: str, path: Path) -> Path:
    """For the problem whose YAML file is at `path`, in the course or in the bank."""
    return path.parents[problem_id.count("/") + 1] / "solutions" / f"{problem_id}.py"


def read_data(path: Path) -> str | bytes:
    """A problem's data file: text as `read_text` gives it, and anything else byte for byte."""
    if path.stat().st_size <= MAX_FILE_BYTES and path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        data = path.read_bytes()
        if re.search("[\0-\b\ufffd]", data.decode("utf-8", "replace")):
            return data
    return read_text(path)


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def around(cls, start: Path | None = None) -> "Course | None":
        """The course that holds `start`. A clone of a course has problems but no state folder."""
        start = (start or Path.cwd()).resolve()
        for markers in ([STATE], ["problems", "solutions"], ["problems/assignments"]):
            for folder in (start, *start.parents):
                if all((folder / marker).is_dir() for marker in markers):
                    return cls(folder)
        return None

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        if course := cls.around(start):
            return course
        raise PacgradeError("This is not inside a course folder. Make one with `pacgrade init DIR`.")

    @classmethod
    def find_or_bank(cls) -> "Course":
        """For commands that only read problems, which work outside a course too."""
        return cls.around() or cls(BUNDLED)

    @property
    def state(self) -> Path:
        return self.root / STATE

    @property
    def private_folders(self) -> list[Path]:
        """What student code must be shown unable to read."""
        return [self.state, self.root / "out", self.root / "solutions"]

    def out(self, assignment: str) -> Path:
        return self.root / "out" / assignment

    @property
    def roots(self) -> list[Path]:
        """Where files are looked for, the course's own first."""
        return list(dict.fromkeys([self.root, BUNDLED]))

    def template(self, name: str) -> Path:
        return next(path for root in self.roots if (path := root / "student_template" / name).exists())

    def _yaml_files(self) -> list[tuple[str, Path]]:
        return [*_bank_files(), *(_yaml_files_in(self.root) if self.root != BUNDLED else ())]

    def problems(self) -> dict[str, Path]:
        """Each id and its file. The course's own problem replaces a built-in one with the same id."""
        return {name: path for name, path in self._yaml_files() if not name.startswith("assignments/")}

    def assignments(self) -> dict[str, Path]:
        return {path.stem: path for name, path in self._yaml_files() if name.startswith("assignments/")}

    def assignment_path(self, name: str) -> Path:
        known = self.assignments()
        if name not in known:
            raise PacgradeError(f"There is no problems/assignments/{name}.yaml.{did_you_mean(name, known)}")
        if not _ASSIGNMENT_NAME.fullmatch(name) or name.lower() in ("check", "tests"):
            raise PacgradeError(
                f"'{name}' names the students' files, so use letters, digits, - and _, and not 'check'."
            )
        return known[name]
