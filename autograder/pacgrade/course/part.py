"""The interface that every answer kind implements."""

import textwrap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import Field

from ..mistakes import Function, Mistake, name_of
from ..runtime.answers import Answer, Ask
from ..runtime.checks import Check
from .schema import Amount, Model, Text
from .solution import Solution

if TYPE_CHECKING:
    from .task import Task


class Judgement(NamedTuple):
    credit: float  # 0 to 1
    message: str = ""  # plain text that a student reads with their verdict, so it never states the key
    verdict: str = ""  # correct, partial or wrong, by credit, unless given
    mistakes: tuple[str, ...] = ()  # the known mistakes that give this answer
    picture: Mapping[str, Any] | None = None  # a counterexample, as in picture.py
    value: Any = None  # the answer as read, for later parts to carry forward


class Part(Model):
    """One answer. A subclass's docstring and field descriptions become the format reference."""

    kind: str
    points: Amount = Field(1, description="What the part is worth.")
    prompt: Text = Field("", description="The question, in Markdown and LaTeX.")
    few_answers: bool = Field(False, description="Declares that many students will share a key.")

    # Keys that may be edited after release without changing what a student was asked for.
    editable: ClassVar[frozenset[str]] = frozenset({"points", "prompt", "few_answers", "digits"})
    needs_reference: ClassVar[bool] = True
    # Costly and alike for all students, so `release` and `verify` check each distinct set of cases once.
    exhaustive: ClassVar[bool] = False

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

    def identity(self, data: Mapping[str, Any]) -> Any:
        """What of the part's YAML `data` must stay as it was issued."""
        return {key: value for key, value in data.items() if key not in self.editable}

    def unfit(self, task: "Task") -> str | None:
        """Why these parameters must be drawn again, if so."""
        return None

    def arguments(self, task: "Task") -> Sequence[str] | None:
        """The arguments of the student's function, or None if the answer is a variable. Others can go on paper."""
        return None

    def instructions(self, task: "Task") -> str:
        """Public Markdown after the prompt: the form of the answer, precision, options, examples."""
        raise NotImplementedError

    def paper_instructions(self, task: "Task") -> str:
        """The same for an answer written by hand."""
        return self.instructions(task)

    def public_check(self, task: "Task") -> Check:
        """What the kit checks, as runtime/checks.py describes. It holds no key."""
        raise NotImplementedError

    def ask(self, task: "Task") -> Ask:
        """What grading asks of the submission, hidden cases included."""
        return Ask(task.name)

    def judge(self, task: "Task", answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        """Judge an answer that is not itself a Failure; raise Invalid for the wrong form.

        `earlier` maps earlier parts to the `value` of their judgements.
        """
        raise NotImplementedError

    def source(self, task: "Task", mistake: Mistake | None = None) -> str:
        """Code that a student could hand in, which defines the answer as the key or as a known mistake."""
        raise NotImplementedError

    def key_text(self, task: "Task") -> str:
        """The key as Markdown, for staff and published solutions."""
        return f"```python\n{self.source(task)}\n```"

    def key_value(self, task: "Task") -> Any:
        """What later references and worked solutions get under this part's name."""
        return None

    def comparable_key(self, task: "Task") -> Hashable | None:
        """Equal for two students who could copy from each other; None if keys are not compared."""
        return None

    def constant_passes(self, task: "Task") -> bool:
        """Whether a function that ignores its inputs could earn full marks."""
        return False

    def passes(self, task: "Task", mistake: Mistake) -> bool:
        """Whether a known mistake would earn full marks, in which case the parameters are drawn again."""
        return task.judge(task.answer_from(self.source(task, mistake))).credit == 1


def diagnosis(task: "Task", matching: Sequence[Mistake]) -> Judgement:
    """Known mistakes that coincide earn the higher credit and no hint."""
    message = task.render(matching[0].hint) if len(matching) == 1 else ""
    return Judgement(max(m.credit for m in matching), message, mistakes=tuple(m.name for m in matching))


def function_source(task: "Task", function: Function, arguments: Sequence[str]) -> str:
    """A student's function that does what a solution's `function` does, with their parameters filled in."""
    name = name_of(function)
    filled = (f"{a}={a if a in arguments else repr(task.float_value(a))}" for a in task.arguments_of(function))
    body = f"{task.solution.standalone(name)}\nreturn {name}({', '.join(filled)})"
    return f"def {task.name}({', '.join(arguments)}):\n{textwrap.indent(body, '    ')}"
