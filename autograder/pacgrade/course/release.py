"""An assignment with the sources of all its problems: what `release` freezes and grading reads."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ..errors import AuthorError
from ..files import as_bytes
from .assignment import AssignmentFile, fixed_times
from .document import Document
from .frozen_sets import FrozenSets
from .problem import Problem, Source


class Edition(NamedTuple):
    """One problem of one issue of a key. Its text, such as q1/2/0, is how releases and draws name it."""

    key: str
    issue: int
    place: int  # in the key's pool

    def __str__(self) -> str:
        return f"{self.key}/{self.issue}/{self.place}"

    @classmethod
    def parse(cls, text: str) -> "Edition":
        key, issue, place = text.split("/")
        return cls(key, int(issue), int(place))


class Slot(NamedTuple):
    """One key of the assignment file."""

    key: str
    pick: int
    editions: list[str]  # the pool that new variants draw from; one edition unless the file has `pool`
    issue: int  # rises when the key is reissued, which gives it new editions and new numbers
    retired: int = 0  # issues up to this one are withdrawn, and work on them earns nothing

    @property
    def question_keys(self) -> list[str]:
        return [self.key] if self.pick == 1 else [self.key + chr(ord("a") + index) for index in range(self.pick)]


@dataclass(frozen=True)
class Release:
    name: str
    yaml: str
    slots: list[Slot]
    # Earlier issues' editions stay, because work done on them stays valid.
    editions: Mapping[str, Source]
    times: Mapping[str, str] | None = None  # the due date as it was read at release; see `fixed_times`
    sets: FrozenSets = FrozenSets()
    seed: str = ""  # of the hidden inputs that depend on the course secret; without one, there are none

    @cached_property
    def settings(self) -> AssignmentFile:
        return self._document.validate(lambda data: AssignmentFile.model_validate(data | self._times))

    @cached_property
    def _document(self) -> Document:
        return Document(f"problems/assignments/{self.name}.yaml", self.yaml)

    @cached_property
    def _times(self) -> dict[str, str]:
        return dict(self.times or fixed_times(self._document.data))

    @cached_property
    def _problems(self) -> dict[str, Problem]:
        return {}

    def remember(self, problems: Mapping[str, Problem]) -> None:
        self._problems.update(problems)

    def problem(self, edition: str) -> Problem:
        if edition not in self._problems:
            self._problems[edition] = Problem(self.editions[edition])
            self._problems[edition].solution.sets = self.sets
            self._problems[edition].solution.seed = self.seed
        return self._problems[edition]

    def slot(self, key: str) -> Slot:
        return next(slot for slot in self.slots if slot.key == key)

    @property
    def question_keys(self) -> list[str]:
        return [key for slot in self.slots for key in slot.question_keys]

    def editions_of(self, key: str) -> list[str]:
        """Those of every issue of a slot."""
        return [edition for edition in self.editions if Edition.parse(edition).key == key]

    def is_retired(self, edition: str) -> bool:
        key, issue, _ = Edition.parse(edition)
        return issue <= self.slot(key).retired

    def points_of(self, questions: Mapping[str, str]) -> dict[str, float]:
        """Each answer's name and points, given each question's key and edition."""
        problems = {key: self.problem(edition) for key, edition in questions.items()}
        return {f"{key}_{name}": p.parts[name].points for key, p in problems.items() for name in p.asked}

    @cached_property
    def usual_points(self) -> dict[str, float]:
        """Those of a variant that draws the first problem of each pool."""
        return self.points_of({key: slot.editions[0] for slot in self.slots for key in slot.question_keys})

    @cached_property
    def points(self) -> float:
        """The total, which leaves out `bonus_points`."""
        return round(sum(most for name, most in self.usual_points.items() if name not in self.bonus_parts), 6)

    @cached_property
    def bonus_points(self) -> float:
        return round(sum(most for name, most in self.usual_points.items() if name in self.bonus_parts), 6)

    @cached_property
    def bonus_parts(self) -> frozenset[str]:
        """The answers whose points are not in the total. A grade knows a part by its name alone."""
        if not any(source.bonus or "bonus" in source.yaml for source in self.editions.values()):
            return frozenset()  # without parsing any problem, which reading grades should not wait for
        is_bonus: dict[str, bool] = {}
        for edition in (edition for edition in self.editions if not self.is_retired(edition)):
            slot, problem = self.slot(Edition.parse(edition).key), self.problem(edition)
            for key, name in product(slot.question_keys, problem.asked):
                if is_bonus.setdefault(f"{key}_{name}", problem.parts[name].bonus) != problem.parts[name].bonus:
                    raise AuthorError(
                        f"{slot.key}: the part '{name}' is a bonus in one problem of its pool, or in one issue, and "
                        "not in another. Make them alike, or rename one."
                    )
        return frozenset(name for name, bonus in is_bonus.items() if bonus)

    @cached_property
    def part_points(self) -> dict[str, float]:
        """Every answer's name that any variant may have, in order, and its points."""
        return {
            name: points
            for slot in self.slots
            for key in slot.question_keys
            for edition in self.editions_of(slot.key)
            for name, points in self.points_of({key: edition}).items()
        }

    def data_files(self) -> dict[str, bytes]:
        """The problems' data files, which sit side by side in a kit."""
        files: dict[str, bytes] = {}
        for slot in self.slots:
            for source in (self.editions[edition] for edition in slot.editions):
                for name, content in source.files.items():
                    if files.setdefault(name, data := as_bytes(content)) != data:
                        raise AuthorError(f"Two problems of {self.name} have different files called {name}.")
        return files

    @cached_property
    def digest(self) -> str:
        """Changes when anything that could change a raw score does; the due date and title cannot."""
        settings = self.settings
        running = [settings.limits.seconds, settings.limits.memory_mb, settings.packages, settings.forbidden]
        # What format 1 lacked is left out until it is used, so that its digests, and the results under them, stand.
        slots = [slot if slot.retired else slot[:-1] for slot in self.slots]
        graded = {"name": self.name, "slots": slots, "editions": self.to_stored()["editions"]}
        # Sets that are dealt later, for a late student's class, alter nobody else's score.
        running += [dict(self.sets.added)] if self.sets.added else []
        running += [self.seed] if self.seed else []
        return hashlib.sha256(json.dumps([graded, running], sort_keys=True).encode()).hexdigest()[:16]

    def to_stored(self) -> dict[str, Any]:
        editions = {edition: asdict(source) for edition, source in self.editions.items()}
        for source in editions.values():
            _convert_files(source, _stored_file)
            for key in ("hidden_files", "close_credit", "images", "bonus"):
                if not source[key]:
                    del source[key]
            if source["rules"] == 1:
                del source["rules"]  # as format 1 stored it, so that the digest, and the results under it, stand
        slots = [slot._asdict() for slot in self.slots]
        stored = {"name": self.name, "yaml": self.yaml, "slots": slots, "editions": editions, "times": self._times}
        stored |= {"seed": self.seed} if self.seed else {}
        return stored | ({"sets": self.sets._asdict()} if any(self.sets) else {})

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> "Release":
        editions = {
            edition: Source(**_convert_files({"rules": 1, **source}, _read_file))
            for edition, source in data["editions"].items()
        }
        slots, sets = [Slot(**slot) for slot in data["slots"]], FrozenSets(**data.get("sets", {}))
        return cls(data["name"], data["yaml"], slots, editions, data.get("times"), sets, data.get("seed", ""))

    def __reduce__(self) -> tuple[object, ...]:
        return Release.from_stored, (self.to_stored(),)


def _convert_files(source: dict[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    for key in source.keys() & {"files", "hidden_files", "images"}:
        source[key] = {name: convert(content) for name, content in source[key].items()}
    return source


def _stored_file(content: str | bytes) -> str | dict[str, str]:
    return content if isinstance(content, str) else {"base64": base64.b64encode(content).decode()}


def _read_file(stored: str | Mapping[str, str]) -> str | bytes:
    return stored if isinstance(stored, str) else base64.b64decode(stored["base64"])
