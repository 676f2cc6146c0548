"""Checks problems over many variants, for what would hurt a class."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ..course.folder import Course
from ..course.loader import ALONE, load_assignment, load_problem, release_of
from ..course.problem import Problem
from ..course.release import Release
from ..course.task import Runner
from ..course.variant import Question
from ..errors import AuthorError, PacgradeError, did_you_mean
from ..grading.grader import open_sandbox
from ..grading.judge import time_limit
from ..grading.pool import Report, core_count, in_parallel, no_report
from ..kit.leaks import keys_in_statement
from ..release import checking
from ..runtime.wire import encode_calls
from ..sandbox import Sandbox

CHUNK = 25
FULLY_CHECKED = 2  # how many variants are handed in and searched for leaks
SLOW_SECONDS = 0.25
MIN_ACCEPTED = 0.02


class Target(NamedTuple):
    label: str
    argument: str  # what to give `pacgrade verify` to check it again
    release: Release  # of this problem alone


@dataclass
class Tally:
    """What some variants of one problem showed."""

    variants: int = 0
    faults: dict[str, int] = field(default_factory=dict)  # each with the first variant that had it
    rejected: Counter[str] = field(default_factory=Counter)
    keys: dict[str, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))
    guesses: Counter[tuple[str, str]] = field(default_factory=Counter)  # by part and strategy, how often it wins
    seconds: list[float] = field(default_factory=list)
    printed: Counter[str] = field(default_factory=Counter)  # by part, how often its key is among the text's numbers
    blind_spots: dict[str, list[str]] = field(default_factory=dict)  # by part, from one variant that had any
    proofs: set[str] = field(default_factory=set)  # what the solver made of the upper bounds

    def add(self, other: "Tally") -> None:
        self.variants += other.variants
        self.faults = other.faults | self.faults
        self.blind_spots = other.blind_spots | self.blind_spots
        self.proofs |= other.proofs
        self.rejected += other.rejected
        self.guesses += other.guesses
        self.printed += other.printed
        self.seconds += other.seconds
        for part, keys in other.keys.items():
            self.keys[part] += keys


class Findings(NamedTuple):
    label: str
    variants: int
    faults: list[str]
    weaknesses: list[str]
    proofs: Sequence[str] = ()


def _problem_of(release: Release) -> Problem:
    return release.problem(ALONE)


@dataclass(frozen=True)
class _Worker:
    course: Course
    targets: Sequence[Target]
    thorough: bool
    seen: set[Hashable] = field(default_factory=set)

    @contextmanager
    def __call__(self) -> Iterator[Callable[[tuple[int, Sequence[int]]], Tally]]:
        with ExitStack() as stack:
            sandboxes: dict[str, Sandbox] = {}

            def sandbox(release: Release) -> Sandbox:
                settings = release.settings.model_dump_json(include={"limits", "packages", "forbidden"})
                if settings not in sandboxes:
                    sandboxes[settings] = stack.enter_context(open_sandbox(release, True, ()))
                return sandboxes[settings]

            def check(item: tuple[int, Sequence[int]]) -> Tally:
                index, numbers = item
                release, tally = self.targets[index].release, Tally()
                for number in numbers:
                    full = self.thorough or number <= FULLY_CHECKED or len(numbers) == 1
                    faults = self._check(release, number, sandbox(release) if full else None, tally)
                    tally.faults = dict.fromkeys(faults, number) | tally.faults
                    if faults:
                        break
                return tally

            yield check

    def _check(self, release: Release, number: int, sandbox: Sandbox | None, tally: Tally) -> list[str]:
        try:
            with time_limit():
                drawn = checking.sample(_problem_of(release), number)
                question, variant = drawn.question, checking.sample_variant(drawn, number)
                tally.variants += 1
                tally.rejected += drawn.rejected
                skipped = checking.repeats(question, self.seen)
                if faults := checking.question_faults(question, skipped):
                    return faults
                _count_keys(question, tally)
                if number % CHUNK in (1, 2):
                    tally.seconds.append(_seconds_for_keys(variant.questions(release)[0]))
            if not sandbox:
                return []
            again = self.thorough and number > FULLY_CHECKED
            faults = checking.hand_in_faults(release, variant, [question], sandbox, skipped if again else ())
            if not faults and (not again or number % CHUNK == 1):
                self._mutate(question, checking.runner(release, sandbox), tally)
            faults = faults or list(self._refutations(release, question, tally))
            if again:
                return faults
            if leaks := self._leaks(release, number):
                # One variant's key can equal another number in its kit by chance; a real leak shows in the next too.
                faults += sorted(leaks & self._leaks(release, number + 1))
            return faults + (_pdf_faults(question) if number == 1 else [])
        except AuthorError as error:
            return [str(error)]

    def _refutations(self, release: Release, question: Question, tally: Tally) -> Iterator[str]:
        """Proves each different upper bound once."""
        for task in (task for task in question.tasks if task.part.exhaustive):
            from ..prover.proving import prove_answer, proving_sandbox

            source = task.part.source(task)
            mark = "proved", source, encode_calls(task.part.ask(task).calls or ())
            if mark in self.seen:
                continue
            self.seen.add(mark)
            with proving_sandbox(release, True) as sandbox:
                proof = prove_answer(task, source, sandbox)
            if proof.outcome == "refuted":
                yield f"the key of '{task.id}' is refuted. {proof.detail}"
            else:
                tally.proofs.add(f"the key of '{task.id}' is {proof.outcome}. {proof.detail}")

    def _mutate(self, question: Question, run: Runner, tally: Tally) -> None:
        for task in question.tasks:
            if task.part.exhaustive or task.id in tally.blind_spots:
                continue
            mark = "mutated", checking.work_of(task)
            if mark not in self.seen and (found := task.part.blind_spots(task, run)):
                tally.blind_spots[task.id] = found
            self.seen.add(mark)

    def _leaks(self, release: Release, number: int) -> set[str]:
        drawn = checking.sample(_problem_of(release), number)
        return set(checking.leak_faults(self.course, release, checking.sample_variant(drawn, number), [drawn.question]))


def _pdf_faults(question: Question) -> list[str]:
    from ..kit.pdf import pdf_faults

    return [f"it does not print: {fault}" for fault in pdf_faults("\n\n".join(checking.texts_of(question)))]


def _seconds_for_keys(question: Question) -> float:
    start = time.perf_counter(), time.process_time()
    for task in question.tasks:
        if not task.part.exhaustive:
            task.part.source(task)
            task.part.ask(task)
    waited, worked = time.perf_counter() - start[0], time.process_time() - start[1]
    # A busy machine stretches the clock a few times over; a reference that sleeps stretches it far more.
    return max(worked, waited - 20 * worked)


def _count_keys(question: Question, tally: Tally) -> None:
    tally.printed.update(name.partition("_")[2] for name in keys_in_statement(question))
    for task in question.tasks:
        tally.keys[task.id][task.part.comparable_key(task)] += 1
        tally.guesses.update((task.id, strategy) for strategy in task.part.weaknesses(task))


def _printed_keys(tally: Tally) -> list[str]:
    """Short keys match a number in the text by chance, but not on every variant while they vary."""
    return [
        f"an answer shows in the kit: the key of '{name}' is in the problem's text on every variant."
        for name, count in tally.printed.items()
        if count == tally.variants >= checking.MIN_FOR_STATISTICS and len(tally.keys[name]) >= 5
    ]


def _weaknesses(problem: Problem, tally: Tally) -> list[str]:
    found = checking.problem_weaknesses(problem) + [spot for spots in tally.blind_spots.values() for spot in spots]
    for name, keys in tally.keys.items():
        found += checking.sharing_weaknesses(name, problem.parts[name], keys)
    for (name, strategy), wins in tally.guesses.items():
        if tally.variants >= checking.MIN_FOR_STATISTICS and wins >= 0.9 * tally.variants:
            kind = problem.parts[name].kind
            found.append(f"the {kind} '{name}' is guessable: {strategy} in {wins} of {tally.variants} variants.")
    attempts = tally.variants + tally.rejected.total()
    if tally.variants < MIN_ACCEPTED * attempts:
        reason, count = tally.rejected.most_common(1)[0]
        found.append(f"a draw is almost never usable: {reason} on {count:,} of {attempts:,} attempts.")
    if tally.seconds and (seconds := min(tally.seconds)) > SLOW_SECONDS:
        found.append(f"its references are slow: {seconds:.2f} s for each student.")
    return found


def _targets(course: Course, name: str) -> list[Target]:
    if name in course.problems():
        return [Target(name, name, release_of(load_problem(course, name)))]
    whole = load_assignment(course, name)
    return [
        Target(f"{name} {slot.key} ({problem.id})", name, release_of(problem, whole))
        for slot in whole.slots
        for problem in map(whole.problem, slot.editions)
    ]


def _expand(course: Course, names: Sequence[str]) -> list[str]:
    """With no names, all that the course itself holds. A folder's name stands for the problems in it."""
    known = course.problems() | course.assignments()
    if not names:
        own = [name for name, path in known.items() if path.is_relative_to(course.root / "problems")]
        return own or list(course.problems())
    expanded = []
    for given in names:
        name = given.removeprefix("problems/").removeprefix("assignments/").removesuffix(".yaml").rstrip("/")
        matches = [name] if name in known else [other for other in known if other.startswith(f"{name}/")]
        if not matches:
            raise PacgradeError(f"There is no problem or assignment '{given}'.{did_you_mean(name, known)}")
        expanded += matches
    return list(dict.fromkeys(expanded))


def verify(
    course: Course, names: Sequence[str], numbers: Sequence[int], thorough: bool = False, report: Report = no_report
) -> list[Findings]:
    """Checks the sample variants with these `numbers`. `thorough` hands in every one's stub and key file too."""
    verdicts, targets = [], []
    for name in _expand(course, names):
        try:
            targets += _targets(course, name)
        except AuthorError as error:
            verdicts.append(Findings(name, 0, str(error).splitlines(), []))
    chunks = [numbers[start : start + CHUNK] for start in range(0, len(numbers), CHUNK)]
    items = [(index, (index, chunk)) for index in range(len(targets)) for chunk in chunks]
    tallies = [Tally() for _ in targets]
    results = in_parallel(_Worker(course, targets, thorough), items, min(core_count(), len(items)))
    for done, (index, tally) in enumerate(results, 1):
        tallies[index].add(tally)
        report(done, len(items))
    for (label, argument, release), tally in zip(targets, tallies):
        first = min(tally.faults.values(), default=0)
        again = f"See it again with `pacgrade verify {argument} --only {first}`."
        faults = [f"variant {first}: {fault}" for fault, number in tally.faults.items() if number == first]
        faults = [*faults, again] if faults else _printed_keys(tally)
        weaknesses = [] if faults else _weaknesses(_problem_of(release), tally)
        verdicts.append(Findings(label, tally.variants, faults, weaknesses, tuple(sorted(tally.proofs))))
    return verdicts
