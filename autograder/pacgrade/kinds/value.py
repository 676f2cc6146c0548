"""The judge that all kinds share whose answer is one value: key, then carried error, then known mistakes."""

import contextlib
from collections.abc import Callable, Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar

from ..course.task import Judgement, Part, Task, diagnosis
from ..errors import AuthorError
from ..mistakes import Function, Mistake, name_of
from ..runtime import forms
from ..runtime.answers import Answer, Invalid, Plain
from ..runtime.checks import Check
from ..runtime.plain import Converter
from ..theory.parameters import as_parameter
from .typed import tidied

CARRIED = "This follows from your earlier answer, so it earns its marks."
COMMON = "More than one common mistake gives this answer, so check each step of your method."
NOT_CARRIED = "This follows from your earlier answer, but that is no slip of a right one, or leaves this step too easy."


def plain_result(result: object) -> Any:
    """What a reference returned, as a plain value that the forms can read."""
    if result is None or isinstance(result, bool | str):
        return result
    if hasattr(result, "tolist"):
        return plain_result(result.tolist())
    if isinstance(result, float):
        return result
    if isinstance(result, int):
        return int(result)
    if isinstance(result, Fraction):
        return Fraction(result.numerator, result.denominator)
    if isinstance(result, Decimal) or type(result).__module__.startswith(("sympy", "mpmath")):
        return Converter().plain(result)
    if isinstance(result, list | tuple | set | frozenset):
        return [plain_result(item) for item in result]
    from ..theory import Real, to_fraction

    return to_fraction(result) if isinstance(result, Real) else result


def entries(value: object) -> list[Any]:
    return [entry for item in value for entry in entries(item)] if isinstance(value, list) else [value]


class ValuePart(Part):
    # An answer that follows from a slip is carried on, even if `carries` would refuse it by itself.
    carries_what_follows: ClassVar[bool] = False

    def form(self, task: Task) -> Mapping[str, Any]:
        """The public form of the answer, as runtime/forms.py describes."""
        raise NotImplementedError

    def literal(self, task: Task, value: Any) -> str:
        """Python source for an expected value."""
        raise NotImplementedError

    def read(self, task: Task, answer: Answer) -> Any:
        return forms.read(self.form(task), answer)

    def typed(self, task: Task, text: str) -> Plain:
        return tidied(task, text)

    def interpret(self, task: Task, result: Any) -> Any:
        """The expected value for what a reference or mistake returned; raises Invalid if it has the wrong form."""
        return self.read(task, plain_result(result))

    def accepts(self, task: Task, given: Any, expected: Any) -> bool:
        return bool(given == expected)

    def partly(self, task: Task, given: Any) -> Judgement:
        """The judgement on an answer that nothing else explains."""
        return Judgement(0)

    def carries(self, task: Task, own: Any) -> bool:
        """Whether later parts may be judged from the student's `own` wrong answer to this one."""
        return False

    def is_slip(self, task: Task, own: Any) -> bool:
        """Whether an answer that `carries` looks like an honest attempt at this part."""
        return True

    def trivial(self, task: Task, carried: Any, own: Mapping[str, Any]) -> bool:
        """Whether the student's `own` earlier answers reduce this step, whose answer is then `carried`, to nothing."""
        return False

    def expected(self, task: Task, function: Function, **given: Any) -> Any:
        try:
            return self.interpret(task, task.call(function, **given))
        except Invalid as problem:
            name = name_of(function)
            raise AuthorError(f"{task.solution.path}: '{name}' returned a value that is no answer. {problem}") from None

    def mistaken(self, task: Task, mistake: Mistake) -> Any:
        return task.memo(mistake.name + " mistake", lambda: self.expected(task, mistake))

    def key_value(self, task: Task) -> Any:
        return self.expected(task, task.reference)

    def comparable_key(self, task: Task) -> Hashable | None:
        return self.literal(task, task.key)

    def public_check(self, task: Task) -> Check:
        return {"name": task.name, "form": self.form(task)}

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        return f"{task.name} = {self.literal(task, self.mistaken(task, mistake) if mistake else task.key)}"

    def key_text(self, task: Task) -> str:
        return f"`{self.literal(task, task.key)}`"

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return self.accepts(task, self.mistaken(task, mistake), task.key)

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        key = task.key
        given = self.read(task, answer)
        if self.accepts(task, given, key):
            return Judgement(1, value=given)
        if self.follows(task, given, earlier):
            return Judgement(1, CARRIED, value=given)
        matching = self.mistakes_giving(task, given)
        judgement = diagnosis(task, matching) if matching else self.partly(task, given)
        if not matching and not judgement.credit and not judgement.verdict and self.derives(task, given, earlier):
            judgement = Judgement(0, NOT_CARRIED)
        return judgement._replace(value=given, message=judgement.message or (COMMON if matching else ""))

    def mistakes_giving(self, task: Task, given: object) -> list[Mistake]:
        return [mistake for mistake in task.mistakes if self.accepts(task, given, self.mistaken(task, mistake))]

    def derives(self, task: Task, given: Any, earlier: Mapping[str, Any]) -> bool:
        """Whether `given` is what the reference makes of the student's own earlier answers, however poor."""
        own = _own_answers(task, earlier, lambda before, part, value: part.carries(before, value))
        return self._made_from(task, given, own) is not None

    def follows(self, task: Task, given: Any, earlier: Mapping[str, Any]) -> bool:
        """Whether it derives from them, and deserves its marks for that."""
        own = carried_answers(task, earlier)
        carried = self._made_from(task, given, own)
        return carried is not None and not self.trivial(task, carried, own)

    def _made_from(self, task: Task, given: object, own: Mapping[str, object]) -> Any:
        """What the reference makes of `own`, if that is `given`."""
        # A reference need not cope with values that no correct answer gives.
        with contextlib.suppress(AuthorError):
            if any(value != task.earlier[name].key for name, value in own.items()):
                carried = self.expected(task, task.reference, **own)
                return carried if self.accepts(task, given, carried) else None
        return None


def may_carry(task: Task, own: object, earlier: Mapping[str, object]) -> bool:
    """Whether later parts are judged from the student's `own` answer to this one: a slip is, and a throwaway is not."""
    part = task.part
    if not isinstance(part, ValuePart):
        return False
    if not part.carries(task, own):
        return task.solution.rules > 1 and part.carries_what_follows and part.follows(task, own, earlier)
    if task.solution.rules == 1 or part.accepts(task, own, task.key) or part.mistakes_giving(task, own):
        return True
    return part.follows(task, own, earlier) or (not part.derives(task, own, earlier) and part.is_slip(task, own))


def carried_answers(task: Task, earlier: Mapping[str, object]) -> dict[str, Any]:
    """The student's own earlier answers that this part's reference takes, where they may be carried forward."""
    return _own_answers(task, earlier, lambda before, _, value: may_carry(before, value, earlier))


def _own_answers(
    task: Task, earlier: Mapping[str, object], counts: Callable[[Task, ValuePart, Any], bool]
) -> dict[str, Any]:
    own = {}
    for name in task.arguments_of(task.reference):
        if name in earlier and name in task.earlier:
            before = task.earlier[name]
            if isinstance(before.part, ValuePart) and counts(before, before.part, earlier[name]):
                own[name] = as_parameter(earlier[name]) if isinstance(earlier[name], int | list) else earlier[name]
    return own
