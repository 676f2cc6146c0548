"""The upper bound of a VC proof: a function from any set that is one point too large to an impossible labelling."""

import math
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any, ClassVar

from pydantic import Field

from ..course.schema import Share
from ..course.task import Judgement, Task, diagnosis, function_source
from ..course.web_input import WebInput
from ..errors import AuthorError
from ..mistakes import Mistake
from ..runtime.answers import Answer, Ask
from ..runtime.certificates import MAX_POINTS
from ..runtime.checks import Check
from ..runtime.wire import SharedCalls
from .decks import Deck, PointSet, dealt, deck, frozen_name, packed
from .proof import ProofPart, Setting
from .public_sets import SMALL_SET, public_calls
from .trials import ProvablePart, Trial, counterexample, holds

UNMOVED = (
    "this upper bound was released with an earlier version's point sets. The answer fails on today's, which its "
    "classmates have not faced. See who would move with `pacgrade grade ASSIGNMENT --dry-run`, then move the whole "
    "class with `pacgrade release ASSIGNMENT --accept` and grade again."
)


class UnshatterablePart(ProvablePart):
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
        hypotheses = shown.hypotheses
        count = f"{self.size_words(task)} points" if self.size else "one more point than the VC dimension"
        example = "".join(f"with {name} = {value}, for example, " for name, value in shown.given.items())
        member = hypotheses.full_name
        if len({setting.hypotheses.full_name for setting in settings}) > 1:
            member = f"hypothesis of the class ({example}no {member})"
        text = (
            f"`points` is a list of {count}; {example}each is {hypotheses.point_help}. Return a list with a label, +1 "
            f"or -1, for each point in the order given, such that no {member} gives that labelling.\n\nThe points come "
            "in any order, and may repeat"
        )
        text += " or be in special position, with ties or all in a row." if hypotheses.continuous else "."
        if self.degenerate_credit:
            text += f" An answer that fails only on such sets earns {self.degenerate_credit:.0%} of the marks."
        if hypotheses.continuous:
            text += " Coordinates are integers, which may be large, and points may very nearly tie."
        for name, values in self.for_each.items():
            text += f" Grading tries {name} = {', '.join(map(str, values))}."
        if settings[-1].hypotheses.break_point > MAX_POINTS:
            text += " The largest sets are too large for trying every labelling."
        return f"{text} Your function is called hundreds or thousands of times within seconds, so keep it quick."

    def web_input(self, task: Task) -> WebInput:
        return super().web_input(task)._replace(settings={"provable": True})

    def public_check(self, task: Task) -> Check:
        """If the size is secret, every size is tried and one that works is enough."""
        small = [setting for setting in self.settings(task) if setting.hypotheses.break_point <= SMALL_SET]
        setting = small[-1] if self.size and small else self.settings(task)[0]
        calls = self.guarded(task, lambda: public_calls(setting.choice, secret=not self.size))
        calls = [{**call, "args": [*call["args"], *setting.given.values()]} for call in calls]
        passed = "It runs and returns a labelling. Whether that labelling is impossible is checked only in grading."
        if not self.size:
            passed += " So is the number of points that it must handle."
        elif small:
            passed = f"It gives an impossible labelling of each of {len(calls)} public sets. Grading tries many more."
        return {"name": task.name, "calls": calls, "any": not self.size, "passed": passed}

    def deck(self, task: Task, setting: Setting) -> Deck:
        return deck(setting.choice, task.solution.sets)

    def sets_to_freeze(self, task: Task, frozen: Collection[str]) -> dict[str, str]:
        choices = {frozen_name(setting.choice): setting.choice for setting in self.settings(task)}
        return {name: packed(dealt(choice)) for name, choice in choices.items() if name not in frozen}

    def _decks(self, task: Task) -> tuple[Deck, ...]:
        return task.memo("decks", lambda: tuple(self.deck(task, setting) for setting in self.settings(task)))

    def ask(self, task: Task) -> Ask:
        given = tuple(tuple(setting.given.values()) for setting in self.settings(task))
        return Ask(task.name, self.guarded(task, lambda: _calls(self._decks(task), given)))

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        return self.guarded(task, lambda: self._judge(task, answer))

    def _judge(self, task: Task, results: Sequence[Answer]) -> Judgement:
        first = self.first_failure(task, results)
        if first is None:
            return Judgement(1)
        if task.solution.rules == 1 and not self._mostly_fails(task, results):
            raise AuthorError(UNMOVED)
        judgement = counterexample(first)
        varies = any(result != results[0] for result in results)
        if first.case.degenerate and varies and not self.deck(task, first.setting)[0].degenerate:
            message = f"It passed the sets in general position that were tried, but not all others. {judgement.message}"
            credit = self.degenerate_credit
            judgement = judgement._replace(credit=credit, message=message, verdict="" if credit else judgement.verdict)
        matching = [] if judgement.verdict else self._matching(task, first, results)
        if not matching:
            return judgement
        known = diagnosis(task, matching)
        message = f"{judgement.message} {known.message}".strip()
        return judgement._replace(credit=max(judgement.credit, known.credit), message=message, mistakes=known.mistakes)

    def _mostly_fails(self, task: Task, results: Sequence[Answer]) -> bool:
        """Whether it is so plainly wrong in general position that no choice of sets could matter."""
        tried = [(case, result) for case, result in zip(self._decks(task)[0], results) if not case.degenerate][:60]
        return 3 * sum(not holds(case, result) for case, result in tried) > len(tried)

    def first_failure(self, task: Task, results: Sequence[Answer]) -> Trial | None:
        passing = _passing(self._decks(task))
        if results in passing:
            return None
        first = next(self._failures(task, results, False), None) or next(self._failures(task, results, True), None)
        # False is a label and 0 is not, though they are equal.
        if first is None and all(type(result) is list and False not in result for result in results):
            passing.appendleft(results)
        return first

    def _failures(
        self, task: Task, results: Sequence[Answer], degenerate: bool, only: Setting | None = None
    ) -> Iterator[Trial]:
        """Smallest first. Lazy, because deciding a wrong answer to a large set is costly and seldom needed."""
        start = 0
        for setting, cases in zip(self.settings(task), self._decks(task)):
            own, start = results[start : start + len(cases)], start + len(cases)
            for case, result in zip(cases, own, strict=True) if only in (None, setting) else ():
                if case.degenerate == degenerate and not holds(case, result):
                    yield Trial(setting, case, result)

    def _matching(self, task: Task, first: Trial, results: Sequence[Answer]) -> list[Mistake]:
        """Known mistakes that fail on just the sets where this answer does, among sets like its counterexample."""

        def failed(answer: Sequence[Answer]) -> Iterator[PointSet]:
            return (trial.case for trial in self._failures(task, answer, first.case.degenerate, first.setting))

        return [
            mistake
            for mistake in task.mistakes
            if all(own is known for own, known in zip_longest(failed(results), failed(self._results_of(task, mistake))))
        ]

    def _results_of(self, task: Task, mistake: Mistake) -> Sequence[Answer]:
        source = self.source(task, mistake)
        key = (source, *self._decks(task))
        remembered = _remembered(key)
        if not remembered:
            remembered.extend(task.answer_from(source))
        return remembered

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        return function_source(task, mistake.function if mistake else task.reference, self.arguments(task))

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return self.first_failure(task, self._results_of(task, mistake)) is None


@lru_cache(maxsize=32)
def _calls(decks: Sequence[Deck], given: Sequence[Sequence[int]]) -> SharedCalls:
    return SharedCalls([case.written, *arguments] for cases, arguments in zip(decks, given) for case in cases)


@lru_cache(maxsize=32)
def _passing(decks: Sequence[Deck]) -> deque[Sequence[Answer]]:
    """The last few results that passed. Right answers often agree on every set, and comparing is quick."""
    return deque(maxlen=4)


@lru_cache(maxsize=64)
def _remembered(key: tuple[Any, ...]) -> list[Answer]:
    """Holds a known mistake's results, which are the same for all students with one class."""
    return []
