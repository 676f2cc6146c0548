"""One pass over the gradebook that gathers everything the report counts."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..course.release import Release
from ..course.task import Task
from ..course.variant import Question, Variant
from ..gradebook import attempts, releases
from ..gradebook.grades import Grade, PartGrade, class_grades
from ..gradebook.jobs import judged_variant
from ..gradebook.store import Gradebook
from ..grading.pool import Report, no_report
from ..grading.result import UNSCORED, PartResult
from .clusters import WrongAnswer, describe
from .copying import CopyFinder
from .effects import EffectFinder
from .measures import correlation

# A correlation over fewer students is mostly noise.
FEWEST_TO_CORRELATE = 10


@dataclass
class PartStatistics:
    """One part, over everyone who was asked it."""

    slot: str
    title: str
    part: str
    points: float
    hints: Mapping[str, str]  # of its known mistakes, as one student read them
    shares: list[float] = field(default_factory=list)  # of its points, for each student
    rests: list[float] = field(default_factory=list)  # the same students' points for everything else
    marked: list[float] = field(default_factory=list)  # the shares of those who gave an answer
    unanswered: int = 0
    waiting: int = 0
    mistakes: Counter[tuple[str, ...]] = field(default_factory=Counter)
    misses: list[WrongAnswer] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.slot}_{self.part}"

    @cached_property
    def mean(self) -> float | None:
        """A blank is scored at once, so the answers that have a mark stand in for those that await one."""
        if not self.shares or (self.waiting and not self.marked):
            return None
        to_come = self.waiting * sum(self.marked) / len(self.marked) if self.waiting else 0
        return (math.fsum(self.shares) + to_come) / (len(self.shares) + self.waiting)

    @property
    def is_measured(self) -> bool:
        return len(self.marked if self.waiting else self.shares) >= FEWEST_TO_CORRELATE

    @cached_property
    def discrimination(self) -> float | None:
        return correlation(self.shares, self.rests) if self.is_measured else None


def _is_scored(part: PartGrade) -> bool:
    return part.max_score > 0 and part.verdict not in UNSCORED


class ClassSurvey:
    def __init__(self, book: Gradebook, release: Release, report: Report = no_report) -> None:
        self._book, self.release = book, release
        self.grades = class_grades(book, release)
        self.effects = EffectFinder()
        self.copying = CopyFinder(release, self._variant_of)
        self.submissions = self.blank = 0
        self._items: dict[tuple[str, str, str], PartStatistics] = {}
        self._seen: set[tuple[str, str]] = set()
        self._answered = {grade.student: grade.variant for grade in self.grades if grade.variant}
        for done, grade in enumerate(self.grades, 1):
            self._add_student(grade)
            report(done, len(self.grades))

    @property
    def items(self) -> list[PartStatistics]:
        """In the assignment's order, with each problem's parts together."""
        slots = [slot.key for slot in self.release.slots]
        order = sorted(self._items, key=lambda key: (slots.index(key[0]) if key[0] in slots else len(slots), key[:2]))
        return [self._items[key] for key in order]

    def _own_variant(self, student: str) -> Variant | None:
        """Of several issues, the one that they answered."""
        issued = releases.variants_of(self._book, self.release.name, student)
        return max(issued, key=lambda variant: variant.code == self._answered.get(student), default=None)

    def _variant_of(self, student: str) -> Variant:
        return self._own_variant(student) or Variant("", student, [])

    def _add_student(self, grade: Grade) -> None:
        variant = self._variant_of(grade.student)
        questions = variant.questions(self.release)
        self.copying.add_variant(variant, questions)
        if grade.status == "excused" or not grade.attempt or not grade.parts:
            return
        # A group's work counts once.
        if (work := (grade.attempt.upload, grade.variant)) in self._seen:
            return
        self._seen.add(work)
        result = attempts.result_of(self._book, grade.attempt)
        if not result or result.blank:
            self.blank += 1
            return
        if variant.code != grade.variant or grade.issues:
            if not (other := judged_variant(self._book, self.release.name, grade)):
                return
            variant, questions = other, other.questions(self.release)
        self.submissions += 1
        self.copying.add_work(grade.attempt.submitters, variant, questions, result.parts)
        for draw, question in zip(variant.draws, questions):
            self._add_question(draw.slot, question, grade, result.parts)

    def _add_question(self, slot: str, question: Question, grade: Grade, judged: Mapping[str, PartResult]) -> None:
        tasks = [task for task in question.tasks if task.name in grade.parts]
        total = sum(part.score for part in grade.parts.values())
        for task in tasks:
            item, part = self._item(slot, question, task), grade.parts[task.name]
            item.waiting += part.verdict in UNSCORED
            if _is_scored(part):
                item.shares.append(part.score / part.max_score)
                item.marked += item.shares[-1:] * (judged[task.name].verdict != "unanswered")
                item.rests.append(round(total - part.score, 6))
            _add_answer(item, task, judged[task.name])
        scored: Sequence[PartGrade] = [part for task in tasks if _is_scored(part := grade.parts[task.name])]
        if scored:
            share = sum(part.score for part in scored) / sum(part.max_score for part in scored)
            self.effects.add(slot, question, share)

    def _item(self, slot: str, question: Question, task: Task) -> PartStatistics:
        key = (slot, question.problem.id, task.id)
        if key not in self._items:
            hints = {mistake.name: task.render(mistake.hint) for mistake in task.mistakes}
            self._items[key] = PartStatistics(slot, question.problem.title, task.id, task.part.points, hints)
        return self._items[key]


def _add_answer(item: PartStatistics, task: Task, judged: PartResult) -> None:
    """By the judge's verdict: a mark changes a score, but not what the student got wrong."""
    if judged.verdict == "unanswered":
        item.unanswered += 1
    elif judged.mistakes:
        item.mistakes[tuple(judged.mistakes)] += 1
    elif judged.verdict not in ("correct", *UNSCORED) and not task.part.marked_by_staff:
        item.misses.append(describe(task, judged))
