"""One student's version of an assignment."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..runtime.header import Header
from ..theory.parameters import as_parameter, from_stored
from ..theory.stream import Stream
from . import templates
from .images import with_addresses
from .problem import Problem
from .release import Edition, Release
from .task import Task


class Draw(NamedTuple):
    """One question of a variant. Its parameters are in their stored form."""

    key: str
    edition: str
    params: Mapping[str, Any]
    seed: str  # of hidden cases and option order; never shown to students

    @property
    def slot(self) -> str:
        """The problem's key in the assignment file: q2, for the question q2a."""
        return Edition.parse(self.edition).key


class Variant(NamedTuple):
    code: str
    student: str  # empty for a spare that nobody has used
    draws: list[Draw]
    owner: str = ""  # what seeded it: a spare's label, or the id in its kit, which may since have been linked

    def header(self, release: Release) -> Header:
        return Header(release.name, self.student, self.code)

    def questions(self, release: Release) -> list["Question"]:
        return [Question.from_draw(release.problem(draw.edition), draw) for draw in self.draws]

    def tasks(self, release: Release) -> list[Task]:
        return [task for question in self.questions(release) for task in question.tasks]

    def taking(self, slot: str, other: "Variant") -> "Variant":
        """This variant with one problem as another issue has it."""
        theirs = {draw.key: draw for draw in other.draws if draw.slot == slot}
        return self._replace(draws=[theirs.get(draw.key, draw) for draw in self.draws])

    def retired(self, release: Release) -> list[str]:
        """The problems that it has in an issue that was withdrawn."""
        return list(dict.fromkeys(draw.slot for draw in self.draws if release.is_retired(draw.edition)))

    def only(self, release: Release, part: str) -> "Variant":
        """With just the question that has this part, if the release knows it."""
        draws = [draw for draw in self.draws if part.startswith(f"{draw.key}_") and draw.edition in release.editions]
        return self._replace(draws=draws)


class Question:
    """A problem with one student's numbers."""

    def __init__(self, key: str, problem: Problem, params: Mapping[str, object], seed: str) -> None:
        self.key, self.problem, self.params = key, problem, params
        every: dict[str, Task] = {}
        for name, part in problem.parts.items():
            every[name] = Task(key, name, part, params, seed, problem.solution, dict(every))
        self.tasks = [every[name] for name in problem.asked]

    @classmethod
    def from_draw(cls, problem: Problem, draw: Draw) -> "Question":
        params = {name: from_stored(value) for name, value in draw.params.items()}
        for name in problem.order:
            # A fix to the wording may have added a derived parameter since this was drawn.
            if name not in params:
                params[name] = as_parameter(problem.samplers[name].draw(Stream(draw.seed), params, problem.solution))
        return cls(draw.key, problem, params, draw.seed)

    @property
    def statement(self) -> str:
        text = self.problem.file.prompt
        return with_addresses(templates.render(text, self.params), text, self.problem.source.images)

    @property
    def pictures(self) -> list[Any]:
        return [figure.picture(self.params) for figure in self.problem.file.figures.values()]
