"""A closed form typed as text, alone or as a step of a derivation."""

import math
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from ..course.schema import fault_at
from ..course.task import Box, Judgement, Task
from ..course.variables import Conditions, Variables, Words
from ..course.web_input import Echo, Verbatim, WebInput
from ..errors import AuthorError, did_you_mean
from ..mistakes import Function
from ..runtime import forms
from ..runtime.algebra.printing import as_latex, as_text
from ..runtime.answers import Answer, Invalid, Plain
from ..runtime.formulas import without_value
from ..theory.expressions import Expression
from ..theory.formulas import growth, slips
from ..theory.formulas.domain import Domain, Variable, pairs
from ..theory.formulas.formula import Formula, agree, formula, special_difference
from ..theory.formulas.steps import is_step
from . import formula_words
from .value import ValuePart, may_carry


def _limit(value: object) -> Any:
    if value == math.inf or str(value).lower() in ("inf", "infinity"):
        return math.inf
    if not isinstance(value, int | Fraction):
        raise ValueError("expected a number or inf")
    return Fraction(value.numerator, value.denominator)


class FormulaPart(ValuePart):
    """A formula typed as text and compared by its values. The reference returns the text of one."""

    kind: str = "formula"
    variables: Variables = Field(
        {}, description="Each variable's range, besides the problem's. A step inherits those of `of`."
    )
    where: Conditions = Field((), description="Conditions on the variables, such as `k <= n`.")
    wrt: Words = Field((), description="The variable being estimated, or several. A step inherits it.")
    up_to: Literal["constant", "factor", "order"] | None = Field(
        None,
        description="Accepts an additive constant, or a positive factor, that does not depend on `wrt`; or anything of "
        "the same order of growth.",
    )
    limit: dict[str, Annotated[Any, BeforeValidator(_limit)]] = Field(
        {},
        max_length=6,
        description="For `up_to: order`, where variables go: a number, or `inf`. Others are constants.",
    )
    step: Literal["log", "negative-log", "derivative", "gradient", "root"] | None = Field(
        None, description="How the answer follows from `of`, so that an error there is carried forward."
    )
    of: Words = Field((), description="The earlier formula part. A logarithm may be of several, multiplied.")

    editable = ValuePart.editable | {"up_to", "limit"}
    carries_what_follows = True
    typing_help = ("A formula", "N1 ln(phi) + N0 ln(1 - phi) or N / sum_i x_i or (X^T X)^-1 X^T y")

    @model_validator(mode="after")
    def _consistent(self) -> "FormulaPart":
        if bool(self.step) != bool(self.of):
            raise ValueError("'step' and 'of' go together")
        if len(self.of) > 1 and not self._is_logarithm:
            raise fault_at("of", f"a {self.step} is of one part")
        if (self.up_to == "order") != bool(self.limit):
            raise fault_at("limit" if self.limit else "up_to", "`up_to: order` goes with a `limit`, such as {m: inf}")
        if self.limit and self.step:
            raise fault_at("step", "a step is exact, so it cannot be `up_to: order`")
        return self

    @property
    def _is_logarithm(self) -> bool:
        return self.step in ("log", "negative-log")

    def domain(self, task: Task) -> Domain:
        return task.memo("domain", lambda: task.solution.guarded(f"part '{task.id}'", lambda: self._domain(task)))

    def _domain(self, task: Task) -> Domain:
        sources = [self._source(task, name).domain for name in self.of]
        variables = {variable.name: variable for source in sources for variable in source.variables}
        for name, values in self.variables.items():
            low, high = values.real or values.integer
            variables[name] = Variable(name, low, high, not values.real, values.dimensions, values.positive_definite)
        wrt = self.wrt or tuple(dict.fromkeys(name for source in sources for name in source.wrt))
        conditions = [condition for source in sources for condition in source.conditions]
        for key, names in (("wrt", wrt), ("limit", self.limit)):
            for name in sorted(set(names) - set(variables)):
                raise ValueError(f"{key} names '{name}', which is not a variable.{did_you_mean(name, variables)}")
        if self.step and not self._is_logarithm and (len(wrt) != 1 or variables[wrt[0]].whole):
            raise ValueError(f"a {self.step} needs wrt to name one real variable")
        if self.step == "root":
            del variables[wrt[0]]
            conditions, wrt = [text for text in conditions if wrt[0] not in Expression(text).names], ()
        limits, thorough = tuple(self.limit.items()), task.solution.rules > 1
        return Domain(tuple(variables.values()), (*conditions, *self.where), wrt, self.up_to, limits, thorough).usable()

    def _source(self, task: Task, name: str) -> Formula:
        if name not in task.earlier or not isinstance(task.earlier[name].part, FormulaPart):
            raise ValueError(f"'{name}' is not an earlier formula part.{did_you_mean(name, task.earlier)}")
        return task.earlier[name].key

    def form(self, task: Task) -> Mapping[str, Any]:
        return _form(self.domain(task))

    def read(self, task: Task, answer: Answer) -> Formula:
        given = formula(answer, self.domain(task))
        if all(given.failures()):
            raise without_value(next(filter(None, given.failures())))
        return given

    def expected(self, task: Task, function: Function, **given: Any) -> Formula:
        found = super().expected(task, function, **given)
        if fault := _fault_in_key(found):
            raise AuthorError(f"{task.solution.path}: part '{task.id}': {found.text} {fault}")
        return found

    def interpret(self, task: Task, result: Any) -> Formula:
        return super().interpret(task, result.text if isinstance(result, Formula) else result)

    def unfit(self, task: Task) -> str | None:
        if self.step and not self._follows_from(task.key, [task.earlier[name].key for name in self.of]):
            fault = f"{task.key.text} is not the {self.step} of {', '.join(self.of)}"
            raise AuthorError(f"{task.solution.path}: part '{task.id}': {fault}.")
        return None

    def weaknesses(self, task: Task) -> list[str]:
        key, domain = task.key, self.domain(task)
        found = []
        if self.limit:
            ignored = sorted(name for name in key.dependencies - set(self.limit) if growth.is_ignored(key, name))
            found += [f"'{name}' has no `limit`, so an answer may do anything with it" for name in ignored]
        elif self.up_to and not key.dependencies & set(domain.wrt or domain.names) and not domain.sizes:
            found.append("the key is itself a free constant, so any other earns full marks")
        for variable in domain.variables:
            if variable.name in domain.sizes and variable.high < 3:
                found.append(f"'{variable.name}' stays below 3, so sums with other limits or divisors can pass")
        return found

    def literal(self, task: Task, value: Formula) -> str:
        text = " ".join(value.text.split())
        return f'r"{text}"' if "\\" in text else f'"{text}"'

    def key_text(self, task: Task) -> str:
        typeset = as_latex(task.key.tree)
        return f"`{task.key.text}`, that is ${f'O({typeset})' if self.limit else typeset}$"

    def comparable_key(self, task: Task) -> Hashable | None:
        return None

    def instructions(self, task: Task) -> str:
        return f"Give a formula, as text in quotes. {formula_words.rules(self.domain(task), on_paper=False)}"

    def paper_instructions(self, task: Task) -> str:
        return f"Give a formula. {formula_words.rules(self.domain(task), on_paper=True)}"

    def guidance(self, task: Task) -> list[str]:
        return formula_words.syntax_card(self.domain(task))

    def paper_box(self, task: Task) -> Box:
        return Box(19)

    def web_input(self, task: Task) -> WebInput:
        how = f"Type a formula. {formula_words.rules(self.domain(task), on_paper=False)}"
        return WebInput("line", how, help=formula_words.syntax_card(self.domain(task)))

    def typed(self, task: Task, text: str) -> Plain:
        # The parser reads pasted characters itself, and a closing ' may be a transpose.
        return text if isinstance(text, Verbatim) else super().typed(task, text)

    def web_echo(self, task: Task, text: str) -> Echo:
        parsed = forms.read(self.form(task), text)
        return Echo("Read as  ", parsed.latex, prose=parsed.caution and f" {parsed.caution}")

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        try:
            return super().wrong_answer(task, as_text(formula(answer, self.domain(task)).tree))
        except Invalid:
            return super().wrong_answer(task, answer)

    def accepts(self, task: Task, given: Formula, expected: Formula) -> bool:
        return _matches(given, expected)

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        judgement = super().judge(task, answer, earlier)
        if judgement.credit == 1:
            return judgement
        return judgement._replace(message=formula_words.with_reading(judgement.value, judgement.message))

    def partly(self, task: Task, given: Formula) -> Judgement:
        return Judgement(0, formula_words.why_wrong(given, task.key))

    def carries(self, task: Task, own: Formula) -> bool:
        return self.accepts(task, own, task.key) or slips.is_comparable(own, task.key)

    def is_slip(self, task: Task, own: Formula) -> bool:
        rights = [task.key, *(self.mistaken(task, mistake) for mistake in task.mistakes)]
        return any(slips.is_slip(own, right) for right in rights)

    def trivial(self, task: Task, carried: Formula, own: Mapping[str, Any]) -> bool:
        if self.step != "root" or task.solution.rules == 1:
            return not slips.is_comparable(carried, task.key)
        if slips.is_comparable(carried, task.key):
            return slips.has_inverse(task.key) and not slips.has_inverse(carried)
        # As for Q from 1/(2v) - Q/(2v^2), a root can be short where the work was not.
        return not (carried.dependencies and slips.is_as_hard(own[self.of[0]], task.earlier[self.of[0]].key))

    def derives(self, task: Task, given: Formula, earlier: Mapping[str, Any]) -> bool:
        if not self.step:
            return super().derives(task, given, earlier)
        sources = [earlier.get(name) or task.earlier[name].key for name in self.of]
        if all(_matches(source, task.earlier[name].key) for name, source in zip(self.of, sources)):
            return False
        # If their derivative vanishes at the key, another of its roots is their own new mistake.
        return self._follows_from(given, sources) and not (
            self.step == "root" and self._follows_from(task.key, sources)
        )

    def follows(self, task: Task, given: Formula, earlier: Mapping[str, Any]) -> bool:
        if not self.step:
            return super().follows(task, given, earlier)
        return (
            self.derives(task, given, earlier)
            and all(may_carry(task.earlier[name], earlier[name], earlier) for name in self.of if name in earlier)
            and not self.trivial(task, given, earlier)
        )

    def _follows_from(self, result: Formula, sources: Sequence[Formula]) -> bool:
        wrt = self.wrt or sources[0].domain.wrt
        return is_step(self.step, result, tuple(sources), wrt[0] if wrt else "")


@lru_cache(maxsize=256)
def _form(domain: Domain) -> Mapping[str, Any]:
    def short(value: Any) -> Any:
        return (
            [*map(short, value)]
            if type(value) is list
            else value
            if type(value) is int
            else float(f"{float(value):.12g}")
        )

    variables = {name: list(dimensions) for name, dimensions in domain.dimensions.items()}
    points = [{name: short(value) for name, value in point.values.items()} for point, _ in pairs(domain)]
    form = {"reader": "formulas.formula", "variables": variables, "up_to": domain.up_to, "points": points}
    return form | {"moving": [name for name, _ in domain.limits]} if domain.limits else form


@lru_cache(maxsize=1024)
def _matches(given: Formula, expected: Formula) -> bool:
    domain = expected.domain
    if given.shape != expected.shape:
        return False
    if domain.limits:
        return not growth.drift(given, expected)
    alike = agree(given.profile(domain.up_to), expected.profile(domain.up_to), domain)
    return alike and (given is expected or not special_difference(given, expected))


@lru_cache(maxsize=512)
def _fault_in_key(key: Formula) -> str:
    failures = [*filter(None, key.failures())]
    if 2 * len(failures) > len(pairs(key.domain)):
        return f"has no value on most of its domain: {failures[0]}. Narrow the variables' ranges or add a `where`."
    if key.domain.limits and (lost := growth.drift(key, key)):
        return f"cannot be followed to the limit of {', '.join(lost.names)}: it is zero, or has no value there."
    return ""
