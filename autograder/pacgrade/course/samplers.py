"""How a parameter or a function's input gets its value. Draws are part of the stored format and must never move."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from ..errors import AuthorError, did_you_mean
from ..theory.distributions import DISTRIBUTIONS
from ..theory.expressions import CONSTANTS, Expression
from ..theory.parameters import as_parameter
from ..theory.stream import Stream
from .schema import Model, Name, fault_at
from .solution import Solution, arguments_of

MAX_LENGTH = 10_000
Values = Mapping[str, Any]


class Sampler(Model):
    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        raise NotImplementedError

    @property
    def continuous(self) -> bool:
        """Whether it stands for real numbers, so that code gets floats even where one is whole."""
        return False

    def can_give(self, value: object) -> bool:
        """Whether it is known to be a value that a draw may have."""
        return False

    def names(self, solution: Solution) -> set[str]:
        """The other values that this one depends on."""
        return {name for _, field in self if isinstance(field, Sampler | tuple) for name in _names(field, solution)}


def _is_on_grid(value: object, ends: tuple[Sampler, Sampler], step: Any) -> bool:
    low, high = ends
    if not (isinstance(low, Constant) and isinstance(high, Constant) and isinstance(value, int | Fraction)):
        return False
    return bool(low.value <= value <= high.value and (value - low.value) % step == 0)


def _names(field: Any, solution: Solution) -> set[str]:
    inner = field if isinstance(field, tuple) else [field]
    return {name for sampler in inner for name in sampler.names(solution)}


def parse_sampler(data: object) -> Sampler:
    if not isinstance(data, dict):
        if data is None:
            raise ValueError("a value is missing")
        return Constant.model_construct(value=data)
    for key, sampler in SAMPLERS.items():
        if key in data:
            return sampler.model_validate(data)
    key = next(iter(data), "")
    raise fault_at(key, f"unknown sampler '{key}'.{did_you_mean(key, SAMPLERS)}")


def is_random(sampler: Sampler, solution: Solution) -> bool:
    if isinstance(sampler, Computed):
        return "rng" in arguments_of(solution.function(sampler.computed))
    return not isinstance(sampler, Constant | Derived)


def _parse_argument(data: object) -> Sampler:
    """Inside a sampler, text is an expression."""
    return Derived.model_validate({"expr": data}) if isinstance(data, str) else parse_sampler(data)


def _parse_expression(text: object) -> Expression:
    if isinstance(text, list | dict) or text is None:
        raise ValueError("expected an expression as text; put it in quotes")
    return Expression(str(text))


SAMPLER_SCHEMA = {"$comment": "sampler"}
AnySampler = Annotated[Sampler, PlainValidator(parse_sampler), WithJsonSchema(SAMPLER_SCHEMA)]
Argument = Annotated[Sampler, PlainValidator(_parse_argument), WithJsonSchema(SAMPLER_SCHEMA)]
Rule = Annotated[Any, PlainValidator(_parse_expression), WithJsonSchema({"type": ["string", "number", "boolean"]})]


class Constant(Sampler):
    """A fixed value. A number, text or list needs no `value:` around it; a mapping does."""

    value: Any

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        return self.value


class Derived(Sampler):
    """Worked out exactly from other values."""

    expr: Rule

    def names(self, solution: Solution) -> set[str]:
        return set(self.expr.names)

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        return self.expr.evaluate(values)


class Computed(Sampler):
    """Returned by a function of the solution file. Its arguments are filled by name; one called `rng` gets a
    stream with `integer(low, high)`, `random()`, `choice(items)` and `shuffled(items)`."""

    computed: Name

    def names(self, solution: Solution) -> set[str]:
        return set(arguments_of(solution.function(self.computed))) - {"rng"}

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        function = solution.function(self.computed)
        filled = {name: stream if name == "rng" else as_parameter(values[name]) for name in arguments_of(function)}
        return as_parameter(solution.guarded(f"'{self.computed}'", lambda: solution.call(function, filled)))


class Integer(Sampler):
    """A whole number in a range."""

    integer: tuple[Argument, Argument] = Field(description="The ends, both included.")
    step: int = Field(1, gt=0, description="The spacing, counted from the lower end.")

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        low = math.ceil(self.integer[0].draw(stream, values, solution))
        high = math.floor(self.integer[1].draw(stream, values, solution))
        if high < low:
            raise ValueError(f"no integer lies between {low} and {high}; the lower end comes first")
        return low + self.step * stream.point(low, self.step, (high - low) // self.step)

    def can_give(self, value: object) -> bool:
        return _is_on_grid(value, self.integer, self.step)


class Decimal(Sampler):
    """A point of a decimal grid."""

    decimal: tuple[Argument, Argument] = Field(description="The ends, both included.")
    step: Argument = Field(description="The grid's spacing, counted from the lower end.")

    def _grid(self, stream: Stream, values: Values, solution: Solution) -> tuple[int, int, int, int]:
        low, high, step = (Fraction(end.draw(stream, values, solution)) for end in (*self.decimal, self.step))
        if step <= 0 or high < low:
            raise ValueError("a grid needs a positive step, and its lower end first")
        scale = math.lcm(low.denominator, step.denominator)
        return int(low * scale), int(step * scale), (high - low) // step, scale

    @cached_property
    def _fixed_grid(self) -> list[tuple[int, int, int, int]] | None:
        return [] if all(isinstance(end, Constant) for end in (*self.decimal, self.step)) else None

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        fixed = self._fixed_grid
        if fixed == []:
            fixed.append(self._grid(stream, values, solution))
        start, stride, last, scale = fixed[0] if fixed else self._grid(stream, values, solution)
        return Fraction(start + stride * stream.point(start, stride, last, scale), scale)

    def can_give(self, value: object) -> bool:
        return isinstance(self.step, Constant) and _is_on_grid(value, self.decimal, self.step.value)

    @property
    def continuous(self) -> bool:
        return not isinstance(self.step, Constant) or self.step.value % 1 != 0


class Choice(Sampler):
    """One of the listed values, which may be lists or mappings."""

    choice: list[Any] = Field(min_length=1)

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        return self.choice[stream.point(len(self.choice), 1, len(self.choice) - 1)]


class Shuffle(Sampler):
    """A list in random order."""

    shuffle: Argument

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        return stream.shuffled(self.shuffle.draw(stream, values, solution))


def _count(size: Any) -> int:
    if size != int(size) or not 0 <= size <= MAX_LENGTH:
        raise ValueError(f"a length must be a whole number from 0 to {MAX_LENGTH:,}, not {size}")
    return int(size)


def _entries_in(value: Any) -> int:
    inner = value.values() if type(value) is dict else value
    return max(1, sum(map(_entries_in, inner))) if type(value) in (list, dict) else 1


def hashable(value: object) -> Hashable:
    if type(value) is dict:
        return frozenset((name, hashable(item)) for name, item in value.items())
    return tuple(map(hashable, value)) if type(value) is list else value


def _repeat(draw: Callable[[], Any], length: int, distinct: bool, solution: Solution) -> list[Any]:
    items: list[Any] = []
    seen: set[Hashable] = set()
    entries = repeated = 0
    while len(items) < length:
        item = draw()
        size = _entries_in(item)
        if distinct and (mark := hashable(item)) in seen:
            if (repeated := repeated + 1) > 200 * length or repeated * size > 20 * MAX_LENGTH:
                raise ValueError(f"there are not {length} distinct values to draw")
            continue
        if (entries := entries + size) > MAX_LENGTH and solution.rules > 1:
            raise ValueError(f"a list can have at most {MAX_LENGTH:,} entries, those of the lists inside it included")
        if distinct:
            seen.add(mark)
        items.append(item)
    return items


class List(Sampler):
    """A list whose entries are drawn one by one."""

    entry: Argument = Field(alias="list", description="The sampler for each entry.")
    length: Argument
    distinct: bool = False
    ascending: bool = Field(False, alias="sorted")

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        length = _count(self.length.draw(stream, values, solution))
        items = _repeat(lambda: self.entry.draw(stream.entry(), values, solution), length, self.distinct, solution)
        return sorted(items) if self.ascending else items

    @property
    def continuous(self) -> bool:
        return self.entry.continuous


class Table(Sampler):
    """A list of rows, such as points."""

    table: Argument = Field(description="The sampler for each entry.")
    rows: Argument
    columns: Argument
    distinct: bool = Field(False, description="Whether the rows must differ.")

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        rows, columns = (_count(size.draw(stream, values, solution)) for size in (self.rows, self.columns))
        _count(rows * columns)

        def row() -> list[Any]:
            return _repeat(lambda: self.table.draw(stream.entry(), values, solution), columns, False, solution)

        return _repeat(row, rows, self.distinct, solution)

    @property
    def continuous(self) -> bool:
        return self.table.continuous


class Data(Sampler):
    """A sample from a named distribution."""

    data: Literal["bernoulli", "categorical", "exponential", "laplace", "normal", "poisson", "uniform"]
    size: Argument
    decimals: int = Field(2, ge=0, le=9, description="Continuous values are rounded to this many places.")
    p: Argument | None = Field(None, description="bernoulli: the chance of a 1.")
    weights: Argument | None = Field(None, description="categorical: one for each of the values 0, 1, ...")
    rate: Argument | None = Field(None, description="exponential (values are rounded up, so never 0) and poisson.")
    mean: Argument | None = Field(None, description="normal and laplace.")
    sd: Argument | None = Field(None, description="normal.")
    scale: Argument | None = Field(None, description="laplace.")
    low: Argument | None = Field(None, description="uniform.")
    high: Argument | None = Field(None, description="uniform.")

    @model_validator(mode="after")
    def _has_its_settings(self) -> "Data":
        needed = arguments_of(DISTRIBUTIONS[self.data])[2:]
        given = self.model_fields_set - {"data", "size", "decimals"}
        if given != set(needed):
            raise fault_at(min(given - set(needed), default="data"), f"{self.data} data takes {' and '.join(needed)}.")
        return self

    def draw(self, stream: Stream, values: Values, solution: Solution) -> Any:
        sample = DISTRIBUTIONS[self.data]
        settings = [getattr(self, name).draw(stream, values, solution) for name in arguments_of(sample)[2:]]
        draw_one = sample(stream, 10**self.decimals, *settings)
        return [draw_one() for _ in range(_count(self.size.draw(stream, values, solution)))]

    @property
    def continuous(self) -> bool:
        return self.decimals > 0 and self.data not in ("bernoulli", "categorical", "poisson")


SAMPLERS: dict[str, type[Sampler]] = {
    "integer": Integer,
    "decimal": Decimal,
    "choice": Choice,
    "shuffle": Shuffle,
    "list": List,
    "table": Table,
    "data": Data,
    "expr": Derived,
    "computed": Computed,
    "value": Constant,
}


class UnknownName(ValueError):
    def __init__(self, owner: str, message: str) -> None:
        super().__init__(message)
        self.owner = owner


def check_names(names: Iterable[str], known: Iterable[str], owner: str = "") -> None:
    for name in sorted(set(names) - set(known) - set(CONSTANTS)):
        raise UnknownName(owner, f"unknown parameter '{name}'.{did_you_mean(name, known)}")


def draw_order(samplers: Mapping[str, Sampler], known: Iterable[str], solution: Solution) -> list[str]:
    """Each name after those it depends on, and otherwise alphabetical, so that a file's order does not matter."""
    order: list[str] = []

    def visit(name: str, path: tuple[str, ...]) -> None:
        if name in path:
            raise UnknownName(name, f"'{name}' depends on itself: {' -> '.join((*path, name))}.")
        if name not in order:
            needs = samplers[name].names(solution)
            check_names(needs, {*samplers, *known}, name)
            for need in sorted(needs & set(samplers)):
                visit(need, (*path, name))
            order.append(name)

    for name in sorted(samplers):
        visit(name, ())
    return order


def holds(rule: Expression, values: Values) -> bool:
    try:
        outcome = rule.evaluate(values)
    except ValueError as error:
        raise AuthorError(f"the rule '{rule.text}' cannot be worked out: {error}") from error
    if not isinstance(outcome, bool):
        raise AuthorError(f"the rule '{rule.text}' gives {outcome}, not true or false.")
    return outcome
