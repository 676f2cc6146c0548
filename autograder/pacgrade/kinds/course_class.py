"""Finds a hypothesis class, built in or from the course's classes/<name>.py, and the half of it that kits get."""

import ast
import json
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ..course.solution import Solution
from ..errors import AuthorError, did_you_mean
from ..runtime import hypotheses as runtime
from ..theory.classes import CLASSES, HypothesisClass

_ANSWERS = ("vc_dimension", "find", "hard_sets", "growth", "realizable")


class ClassChoice(NamedTuple):
    """Names a class with its parameters; hashable, so that work on it is done once for all students."""

    name: str
    params: str  # JSON
    source: str | None

    @property
    def path(self) -> str:
        return f"classes/{self.name}.py"

    @property
    def key(self) -> str:
        return f"{self.name} {self.params}"

    def spec(self) -> dict[str, Any]:
        """What a kit needs in order to label points."""
        own = {} if self.source is None else {"source": labelling_half(self.path, self.source)}
        return {"name": self.name, "params": json.loads(self.params), **own}


def choose(solution: Solution, name: str, params: Mapping[str, object]) -> ClassChoice:
    return ClassChoice(name, json.dumps(params, default=jsonable), solution.class_source(name))


def jsonable(value: object) -> Any:
    if isinstance(value, list | tuple):
        return [jsonable(item) for item in value]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else f"{value.numerator}/{value.denominator}"
    if value is None or isinstance(value, int):
        return value
    raise AuthorError(f"{value} is not an exact number.")


def class_type(name: str, source: str | None) -> type[HypothesisClass]:
    if source is not None:
        file = Solution(f"classes/{name}.py", source, {}, {})
        return file.guarded("loading it", lambda: runtime.defined_in(source, file.path, HypothesisClass))
    if name not in CLASSES:
        raise ValueError(f"there is no class '{name}', built in or in classes/{name}.py.{did_you_mean(name, CLASSES)}")
    return CLASSES[name]


@lru_cache(maxsize=256)
def instance(choice: ClassChoice) -> HypothesisClass:
    params = {key: runtime.exact_values(value) for key, value in json.loads(choice.params).items()}
    try:
        return class_type(choice.name, choice.source)(**params)
    except (TypeError, ValueError) as error:
        raise AuthorError(f"The class '{choice.name}' cannot take the parameters {choice.params}: {error}") from None


@lru_cache(maxsize=32)
def labelling_half(path: str, source: str) -> str:
    """The file's Hypotheses subclass and what it uses, without comments or docstrings."""
    whole = runtime.defined_in(source, path, HypothesisClass)
    halves = [
        base
        for base in whole.__mro__
        if base.__module__ == path and issubclass(base, runtime.Hypotheses) and not issubclass(base, HypothesisClass)
    ]
    if not halves:
        raise AuthorError(
            f"{path}: put `read` and `contains` in a subclass of Hypotheses, which students get, and derive "
            f"{whole.__name__} from that and HypothesisClass."
        )
    half = halves[0]
    if leaked := [name for name in _ANSWERS if hasattr(half, name)]:
        raise AuthorError(f"{path}: students get {half.__name__}, so move `{leaked[0]}` to {whole.__name__}.")
    if differing := [name for name in ("read", "read_point", "contains", "__init__") if name in vars(whole)]:
        raise AuthorError(f"{path}: kits must label as grading does, so move `{differing[0]}` to {half.__name__}.")
    tree = ast.parse(source)
    tree.body = [
        node for node in tree.body if not (isinstance(node, ast.ImportFrom) and node.module == runtime.__name__)
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    try:
        return Solution(path, ast.unparse(tree), {}, {}).standalone(half.__name__)
    except AuthorError:
        raise AuthorError(
            f"{path}: students get {half.__name__}, so it may use neither {whole.__name__} nor anything from pacgrade "
            f"but {runtime.__name__}."
        ) from None
