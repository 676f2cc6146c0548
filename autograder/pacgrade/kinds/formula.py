"""A closed form typed as text, alone or as a step of a derivation."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field, model_validator

from ..course.schema import Model, fault_at
from ..course.task import Box, Judgement, Task
from ..errors import AuthorError, did_you_mean
from ..mistakes import Function
from ..runtime.answers import Answer, Invalid, Plain
from ..theory import formulas
from ..theory.expressions import Expression, ExpressionError
from ..theory.formulas import Domain, Formula, Variable
from .value import ValuePart

NEARLY = Fraction(1, 1000)
SHORT_NAMES = {"eps": "epsilon", "lam": "lambda"}
GREEK = {"alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "kappa", "lambda", "mu", "nu", "pi", "rho"}
GREEK |= {"sigma", "tau", "phi", "psi", "omega"}


def _ends(value: Any) -> Any:
    if not (isinstance(value, list) and len(value) == 2 and all(isinstance(end, int | Fraction) for end in value)):
        raise ValueError("expected two numbers, as in [0, 1]")
    if value[0] >= value[1]:
        raise ValueError("the first end must be below the second")
    return tuple(Fraction(end.numerator, end.denominator) for end in value)


Ends = Annotated[Any, BeforeValidator(_ends)]
Words = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v, str | list[str])]


class Range(Model):
    """The values of a variable at which formulas are compared."""

    real: Ends = Field(None, description="Real numbers strictly between two ends.")
    integer: Ends = Field(None, description="Whole numbers, both ends included.")

    @model_validator(mode="after")
    def _one_kind(self) -> "Range":
        if (self.real is None) == (self.integer is None):
            raise ValueError("give either real: [low, high] or integer: [low, high]")
        if any(end.denominator != 1 for end in self.integer or ()):
            raise fault_at("integer", "the ends must be whole numbers")
        return self

    def variable(self, name: str) -> Variable:
        low, high = self.real or self.integer
        return Variable(name, low, high, whole=self.real is None)


class FormulaPart(ValuePart):
    """A formula typed as text and compared by its values. The reference returns the text of one."""

    kind: str = "formula"
    variables: dict[str, Range] = Field({}, description="Each variable's range. A step inherits those of `of`.")
    where: Words = Field((), description="Conditions on the variables, such as `k <= n`.")
    wrt: Words = Field((), description="The variable being estimated, or several. A step inherits it.")
    up_to: Literal["constant", "factor"] | None = Field(
        None, description="Accepts an additive constant, or a positive factor, that does not depend on `wrt`."
    )
    step: Literal["log", "negative-log", "derivative", "root"] | None = Field(
        None, description="How the answer follows from `of`, so that an error there is carried forward."
    )
    of: Words = Field((), description="The earlier formula part. A logarithm may be of several, multiplied.")

    editable = ValuePart.editable | {"up_to"}
    typing_help = ("A formula", "N1 ln(phi) + N0 ln(1 - phi)")

    @model_validator(mode="after")
    def _consistent(self) -> "FormulaPart":
        if bool(self.step) != bool(self.of):
            raise ValueError("'step' and 'of' go together")
        if len(self.of) > 1 and self.step in ("derivative", "root"):
            raise fault_at("of", f"a {self.step} is of one part")
        for name in self.variables:
            if not (name.isidentifier() and name.isascii()):
                raise fault_at("variables", f"'{name}' cannot name a variable; use letters, digits and _")
        for condition in self.where:
            try:
                Expression(condition)
            except ExpressionError as problem:
                raise fault_at("where", str(problem)) from None
        return self

    def domain(self, task: Task) -> Domain:
        return task.memo("domain", lambda: task.solution.guarded(f"part '{task.id}'", lambda: self._domain(task)))

    def _domain(self, task: Task) -> Domain:
        sources = [self._source(task, name).domain for name in self.of]
        variables = {variable.name: variable for source in sources for variable in source.variables}
        variables |= {name: values.variable(name) for name, values in self.variables.items()}
        wrt = self.wrt or tuple(dict.fromkeys(name for source in sources for name in source.wrt))
        conditions = [condition for source in sources for condition in source.conditions]
        for name in wrt:
            if name not in variables:
                raise ValueError(f"wrt names '{name}', which is not a variable.{did_you_mean(name, variables)}")
        if self.step in ("derivative", "root") and (len(wrt) != 1 or variables[wrt[0]].whole):
            raise ValueError(f"a {self.step} needs wrt to name one real variable")
        if self.step == "root":
            del variables[wrt[0]]
            conditions, wrt = [text for text in conditions if wrt[0] not in Expression(text).names], ()
        domain = Domain(tuple(variables.values()), (*conditions, *self.where), wrt)
        formulas.pairs(domain)
        return domain

    def _source(self, task: Task, name: str) -> Formula:
        if name not in task.earlier or not isinstance(task.earlier[name].part, FormulaPart):
            raise ValueError(f"'{name}' is not an earlier formula part.{did_you_mean(name, task.earlier)}")
        return task.earlier[name].key

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "formulas.formula", "variables": list(self.domain(task).names)}

    def read(self, task: Task, answer: Answer) -> Formula:
        given = formulas.formula(super().read(task, answer), self.domain(task))
        if len(given.failures()) == formulas.POINTS:
            raise Invalid(f"The formula has no value: {given.failures()[0]}.")
        return given

    def expected(self, task: Task, function: Function, **given: Any) -> Formula:
        found = super().expected(task, function, **given)
        if 2 * len(found.failures()) > formulas.POINTS:
            raise AuthorError(
                f"{task.solution.path}: part '{task.id}': {found.text} has no value on most of its domain: "
                f"{found.failures()[0]}. Narrow the variables' ranges or add a `where`."
            )
        return found

    def interpret(self, task: Task, result: Any) -> Formula:
        return super().interpret(task, result.text if isinstance(result, Formula) else result)

    def unfit(self, task: Task) -> str | None:
        if self.step and not self._follows_from(task.key, [task.earlier[name].key for name in self.of]):
            fault = f"{task.key.text} is not the {self.step} of {', '.join(self.of)}"
            raise AuthorError(f"{task.solution.path}: part '{task.id}': {fault}.")
        return None

    def literal(self, task: Task, value: Formula) -> str:
        return f'"{" ".join(value.text.split())}"'

    def key_text(self, task: Task) -> str:
        return f"`{task.key.text}`"

    def comparable_key(self, task: Task) -> Hashable | None:
        return None

    def instructions(self, task: Task) -> str:
        how = "as text in quotes, with `*`, `/`, `^`, `ln(...)`, `exp(...)` and so on"
        return f"Give a formula {how}. {self._rules(task, _typed)} Keep constants exact."

    def paper_instructions(self, task: Task) -> str:
        return f"Give a formula. {self._rules(task, _handwritten)}"

    def paper_box(self, task: Task) -> Box:
        return Box(19)

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        return super().wrong_answer(task, answer.replace(" ", "") if isinstance(answer, str) else answer)

    def _rules(self, task: Task, spelt: Callable[[str], str]) -> str:
        names, wrt = ([*map(spelt, names)] for names in (self.domain(task).names, self.domain(task).wrt))
        vocabulary = f"It may use {_listed(names)}." if names else "It has no variables."
        if not self.up_to:
            return vocabulary
        noun = "terms" if self.up_to == "constant" else "positive factors"
        what = f"{noun} that do not depend on {_listed(wrt)}" if wrt else f"constant {noun}"
        return f"{vocabulary} You may leave out {what}."

    def accepts(self, task: Task, given: Formula, expected: Formula) -> bool:
        return _matches(given, expected, self.up_to)

    def partly(self, task: Task, given: Formula) -> Judgement:
        if formulas.agree(given.profile(self.up_to), task.key.profile(self.up_to), NEARLY):
            return Judgement(0, "It is close but not equal. Did you round a constant?")
        if len(given.failures()) > len(task.key.failures()):
            return Judgement(0, f"For some allowed values it has no value: {given.failures()[0]}.")
        return Judgement(0)

    def carries(self, task: Task, own: Formula) -> bool:
        return self.accepts(task, own, task.key) or _is_comparable(own, task.key)

    def trivial(self, task: Task, carried: Formula, own: Mapping[str, Any]) -> bool:
        return not _is_comparable(carried, task.key)

    def follows(self, task: Task, given: Formula, earlier: Mapping[str, Any]) -> bool:
        if not self.step:
            return super().follows(task, given, earlier)
        sources = []
        for name in self.of:
            before, own = task.earlier[name], earlier.get(name)
            if own is not None and not cast(FormulaPart, before.part).carries(before, own):
                return False
            sources.append(own or before.key)
        # If their derivative vanishes at the key, another of its roots is their own new mistake.
        if self.step == "root" and self._follows_from(task.key, sources):
            return False
        return self._follows_from(given, sources) and not self.trivial(task, given, earlier)

    def _follows_from(self, result: Formula, sources: Sequence[Formula]) -> bool:
        wrt = self.wrt or sources[0].domain.wrt
        return _is_step(self.step, result, tuple(sources), wrt[0] if wrt else "", self.up_to)


@lru_cache(maxsize=1024)
def _matches(given: Formula, expected: Formula, up_to: str | None) -> bool:
    return formulas.agree(given.profile(up_to), expected.profile(up_to))


@lru_cache(maxsize=512)
def _is_step(step: str, result: Formula, sources: tuple[Formula, ...], wrt: str, up_to: str | None) -> bool:
    if step == "root":
        return formulas.is_root(result, sources[0], wrt)
    if step == "derivative":
        expected = formulas.derivative(sources[0], wrt)
    else:
        expected = formulas.logarithm(sources, 1 if step == "log" else -1)
    return formulas.agree(result.profile(up_to), formulas.profile(expected, result.domain, up_to))


@lru_cache(maxsize=512)
def _is_comparable(own: Formula, key: Formula) -> bool:
    """Whether a wrong formula keeps enough of the key's difficulty for work with it to deserve marks."""
    mine, needed = own.dependencies(), key.dependencies()
    estimated = needed & set(key.domain.wrt)
    data = needed - estimated
    enough_variables = estimated <= mine and len(mine & data) >= min(len(data), max(1, len(data) // 2))
    return enough_variables and 3 * own.size() >= key.size() and (own.size() > 1 or key.size() == 1)


def _typed(name: str) -> str:
    return f"`{name}`"


def _handwritten(name: str) -> str:
    stem = name.rstrip("0123456789")
    index = f"_{{{name[len(stem) :]}}}" if stem != name else ""
    stem = SHORT_NAMES.get(stem, stem)
    if stem in GREEK:
        return f"$\\{stem}{index}$"
    return f"${stem}{index}$" if len(stem) == 1 else _typed(name)


def _listed(names: Sequence[str]) -> str:
    *rest, last = names
    return f"{', '.join(rest)} and {last}" if rest else last
