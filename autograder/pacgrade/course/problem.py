"""A problem: its YAML schema, its frozen source, and the checks that need no draw."""

import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from ..errors import AuthorError, did_you_mean
from ..theory.parameters import from_stored
from . import templates
from .document import Document, Location
from .figures import Figure
from .kind_registry import known_kinds, part_class
from .samplers import AnySampler, Rule, Sampler, UnknownName, check_names, draw_order, parse_sampler
from .schema import Model, Name, Text, fault_at
from .solution import CURRENT_RULES, Solution, arguments_of, optional_arguments_of
from .task import Part
from .variables import Conditions, Variables, handed_down

PART_SCHEMA = {"$comment": "part"}
# Twice the text "3" is "33", which would pass for a key. A leading zero, as in "0110", shows that text is meant.
_NUMBER_AS_TEXT = re.compile(r"-?(0|[1-9]\d*)([.,/]\d+)?%?")


def _parse_part(data: object) -> Part:
    if not isinstance(data, dict):
        raise ValueError("a part needs keys such as `kind` and `prompt`")
    if "kind" not in data:
        raise fault_at("kind", f"the key 'kind' is missing. Known kinds: {', '.join(known_kinds())}.")
    if not isinstance(data["kind"], str) or data["kind"] not in known_kinds():
        raise fault_at("kind", f"unknown kind '{data['kind']}'.{did_you_mean(str(data['kind']), known_kinds())}")
    return part_class(data["kind"]).model_validate(data)


class ProblemFile(Model):
    """`problems/<id>.yaml`. Its answers are in `solutions/<id>.py`."""

    format: Literal[1] = 1
    title: Text
    params: dict[Name, AnySampler] = Field({}, description="Each parameter and how it is drawn.")
    require: list[Rule] = Field([], description="Rules that a draw must meet.")
    prompt: Text = Field("", description="The statement, in Markdown and LaTeX.")
    variables: Variables = Field({}, description="Variables that every formula part may use, each with its range.")
    where: Conditions = Field((), description="Conditions on those variables, such as `k <= n`.")
    parts: dict[Name, Annotated[Part, PlainValidator(_parse_part), WithJsonSchema(PART_SCHEMA)]] = Field(min_length=1)
    figures: dict[Name, Figure] = Field({}, description="Pictures drawn from the parameters, shown after the prompt.")
    files: list[str] = Field(
        [],
        description="Data files beside the YAML file. Each goes into the kit, and student code can open it by name.",
    )
    hidden_files: list[str] = Field(
        [], description="Data files that only the solution file can open, such as a test set."
    )


@dataclass(frozen=True)
class Source:
    """Everything that defines a problem as an assignment uses it. This is what `release` freezes."""

    id: str
    yaml: str
    solution: str
    classes: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    # The assignment's choices: samplers in stored form, the parts that are asked, and their points.
    params: Mapping[str, Any] = field(default_factory=dict)
    parts: list[str] | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    rules: int = CURRENT_RULES
    hidden_files: Mapping[str, str | bytes] = field(default_factory=dict)
    close_credit: float = 0  # for the parts that take one and set none
    images: Mapping[str, str | bytes] = field(default_factory=dict)
    bonus: bool = False  # the assignment makes every part a bonus

    @property
    def all_files(self) -> dict[str, str | bytes]:
        return {**self.files, **self.hidden_files, **self.images}


class Problem:
    def __init__(self, source: Source) -> None:
        self.source, self.id = source, source.id
        self.document = Document(f"problems/{source.id}.yaml", source.yaml)
        self.file = self.document.validate(ProblemFile.model_validate)
        if self.file.variables or self.file.where:
            self.document.data["parts"] = handed_down(self.document.data)
            self.file = self.document.validate(ProblemFile.model_validate)
        self.title = self.file.title
        self.solution = Solution(
            f"solutions/{source.id}.py",
            source.solution,
            source.classes,
            source.files,
            source.rules,
            source.hidden_files,
        )
        self.solution.images = source.images
        overrides = {name: parse_sampler(from_stored(data)) for name, data in source.params.items()}
        self.samplers: dict[str, Sampler] = self.file.params | overrides
        self.parts = {name: self._as_assigned(name, part) for name, part in self.file.parts.items()}
        self.asked = [name for name in self.parts if source.parts is None or name in source.parts]

    def _as_assigned(self, name: str, part: Part) -> Part:
        changes = {"points": self.source.points[name]} if name in self.source.points else {}
        if self.source.bonus:
            changes["bonus"] = True
        if self.source.close_credit and "close_credit" in type(part).model_fields.keys() - part.model_fields_set:
            changes["close_credit"] = self.source.close_credit
        return part.model_copy(update=changes) if changes else part

    @property
    def points(self) -> float:
        """What it adds to the total, which leaves out `bonus_points`."""
        return round(sum(self.parts[name].points for name in self.asked if not self.parts[name].bonus), 6)

    @property
    def bonus_points(self) -> float:
        return round(sum(self.parts[name].points for name in self.asked if self.parts[name].bonus), 6)

    @cached_property
    def order(self) -> list[str]:
        """The order in which parameters are drawn. Asking for it readies the parts too."""
        try:
            order = draw_order(self.samplers, (), self.solution)
        except UnknownName as error:
            raise self.document.fault(("params", error.owner), str(error)) from None
        for name, part in self.parts.items():
            try:
                part.check(self.solution, set(self.samplers))
            except ValueError as error:
                at = ("inputs", error.owner) if isinstance(error, UnknownName) and error.owner else ()
                raise self.document.fault(("parts", name, *at), f"part '{name}': {error}") from None
        return order

    def check(self) -> None:
        """Raise AuthorError for any fault that shows without a draw."""
        known = set(self.order)
        for index, rule in enumerate(self.file.require):
            self._check_names(("require", index), rule.names, known)
        self._check_template(("prompt",), self.file.prompt, known)
        for name, figure in self.file.figures.items():
            self._check_names(("figures", name), figure.names(), known)
        earlier: set[str] = set()
        for name, part in self.parts.items():
            if name in known or any(name in other.provides() for other in self.parts.values()):
                raise self.document.fault(("parts", name), f"the part '{name}' has the name of a parameter or input.")
            for text in part.templates():
                self._check_template(("parts", name, "prompt" if text is part.prompt else ""), text, known)
            if not self.solution.has(name):
                hint = did_you_mean(name, filter(self.solution.has, self.solution.namespace))
                raise self.document.fault(("parts", name), f"{self.solution.path} has no function '{name}'.{hint}")
            self._check_arguments(name, known | earlier | part.provides())
            earlier.add(name)
        self._check_brackets(known)
        for name, value in self.document.data.get("params", {}).items():
            if isinstance(value, str) and _NUMBER_AS_TEXT.fullmatch(value):
                advice = f"Write a number plainly, as in 0.05 or 1/20, or keep it as text with {{choice: ['{value}']}}."
                raise self.document.fault(("params", name), f"'{value}' would be text. {advice}")
        self.solution.check_mistake_names()
        self._check_checkers()
        for mistake in self.solution.all_mistakes:
            if mistake.part not in self.parts:
                raise AuthorError(f"{self.solution.path}: the mistake '{mistake.name}' is not `of` a part's function.")
            if self.parts[mistake.part].marked_by_staff:
                raise AuthorError(
                    f"{self.solution.path}: staff mark '{mistake.part}', so the mistake '{mistake.name}' would have no "
                    "effect. Put it in the rubric."
                )

    def _check_checkers(self) -> None:
        """A checker that nothing calls would leave answers to be judged in a way that its author did not mean."""
        for name, line in self.unused_definitions:
            if (found := re.fullmatch(r"(?i)check(?:er)?_(\w+)|(\w+)_check(?:er)?", name)) and self.solution.has(name):
                part, checkers = found[1] or found[2], self._checkers()
                if part in self.parts and not self.parts[part].checker_takes():
                    why = f"a part of kind {self.parts[part].kind} has no checker. Use `kind: checker`, or remove it."
                elif name in checkers:
                    why = "a later function has the same name."
                elif hint := did_you_mean(f"check_{part}", [each for each in checkers if not self.solution.has(each)]):
                    why = f"a checker is called check_<part>.{hint}"
                else:
                    continue
                raise AuthorError(f"{self.solution.path}:{line}: '{name}' would never be called, since {why}")

    def _checkers(self) -> list[str]:
        return [f"check_{name}" for name, part in self.parts.items() if part.checker_takes()]

    @cached_property
    def unused_definitions(self) -> list[tuple[str, int]]:
        """The names in the solution file that have no effect, each with its line."""
        computed = re.findall(r"computed\W+(\w+)", f"{self.source.yaml} {self.source.params}")
        mistakes = [mistake.name for mistake in self.solution.all_mistakes]
        return self.solution.unused({*self.parts, *self._checkers(), *computed, *mistakes})

    def _check_brackets(self, known: set[str]) -> None:
        """With Jinja's usual brackets, students would never see their numbers."""
        texts: dict[Location, str] = {("prompt",): self.file.prompt}
        texts |= {("parts", name, "prompt"): part.prompt for name, part in self.parts.items()}
        unshown = known.difference(*map(templates.names_in, texts.values()))
        for at, text in texts.items():
            for found in re.finditer(r"\{\{ *(\w+) *(\|[^{}]*)?\}\}", text):
                if found[1] in unshown:
                    line = text.count("\n", 0, found.start()) + 1
                    raise self.document.fault(at, f"{found[0]} is not filled in. Write << {found[1]} >>.", line)

    def _check_arguments(self, part: str, available: set[str]) -> None:
        functions = [mistake.function for mistake in self.solution.all_mistakes if mistake.part == part]
        allowed = dict.fromkeys([*functions, self.solution.function(part)], available)
        if (further := self.parts[part].checker_takes()) and self.solution.has(checker := f"check_{part}"):
            allowed[self.solution.function(checker)] = available | further
            if "answer" not in arguments_of(self.solution.function(checker)):
                raise AuthorError(f"{self.solution.path}: '{checker}' must take the student's result as `answer`.")
            if clash := min(further & available & set(arguments_of(self.solution.function(checker))), default=None):
                raise AuthorError(f"{self.solution.path}: '{checker}' has its own `{clash}`, so rename the other one.")
        for function, names in allowed.items():
            for name in sorted(set(arguments_of(function)) - names):
                line = inspect.unwrap(function).__code__.co_firstlineno
                raise AuthorError(
                    f"{self.solution.path}:{line}: '{function.__name__}' takes '{name}', "
                    f"which is no parameter, input or earlier part.{did_you_mean(name, names)}"
                )

    def _check_names(self, at: Location, names: Iterable[str], known: set[str]) -> None:
        try:
            check_names(names, known)
        except UnknownName as error:
            raise self.document.fault(at, str(error)) from None

    def _check_template(self, at: Location, text: str, known: set[str]) -> None:
        from jinja2 import TemplateSyntaxError

        try:
            unknown = templates.names_in(text) - known
        except TemplateSyntaxError as error:
            raise self.document.fault(at, f"cannot read the text: {error.message}", error.lineno) from None
        for name in sorted(unknown):
            line = templates.first_line_naming(text, name)
            raise self.document.fault(at, f"unknown parameter '{name}'.{did_you_mean(name, known)}", line)

    def unused_parameters(self) -> list[str]:
        """Those that no text, rule, figure, reference or other parameter reads."""
        texts = [self.file.prompt, *(text for part in self.parts.values() for text in part.templates())]
        functions = [self.solution.function(name) for name in self.solution.namespace if self.solution.has(name)]
        used: set[str] = set().union(
            *map(templates.names_in, texts),
            *(sampler.names(self.solution) for sampler in self.samplers.values()),
            *(part.reads(self.solution) for part in self.parts.values()),
            *(figure.names() for figure in self.file.figures.values()),
            *map(arguments_of, functions),
            *map(optional_arguments_of, functions),
        )
        return sorted(set(self.samplers) - used)
