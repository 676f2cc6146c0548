"""Answers that are wrong for their author and right for a classmate, and the chance that this is coincidence.

Variants are drawn independently for each student and problem. So, whatever an honest student wrote, the chance that
it is right for a given classmate is the product, over problems, of the share of variants for which it is right.
docs/report.md gives the whole argument.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..course.problem import Problem
from ..course.release import Release
from ..course.samplers import Computed, Derived, is_random
from ..course.task import Task
from ..course.variant import Question, Variant
from ..errors import AuthorError
from ..grading.result import PartResult
from ..kinds.value import ValuePart
from .key_index import KeyIndex, Suspect, comparable_keys
from .values import Numbers, as_numbers, digits_typed, numeric_key, read_answer, rounds_to

LISTED_BELOW = 0.01
# Matches in this many answers or more are weighed only against students who could have had as many.
MANY = 3
# Students round to three digits though four are asked for; an answer with fewer is taken to end in zeros.
FEWEST_DIGITS = 3
# An answer that is right for more of the variants than this points at nobody.
COMMON = 0.1
MOST_FROM_A_PROBLEM = 6
MOST_TO_TRACE = 20
GREATEST_STRENGTH = 100


class Match(NamedTuple):
    name: str
    given: Numbers
    own_key: Numbers
    their_key: Numbers
    right_for: int  # students in the class


class Finding(NamedTuple):
    authors: Sequence[str]
    classmates: Sequence[str]  # several if their variants fit equally well
    matches: Sequence[Match]
    chance: float  # that a class with no copying has a match this strong


class _Weight(NamedTuple):
    size: int  # answers, counted up to MANY
    strength: int  # rises by two each time the chance halves

    @classmethod
    def of(cls, size: int, chance: float) -> "_Weight":
        return cls(min(size, MANY), round(-2 * math.log2(chance)))

    def plus(self, other: "_Weight") -> "_Weight":
        return _Weight(min(self.size + other.size, MANY), min(self.strength + other.strength, GREATEST_STRENGTH))


_NOTHING = _Weight(0, 0)


def suspect(task: Task, judged: PartResult) -> Suspect | None:
    """None if the answer is right, follows from an earlier one, or is or nearly is the key or a known mistake."""
    if judged.verdict not in ("wrong", "partial") or judged.mistakes or task.part.few_answers:
        return None
    key = numeric_key(task)
    if not key or (value := read_answer(task, judged)) is None or not (given := as_numbers(value)):
        return None
    if (asked := task.part.digits_asked(task)) is None:
        digits, near = None, all(abs(mine - right) <= 1 for mine, right in zip(given, key))
    else:
        typed = digits_typed(given)
        digits, near = min(asked, max(typed, FEWEST_DIGITS)), rounds_to(key, given, max(2, min(typed, asked - 1)))
    assert isinstance(task.part, ValuePart)
    mistaken = (as_numbers(task.part.mistaken(task, mistake)) or () for mistake in task.mistakes)
    if near or any(rounds_to(value, given, digits) for value in mistaken):
        return None
    return Suspect(task.name, task.id, given, key, digits)


class _Evidence:
    """One student's suspect answers to one problem."""

    def __init__(self, edition: str, index: KeyIndex, suspects: Sequence[Suspect]) -> None:
        self.edition, self.index = edition, index
        found = [(answer, index.matching(answer)) for answer in suspects]
        rare = [pair for pair in found if len(pair[1]) <= max(1, COMMON * len(index.rows))]
        kept = sorted(rare, key=lambda pair: not pair[1])[:MOST_FROM_A_PROBLEM]
        self.rows = {answer: rows for answer, rows in found if (answer, rows) in kept}
        # Parts of one problem depend on each other, so each set of them gets a share of its own, never a product.
        self.shares = {
            some: index.share(some, len(set.intersection(*(self.rows[answer] for answer in some))))
            for size in range(1, len(self.rows) + 1)
            for some in itertools.combinations(self.rows, size)
        }

    def is_rare(self, some: tuple[Suspect, ...]) -> bool:
        """Whether these answers are enough, and fit few enough classmates, to ask how they could have come about."""
        return len(some) >= MANY and self.shares[some] * len(self.index.rows) <= MOST_TO_TRACE

    def two_accidents(self, some: tuple[Suspect, ...]) -> float:
        """The chance if no one misreading gives all of these, so that at least one is an accident of its own."""
        splits = (self.shares[some[:at] + some[at + 1 :]] * self.shares[(one,)] for at, one in enumerate(some))
        return min(self.shares[some], max(splits))

    def coincidences(self) -> dict[_Weight, float]:
        """For each weight, the chance that one classmate matches with it."""
        chances: dict[_Weight, float] = defaultdict(float, {_NOTHING: 1})
        for some, share in self.shares.items():
            for chance in {share, self.two_accidents(some)} if self.is_rare(some) else {share}:
                chances[_Weight.of(len(some), chance)] += chance
        return chances

    def holders(self, answer: Suspect) -> int:
        return sum(row < len(self.index.owners) for row in self.rows[answer])

    def by_row(self) -> dict[int, tuple[Suspect, ...]]:
        """The answers that are right for each row that was issued."""
        matched: dict[int, tuple[Suspect, ...]] = defaultdict(tuple)
        for answer, rows in self.rows.items():
            for row in rows:
                if row < len(self.index.owners):
                    matched[row] += (answer,)
        return matched


class _Work(NamedTuple):
    authors: Sequence[str]
    owner: str  # of the variant that was answered
    suspects: Mapping[str, Sequence[Suspect]]  # by edition


class CopyFinder:
    def __init__(self, release: Release, variant_of: Callable[[str], Variant]) -> None:
        """`variant_of` gives back the variant that was added for a student; too many to keep in memory."""
        self._release, self._variant_of = release, variant_of
        self._indexes: dict[str, KeyIndex] = {}
        self._works: list[_Work] = []
        self._students = 0
        self.examined = 0

    @property
    def compares_anything(self) -> bool:
        return any(any(index.rows) for index in self._indexes.values())

    def add_variant(self, variant: Variant, questions: Sequence[Question]) -> None:
        """One for each student, whether or not they handed anything in."""
        self._students += 1
        for draw, question in zip(variant.draws, questions):
            if draw.edition not in self._indexes:
                self._indexes[draw.edition] = KeyIndex(question.problem)
            self._indexes[draw.edition].add(variant.student, question)

    def add_work(
        self, authors: Sequence[str], variant: Variant, questions: Sequence[Question], parts: Mapping[str, PartResult]
    ) -> None:
        """One for each submission, so a group's counts once."""
        suspects = {}
        for draw, question in zip(variant.draws, questions):
            if found := [
                one for task in question.tasks if task.name in parts and (one := suspect(task, parts[task.name]))
            ]:
                suspects[draw.edition] = found
                self.examined += len(found)
        if suspects:
            self._works.append(_Work(authors, variant.student, suspects))

    def findings(self) -> list[Finding]:
        """Strongest first."""
        small = [
            (index, suspects)
            for work in self._works
            for edition, suspects in work.suspects.items()
            if (index := self._indexes.get(edition)) and index.is_small
        ]
        # Drawing takes time, so problems in which no answer fits a classmate wait until there is something to list.
        for index in {index for index, suspects in small if any(map(index.matching, suspects))}:
            index.fill()
        found = self._search()
        if found and (waiting := {index for index, _ in small if index.is_small}):
            for index in waiting:
                index.fill()
            return self._search()
        return found

    def _search(self) -> list[Finding]:
        """As in Holm's method, a student who is listed no longer counts among the honest."""
        expected: dict[_Weight, float] = defaultdict(float)
        candidates = []
        for work in self._works:
            evidence = [
                _Evidence(edition, self._indexes[edition], suspects)
                for edition, suspects in work.suspects.items()
                if edition in self._indexes
            ]
            own = self._expected_matches(evidence)
            for weight, count in own.items():
                expected[weight] += count
            for weight, finding in self._best_matches(work, evidence):
                # What the student alone adds already rules most out, and saves keeping them.
                if _at_least(own, weight) < LISTED_BELOW:
                    candidates.append((weight, finding, own))
        listed: dict[Sequence[str], Finding] = {}
        for weight, finding, own in sorted(candidates, key=lambda one: one[0], reverse=True):
            chance = max(_at_least(expected, weight), _at_least(own, weight))
            if chance < LISTED_BELOW and tuple(finding.authors) not in listed:
                listed[tuple(finding.authors)] = finding._replace(chance=chance)
                for other, count in own.items():
                    expected[other] -= count
        return sorted(listed.values(), key=lambda finding: finding.chance)

    def _expected_matches(self, evidence: Sequence[_Evidence]) -> dict[_Weight, float]:
        """For each weight, how many classmates would match these answers with it by chance, at most."""
        counts = {_NOTHING: float(self._students - 1)}
        for chances in map(_Evidence.coincidences, evidence):
            combined: dict[_Weight, float] = defaultdict(float)
            for (weight, count), (more, chance) in itertools.product(counts.items(), chances.items()):
                combined[weight.plus(more)] += count * chance
            counts = combined
        return counts

    def _best_matches(self, work: _Work, evidence: Sequence[_Evidence]) -> Iterator[tuple[_Weight, Finding]]:
        """The strongest match of each size."""
        weights: dict[str, _Weight] = {}
        matched: dict[str, list[tuple[_Evidence, int, tuple[Suspect, ...]]]] = defaultdict(list)
        for one in evidence:
            for row, some in one.by_row().items():
                if (classmate := one.index.owners[row]) not in work.authors:
                    separate = one.is_rare(some) and not self._one_misreading(work.owner, classmate, one.edition, some)
                    weight = _Weight.of(len(some), one.two_accidents(some) if separate else one.shares[some])
                    weights[classmate] = weights.get(classmate, _NOTHING).plus(weight)
                    matched[classmate].append((one, row, some))
        for best in {weight.size: weight for weight in sorted(set(weights.values()))}.values():
            tied = [classmate for classmate, weight in weights.items() if weight == best]
            answers = {classmate: [some for _, _, some in matched[classmate]] for classmate in tied}
            first = max(tied, key=lambda classmate: sum(map(len, answers[classmate])))
            matches = [
                Match(answer.name, answer.given, answer.key, one.index.rows[row][answer.part], one.holders(answer))
                for one, row, some in matched[first]
                for answer in some
            ]
            yield best, Finding(work.authors, [other for other in tied if answers[other] == answers[first]], matches, 1)

    def _one_misreading(self, owner: str, classmate: str, edition: str, answers: Sequence[Suspect]) -> bool:
        """Whether getting a single parameter wrong, as by miscounting the data, gives all of these answers."""
        mine, theirs = (
            next((draw for draw in self._variant_of(student).draws if draw.edition == edition), None)
            for student in (owner, classmate)
        )
        if not (mine and theirs):
            return True
        problem = self._release.problem(edition)
        drawn = {name: value for name, value in mine.params.items() if not _is_derived(problem, name)}
        for name, value in theirs.params.items():
            try:
                keys = comparable_keys(Question.from_draw(problem, mine._replace(params=drawn | {name: value})))
            except (AuthorError, ValueError, TypeError):
                continue  # the mixture is no possible variant
            if all(rounds_to(keys.get(answer.part, ()), answer.given, answer.digits) for answer in answers):
                return True
        return False


def _is_derived(problem: Problem, name: str) -> bool:
    sampler = problem.samplers.get(name)
    return isinstance(sampler, Computed | Derived) and not is_random(sampler, problem.solution)


def _at_least(counts: Mapping[_Weight, float], least: _Weight) -> float:
    return sum(
        count for weight, count in counts.items() if weight.size >= least.size and weight.strength >= least.strength
    )
