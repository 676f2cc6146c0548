"""Tests a function part's tests, by running altered copies of its reference as a submission is run."""

import ast
import copy
import itertools
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..course.task import Runner
from ..errors import AuthorError
from ..runtime.answers import Answer, Ask, Failure
from ..runtime.checks import call_text
from ..runtime.precision import Precision
from ..runtime.results import first_wrong
from ..theory.stream import Stream
from .cases import Case
from .testing import Tester

MAX_MUTANTS = 200
MAX_REPORTED = 3
FURTHER_CASES = 400  # a mutant that is right on these too is taken to be the reference in another form
FURTHER_SECONDS = 2  # of CPU, for the reference to work those out
PATIENCE_SECONDS = 60  # for the mutants to run on them
_BATCH = 25  # mutants in one run
_STRIDE = 40  # cases in one call of the sandbox, so that right code stays within its time limit

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_LOOK_ALIKES = {"min": "max", "max": "min", "ceil": "floor", "floor": "ceil", "any": "all", "all": "any"}
# An altered `while` loop may never end, and waiting for the time limit each time would take minutes.
_FUEL = """
def _turn():
    _left[0] -= 1
    if _left[0] < 0:
        raise TimeoutError
    return True
_left = [0]
"""


class Mutant(NamedTuple):
    change: str
    tree: ast.FunctionDef


def _plus(node: ast.expr, amount: int) -> ast.expr:
    return ast.BinOp(node, ast.Add() if amount > 0 else ast.Sub(), ast.Constant(1))


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _slips(node: ast.AST, whole: set[str]) -> Iterator[ast.AST]:
    """What a student might have written in place of this node. `whole` names the inputs that are whole numbers."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1) if value else _plus(node, -1))
        case ast.Constant(value=float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.Name(id=name, ctx=ast.Load()) if name in whole:
            yield from (_plus(node, 1), _plus(node, -1))
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for index, relation in enumerate(ops):
                for other in _OPERATORS.get(type(relation), ()):
                    yield _with(node, ops=[*ops[:index], other(), *ops[index + 1 :]])
        case ast.Call(func=function, args=arguments):
            called = getattr(function, "id", None) or getattr(function, "attr", "")
            if called in _LOOK_ALIKES:
                yield _with(node, func=_with(function, id=_LOOK_ALIKES[called], attr=_LOOK_ALIKES[called]))
            if called in ("len", "ceil", "floor"):
                yield from (_plus(node, 1), _plus(node, -1))
            if called in ("abs", "sorted") and arguments:
                yield arguments[0]
            if called in ("min", "max", "minimum", "maximum") and len(arguments) == 2:
                yield from arguments
            elif len(arguments) > 1:
                yield _with(node, args=[arguments[1], arguments[0], *arguments[2:]])


def _replaced(node: ast.AST, old: ast.AST, new: ast.AST) -> ast.AST:
    def within(value: object) -> object:
        if isinstance(value, list):
            return list(map(within, value))
        return _replaced(value, old, new) if isinstance(value, ast.AST) else value

    return new if node is old else _with(node, **{name: within(value) for name, value in ast.iter_fields(node)})


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0][:120]


def _mutants(reference: ast.FunctionDef, whole: set[str]) -> list[Mutant]:
    """The last statement only passes on the inputs and parameters, so it is left alone."""
    parents = {
        child: node for top in reference.body[:-1] for node in ast.walk(top) for child in ast.iter_child_nodes(node)
    }
    mutants = []
    for node, parent in parents.items():
        shown = (
            parent if isinstance(node, ast.Constant | ast.Name) and isinstance(parent, ast.expr | ast.stmt) else node
        )
        for slip in _slips(node, whole):
            tree = _replaced(reference, node, slip)
            assert isinstance(tree, ast.FunctionDef)
            change = f"`{_first_line(_replaced(shown, node, slip))}` for `{_first_line(shown)}`"
            mutants.append(Mutant(change, tree))
    for first, second in itertools.combinations([each.arg for each in reference.args.args], 2):
        swapped = copy.copy(reference)
        swapped.body = [*ast.parse(f"{first}, {second} = {second}, {first}").body, *reference.body]
        mutants.append(Mutant(f"`{first}` and `{second}` swapped", swapped))
    return mutants if len(mutants) <= MAX_MUTANTS else Stream("mutants").shuffled(mutants)[:MAX_MUTANTS]


def _script(trees: Sequence[ast.FunctionDef], fuel: float) -> str:
    functions = []
    for number, tree in enumerate(map(copy.deepcopy, trees)):
        for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
            loop.test = ast.BoolOp(ast.And(), [ast.Call(ast.Name("_turn", ast.Load()), [], []), loop.test])
        tree.name, tree.body = f"version{number}", [*ast.parse(f"_left[0] = float('{fuel}')").body, *tree.body]
        functions.append(ast.unparse(tree))
    return "\n".join([_FUEL, *functions])


class _Trial:
    def __init__(self, tester: Tester, run: Runner) -> None:
        self._tester, self._run = tester, run
        reference = ast.parse(tester.task.part.source(tester.task)).body[0]
        assert isinstance(reference, ast.FunctionDef)
        self.reference, self.fuel = reference, float("inf")

    def results(self, trees: Sequence[ast.FunctionDef], cases: Sequence[Case]) -> Iterator[list[Answer]]:
        calls = [case.arguments for case in cases]
        for start in range(0, len(trees), _BATCH):
            batch = trees[start : start + _BATCH]
            asks = [Ask(f"version{number}", calls, self._tester.plan.arrays) for number in range(len(batch))]
            answers = self._run(_script(batch, self.fuel), asks)
            for answer in (answers[ask.name] for ask in asks):
                yield [answer] * len(cases) if isinstance(answer, Failure) else list(map(self._tester.read, answer))

    def failures(
        self, mutants: Sequence[Mutant], cases: Sequence[Case], slow_is_wrong: bool = True
    ) -> list[tuple[Mutant, Case | None]]:
        """Each mutant with the first case that it gets wrong, if any."""
        found = zip(mutants, self.results([mutant.tree for mutant in mutants], cases))
        return [
            (mutant, next((c for c, r in zip(cases, results) if self._is_wrong(c, r, slow_is_wrong)), None))
            for mutant, results in found
        ]

    def passing(self, mutants: Sequence[Mutant], cases: Sequence[Case]) -> list[Mutant]:
        return [mutant for mutant, case in self.failures(mutants, cases) if not case]

    def _is_wrong(self, case: Case, result: Answer, slow_is_wrong: bool) -> bool:
        if isinstance(result, Failure) and (result.verdict == "timeout" or "TimeoutError" in result.message):
            return slow_is_wrong
        try:
            return self._tester.miss(case, result) is not None
        except AuthorError:
            return True


def _further_cases(tester: Tester) -> tuple[list[Case], list[str]]:
    """Other inputs from the part's ranges, and what those show of the reference itself."""
    found, stop = [], time.process_time() + FURTHER_SECONDS
    for case in itertools.islice(
        tester.plan.inputs.further(tester.task, tester.fair_case, tester.hidden), FURTHER_CASES
    ):
        found.append(case)
        if time.process_time() > stop:
            break
    errors = [error for error in found if isinstance(error, AuthorError)]
    advice = "Such inputs are left out of the hidden ones. Mend the reference, or rule them out with `require`."
    return list(tester.cases_among(iter(found))), [f"{error}. {advice}" for error in errors[:1]]


def survivors(tester: Tester, run: Runner) -> list[str]:
    """The slips that pass every hidden case, and yet are wrong on another input from the part's ranges."""
    if tester.plan.draws or not tester.plan.names:
        return []
    further, found = _further_cases(tester)
    if not further:
        return found  # the hidden cases are all that there are
    trial, hidden = _Trial(tester, run), tester.hidden
    if any(isinstance(node, ast.While) for node in ast.walk(trial.reference)):
        for trial.fuel in (100, 1000, 10_000, 100_000, float("inf")):  # noqa: B020
            if trial.passing([Mutant("", trial.reference)], hidden):
                break
        trial.fuel *= 10
    columns = zip(tester.plan.names, zip(*(case.arguments for case in hidden)))
    alive = _mutants(trial.reference, {name for name, values in columns if set(map(type, values)) == {int}})
    # Most fail at once, so a few cases come first.
    alive = trial.passing(trial.passing(alive, hidden[2:4] or hidden), hidden)
    stride, stop = min(_STRIDE, len(hidden)), time.monotonic() + PATIENCE_SECONDS
    for cases in (further[start : start + stride] for start in range(0, len(further), stride)):
        if time.monotonic() > stop:
            break
        failures = trial.failures(alive, cases, slow_is_wrong=False)  # the reference too may be slow on these
        alive = [mutant for mutant, case in failures if not case]
        found += [
            f"a wrong version of '{tester.task.id}' can earn full marks: {mutant.change}. It fails on "
            f"{call_text(tester.task.id, case.arguments)}. Raise `cases`, or put such an input in `edges`."
            for mutant, case in failures
            if case
        ]
    return found[:MAX_REPORTED]


def _stopping_rules(reference: ast.FunctionDef) -> Iterator[ast.Constant]:
    """The small tolerances and large numbers of rounds at which an iteration may stop."""
    nodes, tolerances, rounds = list(ast.walk(reference)), list[ast.AST](), list[ast.AST]()
    counters = set(re.findall(r"(\w+) \+= 1$", ast.unparse(reference), re.MULTILINE))
    for loop in (node for node in nodes if isinstance(node, ast.For | ast.While)):
        inside = list(ast.walk(loop))
        tolerances += [node for node in inside if isinstance(node, ast.Compare)]
        if isinstance(loop, ast.While):
            rounds += [loop.test] * bool(counters & _names_in([loop.test]))
        elif ast.unparse(loop.iter).startswith("range("):
            rounds += [loop.iter] * _names_in(loop.body).isdisjoint(_names_in([loop.target]))
    for name, value in _settings(nodes):
        is_option = re.search("tol|iter", name)
        tolerances += [value] * bool(is_option or name in _names_in(tolerances))
        rounds += [value] * bool(is_option or name in _names_in(rounds))
    yield from (node for node in _constants(tolerances) if type(node.value) is float and 1e-13 < node.value <= 0.01)
    yield from (node for node in _constants(rounds) if type(node.value) is int and node.value >= 20)


def _resolutions(reference: ast.FunctionDef) -> Iterator[ast.Constant]:
    """How fine its grids are, and the steps of its finite differences."""
    nodes, places = list(ast.walk(reference)), list[ast.AST]()
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        if re.search(r"\b(linspace|arange)$", ast.unparse(call.func)):
            places += [*call.args[2:3], *(each.value for each in call.keywords if each.arg in ("num", "step"))]
    operations = [node for node in nodes if isinstance(node, ast.BinOp)]
    divisors = _names_in([node.right for node in operations if isinstance(node.op, ast.Div)])
    steps = divisors & _names_in([node.right for node in operations if isinstance(node.op, ast.Add)])
    for name, value in _settings(nodes):
        places += [value] * (name in _names_in(places) or (name in steps and type(value.value) is float))
    for node in _constants(places):
        if (type(node.value) is int and node.value >= 20) or (type(node.value) is float and 1e-5 < node.value <= 0.01):
            yield node


def _settings(nodes: Sequence[ast.AST]) -> Iterator[tuple[str, ast.Constant]]:
    """Each constant that is given a name: by assignment, as a default, as a keyword or in a dict of options."""
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                pairs = list(zip(map(ast.unparse, names), values))
            case ast.Assign(targets=[target], value=value):
                pairs = [(ast.unparse(target), value)]
            case ast.arguments(args=arguments, defaults=values):
                pairs = list(zip((argument.arg for argument in arguments[::-1]), values[::-1]))
            case ast.keyword(arg=str(keyword), value=value):
                pairs = [(keyword, value)]
            case ast.Dict(keys=keys, values=values):
                pairs = [(ast.unparse(key), value) for key, value in zip(keys, values) if key]
            case _:
                continue
        yield from ((name, value) for name, value in pairs if isinstance(value, ast.Constant))


def _names_in(trees: Sequence[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _constants(trees: Sequence[ast.AST]) -> Iterator[ast.Constant]:
    return iter(dict.fromkeys(node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)))


def _numbers_in(text: str) -> set[float]:
    text = re.sub(r"10\^[{(]?(-?\d+)[})]?", r"1e\1", re.sub(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3})", "", text))
    text = re.sub(r"(?<=\d) ?\\?%", "e-2", text)
    return set(map(float, re.findall(r"\d+(?:\.\d+)?(?:e-?\d+)?", text)))


def convergence_faults(tester: Tester, run: Runner, statement: str) -> list[str]:
    """Whether the reference is so rough that a student who works more precisely would be marked wrong."""
    if tester.plan.checker or tester.plan.random or not tester.plan.precision:
        return []
    trial, stated, rules = _Trial(tester, run), _numbers_in(statement), []
    for rule in list(_stopping_rules(trial.reference)):
        if isinstance(value := rule.value, int | float) and value not in stated:
            rules.append(repr(value))
            rule.value = 10 * value if isinstance(value, int) else max(min(value * 1e-4, 1e-10), 1e-13)
    for rule in list(_resolutions(trial.reference)):
        if isinstance(value := rule.value, int | float) and stated.isdisjoint({value, value - 1, 1 / (value - 1)}):
            rules.append(repr(value))
            rule.value = 7 * value if isinstance(value, int) else value / 7  # not 10, which may land on the same point
    for call in (node for node in ast.walk(trial.reference) if isinstance(node, ast.Call)):
        if re.search(r"\bminimize(_scalar)?$", ast.unparse(call.func)) and "tol" not in ast.unparse(call):
            rules.append("SciPy's default")
            call.keywords.append(ast.keyword("tol", ast.Constant(1e-12)))
    for case, result in zip(tester.hidden, next(trial.results([trial.reference], tester.hidden))) if rules else ():
        # The key's own error may use a tenth of what is allowed, since other variants will be a little worse.
        strict = [each._replace(precision=_stricter(each.precision)) for each in case.comparisons]
        if not isinstance(result, Failure) and first_wrong(case.expected, result, strict) is not None:
            return [
                f"the reference of '{tester.task.id}' is too noisy to judge to {tester.plan.precision}. It stops at "
                f"{' or '.join(dict.fromkeys(rules))}, and run further it gives another result for "
                f"{call_text(tester.task.id, case.arguments)}. Run it further, allow a wider `tolerance`, or state "
                "the stopping rule in the prompt."
            ]
    return []


def _stricter(precision: Precision) -> Precision:
    digits, places = (None if count is None else count + 1 for count in (precision.digits, precision.places))
    return Precision(digits, places, precision.absolute / 10, precision.relative / 10, precision.zero)
