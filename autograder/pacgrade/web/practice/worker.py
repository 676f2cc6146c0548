"""Everything in practice that runs a solution file or a student's code. The course site does it on its workers."""

import ast
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...course.drawing import draw_question
from ...course.folder import Course
from ...course.loader import ALONE, load_problem, release_of
from ...course.release import Release
from ...course.task import Task
from ...course.variant import Question, Variant
from ...errors import PacgradeError
from ...feedback.page import PartFeedback, part_feedback
from ...grading.grader import PublicReport
from ...grading.judge import judge_questions, time_limit
from ...grading.result import PartResult
from ...kit.answers import Texts, answers_script, in_boxes
from ...practice.shelf import Shelved
from ...prover.proving import can_prove, prove_answer, proving_sandbox
from ...runtime.answers import Plain, Program
from ...runtime.checks import ask_for, run_check
from ...sandbox import Limits, Sandbox
from ..answering import QuestionForm, checked, question_form, reading

_PROOFS = {"proved": ("Proved", "good"), "refuted": ("Refuted", "bad"), "open": ("Neither proved nor refuted", "fair")}


class PracticeRequest(NamedTuple):
    action: str  # the name of a method of `Bench`
    problem: Shelved
    seed: str
    part: str = ""
    texts: Texts = {}


@lru_cache(maxsize=256)
def _release(course: Course, problem: Shelved) -> Release:
    return release_of(load_problem(course, problem.id))


@lru_cache(maxsize=512)
def _question(course: Course, problem: Shelved, seed: str) -> Question:
    release = _release(course, problem)
    return draw_question(release.problem(ALONE), "q1", seed).question


def _may_hold_code(task: Task) -> bool:
    return task.memo("may hold code", lambda: task.part.web_input(task).widget in ("code", "board"))


class Bench:
    """One order, with its numbers drawn."""

    def __init__(self, opened: "_Opened", order: PracticeRequest, deadline: float | None) -> None:
        self._opened, self._order, self._deadline = opened, order, deadline
        with time_limit():
            self._release = _release(opened.course, order.problem)
            self._question = _question(opened.course, order.problem, order.seed)

    @cached_property
    def _task(self) -> Task:
        if not (task := next((task for task in self._question.tasks if task.name == self._order.part), None)):
            raise PacgradeError("This problem has no such part. Reload the page.")
        return task

    @cached_property
    def _script(self) -> str:
        nobodys = Variant("PRACTICE", "", [])
        with time_limit():
            return answers_script(self._release, nobodys, self._order.texts, self._opened.course, [self._question])

    @property
    def _program(self) -> Program:
        return Program("practice.py", [self._script], helpers=self._release.data_files())

    def form(self) -> QuestionForm:
        with time_limit():
            return question_form(self._question)

    def read(self) -> dict[str, Plain]:
        with time_limit():
            return reading(self._task, self._order.texts[self._order.part])

    def check(self) -> dict[str, Plain]:
        with time_limit():
            check = self._task.part.public_check(self._task)
        answers, notes = self._opened.sandbox.run(self._program, [ask_for(check)], self._deadline)
        return checked(PublicReport([run_check(check, answers[self._task.name])], notes), self._task.name, self._script)

    def prove(self) -> dict[str, Plain]:
        if not can_prove(self._task):
            raise PacgradeError("Only an upper bound can be proved.")
        proof = prove_answer(self._task, self._program, self._opened.prover)
        verdict, tone = _PROOFS[proof.outcome]
        return {"verdict": verdict, "tone": tone, "message": in_boxes(proof.detail, self._script)}

    def _value(self, task: Task) -> Plain:
        """What the script would set. It is a literal of our own writing, so no process need be started for it."""
        return ast.literal_eval(task.part.web_source(task, self._order.texts[task.name]).partition(" = ")[2])

    def judge(self) -> tuple[PartFeedback, PartResult, list[str]]:
        """The verdict, the result behind it, and the names of all the parts."""
        task, tasks = self._task, self._question.tasks
        with time_limit():
            # Earlier values may be carried forward. Other code is not asked, lest it keep this answer waiting.
            given = [each for each in tasks[: tasks.index(task) + 1] if self._order.texts.get(each.name, "").strip()]
            answers = {each.name: self._value(each) for each in given if not _may_hold_code(each)}
            asks = [task.part.ask(task)] if _may_hold_code(task) else []
        if asks:
            answers |= self._opened.sandbox.run(self._program, asks, self._deadline).answers
        result = judge_questions([self._question], answers)[task.name]
        with time_limit():
            feedback = part_feedback(task, result, solution=result.verdict == "pending")
        if result.verdict == "pending":
            feedback = feedback._replace(verdict="Compare yours with this", message="Nobody marks practice.")
        elif result.verdict == "unanswered":
            feedback = feedback._replace(tone="")
        elif result.verdict not in ("correct", "partial", "wrong"):
            feedback = feedback._replace(message=in_boxes(feedback.message, self._script))
        return feedback, result, [each.name for each in tasks]

    def solution(self) -> tuple[PartFeedback, None, list[str]]:
        with time_limit():
            return part_feedback(self._task, None, solution=True), None, [task.name for task in self._question.tasks]


class _Opened(ExitStack):
    def __init__(self, course: Course, trusted: bool) -> None:
        super().__init__()
        self.course, self._trusted = course, trusted
        self._protect = [] if trusted else course.private_folders
        self.sandbox = self.enter_context(Sandbox(Limits(), trusted=trusted, protect=self._protect))

    @cached_property
    def prover(self) -> Sandbox:
        return self.enter_context(proving_sandbox(None, self._trusted, self._protect))


@dataclass(frozen=True)
class PracticeWorker:
    course: Course
    trusted: bool  # the code is that of the machine's own user

    @contextmanager
    def __call__(self) -> Iterator[Callable[[PracticeRequest, float | None], Plain]]:
        with _Opened(self.course, self.trusted) as opened:
            opened.sandbox.prove()
            yield lambda order, deadline: getattr(Bench(opened, order, deadline), order.action)()
