"""The inputs on which a student's function is tested."""

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..course.samplers import Sampler, check_names, draw_order, hashable, holds, is_random
from ..course.solution import Solution
from ..course.task import Task
from ..errors import AuthorError
from ..runtime.results import Comparison
from ..theory.parameters import floats
from ..theory.stream import AimedStream, Stream
from .noise import leaves

MAX_ATTEMPTS = 2000
MAX_REPEATS = 100  # after so many inputs that were drawn before, there are taken to be no others
AIMED_ATTEMPTS = 8

Aim = tuple[float, float]
LOW, HIGH, ANY_SCALE = (0.0, 0.0), (1.0, 1.0), (0.0, 1.0)


class Case(NamedTuple):
    arguments: list[Any]
    expected: Any
    comparisons: Sequence[Comparison]  # one for each result
    edge: bool = False


# The case for some arguments, or None if they would be unfair. It raises AuthorError where the reference does.
CaseMaker = Callable[[list[Any]], Case | None]


class Inputs:
    """A part's samplers and rules. Draws are the same for the whole class, so equal code earns equal marks."""

    def __init__(
        self, samplers: Mapping[str, Sampler], require: Sequence[Any], known: set[str], solution: Solution
    ) -> None:
        for name in sorted(known & set(samplers)):
            raise ValueError(f"the input '{name}' has the name of a parameter")
        self._samplers, self._require, self._order = samplers, require, draw_order(samplers, known, solution)
        named = {name for rule in require for name in rule.names}
        check_names(named, {*known, *samplers})
        self.parameters = known & named.union(*(sampler.names(solution) for sampler in samplers.values()))
        self._real = {name for name, sampler in samplers.items() if sampler.continuous and solution.rules > 1}
        self._varies = any(is_random(sampler, solution) for sampler in samplers.values())
        self._drawn: dict[Hashable, list[Any] | None] = {}

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        return [(_real if name in self._real else floats)(values[name]) for name in self._samplers]

    def _draw(
        self, task: Task, stream_for: Callable[[str], Stream], tie: tuple[str, str] | None = None
    ) -> list[Any] | None:
        values = dict(task.params)
        for name in self._order:
            try:
                values[name] = self._samplers[name].draw(stream_for(name), values, task.solution)
            except (ValueError, TypeError) as error:
                raise AuthorError(f"cannot draw the input '{name}' of part '{task.id}': {error}") from error
        if tie:
            name, other = tie
            if not (shared := [*filter(self._samplers[name].can_give, leaves(values[other]))]):
                return None
            values[name] = shared[len(shared) // 2]
        return self.arguments(values) if all(holds(rule, values) for rule in self._require) else None

    def _shared(self, task: Task, aims: Mapping[str, Aim], *labels: Hashable) -> list[Any] | None:
        """Each input has a stream of its own, so one that reads a parameter does not move the others."""
        if labels in self._drawn:
            return self._drawn[labels]
        arguments = self._draw(task, lambda name: AimedStream(aims.get(name), task.id, name, *labels))
        if not self.parameters:
            self._drawn[labels] = arguments
        return arguments

    def own(self, task: Task, purpose: str, make: CaseMaker) -> Iterator[Case]:
        """Cases from the student's own seed: the kit's trial call, and the hidden ones under rules 1."""
        stream = task.stream(purpose)
        for _ in range(MAX_ATTEMPTS):
            if (arguments := self._draw(task, lambda _: stream)) is not None and (case := make(arguments)):
                yield case
        raise _too_few(task)

    def hidden(self, task: Task, count: int, make: CaseMaker) -> list[Case]:
        """Both ends of every range, then `count` more: spread over the orders of magnitude, at corners, and plain."""
        if not self._varies:
            if (only := self._shared(task, {}, "only")) is None or not (case := make(only)):
                raise _too_few(task)
            return [case]
        cases: dict[Hashable, Case] = {}

        def take(arguments: list[Any] | None) -> bool:
            if arguments is not None and (mark := hashable(arguments)) not in cases and (case := make(arguments)):
                cases[mark] = case
            return arguments is not None and mark in cases

        def take_aimed(aims: Mapping[str, Aim], *labels: Hashable) -> bool:
            try:
                return take(self._shared(task, aims, *labels))
            except AuthorError:
                return False  # an extreme that the reference does not cover; `verify` reports it

        for slot, aims in enumerate(self._aims(task, max(count // 2, min(count, 6)))):
            if not take_aimed(aims, slot):
                for name in self._samplers:  # the aims clash with a rule, so each is tried apart from the others
                    alone = dict.fromkeys(aims, ANY_SCALE) | {name: aims[name]}
                    any(take_aimed(alone, slot, name, attempt) for attempt in range(AIMED_ATTEMPTS))
        # Any two inputs' places differ in some bit, so each is high once where the other is low.
        for bit, low in itertools.product(range((len(self._samplers) - 1).bit_length()), (0, 1)):
            ends = {name: LOW if (place >> bit) % 2 == low else HIGH for place, name in enumerate(self._samplers)}
            take_aimed(ends, "corner", bit, low)
        repeats = 0
        for attempt in range(MAX_ATTEMPTS):
            if (before := len(cases)) >= count + 2 or repeats == MAX_REPEATS:
                break
            repeats += take(self._shared(task, {}, "plain", attempt)) and len(cases) == before
        if len(cases) < count and not repeats:
            raise _too_few(task)
        return list(cases.values())

    def ties(self, task: Task) -> list[tuple[int, list[Any]]]:
        """Arguments in which a number, whose place is given, equals another input or one of its entries."""
        if "ties" not in self._drawn or self.parameters:
            needed = set().union(*(sampler.names(task.solution) for sampler in self._samplers.values()))
            found: dict[frozenset[str], tuple[int, list[Any]]] = {}
            for tie, attempt in itertools.product(itertools.permutations(self._samplers, 2), range(AIMED_ATTEMPTS)):
                if tie[0] not in needed and frozenset(tie) not in found:
                    with contextlib.suppress(AuthorError):
                        if arguments := self._draw(task, partial(Stream, task.id, "tie", attempt), tie):
                            found[frozenset(tie)] = [*self._samplers].index(tie[0]), arguments
            self._drawn["ties"] = list(found.values())
        return self._drawn["ties"] or []

    def secret(self, task: Task, count: int, make: CaseMaker, known: Sequence[Case]) -> list[Case]:
        """Up to `count` more, from the release's seed, so that nobody can list them all and look their results up."""
        seen, cases, repeats = {hashable(case.arguments) for case in known}, list[Case](), 0
        for attempt in range(MAX_ATTEMPTS if self._varies else 0):
            if len(cases) == count or repeats == MAX_REPEATS:
                break
            # `verify` has not seen these, so one that the reference does not cover must not stop a release.
            with contextlib.suppress(AuthorError):
                if (arguments := self._shared(task, {}, task.solution.seed, attempt)) is None:
                    continue
                if (mark := hashable(arguments)) in seen:
                    repeats += 1
                    continue
                seen.add(mark)
                cases += filter(None, [make(arguments)])
        return cases

    def _aims(self, task: Task, scales: int) -> list[dict[str, Aim]]:
        if ("aims", scales) not in self._drawn:
            bands = [(index / scales, (index + 1) / scales) for index in range(scales)]
            columns = [[LOW, HIGH, *Stream(task.id, name).shuffled(bands)] for name in self._samplers]
            self._drawn["aims", scales] = [dict(zip(self._samplers, row)) for row in zip(*columns)]
        return self._drawn["aims", scales] or []

    def further(self, task: Task, make: CaseMaker, known: Sequence[Case]) -> Iterator[Case | AuthorError | None]:
        """What endless other draws give, at every scale and with any mixture of ends. A repeat gives None."""
        seen = {hashable(case.arguments) for case in known}
        for number in itertools.count() if self._varies else ():
            choices = Stream(task.id, "further", number)
            aims: list[Aim | None] = [None] if number % 3 == 0 else [ANY_SCALE, ANY_SCALE, ANY_SCALE, None, LOW, HIGH]
            try:
                arguments = self._draw(task, lambda name: AimedStream(choices.choice(aims), name, choices.random()))  # noqa: B023
            except AuthorError:
                arguments = None
            if arguments is None or (mark := hashable(arguments)) in seen:
                yield None
                continue
            seen.add(mark)
            try:
                yield make(arguments)
            except AuthorError as error:
                yield error


def _real(value: object) -> Any:
    """An array of ints would refuse a student's `w -= step`, only because its entries happen to be whole."""
    value = floats(value)
    return [_real(item) for item in value] if type(value) is list else float(value) if type(value) is int else value


def _too_few(task: Task) -> AuthorError:
    return AuthorError(
        f"{MAX_ATTEMPTS:,} draws gave too few cases for part '{task.id}'. Its `require` rarely holds, or its "
        "result turns on how floats round."
    )
