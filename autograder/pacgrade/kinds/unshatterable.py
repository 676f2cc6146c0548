"""The upper bound of a VC proof: a function from any set that is one point too large to an impossible labelling."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from ..course.picture import point_set, with_hypothesis
from ..course.schema import Share
from ..course.task import Judgement, Task, diagnosis, function_source
from ..errors import AuthorError
from ..mistakes import Mistake
from ..runtime.answers import Answer, Ask, Failure, Invalid
from ..runtime.certificates import MAX_POINTS, labels
from ..runtime.checks import Check
from ..runtime.hypotheses.base import show_labels
from ..runtime.wire import SharedCalls
from ..theory.stream import Stream
from .course_class import ClassChoice
from .decks import Case, deck
from .proof import ProofPart, Setting

# Longer point sets are summed up, not listed.
MAX_SHOWN = 600
# Where it can, the public check stops at this many points, on which trying every labelling is still quick.
SMALL_SET = 7


class Trial(NamedTuple):
    setting: Setting
    case: Case
    result: Answer


class UnshatterablePart(ProofPart):
    """A function that takes `points`, one more than the VC dimension, and returns a labelling that the class cannot
    give. The reference and its known mistakes are such functions. With `for_each`, they also take that argument."""

    kind: str = "unshatterable"
    degenerate_credit: Share = Field(
        0.5, lt=1, description="The share earned by an answer that fails only on ties, repeats or collinear points."
    )

    editable: ClassVar[frozenset[str]] = ProofPart.editable | {"degenerate_credit"}
    exhaustive: ClassVar[bool] = True

    def provides(self) -> set[str]:
        return {"points", *self.for_each}

    def arguments(self, task: Task) -> Sequence[str]:
        return ["points", *self.for_each]

    def _setting(self, task: Task, given: Mapping[str, int]) -> Setting:
        setting = super()._setting(task, given)
        dimension = setting.hypotheses.vc_dimension
        if dimension == math.inf:
            raise AuthorError(f"Part '{task.id}': '{self.class_name}' has infinite VC dimension, so no upper bound.")
        if setting.size not in (None, dimension + 1):
            raise AuthorError(f"Part '{task.id}': {setting.preamble}size must be {dimension + 1}, not {setting.size}.")
        return setting

    def instructions(self, task: Task) -> str:
        settings, shown = self.settings(task), self.help_setting(task)
        count = f"{self.size_words(task)} points" if self.size else "one more point than the VC dimension"
        example = "".join(f"with {name} = {value}, for example, " for name, value in shown.given.items())
        text = (
            f"`points` is a list of {count}; {example}each is {shown.hypotheses.point_help}. Coordinates are small "
            "integers. Return a list with a label, +1 or -1, for each point in the order given, such that no "
            f"{shown.hypotheses.noun} gives that labelling.\n\nThe points come in any order, and may repeat or be in "
            "special position, with ties or all in a row."
        )
        if self.degenerate_credit:
            text += f" An answer that fails only on such sets earns {self.degenerate_credit:.0%} of the marks."
        for name, values in self.for_each.items():
            text += f" Grading tries {name} = {', '.join(map(str, values))}."
        if all(setting.hypotheses.exhaustive for setting in settings):
            text += " Every type of arrangement is tried."
        if settings[-1].hypotheses.break_point > MAX_POINTS:
            text += " The largest sets are too large for trying every labelling."
        return f"{text} Your function is called hundreds or thousands of times within seconds, so keep it quick."

    def public_check(self, task: Task) -> Check:
        """If the size is secret, every size is tried and one that works is enough."""
        setting = self.help_setting(task) if self.size else self.settings(task)[0]
        hypotheses = setting.hypotheses
        calls = []
        largest = SMALL_SET if hypotheses.break_point <= SMALL_SET else MAX_POINTS
        for size in [setting.size] if setting.size else range(2, largest + 1):
            points = [hypotheses.write_point(point) for point in hypotheses.example_points(size, Stream("example"))]
            form = {"reader": "certificates.labels", "length": size}
            calls.append({"args": [points, *setting.given.values()], "form": form})
        passed = "It runs and returns a labelling. Whether that labelling is impossible is checked only in grading."
        passed += "" if self.size else " So is the number of points that it must handle."
        return {"name": task.name, "calls": calls, "any": not self.size, "passed": passed}

    def ask(self, task: Task) -> Ask:
        keys = tuple((setting.choice, *setting.given.values()) for setting in self.settings(task))
        return Ask(task.name, self.guarded(task, lambda: _calls(keys)))

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        return self.guarded(task, lambda: self._judge(task, answer))

    def _judge(self, task: Task, results: Sequence[Answer]) -> Judgement:
        first = next(self._failures(task, results, degenerate=False), None)
        first = first or next(self._failures(task, results, degenerate=True), None)
        if first is None:
            return Judgement(1)
        judgement = _counterexample(first)
        varies = any(result != results[0] for result in results)
        if first.case.degenerate and varies and not deck(first.setting.choice)[0].degenerate:
            message = f"It works on every set in general position, but not on all others. {judgement.message}"
            credit = self.degenerate_credit
            judgement = judgement._replace(credit=credit, message=message, verdict="" if credit else judgement.verdict)
        matching = [] if judgement.verdict else self._matching(task, first, results)
        if not matching:
            return judgement
        known = diagnosis(task, matching)
        message = f"{judgement.message} {known.message}".strip()
        return judgement._replace(credit=max(judgement.credit, known.credit), message=message, mistakes=known.mistakes)

    def _failures(
        self, task: Task, results: Sequence[Answer], degenerate: bool, only: Setting | None = None
    ) -> Iterator[Trial]:
        """Smallest first. Lazy, because deciding a wrong answer to a large set is costly and seldom needed."""
        start = 0
        for setting in self.settings(task):
            cases = deck(setting.choice)
            own, start = results[start : start + len(cases)], start + len(cases)
            for case, result in zip(cases, own, strict=True) if only in (None, setting) else ():
                if case.degenerate == degenerate and not _holds(case, result):
                    yield Trial(setting, case, result)

    def _matching(self, task: Task, first: Trial, results: Sequence[Answer]) -> list[Mistake]:
        """Known mistakes that fail on just the sets where this answer does, among sets like its counterexample."""

        def failed(answer: Sequence[Answer]) -> list[Case]:
            return [trial.case for trial in self._failures(task, answer, first.case.degenerate, first.setting)]

        if not task.mistakes:
            return []
        own = failed(results)
        return [mistake for mistake in task.mistakes if failed(self._results_of(task, mistake)) == own]

    def _results_of(self, task: Task, mistake: Mistake) -> Sequence[Answer]:
        source = self.source(task, mistake)
        key = (source, *(setting.choice for setting in self.settings(task)))
        remembered = _remembered(key)
        if not remembered:
            remembered.extend(task.answer_from(source))
        return remembered

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        return function_source(task, mistake.function if mistake else task.reference, self.arguments(task))

    def passes(self, task: Task, mistake: Mistake) -> bool:
        results = self._results_of(task, mistake)
        return not any(next(self._failures(task, results, degenerate), None) for degenerate in (False, True))


@lru_cache(maxsize=32)
def _calls(keys: Iterable[tuple[ClassChoice, ...]]) -> SharedCalls:
    return SharedCalls([case.written, *given] for choice, *given in keys for case in deck(choice))


@lru_cache(maxsize=64)
def _remembered(key: tuple[Any, ...]) -> list[Answer]:
    """Holds a known mistake's results, which are the same for all students with one class."""
    return []


def _holds(case: Case, result: Any) -> bool:
    try:
        # Nearly every result is a labelling that someone has given before.
        return case.impossible[tuple(result)]
    except (KeyError, TypeError):
        with contextlib.suppress(Invalid):
            return not isinstance(result, Failure) and case.is_impossible(labels(result, len(case.points)))
        return False


def _counterexample(trial: Trial) -> Judgement:
    setting, case, result = trial
    hypotheses, points = setting.hypotheses, case.points
    listed = hypotheses.show_points(points)
    given = f"the points {listed}" if len(listed) <= MAX_SHOWN else f"a set of {len(points)} points"
    opening = f"{setting.preamble}Given {given}, your function"
    picture = point_set(points, None, f"The points {listed}.") if hypotheses.drawable else None
    if isinstance(result, Failure):
        return Judgement(0, f"{opening} failed. {result.message}", result.verdict, picture=picture)
    try:
        claimed = labels(result, len(points))
    except Invalid as problem:
        return Judgement(0, f"{opening} returned no labelling. {problem}", "invalid", picture=picture)
    found = hypotheses.realize_exact(points, claimed)
    if found is None or hypotheses.label(found.witness, points) != claimed:
        raise AuthorError(f"{setting.choice.path}: `find` gave a witness that does not label {listed} as asked.")
    witness = hypotheses.describe(found.witness) if len(listed) <= MAX_SHOWN else f"some {hypotheses.noun}"
    message = f"{opening} returned {show_labels(claimed)}, but {witness} gives that labelling."
    if hypotheses.drawable:
        picture = with_hypothesis(point_set(points, claimed, message), hypotheses, found.witness, points)
    return Judgement(0, message, picture=picture)
