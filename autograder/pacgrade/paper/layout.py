"""What an exam paper says, and the spaces that all its variants share."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from ..course.release import Release
from ..course.variant import Question
from ..errors import PacgradeError
from ..kit.pdf import Drawing, drawings
from ..render.typesetting import Markup
from ..render.typst_markup import typst_markup

NOTHING = Markup("")


class PartText(NamedTuple):
    letter: str
    name: str = ""
    points: str = ""
    prompt: Markup = NOTHING
    instructions: Markup = NOTHING
    unused: bool = False  # another problem of the pool has more parts


class QuestionText(NamedTuple):
    number: int
    title: str
    points: str
    statement: Markup
    pictures: tuple[Drawing, ...]
    parts: tuple[PartText, ...] = ()


class PartSpace(NamedTuple):
    box: int  # mm
    wide: bool
    height: float = 0  # of the prompt, in pt


class QuestionSpace(NamedTuple):
    parts: list[PartSpace]
    height: float = 0


def check_writable(release: Release, questions: Sequence[Question]) -> None:
    """Refuses parts that ask for code, and problems that need a data file."""
    for question in questions:
        for file in question.problem.source.files:
            raise PacgradeError(
                f"{question.key} ({question.problem.id}) needs the file {file}, which is not on the paper. In "
                f"problems/assignments/{release.name}.yaml, use another problem."
            )
        code = [task.id for task in question.tasks if task.part.arguments(task) is not None]
        if code:
            rest = ", ".join(task.id for task in question.tasks if task.id not in code)
            use = f"{question.key}: {{use: {question.problem.id}, parts: [{rest}]}}"
            raise PacgradeError(
                f"{question.key} ({question.problem.id}) asks for code in {', '.join(code)}, which cannot be graded "
                f"from paper. In problems/assignments/{release.name}.yaml, "
                + (f"ask only for the other parts: `{use}`." if rest else "use another problem.")
            )


def letter(index: int) -> str:
    return ascii_lowercase[index % 26] * (1 + index // 26)


def question_text(number: int, question: Question) -> QuestionText:
    parts = tuple(
        PartText(
            letter(index),
            task.name,
            f"{task.part.points:g}",
            typst_markup(task.render(task.part.prompt)),
            typst_markup(task.part.paper_instructions(task)),
        )
        for index, task in enumerate(question.tasks)
    )
    problem = question.problem
    statement = typst_markup(question.statement)
    return QuestionText(number, problem.title, f"{problem.points:g}", statement, drawings(question), parts)


def padded(text: QuestionText, space: QuestionSpace) -> QuestionText:
    unused = (PartText(letter(index), unused=True) for index in range(len(text.parts), len(space.parts)))
    return text._replace(parts=(*text.parts, *unused))


def largest(spaces: Sequence[QuestionSpace]) -> QuestionSpace:
    """The space that holds any of these."""
    parts = []
    for index in range(max(len(space.parts) for space in spaces)):
        rivals = [space.parts[index] for space in spaces if index < len(space.parts)]
        parts.append(PartSpace(*map(max, zip(*rivals))))
    return QuestionSpace(parts, max(space.height for space in spaces))


def shared_text(texts: Sequence[QuestionText]) -> QuestionText:
    """For the blank template: only what all these versions, already padded, have in common."""

    def common(versions: Sequence[tuple]) -> list:
        return [values[0] if len(set(values)) == 1 else type(values[0])() for values in zip(*versions)]

    parts = tuple(PartText(*common(versions)) for versions in zip(*(text.parts for text in texts)))
    return QuestionText(*common(texts))._replace(parts=parts)
