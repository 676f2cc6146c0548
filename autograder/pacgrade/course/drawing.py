"""Draws variants from a keyed hash, so that no draw depends on any order, and rejects the unfair ones."""

import hmac
from collections import Counter
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..errors import AuthorError
from ..theory.parameters import as_parameter, to_stored
from ..theory.stream import Stream
from .problem import Problem
from .release import Release, Slot
from .samplers import holds
from .task import KEEPS_PLACES, Task
from .variant import Draw, Question, Variant

MAX_ATTEMPTS = 2000
# A known mistake that earns full marks on this many draws in a row is taken to be the key in disguise.
PROBE_DRAWS = 200
# No 0, 1, I, L, O or U, since codes are copied from paper.
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


class Drawn(NamedTuple):
    question: Question
    seed: str
    rejected: Counter[str]  # why earlier attempts were drawn again


def keyed(secret: bytes, *labels: object) -> str:
    return hmac.digest(secret, repr(labels).encode(), "sha256").hex()[:32]


def _unfit(task: Task) -> str | None:
    rounds = task.solution.may_round and task.solution.rules > 1
    return task.part.unfit(task) or (task.rounding_fault() if rounds else None)


def _attempts(problem: Problem, key: str, seed: str, rejected: Counter[str]) -> Iterator[tuple[Question, str]]:
    """Draws that meet the problem's rules, each with the seed of its hidden cases."""
    for attempt in range(MAX_ATTEMPTS):
        params: dict[str, object] = {}
        for name in problem.order:
            try:
                params[name] = as_parameter(
                    problem.samplers[name].draw(Stream(seed, attempt, name), params, problem.solution)
                )
            except (ValueError, TypeError) as error:
                raise problem.document.fault(("params", name), f"cannot draw '{name}': {error}") from error
        if broken := next((rule for rule in problem.file.require if not holds(rule, params)), None):
            rejected[f"the rule '{broken.text}' failed"] += 1
            continue
        hidden = keyed(seed.encode(), attempt) + KEEPS_PLACES * (problem.solution.rules > 1)
        question = Question(key, problem, params, hidden)
        if reason := next(filter(None, map(_unfit, question.tasks)), None):
            rejected[reason] += 1
            continue
        yield question, hidden


@lru_cache(maxsize=256)
def inseparable_mistakes(problem: Problem) -> frozenset[str]:
    """Known mistakes that no draw tells from the key. They are dropped, and reported."""
    undecided = {mistake.name for mistake in problem.solution.all_mistakes if mistake.part in problem.asked}
    if undecided:
        for _, (question, _) in zip(range(PROBE_DRAWS), _attempts(problem, "q", "probe", Counter())):
            for task in question.tasks:
                undecided -= {m.name for m in task.mistakes if m.name in undecided and not task.part.passes(task, m)}
            if not undecided:
                break
    return frozenset(undecided)


def draw_question(problem: Problem, key: str, seed: str) -> Drawn:
    dropped = inseparable_mistakes(problem)
    rejected: Counter[str] = Counter()
    for question, hidden in _attempts(problem, key, seed, rejected):
        passing = (
            mistake
            for task in question.tasks
            if not task.part.exhaustive
            for mistake in task.mistakes
            if mistake.name not in dropped and task.part.passes(task, mistake)
        )
        if not (mistake := next(passing, None)):
            return Drawn(question, hidden, rejected)
        rejected[f"the known mistake '{mistake.name}' earned full marks"] += 1
    reasons = "; ".join(f"{reason} on {count:,}" for reason, count in rejected.most_common(3))
    raise problem.document.fault(("require",), f"no usable draw in {MAX_ATTEMPTS:,} attempts: {reasons}.")


def draw_slot(release: Release, slot: Slot, secret: bytes, owner: str) -> list[tuple[Draw, Question]]:
    """`owner` is a student's id, or a label that no id can be for a spare."""
    pool = Stream(keyed(secret, release.name, slot.key, slot.issue, owner, "pool")).shuffled(slot.editions)
    drawn = []
    for key, edition in zip(slot.question_keys, pool):
        try:
            seed = keyed(secret, release.name, key, slot.issue, owner)
            question, hidden, _ = draw_question(release.problem(edition), key, seed)
        except AuthorError as error:
            raise AuthorError(f"{key} ({release.editions[edition].id}): {error}") from error
        params = {name: to_stored(value) for name, value in question.params.items()}
        drawn.append((Draw(key, edition, params, hidden), question))
    return drawn


def variant_code(release: Release, secret: bytes, owner: str, generation: int, taken: Container[str] = ()) -> str:
    stream = Stream(keyed(secret, release.name, owner, generation, "code"))
    while True:
        # A leading letter keeps a spreadsheet from reading the code as a number.
        code = stream.choice(_CODE_LETTERS[8:]) + "".join(stream.choice(_CODE_LETTERS) for _ in range(7))
        if code not in taken:
            return code


def draw_variant(release: Release, secret: bytes, student: str) -> Variant:
    draws = [draw for slot in release.slots for draw, _ in draw_slot(release, slot, secret, student)]
    return Variant(variant_code(release, secret, student, 1), student, draws)
