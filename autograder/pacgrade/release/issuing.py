"""What `release` does for one student: draw, check, and write the kit and key to a staging folder."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..course.drawing import draw_slot
from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Draw, Question, Variant
from ..errors import AuthorError
from ..files import folder_name, write_tree
from ..grading.judge import time_limit
from ..kit.folder import KitMaker
from ..kit.stub import script_of
from ..render.question import assignment_view
from .checking import key_faults, repeats


class KitOrder(NamedTuple):
    owner: str  # a student's id or a spare's label
    student: str  # empty for a spare
    name: str
    generation: int
    code: str
    variant: Variant | None  # their newest, if they have one
    redraw: Sequence[str]  # keys to draw afresh


class Issued(NamedTuple):
    variant: Variant
    keys: dict[tuple[str, str], Hashable]  # by edition and part, to see how many students share one


def folders_of(student: str, code: str) -> tuple[str, str]:
    """Where a kit and its key go, inside out/<assignment>/."""
    if student:
        return f"students/{folder_name(student)}", f"staff/keys/{folder_name(student)}"
    return f"staff/spares/kits/{code}", f"staff/spares/keys/{code}"


@dataclass(frozen=True)
class IssuingWorker:
    course: Course
    release: Release
    secret: bytes
    staging: Path
    pdf: bool
    checked: set[Hashable] = field(default_factory=set)  # exhaustive parts, as `repeats` marks them

    @contextmanager
    def __call__(self) -> Iterator[Callable[[KitOrder], Issued]]:
        kits = KitMaker(self.course, self.release)

        def issue(order: KitOrder) -> Issued:
            try:
                with time_limit():
                    return self._issue(kits, order)
            except AuthorError as error:
                raise AuthorError(f"On the variant for {order.student or 'a spare kit'}: {error}") from None

        yield issue

    def draw(self, order: KitOrder) -> tuple[Variant, list[Question]]:
        kept = {draw.key: draw for draw in order.variant.draws} if order.variant else {}
        drawn: list[tuple[Draw, Question]] = []
        for slot in self.release.slots:
            if order.variant and slot.key not in order.redraw:
                draws = [kept[key] for key in slot.question_keys]
                drawn += [(draw, Question.from_draw(self.release.problem(draw.edition), draw)) for draw in draws]
            else:
                drawn += draw_slot(self.release, slot, self.secret, order.owner)
        return Variant(order.code, order.student, [draw for draw, _ in drawn]), [question for _, question in drawn]

    def _issue(self, kits: KitMaker, order: KitOrder) -> Issued:
        variant, questions = self.draw(order)
        answers, keys = {}, {}
        for draw, question in zip(variant.draws, questions):
            try:
                skipped = repeats(question, self.checked)
                for task in question.tasks:
                    answers[task.name] = task.part.source(task)
                    for fault in () if task.name in skipped else key_faults(task, answers[task.name]):
                        raise AuthorError(fault)
                    keys[draw.edition, task.id] = task.part.comparable_key(task)
            except AuthorError as error:
                raise AuthorError(f"{draw.key} ({question.problem.id}): {error}") from None
        kit, key = (self.staging / folder for folder in folders_of(variant.student, variant.code))
        view = assignment_view(self.release, variant, order.name, questions)
        write_tree(kit, kits.files_of(view, questions))
        write_tree(key, {f"{self.release.name}.py": script_of(self.course, view, answers)})
        if self.pdf:
            from ..kit.pdf import handout_pdf

            write_tree(kit, {"handout.pdf": handout_pdf(self.course, self.release, variant, order.name, questions)})
        return Issued(variant, keys)
