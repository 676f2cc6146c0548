"""Wrong answers that no known mistake explains, grouped by what they have in common.

Numbers differ between students, so an answer is described by how it relates to its author's key and parameters.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..course.task import Task
from ..feedback.page import VERDICTS
from ..grading.result import PartResult
from ..runtime import wire
from .values import Numbers, as_numbers, digits_typed, numeric_key, read_answer, rounds_to, shown

# Below either size, answers share a description by chance.
SMALLEST_CLUSTER = 3
SMALLEST_SHARE = 0.05
LONGEST_TEXT = 160
# It says least, so it takes only the answers that fit nothing else.
NEARBY = "Within 1% of the key"

_NUMBERS = re.compile(r"(?<![\w.])-?\d[\d./]*(?:e[-+]?\d+)?(?<!\.)")
_LISTS = re.compile(r"[\[(][\[\](), …]*…[\[\](), …]*[\])]")


class WrongAnswer(NamedTuple):
    example: str
    descriptions: Sequence[str]  # the most telling first


class AlikeAnswers(NamedTuple):
    description: str
    misses: Sequence[WrongAnswer]


def describe(task: Task, judged: PartResult) -> WrongAnswer:
    if (key := numeric_key(task)) and (value := read_answer(task, judged)) is not None and (given := as_numbers(value)):
        relations = list(dict.fromkeys(_relations(task, given, key)))
        return WrongAnswer(f"{shown(given)}, where the key is {shown(key)}", relations)
    answer, label = task.part.wrong_answer(task, wire.decode(judged.answer.encode())) if judged.answer else ("", "")
    descriptions = [label] if label else []
    if judged.message:
        pattern = _LISTS.sub("(…)", _NUMBERS.sub("…", judged.message))[:LONGEST_TEXT]
        descriptions.append(f"{VERDICTS[judged.verdict][0]}: {pattern}")
    # The student's message stands in only where the kind's example would add nothing to its label.
    return WrongAnswer(answer if label and not label.endswith(answer) else judged.message or answer, descriptions)


def _relations(task: Task, given: Numbers, key: Numbers) -> Iterator[str]:
    asked, typed = task.part.digits_asked(task), digits_typed(given)
    if task.part.few_answers:
        yield f"The answer {shown(given)}"
    if asked and typed < asked and rounds_to(key, given, typed):
        yield "The key, with too few digits"
    # Whole answers are rounded one way or the other.
    slack = 0 if asked or max(map(abs, given)) < 20 else 0.999

    def close(first: Sequence[float], second: Sequence[float]) -> bool:
        return all(math.isclose(a, b, rel_tol=1e-3 if asked else 0, abs_tol=slack) for a, b in zip(first, second))

    # A guess that cannot be told from the key explains no mistake, and an exact offset says more than a rough guess.
    fitting = [(text, guess) for text, guess in _guesses(task, key) if close(given, guess) and not close(key, guess)]
    yield from (text for text, guess in fitting if asked or tuple(guess) == given)
    if len(key) == 1 and (offset := float(f"{given[0] - key[0]:.{3 if asked else 15}g}")):
        yield f"The key {'+' if offset > 0 else '−'} {abs(offset):g}"
    yield from (text for text, _ in fitting)
    ratios = {f"{mine / right:.3g}" for mine, right in zip(given, key) if right}
    if len(ratios) == 1 and not ratios & {"0", "-0", "1"}:
        yield f"The key × {ratios.pop()}"
    if len(key) > 1:
        wrong = [at for at in range(len(key)) if not rounds_to(key[at : at + 1], given[at : at + 1], asked)]
        if rounds_to(tuple(sorted(key)), tuple(sorted(given)), asked):
            yield "The key's entries in another order"
        elif len(wrong) == 1:
            yield f"Only entry {wrong[0] + 1} is wrong"
    yield f"The answer {shown(given)}"
    if all(math.isclose(mine, right, rel_tol=0.01) for mine, right in zip(given, key)):
        yield NEARBY


def _guesses(task: Task, key: Numbers) -> Iterator[tuple[str, Sequence[float]]]:
    yield "1 − the key", [1 - entry for entry in key]
    yield "The key, with the other sign", [-entry for entry in key]
    yield "The key squared", [entry**2 for entry in key]
    if all(key):
        yield "1 / the key", [1 / entry for entry in key]
    if min(key) > 0:
        yield "The key's square root", list(map(math.sqrt, key))
        yield "The key's logarithm", list(map(math.log, key))
    if max(key) < 300:
        yield "e to the power of the key", list(map(math.exp, key))
    for earlier in task.earlier.values():
        if (other := numeric_key(earlier)) and len(other) == len(key):
            yield f"The key to {earlier.id}", other
    for name, value in task.params.items():
        name, value = (f"len({name})", len(value)) if isinstance(value, list) else (name, value)
        if isinstance(value, int | Fraction) and value and (found := as_numbers(value)):
            size = found[0]
            yield f"The parameter {name}", [size] * len(key)
            yield f"The key × {name}", [entry * size for entry in key]
            yield f"The key / {name}", [entry / size for entry in key]
            yield f"The key + {name}", [entry + size for entry in key]
            yield f"The key − {name}", [entry - size for entry in key]


def clusters(misses: Sequence[WrongAnswer]) -> list[AlikeAnswers]:
    """Each answer is in one at most."""
    found, smallest = [], max(SMALLEST_CLUSTER, SMALLEST_SHARE * len(misses))
    while counts := Counter(description for miss in misses for description in miss.descriptions):
        description = max(counts, key=lambda text: (counts[text] >= smallest, text != NEARBY, counts[text]))
        if counts[description] < smallest:
            break
        found.append(AlikeAnswers(description, [miss for miss in misses if description in miss.descriptions]))
        misses = [miss for miss in misses if description not in miss.descriptions]
    return found
