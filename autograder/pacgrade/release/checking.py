"""The checks that `verify` and `release` share. A fault would give a wrong grade or leak; a weakness would not."""

import re
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence
from contextlib import nullcontext

from ..course.drawing import Drawn, draw_question, inseparable_mistakes
from ..course.folder import Course
from ..course.loader import ALONE
from ..course.problem import Problem
from ..course.release import Release
from ..course.task import Part, Runner, Task
from ..course.variant import Draw, Question, Variant
from ..errors import AuthorError
from ..grading.grader import Grader, Job, open_sandbox
from ..kit.folder import KitMaker
from ..kit.leaks import find_leaks, keys_among_constants
from ..kit.stub import script
from ..runtime.answers import Program
from ..runtime.checks import ask_for, run_check
from ..runtime.wire import encode_calls
from ..sandbox import Sandbox
from ..theory.parameters import to_stored
from .formula_faults import formula_faults

MAX_SHARING_PAIRS = 0.02
MIN_FOR_STATISTICS = 30
_UNSTEADY = "Does its reference give the same value every time?"


def sample(problem: Problem, number: int) -> Drawn:
    """Variant `number` as `verify` and `preview` count them. It needs no secret and is nobody's."""
    return draw_question(problem, "q1", f"sample {number}")


def sample_variant(drawn: Drawn, number: int) -> Variant:
    """The variant of `release_of(problem)` for a sample."""
    params = {name: to_stored(value) for name, value in drawn.question.params.items()}
    return Variant(f"SAMPLE{number}", "sample", [Draw("q1", ALONE, params, drawn.seed)])


def key_faults(task: Task, source: str) -> Iterator[str]:
    if fault := task.rounding_fault():
        yield f"{fault}. Do that step with Python's own arithmetic or pacgrade.theory."
    judgement = task.judge(task.answer_from(source))
    if judgement.verdict not in ("correct", "pending"):
        yield f"the key of '{task.id}' is judged {judgement.verdict}. {judgement.message}".strip()


def _mistake_faults(task: Task, dropped: frozenset[str]) -> Iterator[str]:
    credits = {mistake.name: mistake.credit for mistake in task.mistakes}
    for mistake in task.mistakes:
        if mistake.name in dropped:
            continue
        judgement = task.judge(task.answer_from(task.part.source(task, mistake)))
        if judgement.credit == 1:
            yield f"the mistake '{mistake.name}' earns full marks."
        elif judgement.credit != max(credits[name] for name in (mistake.name, *judgement.mistakes)):
            earned = f"{judgement.credit:g}, not {mistake.credit:g}"
            yield f"the mistake '{mistake.name}' earns {earned}. {judgement.message}"


def texts_of(question: Question) -> Iterator[str]:
    """All the Markdown that a student may come to read."""
    yield question.statement
    for task in question.tasks:
        yield from (task.render(task.part.prompt), task.part.instructions(task))
        yield from (task.worked_solution, task.part.key_text(task))
        yield from (task.render(mistake.hint) for mistake in task.mistakes)


def _lost_backslash(text: str) -> str:
    """Python's plain strings and YAML's double quotes read the start of \\frac or \\beta as a control character."""
    if not (found := re.search(r"([\a\b\f\v\x1b\r])([a-zA-Z]+)", text)):
        return ""
    command = "\\" + found[1].translate(str.maketrans("\a\b\f\v\x1b\r", "abfver")) + found[2]
    return f'{command} has lost its backslash. Start a Python string with r", and use single quotes in YAML.'


def work_of(task: Task) -> Hashable:
    """Equal for two tasks with the same key and hidden cases, so a costly check of one serves for both."""
    return task.solution.source, task.part.source(task), encode_calls(task.part.ask(task).calls or ())


def repeats(question: Question, seen: set[Hashable]) -> set[str]:
    """The exhaustive parts whose code and cases are in `seen`, and so need no check. It adds the others."""
    names = set()
    for task in (task for task in question.tasks if task.part.exhaustive):
        if (mark := work_of(task)) in seen:
            names.add(task.name)
        seen.add(mark)
    return names


def question_faults(question: Question, skipped: Container[str] = ()) -> list[str]:
    """What is wrong with one draw's keys, mistakes, public checks and texts."""
    faults: list[str] = []
    try:
        for task in question.tasks:
            if task.name in skipped:
                continue
            source = task.part.source(task)
            faults += key_faults(task, source)
            faults += _mistake_faults(task, inseparable_mistakes(question.problem))
            check = task.part.public_check(task)
            outcome = run_check(check, task.answer_from(source, ask_for(check)))
            if not outcome.passed:
                faults.append(f"the key of '{task.id}' fails the kit's own check. {outcome.message}")
            if task.part.constant_passes(task):
                faults.append(f"every hidden case of '{task.id}' has the same result, so a constant earns full marks.")
        texts = list(texts_of(question))
        faults += formula_faults(question.problem, texts)
        faults += filter(None, map(_lost_backslash, texts))
        question.pictures  # noqa: B018 - drawing them is the check
    except AuthorError as error:
        faults.append(str(error))
    return faults


def leak_faults(course: Course, release: Release, variant: Variant, questions: Sequence[Question]) -> list[str]:
    # No PNG is searched, and once this process has drawn one, its workers cannot be forked from it.
    files = KitMaker(course, release, raster=lambda svg: b"").files(variant, "", questions)
    return [f"an answer shows in the kit: {leak}" for leak in find_leaks(files, questions)]


def hand_in_faults(
    release: Release,
    variant: Variant,
    questions: Sequence[Question],
    sandbox: Sandbox | None = None,
    skipped: Container[str] = (),
) -> list[str]:
    """Hands in the stub and the key file as a student would."""
    faults = []
    tasks = [task for question in questions for task in question.tasks if task.name not in skipped]
    answers = {task.name: task.part.source(task) for task in tasks}
    # The author's own code needs no confinement, but it runs where a student's would if it can.
    with nullcontext(sandbox) if sandbox else open_sandbox(release, True, ()) as running:
        for label, filled in (("stub", {}), ("key file", answers)):
            upload = {f"{release.name}.py": script(release, variant, questions, filled).encode()}
            result = Grader(release, {}, running).grade(Job(upload, [variant]))
            faults += [f"the {label} is held: {result.held}"] if result.held else []
            faults += [
                f"in the {label}, {name} is judged {part.verdict}. {part.detail or part.message or _UNSTEADY}"
                for name, part in result.parts.items()
                if part.verdict not in (("correct", "pending") if name in filled else ("unanswered",))
            ]
        for question in () if faults else questions:
            statement = "\n".join([question.statement, *(task.render(task.part.prompt) for task in question.tasks)])
            for task in question.tasks:
                faults += task.part.reference_faults(task, runner(release, running), statement)
    return faults


def runner(release: Release, sandbox: Sandbox) -> Runner:
    data = release.data_files()
    return lambda code, asks: sandbox.run(Program("altered.py", [code], helpers=data), asks).answers


def problem_weaknesses(problem: Problem) -> list[str]:
    stated = set(keys_among_constants(sample(problem, 1).question))
    stated &= set(keys_among_constants(sample(problem, 2).question) if stated else ())
    return [
        *(f"the key of '{name}' is a number in the text. Check that it gives nothing away." for name in sorted(stated)),
        *(f"the parameter '{name}' is never used." for name in problem.unused_parameters()),
        *(
            f"{problem.solution.path}:{line}: this '{name}' is never used, so it has no effect."
            for name, line in problem.unused_definitions
        ),
        *(
            f"the mistake '{name}' gives the key on every draw tried, so it is dropped."
            for name in sorted(inseparable_mistakes(problem))
        ),
    ]


def sharing_weaknesses(name: str, part: Part, keys: Counter[Hashable]) -> Iterator[str]:
    total = keys.total()
    if part.few_answers or None in keys or total < MIN_FOR_STATISTICS:
        return
    share = sum(count * (count - 1) for count in keys.values()) / (total * (total - 1))
    if share >= MAX_SHARING_PAIRS:
        yield (
            f"'{name}' has few distinct answers: {len(keys)} in {total} variants, and {share:.1%} of pairs of students "
            "share one. Widen the parameters, or say `few_answers: true`."
        )
