"""Answers to results. Every route, from batch to paper, ends here."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

from ..course.task import Judgement, Task
from ..course.variant import Question
from ..errors import AuthorError
from ..runtime import wire
from ..runtime.answers import Answer, Ask, Failure
from .guard import OutOfTime, interrupted_every
from .result import PartResult, Verdict

OUR_FAULT = "This part could not be graded because of a fault on our side. The staff will put it right."
# A backstop: kinds bound their own work, but a reference or checker is the author's code.
JUDGE_SECONDS = 30
MAX_KEPT_ANSWER = 100_000


@contextmanager
def time_limit() -> Iterator[None]:
    """Turns author's code that spins into an AuthorError."""
    try:
        with interrupted_every(JUDGE_SECONDS):
            yield
    except OutOfTime:
        raise AuthorError(f"the solution file's code ran for over {JUDGE_SECONDS} seconds.") from None


def asks_for(questions: Sequence[Question]) -> list[Ask]:
    """What to ask of a submission. A part whose cases cannot be made is left out; judging it reports the fault."""
    asks = []
    with time_limit():
        for question in questions:
            for task in question.tasks:
                try:
                    asks.append(task.part.ask(task))
                except (Exception, OutOfTime):
                    continue
    return asks


def judge_questions(questions: Sequence[Question], answers: Mapping[str, Answer]) -> dict[str, PartResult]:
    results = {}
    with time_limit():
        for question in questions:
            earlier: dict[str, Any] = {}
            for task in question.tasks:
                answer = answers.get(task.name, Failure("unanswered", "Not answered."))
                try:
                    if task.name not in answers:
                        task.part.ask(task)
                    judgement = task.judge(answer, earlier)
                    results[task.name] = _result(task, answer, judgement)
                except (Exception, OutOfTime) as error:
                    detail = _describe_fault(error)
                    results[task.name] = PartResult(0, task.part.points, "grader_error", OUR_FAULT, detail=detail)
                    continue
                if judgement.value is not None:
                    earlier[task.id] = judgement.value
    return results


def _describe_fault(error: BaseException) -> str:
    if isinstance(error, OutOfTime):
        return f"judging ran for over {JUDGE_SECONDS} seconds."
    return str(error) if isinstance(error, AuthorError) else f"{type(error).__name__}: {error}"


def _result(task: Task, answer: Answer, judgement: Judgement) -> PartResult:
    failed = isinstance(answer, Failure)
    data = answer.verdict.encode() if failed else wire.encode(answer)
    kept = not failed and len(data) <= MAX_KEPT_ANSWER and task.part.arguments(task) is None
    return PartResult(
        round(float(judgement.credit) * task.part.points, 6),
        task.part.points,
        cast(Verdict, judgement.verdict),
        judgement.message,
        hashlib.blake2s(data, digest_size=6).hexdigest(),
        data.decode() if kept else "",
        judgement.mistakes,
        judgement.picture,
    )
