"""`Part` is what every answer kind implements. `Task` is one part with one student's parameters."""

import contextlib
import copy
import inspect
import textwrap
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import Field

from ..errors import AuthorError
from ..mistakes import Function, Mistake, name_of
from ..runtime import forms
from ..runtime.answers import Answer, Ask, Failure, Invalid, Plain
from ..runtime.calls import results_of
from ..runtime.checks import Check, run_check
from ..runtime.plain import Converter
from ..theory.parameters import as_parameter, floats
from ..theory.stream import Stream
from . import templates
from .images import with_addresses
from .schema import Amount, Model, Text
from .solution import Solution, arguments_of, optional_arguments_of
from .web_input import Echo, Verbatim, WebInput, python_literal

T = TypeVar("T")
# Ends a variant's seed if its last options stay last. Format 1 shuffled them all, and issued letters must never move.
KEEPS_PLACES = "+"
# Runs a script as a submission is run, under the assignment's limits, and gives its answers by name.
Runner = Callable[[str, Sequence[Ask]], Mapping[str, Answer]]


class Judgement(NamedTuple):
    credit: float  # 0 to 1
    message: str = ""  # plain text that a student reads with their verdict, so it never states the key
    verdict: str = ""  # correct, partial or wrong, by credit, unless given
    mistakes: tuple[str, ...] = ()  # the known mistakes that give this answer
    picture: Mapping[str, Any] | None = None  # a counterexample, as in picture.py
    value: Any = None  # the answer as read, for later parts to carry forward


class Box(NamedTuple):
    """The space for an answer on paper. It may not depend on a secret, such as a dimension."""

    height: int = 75  # mm
    wide: bool = True
    options: int = 0  # squares to fill, lettered from A. The letters that a scan shows go to `Part.typed`
    many: bool = False  # several squares may be filled


SMALL_BOX = Box(14, wide=False)


class Task:
    def __init__(
        self,
        key: str,
        part_id: str,
        part: "Part",
        params: Mapping[str, object],
        seed: str,
        solution: Solution,
        earlier: Mapping[str, "Task"],
    ) -> None:
        self.id, self.name, self.part = part_id, f"{key}_{part_id}", part
        self.params, self.solution, self.earlier = params, solution, earlier
        self._seed, self.keeps_places = seed.removesuffix(KEEPS_PLACES), seed.endswith(KEEPS_PLACES)
        self._memo: dict[Any, Any] = {}

    @property
    def reference(self) -> Function:
        return self.solution.function(self.id)

    @property
    def mistakes(self) -> list[Mistake]:
        return [mistake for mistake in self.solution.all_mistakes if mistake.part == self.id]

    @property
    def key(self) -> Any:
        return self.memo("key", lambda: self.part.key_value(self))

    def memo(self, label: object, compute: Callable[[], T]) -> T:
        if label not in self._memo:
            self._memo[label] = compute()
        return self._memo[label]

    def stream(self, purpose: str) -> Stream:
        """The same draws on every run; streams for different purposes tell nothing about each other."""
        return Stream(self._seed, self.id, purpose)

    def value(self, name: str) -> Any:
        """A parameter, or an earlier part's key."""
        if name in self.params:
            return self.params[name]
        if name in self.earlier and self.earlier[name].key is not None:
            return self.earlier[name].key
        raise AuthorError(f"{self.solution.path}: '{name}' is neither a parameter nor an earlier part with a value.")

    def float_value(self, name: str) -> Any:
        return floats(as_parameter(self.value(name)))

    def arguments_of(self, function: Function) -> Sequence[str]:
        """What a solution's function is given. A default counts only where the problem has no value of that name."""
        if not (optional := optional_arguments_of(function)):
            return arguments_of(function)
        known = {*self.params, *self.part.provides()}
        known |= {name for name in optional if name in self.earlier and self.earlier[name].key is not None}
        return [*arguments_of(function), *(name for name in optional if name in known)]

    def call(self, function: Function, **given: Any) -> Any:
        """Call a solution's function with exact values, filled by name. Its faults become AuthorError."""
        filled = {name: given[name] if name in given else self.value(name) for name in self.arguments_of(function)}
        return self.solution.guarded(f"part '{self.id}'", lambda: self.solution.call(function, filled))

    def rounding_fault(self) -> str | None:
        """Says so if the key rests on how a library rounds floats, as a ceiling at a whole number does."""
        if self.key is None or self.reference not in self.solution.uses_floats:
            return None
        for tilt in (1e-13, -1e-13):
            twin = copy.copy(self)
            twin.solution, twin._memo = copy.copy(self.solution), {}
            twin.solution.tilt = tilt
            with contextlib.suppress(AuthorError):  # the tilt left the reference's domain
                if self.judge(self.answer_from(self.part.source(twin))).credit < 1:
                    return f"the key of '{self.id}' turned on how floats round inside NumPy or another library"
        return None

    def render(self, text: str) -> str:
        """Fill in public text, which can name parameters but never keys."""
        return with_addresses(templates.render(text, self.params), text, self.solution.images)

    @cached_property
    def worked_solution(self) -> str:
        """The reference's docstring, filled in from parameters, keys so far and the solution file's functions."""
        from ..theory.expressions import Expression

        text = inspect.getdoc(self.reference) or "" if self.solution.has(self.id) else ""
        values = dict(self.params) | {name: task.key for name, task in {**self.earlier, self.id: self}.items()}
        values = {name: value for name, value in values.items() if value is not None}

        def calc(expression: str, **extra: object) -> Any:
            return Expression(expression).evaluate(values | extra)

        filled = templates.render(text, self.solution.namespace | {"calc": calc} | values)
        return with_addresses(filled, text, self.solution.images)

    def judge(self, answer: Answer, earlier: Mapping[str, Any] = {}) -> Judgement:
        """The one way in which any answer gets its verdict."""
        if isinstance(answer, Failure):
            return Judgement(0, answer.message, answer.verdict)
        try:
            judgement = self.part.judge(self, answer, earlier)
        except Invalid as problem:
            return Judgement(0, str(problem), "invalid")
        credit = judgement.credit
        if not 0 <= credit <= 1:
            raise AuthorError(f"{self.solution.path}: part '{self.id}' gave the credit {credit}, outside 0 to 1.")
        verdict = judgement.verdict or ("correct" if credit == 1 else "partial" if credit else "wrong")
        return judgement._replace(verdict=verdict)

    def answer_from(self, source: str, ask: Ask | None = None) -> Answer:
        """Run the author's own code, as `Part.source` writes it, in this process. Never a student's."""
        ask = ask or self.part.ask(self)
        namespace: dict[str, Any] = {"open": self.solution.open_file}
        self.solution.guarded(f"the code for '{self.id}'", lambda: exec(_compiled(source), namespace))
        found = namespace[self.name]
        if ask.calls is None:
            return Converter().plain(found)
        return results_of(found, ask.calls, ask.arrays)


class Part(Model):
    """One answer. A subclass's docstring and field descriptions become the format reference."""

    kind: str  # each kind gives its name as the default, by which kind_registry.py finds it
    points: Amount = Field(1, description="What the part is worth.")
    bonus: bool = Field(False, description="Whether its points add to the score and not to the total.")
    prompt: Text = Field("", description="The question, in Markdown and LaTeX.")
    few_answers: bool = Field(False, description="Declares that many students will share a key.")

    # Keys that may be edited after release without changing what a student was asked for.
    editable: ClassVar[frozenset[str]] = frozenset({"points", "bonus", "prompt", "few_answers", "digits"})
    # Costly and alike for all students, so `release` and `verify` check each distinct set of cases once.
    exhaustive: ClassVar[bool] = False
    # Staff mark it, against `rubric`.
    marked_by_staff: ClassVar[bool] = False
    # Every answer could be tried in turn, so no verdict is shown while a student can still hand in.
    can_try_all: ClassVar[bool] = False
    # For staff who type in a paper: what the box holds, and how to type that.
    typing_help: ClassVar[tuple[str, str] | None] = None
    # Staff may give a score instead of typing in the answer.
    long_on_paper: ClassVar[bool] = False
    # Its key is a number or an array, so the report can look for slips and for copying.
    numeric: ClassVar[bool] = False

    @classmethod
    def scaffold(cls) -> tuple[str, str]:
        """The problem file and solution file with which `pacgrade new` starts a problem of this kind."""
        stem = Path(inspect.getfile(cls)).with_name("scaffolds") / cls.model_fields["kind"].default
        return Path(f"{stem}.yaml.in").read_text("utf-8"), Path(f"{stem}.py.in").read_text("utf-8")

    def check(self, solution: Solution, known: set[str]) -> None:
        """Raise ValueError for a fault that shows without a draw. `known` holds the parameters' names."""

    def templates(self) -> Iterable[str]:
        """Every text that is filled in from the parameters."""
        return [self.prompt]

    def reads(self, solution: Solution) -> set[str]:
        """Parameters that the part's other settings use."""
        return set()

    def provides(self) -> set[str]:
        """Names that its reference may take besides parameters and earlier parts."""
        return set()

    def checker_takes(self) -> set[str]:
        """The further names that `check_<part>` may take. A kind with none has no checker."""
        return set()

    def identity(self, data: Mapping[str, Any]) -> Any:
        """What of the part's YAML `data` must stay as it was issued."""
        return {key: value for key, value in data.items() if key not in self.editable}

    def unfit(self, task: Task) -> str | None:
        """Why these parameters must be drawn again, if so."""
        return None

    def arguments(self, task: Task) -> Sequence[str] | None:
        """The arguments of the student's function, or None if the answer is a variable. Others can go on paper."""
        return None

    def stub(self, task: Task) -> str:
        """The code that a student fills in."""
        arguments = self.arguments(task)
        return f"{task.name} = ..." if arguments is None else f"def {task.name}({', '.join(arguments)}):\n    ..."

    def instructions(self, task: Task) -> str:
        """Public Markdown after the prompt: the form of the answer, precision, options, examples."""
        raise NotImplementedError

    def paper_instructions(self, task: Task) -> str:
        """The same for an answer written by hand."""
        return self.instructions(task)

    def guidance(self, task: Task) -> list[str]:
        """Paragraphs on how to type such answers. A kit shows each once, before its first question."""
        return []

    def paper_box(self, task: Task) -> Box:
        return Box()

    def typed(self, task: Task, text: str) -> Plain:
        """The answer for `judge`, from text that a person typed; raises Invalid. kinds/typed.py has the readers."""
        return text

    def web_input(self, task: Task) -> WebInput:
        """The answer's box in a web page: for code, or else for text that `typed` reads."""
        if self.arguments(task) is not None:
            return WebInput("code", self.instructions(task))
        return WebInput("line" if self.paper_box(task).height < 20 else "lines", self.paper_instructions(task))

    def web_source(self, task: Task, text: str) -> str:
        """The code that a student with a kit would write for what is in that box."""
        if self.arguments(task) is not None:
            return textwrap.dedent(text).rstrip()
        try:
            value = python_literal(self.typed(task, Verbatim(text.strip())))
        except (Invalid, ValueError):  # Python refuses to write a number of thousands of digits
            value = python_literal(text)  # so that grading says what is wrong with it
        return f"{task.name} = {value}"

    def web_echo(self, task: Task, text: str) -> Echo:
        """How the text of a box that is not for code reads; raises Invalid."""
        value = self.typed(task, Verbatim(text))
        if not (outcome := run_check(self.public_check(task), value)).passed:
            raise Invalid(outcome.message)
        return Echo(f"Read as {self.answer_text(task, value)}")

    def public_check(self, task: Task) -> Check:
        """What the kit checks, as runtime/checks.py describes. It holds no key."""
        raise NotImplementedError

    def ask(self, task: Task) -> Ask:
        """What grading asks of the submission, hidden cases included."""
        return Ask(task.name)

    def sets_to_freeze(self, task: Task, frozen: Collection[str]) -> dict[str, str]:
        """Hidden cases that a release stores whole, for `FrozenSets.dealt`, apart from those named in `frozen`."""
        return {}

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        """Judge an answer that is not itself a Failure; raise Invalid for the wrong form.

        `earlier` maps earlier parts to the `value` of their judgements.
        """
        raise NotImplementedError

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        """Code that a student could hand in, which defines the answer as the key or as a known mistake."""
        raise NotImplementedError

    def key_text(self, task: Task) -> str:
        """The key as Markdown, for staff and published solutions."""
        return f"```python\n{self.source(task)}\n```"

    def answer_text(self, task: Task, answer: Plain) -> str:
        """A student's answer as plain text, for their feedback."""
        return answer if isinstance(answer, str) else forms.describe(answer, 2000)

    def rubric(self, task: Task) -> dict[str, float]:
        """Each criterion by which staff mark it, and its points."""
        return {}

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        """For the report: the answer as an example, and the label (if any) that answers like it share."""
        text = forms.describe(answer)
        return text, "" if text.endswith("...") else f"The answer {text}"

    def digits_asked(self, task: Task) -> int | None:
        """The significant digits to which a `numeric` answer is judged, or None if it is matched exactly."""
        return None

    def weaknesses(self, task: Task) -> list[str]:
        """Ways to get this variant right without understanding it. `verify` reports those that nearly always work."""
        return []

    def reference_faults(self, task: Task, run: Runner, statement: str) -> list[str]:
        """Faults that show only when altered copies of the reference are run. `statement` is all that students read."""
        return []

    def blind_spots(self, task: Task, run: Runner) -> list[str]:
        """Wrong versions of the reference that would earn full marks."""
        return []

    def key_value(self, task: Task) -> Any:
        """What later references and worked solutions get under this part's name."""
        return None

    def comparable_key(self, task: Task) -> Hashable | None:
        """Equal for two students who could copy from each other; None if keys are not compared."""
        return None

    def constant_passes(self, task: Task) -> bool:
        """Whether a function that ignores its inputs could earn full marks."""
        return False

    def passes(self, task: Task, mistake: Mistake) -> bool:
        """Whether a known mistake would earn full marks, in which case the parameters are drawn again."""
        return task.judge(task.answer_from(self.source(task, mistake))).credit == 1


def diagnosis(task: Task, matching: Sequence[Mistake]) -> Judgement:
    """Known mistakes that coincide earn the higher credit and no hint."""
    message = task.render(matching[0].hint) if len(matching) == 1 else ""
    return Judgement(max(m.credit for m in matching), message, mistakes=tuple(m.name for m in matching))


def function_source(task: Task, function: Function, arguments: Sequence[str]) -> str:
    """A student's function that does what a solution's `function` does, with their parameters filled in."""
    name = name_of(function)
    filled = (f"{a}={a if a in arguments else repr(task.float_value(a))}" for a in task.arguments_of(function))
    body = f"{task.solution.standalone(name)}\nreturn {name}({', '.join(filled)})"
    return f"def {task.name}({', '.join(arguments)}):\n{textwrap.indent(body, '    ')}"


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<key>", "exec")
