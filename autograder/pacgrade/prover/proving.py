"""Proves one answer, or finds points on which it really fails."""

import contextlib
import hashlib
import marshal
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import MAGIC_NUMBER
from itertools import groupby, islice, product
from pathlib import Path
from typing import Literal, NamedTuple

from ..course.release import Release
from ..course.task import Task
from ..errors import AuthorError
from ..grading.grader import open_sandbox
from ..kinds.course_class import ClassChoice, instance
from ..kinds.decks import Deck, Offer, PointSet
from ..kinds.proof import Setting
from ..kinds.trials import ProvablePart, Trial, counterexample, holds
from ..runtime import wire
from ..runtime.answers import Answer, Ask, Failure, Plain, Program
from ..runtime.hypotheses import Exact, Point
from ..runtime.hypotheses.base import show_labels
from ..sandbox import Limits, Sandbox
from ..theory.classes.finite import Finite
from ..theory.stream import Stream
from .algebra import TooLarge
from .examples import in_integers, plainest
from .solver import BadPath, Search, Theory, decided, theory_of
from .tree import REASONS, Leaf, Malformed, Tree, labelling_or_none

# A backstop for endless code: the tracer's own limits, which count work, stop it long before.
SECONDS = 20
MAX_INPUTS = 5000
MAX_SUSPECTS = 6
COMPARED_SETS = 60
_PACKAGE = "_pacgrade_prover"
_UNROLL = "pacgrade_unroll"


class Proof(NamedTuple):
    outcome: Literal["proved", "refuted", "open"]
    detail: str  # plain sentences; those of a refutation show its points
    offer: Offer | None = None  # a new set that refutes it, and is fair to deal to everyone
    known: bool = False  # it is refuted by a set that grading tries already
    final: bool = True  # another run would end in the same way

    def to_stored(self) -> dict[str, Plain]:
        return {**self._asdict(), "offer": self.offer and self.offer._asdict()}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Plain]) -> "Proof":
        if offer := stored["offer"]:
            offer = Offer(offer["deck"], tuple(map(tuple, offer["points"])), offer["degenerate"])
        return cls(**{**stored, "offer": offer})


def can_prove(task: Task) -> bool:
    return isinstance(task.part, ProvablePart)


def proving_sandbox(release: Release | None = None, trusted: bool = False, protect: Sequence[Path] = ()) -> Sandbox:
    """With the release's packages and memory, and time enough to unroll a function."""
    if release is None:
        return Sandbox(Limits(SECONDS), trusted=trusted, protect=protect)
    return open_sandbox(release, trusted, protect, least_seconds=SECONDS)


def prove_answer(task: Task, source: str | Program, sandbox: Sandbox | None = None) -> Proof:
    """The outcome for the function `task.name` that `source` defines, where `can_prove(task)`.

    The source only ever runs in `sandbox`, a `proving_sandbox`; by default a new one is opened.
    """
    program = Program("answer.py", [source]) if isinstance(source, str) else source
    with contextlib.nullcontext(sandbox) if sandbox else proving_sandbox() as running:
        return _Proving(task, program, running).proof()


@cache
def _tracer_files() -> dict[str, bytes]:
    """As bytecode, since compiling them in each student's process would take longer than most proofs."""
    names = "__init__", "orders", "unknowns", "tracer"
    sources = {name: Path(__file__).with_name(f"{name}.py").read_bytes() for name in names}
    return {
        f"{_PACKAGE}/{name}.pyc": MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec"))
        for name, source in sources.items()
    }


def _because(reason: str) -> Proof:
    return Proof("open", f"The function {REASONS[reason]}.")


_PROVED_TREES: dict[Hashable, Proof] = {}
_UNDECIDED = Proof("open", "The solver could not decide every case within its limit of work.")


class _Proving:
    def __init__(self, task: Task, program: Program, sandbox: Sandbox) -> None:
        assert isinstance(task.part, ProvablePart)
        self._task, self._part, self._program, self._sandbox = task, task.part, program, sandbox
        # A failure in special position still earns marks, so the search goes on for one in general position.
        self._refuted: Proof | None = None

    def proof(self) -> Proof:
        task, part = self._task, self._part
        results = self._sandbox.run(self._program, [part.ask(task)]).answers[task.name]
        if isinstance(results, Failure):
            return Proof("open", f"The function could not be run. {results.message}")
        if failure := part.first_failure(task, results):
            self._refuted = Proof("refuted", counterexample(failure).message, known=True)
            if not failure.case.degenerate:
                return self._refuted
        proved: list[tuple[Setting, Proof]] = []
        for setting in part.settings(task):
            proof = self._proof_for(setting)
            if proof.outcome != "proved":
                break
            proved.append((setting, proof))
        if proof.outcome == "refuted":
            return proof
        if self._refuted:
            return self._refuted
        rest = [setting.preamble + proof.detail] if proof.outcome == "open" else []
        return proof._replace(detail=" ".join([*_joined(proved), *rest]))

    def _calls(self, setting: Setting, cases: Sequence[PointSet]) -> Ask:
        return Ask(self._task.name, [[case.written, *setting.given.values()] for case in cases])

    def _first_failure(self, setting: Setting, cases: Sequence[PointSet]) -> Proof | None:
        """Runs the real function. A run that ends early is no evidence, and counts as open."""
        results = self._sandbox.run(self._program, [self._calls(setting, cases)]).answers[self._task.name]
        if isinstance(results, Failure):
            return Proof("open", f"The function could not be run. {results.message}")
        failures = (Trial(setting, case, result) for case, result in zip(cases, results) if not holds(case, result))
        return next(map(self._refutation, failures), None)

    def _refutation(self, trial: Trial) -> Proof:
        setting, case, _ = trial
        task, message = self._task, counterexample(trial).message
        of_reference = task.answer_from(self._part.source(task), self._calls(setting, [case]))[0]
        if not holds(case, of_reference):
            return Proof("refuted", f"{message} The reference fails on this set too, so it is not offered.")
        if setting.hypotheses.continuous and not setting.hypotheses.suits_floats(case.points):
            return Proof("refuted", f"{message} Honest float code might fail on this set too, so it is not offered.")
        return Proof("refuted", message, Offer(setting.choice.key, tuple(case.points), case.degenerate))

    def _proof_for(self, setting: Setting) -> Proof:
        hypotheses = setting.hypotheses
        if isinstance(hypotheses, Finite):
            return self._on_every_input(setting, hypotheses)
        try:
            theory = self._part.guarded(
                self._task, lambda: _theory_or_reason(setting, self._part.deck(self._task, setting))
            )
            return self._by_solver(setting, theory) if isinstance(theory, Theory) else theory
        except TooLarge:
            return _because("size")
        except Malformed:
            return Proof("open", "What the function's process reported is no decision tree.")

    def _on_every_input(self, setting: Setting, hypotheses: Finite) -> Proof:
        domain = list(islice(hypotheses.domain(), MAX_INPUTS))
        if len(domain) ** hypotheses.break_point > MAX_INPUTS:
            return Proof("open", "There are too many inputs to try them all.")
        inputs = product(domain, repeat=hypotheses.break_point)
        cases = [PointSet(hypotheses, points, not hypotheses.is_general(points)) for points in inputs]
        cases = [case for case in cases if not (case.degenerate and self._refuted)]
        failure = self._first_failure(setting, sorted(cases, key=lambda case: case.degenerate))
        return failure or Proof("proved", "Proved, by trying every possible input.")

    def _by_solver(self, setting: Setting, theory: Theory) -> Proof:
        hypotheses, name = setting.hypotheses, self._task.name
        cases = Stream("compared").shuffled(self._part.deck(self._task, setting))[:COMPARED_SETS]
        cases += [
            PointSet(hypotheses, sorted(case.points, key=lambda point: point[0]), case.degenerate) for case in cases
        ]
        unrolling = f"{_UNROLL} = lambda *given: __import__('{_PACKAGE}.tracer').tracer.unroll({name}, *given)"
        program = self._program._replace(
            cells=[*self._program.cells, unrolling],
            helpers={**self._program.helpers, **_tracer_files()},
        )
        texts = [*self._program.cells, *(data.decode("latin-1") for data in self._program.helpers.values())]
        may_catch = any(word in text for text in texts for word in ("except", "suppress", "finally", "__exit__"))
        shape = [theory.size, hypotheses.coordinates, hypotheses.bare_points, list(setting.given.values()), may_catch]
        answers = self._sandbox.run(program, [self._calls(setting, cases), Ask(_UNROLL, [shape])]).answers
        for answer in (answers[name], answers[_UNROLL]):
            if isinstance(answer, Failure):
                return Proof("open", f"The function could not be unrolled. {answer.message}")
        reported = answers[_UNROLL][0]
        if not isinstance(reported, list) or not 1 <= len(reported) <= 2:
            raise Malformed
        for data in reported:
            tree, last = Tree(data, theory.algebra.branched()), data is reported[-1]
            # Different code often unrolls to the same tree.
            mark = theory, last, hashlib.sha256(wire.encode(data)).digest()
            proof = _PROVED_TREES.get(mark) or self._checked(setting, theory, tree, last)
            if proof.outcome == "proved" and not self._refuted:
                _PROVED_TREES[mark] = proof
            if proof.outcome == "refuted":
                return proof
        if proof.outcome == "proved" and tree.doubt:
            return _because(tree.doubt)
        if proof.outcome == "proved" and not _describes(tree, cases, answers[name]):
            return _because("numbers")
        return proof

    def _checked(self, setting: Setting, theory: Theory, tree: Tree, last: bool) -> Proof:
        """A tree that is not the `last` is a sample, which can only refute."""
        if isinstance(root := tree.nodes[tree.root], Leaf) and root.lost:
            return _because(root.lost)
        search, doubts = Search(theory, tree), []
        stages = [(True, False)] if self._refuted else [(True, False), (False, False), (False, True)][: 2 + last]
        try:
            for general, lost in stages:
                for suspect in islice(search.suspects(general, lost), MAX_SUSPECTS):
                    doubts.append(proof := self._confirmed(setting, tree, search, suspect))
                    if proof.outcome == "refuted" or lost:
                        return proof
        except TooLarge:
            doubts.append(_because("size") if search.sampled else _UNDECIDED)
        scope = ", listed in order of the first; other orders were sampled" if tree.in_order else ""
        return doubts[0] if doubts else Proof("proved", f"Proved for all real coordinates{scope}.")

    def _confirmed(self, setting: Setting, tree: Tree, search: Search, suspect: BadPath) -> Proof:
        """Refuted if the real function fails on whole numbers that take the suspect's path, and else open."""
        hypotheses, leaf = setting.hypotheses, suspect.leaf
        if leaf.lost:
            return _because(leaf.lost)

        def fails(points: Sequence[Point]) -> bool:
            return tree.leaf_at(points) == leaf and (not leaf.labels or hypotheses.can_give(points, leaf.labels))

        def candidates() -> Iterator[Sequence[Exact] | None]:
            yield suspect.coordinates
            # Where the solver gave up, an ordinary set at some scale may still take the path.
            dealt = self._part.deck(self._task, setting)[:COMPARED_SETS] if suspect.coordinates is None else ()
            yield from ([x for point in case.points for x in point] for case in dealt)
            yield search.whole_numbers(suspect)

        found = (in_integers(each, hypotheses.coordinates, fails) for each in candidates() if each)
        if not (points := next(filter(None, found), None)):
            unfound = Proof("open", "The function fails on some real coordinates, but on no integers that were found.")
            return unfound if suspect.coordinates else _UNDECIDED
        points = plainest(points, hypotheses, fails)
        refutation = self._first_failure(setting, [PointSet(hypotheses, points, not hypotheses.is_general(points))])
        return refutation or _because(tree.doubt or "numbers")


def _theory_or_reason(setting: Setting, cases: Deck) -> Theory | Proof:
    try:
        return _checked_theory(setting.choice, cases)
    except NotImplementedError:
        return Proof("open", f"The class has no `inside` for the solver; see {setting.choice.path}.")
    except TooLarge:
        return Proof("open", "The sets are too large for the solver.")


@lru_cache(maxsize=64)
def _checked_theory(choice: ClassChoice, cases: Deck) -> Theory:
    """An author's `inside` that allowed too little would prove what is false, so it is tried against their `find`."""
    hypotheses, stream = instance(choice), Stream("inside")
    theory = theory_of(hypotheses)
    for case in [*stream.shuffled(cases)[:10], *cases[-5:]] if choice.source else ():
        labellings = {tuple(stream.choice((1, -1)) for _ in case.points) for _ in range(40)}
        for labels, possible in decided(theory, case.points, sorted(labellings)):
            if possible == case.is_impossible(labels):
                raise AuthorError(
                    f"{choice.path}: `inside` and `find` disagree on whether {hypotheses.show_points(case.points)} "
                    f"can have the labels {show_labels(labels)}."
                )
    return theory


def _describes(tree: Tree, cases: Sequence[PointSet], results: Sequence[Answer]) -> bool:
    """Whether the tree gives what the real function gave. The second half of `cases` is in order."""
    compared = list(zip(cases, results))[len(cases) // 2 if tree.in_order else 0 :]
    return all(
        tree.leaf_at(case.points).labels == labelling_or_none(result, len(case.points)) for case, result in compared
    )


def _joined(proved: Sequence[tuple[Setting, Proof]]) -> Iterator[str]:
    """Each different detail once, with the values of the argument to which it applies."""
    for detail, group in groupby(proved, key=lambda pair: pair[1].detail):
        givens = [setting.given for setting, _ in group]
        yield "".join(f"With {name} = {', '.join(str(g[name]) for g in givens)}: " for name in givens[0]) + detail
