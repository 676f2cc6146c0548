"""Which problems the course site may offer. Practice shows worked solutions, so when in doubt it offers nothing."""

import os
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from ..course.assignment import AssignmentFile
from ..course.course_file import read_course_file
from ..course.disclosure import level_for
from ..course.document import Document
from ..course.folder import BUNDLED, Course, read_text
from ..errors import PacgradeError
from ..gradebook.releases import current_releases
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from .shelf import Shelved, matching

_BANK = f"{BUNDLED / 'problems'}{os.sep}"
_built_in = cache(Shelved.read)  # these files do not change while the site runs


@lru_cache(maxsize=256)
def _uses(name: str, text: str) -> list[str]:
    # Only the problems matter here, so any zone does for times that take theirs from course.yaml.
    document = Document(f"problems/assignments/{name}.yaml", text)
    settings = document.validate(lambda data: AssignmentFile.model_validate(data | {"timezone": "UTC"}))
    return [use.use for entry in settings.problems.values() for use in entry.pool or [entry]]


class Offers:
    """As the files, the gradebook and the clock stand at this moment."""

    def __init__(self, course: Course, book: Gradebook) -> None:
        self._course, self._book, self._paths = course, book, course.problems()
        self.fault = ""  # for staff: why nothing is offered
        try:
            self._settings = read_course_file(course.root)
            self.unknown = [name for name in self._settings.practice if not matching(name, self._paths)]
            self.ids = list(dict.fromkeys(id for name in self._settings.practice for id in matching(name, self._paths)))
        except (PacgradeError, OSError) as error:
            self.fault, self.unknown, self.ids = str(error), [], []

    def _read(self, id: str) -> Shelved:
        path = self._paths[id]
        return (_built_in if str(path).startswith(_BANK) and self._course.root != BUNDLED else Shelved.read)(id, path)

    def _in_use(self) -> Iterator[tuple[Shelved, str]]:
        """Each problem whose key some student may not have yet, and why."""
        releases = current_releases(self._book)
        for name, release in releases.items():
            rule = Disclosure(self._book, release)
            published = rule.policy.published
            if not published or level_for(rule.last_deadline(), published, rule.now) != "solutions":
                why = f"{name}, which is {'still open to someone' if published else 'not published yet'}"
                for source in release.editions.values():
                    yield Shelved(source.id, source.yaml, source.solution), why
                    if source.id in self._paths:
                        yield self._read(source.id), why
        for name, path in self._course.assignments().items():
            # The bank's sample assignments are no part of a course that does not name them.
            if path.is_relative_to(self._course.root / "problems") or name in self._settings.listed:
                issued = {source.id for source in releases[name].editions.values()} if name in releases else set()
                why = f"{name}, {'in an edit that' if issued else 'which'} is not released yet"
                uses = (id for id in _uses(name, read_text(path)) if id not in issued and id in self._paths)
                yield from ((self._read(id), why) for id in uses)

    @cached_property
    def _guarded(self) -> dict[Shelved, str] | None:
        try:
            return dict(self._in_use())
        except (PacgradeError, OSError) as error:
            self.fault = str(error)
            return None

    def status(self, id: str) -> tuple[Shelved, str]:
        """A listed problem and, for staff alone, why it is withheld, if it is."""
        try:
            problem = self._read(id)
        except (PacgradeError, OSError) as error:
            return Shelved(id, "", ""), str(error)
        if self._guarded is None:
            return problem, "An assignment cannot be read, and it may use this problem."
        for other, why in self._guarded.items():
            if problem.gives_away(other):
                return problem, f"It is {'' if other.id == id else f'much like {other.id}, '}in {why}."
        return problem, ""

    def offered(self, only: str | None = None) -> list[Shelved]:
        statuses = (self.status(id) for id in self.ids if only in (None, id))
        return [problem for problem, withheld in statuses if not withheld]
