"""Problems as their files stand now, for the preview."""

import re
from contextlib import ExitStack, suppress
from typing import NamedTuple

from ..course.folder import Course, read_text
from ..course.loader import load_assignment, load_problem, release_of
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import PacgradeError, did_you_mean
from ..grading.grader import Grader, Job, open_sandbox
from ..grading.result import Result
from ..sandbox import Sandbox

CONTEXT_LINES = 4

_PLACE = re.compile(r"\b((?:problems|solutions|classes)/[\w/-]+\.(?:ya?ml|py)):(\d+)")


class Sample(NamedTuple):
    course: Course
    release: Release
    variant: Variant
    question: Question


class Workbench(ExitStack):
    """The problems being previewed, read again when a file changes, and a sandbox for typed answers."""

    def __init__(self, course: Course, target: str) -> None:
        super().__init__()
        self.course, self.target = course, target
        if target not in (known := {*course.problems(), *course.assignments()}):
            raise PacgradeError(f"There is no problem or assignment '{target}'.{did_you_mean(target, known)}")
        self._releases: tuple[str, dict[str, Release]] = "", {}
        self._sandbox: tuple[object, Sandbox] | None = None

    def stamp(self) -> str:
        """Changes whenever a file that the preview could depend on is saved, added or removed."""
        states = []
        for folder in ("problems", "solutions", "classes"):
            for path in (self.course.root / folder).rglob("[!.]*.*"):
                # An editor may replace the file at this very moment.
                with suppress(FileNotFoundError):
                    states.append((path, (found := path.stat()).st_mtime_ns, found.st_size))
        return str(hash(frozenset(states)))

    def releases(self, stamp: str) -> dict[str, Release]:
        """Each problem as an assignment of its own, by a label."""
        if stamp != self._releases[0]:
            self._releases = stamp, self._load()
        return self._releases[1]

    def _load(self) -> dict[str, Release]:
        if self.target in self.course.problems() or self.target not in self.course.assignments():
            return {self.target: release_of(load_problem(self.course, self.target))}
        whole = load_assignment(self.course, self.target)
        return {
            slot.key + f".{number}" * (len(slot.editions) > 1): release_of(whole.problem(edition), whole)
            for slot in whole.slots
            for number, edition in enumerate(slot.editions, 1)
        }

    def _sandbox_for(self, release: Release) -> Sandbox:
        """The author's own code is trusted, but it runs apart so that an endless loop is survived."""
        settings = release.settings.limits, release.settings.packages, release.settings.forbidden
        if not self._sandbox or self._sandbox[0] != settings:
            self.close()
            self._sandbox = settings, self.enter_context(open_sandbox(release, True, ()))
        return self._sandbox[1]

    def grade(self, shown: Sample, code: str) -> Result:
        job = Job({f"{shown.release.name}.py": code.encode()}, [shown.variant], ignore_header=True)
        return Grader(shown.release, {}, self._sandbox_for(shown.release)).grade(job)


def excerpt(course: Course, message: str) -> list[tuple[int, str, bool]]:
    """The lines around the place that an error names, each with its number and whether it is the one."""
    if not (place := _PLACE.search(message)):
        return []
    path = next((root / place[1] for root in course.roots if (root / place[1]).is_file()), None)
    lines, at = read_text(path).split("\n") if path else [], int(place[2])
    return [(number, line, number == at) for number, line in enumerate(lines, 1) if abs(number - at) <= CONTEXT_LINES]
