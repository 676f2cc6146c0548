"""Works out what a function part's reference gives on each case, and judges a student's results by that."""

import contextlib
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from ..course.solution import arguments_of, optional_arguments_of
from ..course.task import Judgement, Task, diagnosis
from ..errors import AuthorError
from ..mistakes import Function
from ..runtime import forms
from ..runtime.answers import Answer, Failure, Invalid
from ..runtime.calls import fresh_arguments
from ..runtime.checks import call_text
from ..runtime.plain import Converter
from ..runtime.precision import Precision
from ..runtime.results import Comparison, first_wrong
from ..runtime.wire import SharedCalls
from ..theory.parameters import as_parameter, floats
from . import noise
from .cases import Case, Inputs
from .checker import SHORT_OF_THE_TASK, read_outcome
from .randomised import Randomised, same_distribution, seeded
from .value import CARRIED, carried_answers, plain_result

CASES_TO_A_SECRET_ONE = 7
SEARCHED = 100  # further inputs that are tried for one that tells a known mistake from the key


@dataclass(frozen=True)
class Plan:
    """How a part is tested. It is the same for every student."""

    inputs: Inputs
    names: Sequence[str]  # of the inputs
    arrays: bool
    count: int
    edges: Sequence[Mapping[str, Any]]
    edge_credit: float
    results: Sequence[str]  # their names
    form: Mapping[str, Any]
    comparisons: Sequence[Comparison]
    precision: str  # in words; empty if results must be exact
    checker: Function | None
    random: Randomised | None
    shared: dict[str, Any] = field(default_factory=dict)  # the cases and calls, if no parameter changes them

    @cached_property
    def read(self) -> Callable[[Any], Any]:
        return forms.reader(self.form)

    @property
    def draws(self) -> int | None:
        return self.random.draws if self.random else None


class FailedCase(NamedTuple):
    case: Case
    result: Any
    credit: float = 0
    message: str = ""  # the checker's


@lru_cache(maxsize=256)
def _comparing(source: str) -> tuple[bool, bool]:
    """Whether the code compares numbers, and whether it rounds any."""
    return bool(re.search(r"<|(?<!-)>|\bsign\(", source)), bool(re.search(r"(ceil|floor|int|round)\(|//|%", source))


class Tester:
    def __init__(self, task: Task, plan: Plan) -> None:
        self.task, self.plan = task, plan

    def _caller(self, function: Function, own: Mapping[str, object], extra: Sequence[str] = ()) -> Callable[..., Any]:
        """`function` as the key file runs it, on the inputs and then `extra`. `own` replaces earlier parts' keys."""
        task, arrays, names = self.task, self.plan.arrays, [*self.plan.names, *extra]
        wanted = {*task.arguments_of(function), *set(extra).intersection(optional_arguments_of(function))}
        fixed = {
            name: floats(as_parameter(own[name])) if name in own else task.float_value(name)
            for name in wanted - set(names)
        }
        places = [place for place, name in enumerate(names) if name in wanted]
        order = [*(names[place] for place in places), *fixed]

        def call(arguments: Sequence[object]) -> Any:
            given = fresh_arguments([arguments[place] for place in places], arrays)
            return function(**dict(zip(order, given + fresh_arguments(list(fixed.values()), False))))

        return call

    def results_of(self, function: Function, own: Mapping[str, object] = {}) -> noise.Reference:
        """What a solution's function gives for some arguments, as read. With `draws`, that is a list of results."""
        task, plan, call = self.task, self.plan, self._caller(function, own)

        def result(arguments: list[Any]) -> Any:
            try:
                returned = call(arguments)
                if task.solution.rules == 1:
                    return plan.read(plain_result(returned))
                paired = isinstance(returned, dict) and not all(isinstance(key, str) for key in returned)
                if paired and not (plan.checker or plan.comparisons[0].unordered):
                    raise Invalid("A dict whose keys are not text is compared as pairs: say `unordered: true`.")
                return plan.read(Converter().plain(returned))
            except Exception as error:
                raise task.solution.fault(call_text(task.id, arguments), error) from error

        def sample(arguments: list[Any]) -> list[Any]:
            with seeded(task.id, arguments):
                return [result(arguments) for _ in range(plan.draws or 0)]

        return sample if plan.draws else result

    @cached_property
    def _reference(self) -> noise.Reference:
        return self.results_of(self.task.reference)

    def _case(self, arguments: list[Any], edge: bool = False) -> Case:
        expected = self._reference(arguments)
        if self.task.solution.rules > 1 and self.plan.precision and not (self.plan.checker or self.plan.draws):
            expected = noise.without_noise(self._reference, arguments, expected)
        return Case(arguments, expected, self.plan.comparisons, edge)

    def fair_case(self, arguments: list[Any]) -> Case | None:
        """None if the result turns on how floats round. A checker can allow for that itself."""
        case = self._case(arguments)
        if self.plan.checker or self.plan.draws:
            return case
        comparisons = case.comparisons
        if self.task.solution.rules > 1 and self.plan.precision and 0 in noise.leaves(case.expected):
            comparisons = _at_scales(comparisons, [noise.scale_of([case.expected, arguments])] * len(comparisons))
        if self.task.solution.rules > 1 and noise.has_cancelled(self._reference, arguments, case.expected):
            return None
        return case if noise.is_steady(self._reference, arguments, case.expected, comparisons) else None

    def _listed(self, listed: Sequence[Mapping[str, object]]) -> list[Case]:
        return [self._case(self.plan.inputs.arguments(values), edge=True) for values in listed]

    def examples(self, listed: Sequence[Mapping[str, object]]) -> list[Case]:
        return list(map(self.calibrated, self._listed(listed)))

    def trial(self) -> Case:
        """A call for the kit to try, where there is no example. Its result is not shown."""
        return next(self.plan.inputs.own(self.task, "public", self.fair_case))

    @cached_property
    def _store(self) -> dict[str, Any]:
        task, plan = self.task, self.plan
        if "alike" not in plan.shared:
            functions = [task.reference, *task.mistakes, *filter(None, [plan.checker])]
            names = {name for f in functions for name in (*arguments_of(f), *optional_arguments_of(f))}
            names |= plan.inputs.parameters | (plan.random.names() if plan.random else set())
            plan.shared["alike"] = task.solution.rules > 1 and names.isdisjoint({*task.params, *task.earlier})
        return plan.shared if plan.shared["alike"] else {}

    def _kept(self, name: str, compute: Callable[[], Any]) -> Any:
        if name not in self._store:
            self._store[name] = compute()
        return self._store[name]

    @property
    def _drawn(self) -> list[Case]:
        task, plan = self.task, self.plan
        if task.solution.rules == 1:
            own = plan.inputs.own(task, "hidden", self.fair_case)
            return self._kept("drawn", lambda: [*itertools.islice(own, plan.count), *self._listed(plan.edges)])
        edges = plan.edges
        return self._kept("drawn", lambda: plan.inputs.hidden(task, plan.count, self.fair_case) + self._listed(edges))

    @property
    def hidden(self) -> list[Case]:
        return self._kept("hidden", self._with_secret)

    @property
    def _secret_count(self) -> int:
        solution = self.task.solution
        return math.ceil(self.plan.count / CASES_TO_A_SECRET_ONE) if solution.seed and solution.rules > 1 else 0

    def _with_secret(self) -> list[Case]:
        """The secret cases are only ever added, so a slip that `verify` sees caught is caught in every course."""
        cases = self._complete()
        if not (count := self._secret_count):
            return cases
        return [*cases, *map(self.calibrated, self.plan.inputs.secret(self.task, count, self.fair_case, cases))]

    def _complete(self) -> list[Case]:
        """The drawn and listed cases, and one more for each known mistake, or a constant, that they would pass."""
        cases = list(map(self.calibrated, self._drawn))
        if self.task.solution.rules == 1 or self.plan.draws or not self.plan.names:
            return cases
        cases += [tie for tie in self._ties() if all(tie.arguments != case.arguments for case in cases)]
        wrong: list[Callable[[Sequence[Case]], bool]] = []
        if not self.plan.checker:
            wrong.append(lambda some: all(not self.miss(case, cases[0].expected) for case in some))
        wrong += [partial(self.passes, mistake) for mistake in self.task.mistakes]
        further = itertools.islice(self.plan.inputs.further(self.task, self.fair_case, cases), SEARCHED)
        while (wrong := [passes for passes in wrong if passes(cases)]) and (
            telling := next((c for c in self.cases_among(further) if not all(passes([c]) for passes in wrong)), None)
        ):
            cases.append(telling)
        return cases

    def _ties(self) -> Iterator[Case]:
        """Cases that tell < from <=: two inputs are equal, and the result jumps there. Draws seldom find one."""
        compares, rounds = _comparing(self.task.solution.standalone(self.task.id))
        for place, arguments in self.plan.inputs.ties(self.task) if compares and not self.plan.random else ():
            with contextlib.suppress(AuthorError):
                # Rounding a quotient of equal floats may go either way.
                case = None if rounds and type(arguments[place]) is float else self.fair_case(arguments)
                if case and not self.plan.checker and noise.jumps(self._reference, case.arguments, place):
                    yield self.calibrated(case)

    def cases_among(self, found: Iterator[object]) -> Iterator[Case]:
        return (self.calibrated(case) for case in found if isinstance(case, Case))

    def calibrated(self, case: Case) -> Case:
        """With the comparisons that depend on the other cases: a 0 is judged at the scale of their results."""
        plan = self.plan
        if plan.random and not plan.draws:
            cases = len(self._drawn) + self._secret_count + len(self.task.mistakes) + 1
            numbers = cases * max(1, len(noise.leaves(case.expected)))
            margin = plan.random.margin({**self.task.params, **dict(zip(plan.names, case.arguments))}, numbers)
            return case._replace(comparisons=[Comparison(Precision(absolute=margin))] * len(plan.results))
        if self.task.solution.rules == 1 or not plan.precision or 0 not in noise.leaves(case.expected):
            return case
        return case._replace(comparisons=self._scaled)

    @cached_property
    def _scaled(self) -> list[Comparison]:
        results = [case.expected for case in self._drawn]
        columns = [results] if len(self.plan.results) == 1 or self.plan.draws else list(map(list, zip(*results)))
        return _at_scales(self.plan.comparisons, list(map(noise.scale_of, columns)))

    @property
    def calls(self) -> Sequence[list[Any]]:
        times = range(self.plan.draws or 1)
        return self._kept("calls", lambda: SharedCalls(case.arguments for case in self.hidden for _ in times))

    def read(self, result: Answer) -> Any:
        try:
            return result if isinstance(result, Failure) else self.plan.read(result)
        except Invalid as problem:
            return Failure("invalid", str(problem))

    def _by_case(self, answer: Answer) -> list[Any]:
        results = list(map(self.read, answer))
        if not (draws := self.plan.draws):
            return results
        samples = [results[start : start + draws] for start in range(0, len(results), draws)]
        return [next((result for result in sample if isinstance(result, Failure)), sample) for sample in samples]

    def _agree(self, case: Case, result: Any, other: Any) -> bool:
        if self.plan.draws:
            return same_distribution(result, other, len(self.hidden))
        return first_wrong(result, other, case.comparisons) is None

    def miss(self, case: Case, result: Any, own: Mapping[str, Any] = {}) -> FailedCase | None:
        """None if this result, as read, is right."""
        if isinstance(result, Failure):
            return FailedCase(case, result)
        if not self.plan.checker:
            return None if self._agree(case, result, case.expected) else FailedCase(case, result)
        name, shown = f"check_{self.task.id}", [result, case.expected]
        if len(self.plan.results) > 1:
            shown = [tuple(fresh_arguments(results, self.plan.arrays)) for results in shown]
        try:
            outcome = self._caller(self.plan.checker, own, ("answer", "expected"))([*case.arguments, *shown])
        except Exception as error:
            if _outline(result) == _outline(case.expected):
                raise self.task.solution.fault(f"on {forms.describe(result)}, {name}", error) from error
            return FailedCase(case, result, 0, "That does not have the form or size that is asked for.")
        credit, message = read_outcome(self.task, outcome)
        return None if credit == 1 else FailedCase(case, result, credit, message)

    def passes(self, function: Function, cases: Sequence[Case]) -> bool:
        results = self.results_of(function)
        with contextlib.suppress(AuthorError):
            return not any(self.miss(case, results(case.arguments)) for case in cases)
        return False

    def constant_passes(self) -> bool:
        """Where the only input is one data set, its result is no easier to guess than a number part's key."""
        first = self.hidden[0].expected
        constants = [first] if len(self.hidden) > 1 or isinstance(first, bool) else []
        for constant in constants + list(map(self.read, ([], 0, None))) * bool(self.plan.checker):
            with contextlib.suppress(AuthorError):
                if not any(self.miss(case, constant) for case in self.hidden):
                    return True
        return False

    def _explains(self, function: Function, results: Sequence[object], own: Mapping[str, object] = {}) -> bool:
        """Whether `function` gives these results; where it raises, the student's code must fail too."""
        mistaken = self.results_of(function, own)
        returned = False
        for case, result in zip(self.hidden, results):
            try:
                theirs = mistaken(case.arguments)
            except AuthorError:
                if not isinstance(result, Failure):
                    return False
                continue
            if isinstance(result, Failure) or not self._agree(case, result, theirs):
                return False
            returned = True
        return returned

    def _follows(self, results: Sequence[object], earlier: Mapping[str, object]) -> bool:
        """Whether these results are right for the student's own earlier answers, and are not a constant."""
        own = carried_answers(self.task, earlier)
        if not own or any(isinstance(r, Failure) for r in results) or results.count(results[0]) == len(results):
            return False
        if not self.plan.checker:
            return self._explains(self.task.reference, results, own)
        carried = self.results_of(self.task.reference, own)
        with contextlib.suppress(AuthorError):
            cases = (case._replace(expected=carried(case.arguments)) for case in self.hidden)
            return not any(self.miss(case, result, own) for case, result in zip(cases, results))
        return False

    def judge(self, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        task, cases, results = self.task, self.hidden, self._by_case(answer)
        misses = [miss for case, result in zip(cases, results, strict=True) if (miss := self.miss(case, result))]
        if not misses:
            return Judgement(1)
        if self._follows(results, earlier):
            return Judgement(1, CARRIED)
        worst = self._worst(misses)
        if all(miss.case.edge for miss in misses):
            judgement = Judgement(self._credit(worst), f"Right except on edge cases. {self._reason(worst)}")
        else:
            verdict = worst.result.verdict if isinstance(worst.result, Failure) and not self._credit(worst) else ""
            summary = f"Fails on {len(misses)} of {len(cases)} inputs. " * bool(self.plan.names)
            judgement = Judgement(self._credit(worst), summary + self._reason(worst), verdict)
        if matching := [mistake for mistake in task.mistakes if self._explains(mistake, results)]:
            known = diagnosis(task, matching)
            return known._replace(message=known.message or judgement.message)
        return judgement

    def _worst(self, misses: Sequence[FailedCase]) -> FailedCase:
        """The shortest of those that earn least. One that is only out of order comes last, as that may be chance."""
        least = min(map(self._credit, misses))
        worst = [miss for miss in misses if self._credit(miss) == least]
        worst.sort(key=lambda miss: (len(repr(miss.case.arguments)), miss.case.edge))
        return next(itertools.filterfalse(self._is_reordered, worst), worst[0])

    def _is_reordered(self, miss: FailedCase) -> bool:
        if self.plan.checker or self.plan.random or not isinstance(miss.result, list):
            return False
        unordered = [comparison._replace(unordered=True) for comparison in miss.case.comparisons]
        return first_wrong(miss.result, miss.case.expected, unordered) is None

    def _credit(self, miss: FailedCase) -> float:
        return max(miss.credit, self.plan.edge_credit) if miss.case.edge else miss.credit

    def _reason(self, miss: FailedCase) -> str:
        plan, (case, result, _, message) = self.plan, miss
        shown = call_text(self.task.name, case.arguments, width=600)  # so that they can run it
        if isinstance(result, Failure):
            return f"{shown}: {result.message}"
        if plan.checker:
            return f"{shown} returned {forms.describe(result)}. {message or SHORT_OF_THE_TASK}"
        if plan.draws:
            if result.count(result[0]) == len(result):
                return f"{shown} returned {forms.describe(result[0])} every time. Does it set a seed at each call?"
            return f"{shown} gave {plan.draws:,} results with the wrong distribution, such as {forms.describe(result)}."
        index, expected = first_wrong(result, case.expected, case.comparisons) or 0, case.expected
        if len(plan.results) > 1:
            shown, result, expected = f"For {plan.results[index]}, {shown}", result[index], expected[index]
        comparison = case.comparisons[index]
        if not comparison.mixed and (shape := forms.shape_of(result)) != forms.shape_of(expected):
            return f"{shown} returned {forms.shape_words(shape)}, not {forms.shape_words(forms.shape_of(expected))}."
        if plan.random:
            why = "is further from the expected value than chance explains"
        elif self._is_reordered(miss):
            why = "has the right entries in the wrong order"
        elif comparison.precision != Precision() and any(type(leaf) is float for leaf in noise.leaves(expected)):
            why = f"is not right to {plan.precision}"
        else:
            why = "is not right"
        return f"{shown} returned {forms.describe(result)}, which {why}."


def _at_scales(comparisons: Sequence[Comparison], scales: Sequence[float]) -> list[Comparison]:
    return [each._replace(precision=each.precision.at_scale(scale)) for each, scale in zip(comparisons, scales)]


def _outline(value: object) -> Any:
    """A value's nesting, and which of its entries are numbers, text or None."""
    return noise.with_leaves(value, ("text" if isinstance(leaf, str) else leaf is None for leaf in noise.leaves(value)))
