"""The spaces and the text that all variants of an exam share."""

from collections.abc import Sequence
from typing import NamedTuple

from ..course.problem import Problem
from ..course.release import Release
from ..course.samplers import Computed
from ..course.task import Box, Task
from ..course.templates import names_in
from ..course.variant import Question
from ..errors import PacgradeError
from ..render.question import PartView, QuestionView, letter
from .page_marks import height_for


class PartSpace(NamedTuple):
    box: int  # mm
    wide: bool
    height: float = 0  # of the prompt, in pt
    options: int = 0  # squares to fill
    many: bool = False

    @classmethod
    def of(cls, box: Box) -> "PartSpace":
        return cls(max(box.height, height_for(box.options)), box.wide, 0, box.options, box.many)


class QuestionSpace(NamedTuple):
    parts: list[PartSpace]
    height: float = 0


def _files_needed(problem: Problem, task: Task) -> set[str]:
    """The data files that a part's text names, or that its key comes from other than through printed parameters."""
    solution, texts = problem.solution, task.part.templates()
    if not (files := set(problem.source.files)):
        return files
    needed = {file for file in files for text in texts if file in task.render(text)}
    seen = {*names_in(problem.file.prompt)}.union(*map(names_in, texts))
    names = [task.id, f"check_{task.id}"]
    for name in names:
        if name in seen:
            continue
        seen.add(name)
        function = name
        if sampler := problem.samplers.get(name):
            names += sampler.names(solution)
            function = sampler.computed if isinstance(sampler, Computed) else ""
        if solution.has(function):
            needed |= files & solution.files_read_by(function)
            names += task.arguments_of(solution.function(function))
    return needed


def check_writable(release: Release, questions: Sequence[Question]) -> None:
    """Refuses parts that ask for code or need a data file."""
    for question in questions:
        code = [task.id for task in question.tasks if task.part.arguments(task) is not None]
        data = {task.id: files for task in question.tasks if (files := _files_needed(question.problem, task))}
        faults = [f"asks for code in {', '.join(code)}, which cannot be graded from paper"] * bool(code)
        if data:
            file = ", ".join(sorted(set().union(*data.values())))
            faults.append(f"needs the file {file} for {', '.join(data)}, and it is not on the paper")
        if faults:
            rest = ", ".join(task.id for task in question.tasks if task.id not in (*code, *data))
            use = f"{question.key}: {{use: {question.problem.id}, parts: [{rest}]}}"
            raise PacgradeError(
                f"{question.key} ({question.problem.id}) {'. It also '.join(faults)}. In "
                f"problems/assignments/{release.name}.yaml, "
                + (f"ask only for the other parts: `{use}`." if rest else "use another problem.")
            )


def padded(question: QuestionView, space: QuestionSpace) -> QuestionView:
    more = range(len(question.parts), len(space.parts))
    return question._replace(parts=(*question.parts, *(PartView("", "", "", "", letter(at), True) for at in more)))


def largest(spaces: Sequence[QuestionSpace]) -> QuestionSpace:
    """The space that holds any of these."""
    parts = []
    for index in range(max(len(space.parts) for space in spaces)):
        rivals = [space.parts[index] for space in spaces if index < len(space.parts)]
        parts.append(PartSpace(*map(max, zip(*rivals))))
    return QuestionSpace(parts, max(space.height for space in spaces))


def shared_text(texts: Sequence[QuestionView]) -> QuestionView:
    """For the blank template: only what all these versions, already padded, have in common."""

    def common(versions: Sequence[tuple]) -> list:
        return [values[0] if len(set(values)) == 1 else type(values[0])() for values in zip(*versions)]

    parts = tuple(PartView(*common(versions)) for versions in zip(*(text.parts for text in texts)))
    return QuestionView(*common(texts))._replace(parts=parts)
