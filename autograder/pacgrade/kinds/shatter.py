"""The lower bound of a VC proof: points, and a witness for each of their labellings."""

import re
import textwrap
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from pydantic import Field

from ..course.picture import point_set
from ..course.task import Judgement, Task, diagnosis, function_source
from ..course.web_input import Echo, Verbatim, WebInput
from ..errors import AuthorError
from ..mistakes import Function, Mistake
from ..runtime.answers import Answer, Ask, Failure, Invalid, Plain
from ..runtime.certificates import MAX_POINTS, Demands, Refuted, points_alone, read_certificate, shattered_points, signs
from ..runtime.checks import Check
from ..runtime.hypotheses.base import Point, numbers, show, show_labels
from ..theory.classes import HypothesisClass
from ..theory.classes.line import Sines
from . import typed
from .board import board_echo, board_settings
from .course_class import jsonable
from .proof import ProofPart, Setting, evaluated
from .value import plain_result

_LABELS_FIRST = r"""^[-+1,()"'\s]+:"""


class ShatterPart(ProofPart):
    """Points that the class shatters, with a hypothesis for each labelling. The reference returns the points, and the
    witnesses are found for it. With `for_each` the answer is a function, whose reference returns
    `{"points": ..., "witnesses": ...}`. A known mistake shatters too few points."""

    kind: str = "shatter"
    pinned: Any = Field([], description="Points that the set must include: a list, or an expression for one.")
    region: Any = Field(
        [], description="`[low, high]` for all coordinates of all points, or one such pair for each coordinate."
    )
    needs_witnesses: bool = Field(
        True, description="If false, the points alone are the answer, and grading finds out whether they are shattered."
    )

    long_on_paper = True
    typing_help = ("Points, then their witnesses", "3, 5; none, (3, 3), (5, 5), (3, 5)")

    def expressions(self) -> list[Any]:
        return [*super().expressions(), self.pinned, self.region]

    def arguments(self, task: Task) -> Sequence[str] | None:
        return list(self.for_each) or None

    def demands(self, task: Task, setting: Setting) -> Demands:
        return task.memo(("demands", *setting.given.values()), lambda: self._demands(task, setting))

    def _demands(self, task: Task, setting: Setting) -> Demands:
        hypotheses = setting.hypotheses
        if not (setting.size or hypotheses.vc_dimension) <= min(hypotheses.vc_dimension, MAX_POINTS):
            raise AuthorError(
                f"Part '{task.id}': {setting.preamble}give a size of at most {MAX_POINTS} and at most the class's VC "
                f"dimension, which is {hypotheses.vc_dimension}."
            )
        if not self.needs_witnesses and isinstance(hypotheses, Sines):
            raise AuthorError(f"Part '{task.id}': sines need witnesses, since a search for one may never end.")
        pinned, region = evaluated(task, [self.pinned, self.region], setting.given)
        try:
            if region and not isinstance(region[0], list):
                region = [region] * hypotheses.coordinates
            ends = numbers(region, 2 * hypotheses.coordinates, "A region is [low, high]") if region else ()
            return Demands(setting.size, [hypotheses.read_point(p) for p in pinned], list(zip(ends[::2], ends[1::2])))
        except (Invalid, TypeError) as problem:
            raise AuthorError(f"Part '{task.id}': its pinned points or region are malformed. {problem}") from None

    def instructions(self, task: Task) -> str:
        verb = "Return" if self.for_each else "Give"
        called = "".join(f" It is called with {name} = {_listed(values)}." for name, values in self.for_each.items())
        if not self.needs_witnesses:
            return (
                f"{verb} a list of {self._wanted(task)}{' that are shattered' * bool(self.size)}. No witnesses are "
                f"needed.{called}{self._conditions(task)}\n\n{self._forms(task)} Numbers are taken exactly as written."
            )
        return (
            f'{verb} `{{"points": [...], "witnesses": [...]}}`: {self._wanted(task)}, and a witness for each of their '
            f"labellings, in any order.{called}{self._conditions(task)}\n\n{self._forms(task)} Numbers are taken "
            'exactly as written, and you may use `Fraction` or text such as `"1/3"`. To be told which witness goes '
            'wrong, make `"witnesses"` a dict whose keys are labellings, written with `+` and `-`.'
        )

    def paper_instructions(self, task: Task) -> str:
        witnesses = ", then a witness for each of their labellings" * self.needs_witnesses
        return f"List {self._wanted(task)}{witnesses}.{self._conditions(task)} {self._forms(task)}"

    def typed(self, task: Task, text: str) -> Plain:
        first, *rest = typed.split(typed.tidied(task, text), ";\n") or [""]
        if not self.needs_witnesses:
            first, rest = ", ".join([first, *rest]), ["none"]
        if not rest:
            raise Invalid("Type the points, a semicolon, then the witnesses.")
        points = typed.nested(re.sub(r"(?i)^points?\s*[:=]?", "", first).strip())
        rest[0] = re.sub(r"(?i)^witness(es)?\s*[:=]?", "", rest[0]).strip()
        written = [re.sub(_LABELS_FIRST, "", item).strip() for piece in rest for item in typed.split(piece, ",")]
        witnesses = [typed.nested(item) for item in written]
        if len(witnesses) == 1 and isinstance(witnesses[0], list):
            witnesses = witnesses[0]
        return {"points": points if isinstance(points, list) else [points], "witnesses": witnesses}

    def _is_drawn(self, task: Task) -> bool:
        return not self.for_each and self.settings(task)[0].hypotheses.drawable

    def web_input(self, task: Task) -> WebInput:
        if not self._is_drawn(task):
            return WebInput("code", self.instructions(task))
        setting = self.settings(task)[0]
        witnesses = ", then give a witness for each of their labellings" * self.needs_witnesses
        how = f"Place {self._wanted(task)}{witnesses}.{self._conditions(task)} {self._forms(task)}"
        return WebInput(
            "board", how, settings=board_settings(setting, self.demands(task, setting), self.needs_witnesses)
        )

    def _is_code(self, task: Task, text: str) -> bool:
        return not self._is_drawn(task) or task.name in text

    def web_source(self, task: Task, text: str) -> str:
        return textwrap.dedent(text).rstrip() if self._is_code(task, text) else super().web_source(task, text)

    def web_echo(self, task: Task, text: str) -> Echo:
        if self._is_code(task, text):
            return Echo()
        setting, value = self.settings(task)[0], self.typed(task, Verbatim(text))
        return self.guarded(task, lambda: board_echo(setting, self.demands(task, setting), value, self.needs_witnesses))

    def _forms(self, task: Task) -> str:
        shown = self.help_setting(task)
        varies = len({self._form_words(setting) for setting in self.settings(task)}) > 1
        opening = "".join(f"With {name} = {value}, for example, a" for name, value in shown.given.items() if varies)
        return f"{opening or 'A'} {self._form_words(shown)}"

    def _form_words(self, setting: Setting) -> str:
        witness = f" A witness is {setting.hypotheses.witness_help}." * self.needs_witnesses
        return f"point is {setting.hypotheses.point_help}.{witness}"

    def _wanted(self, task: Task) -> str:
        return f"{self.size_words(task)} points" if self.size else "as many points as can be shattered"

    def _conditions(self, task: Task) -> str:
        by_text: dict[str, Setting] = {}
        for setting in self.settings(task):
            by_text.setdefault(_condition_words(setting, self.demands(task, setting)), setting)
        if len(by_text) == 1:
            return "".join(f" {text}" for text in by_text if text)
        return "\n" + "".join(f"\n- {setting.preamble}{text}" for text, setting in by_text.items())

    def public_check(self, task: Task) -> Check:
        passed = "Your witnesses give every labelling of your points."
        if not self.needs_witnesses:
            passed = "Your points have the right form. Whether they are shattered is checked only in grading."
        elif not self.size:
            passed += " Whether more points can be shattered is not checked here."
        calls = [
            {
                "args": list(setting.given.values()),
                "form": {
                    "reader": "certificates.shattering" if self.needs_witnesses else "certificates.listing",
                    "hypotheses": setting.choice.spec(),
                    "demands": jsonable(self.demands(task, setting)),
                },
            }
            for setting in self.settings(task)
        ]
        return {"name": task.name, "passed": passed} | (
            {"calls": calls} if self.for_each else {"form": calls[0]["form"]}
        )

    def ask(self, task: Task) -> Ask:
        return Ask(task.name, [[value] for values in self.for_each.values() for value in values] or None)

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        return self.guarded(task, lambda: self._judge(task, answer if self.for_each else [answer]))

    def _judge(self, task: Task, results: Sequence[Answer]) -> Judgement:
        sizes, shattered = [], shattered_points if self.needs_witnesses else _shattered
        for setting, result in zip(self.settings(task), results, strict=True):
            if isinstance(result, Failure):
                return Judgement(0, setting.preamble + result.message, result.verdict)
            try:
                sizes.append(len(shattered(setting.hypotheses, result, self.demands(task, setting))))
            except Refuted as refuted:
                return _refutation(setting, refuted)
            except Invalid as problem:
                raise Invalid(f"{setting.preamble}{problem}") from None
        for setting, size in zip(self.settings(task), sizes):
            if size < (setting.size or setting.hypotheses.vc_dimension):
                matching = [mistake for mistake in task.mistakes if self._sizes(task, mistake) == sizes]
                judgement = diagnosis(task, matching) if matching else Judgement(0)
                message = f"{setting.preamble}Your points are shattered, but a larger set can be. {judgement.message}"
                return judgement._replace(message=message.strip())
        return Judgement(1)

    def _sizes(self, task: Task, mistake: Mistake) -> list[int]:
        answer = task.answer_from(self.source(task, mistake))
        pairs = zip(self.settings(task), answer if self.for_each else [answer])
        try:
            if not self.needs_witnesses:
                return [len(points_alone(setting.hypotheses, result, Demands())) for setting, result in pairs]
            return [len(read_certificate(setting.hypotheses, result).points) for setting, result in pairs]
        except Invalid as problem:
            raise AuthorError(f"{task.solution.path}: '{mistake.name}' gives no certificate. {problem}") from None

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        if self.for_each:
            return function_source(task, mistake.function if mistake else task.reference, list(self.for_each))
        key = self._completed(task, mistake.function) if mistake else task.key
        if not self.needs_witnesses:
            return f"{task.name} = {_literal(key['points'])}"
        witnesses = "".join(
            f'        "{signed}": {_literal(witness)},\n' for signed, witness in key["witnesses"].items()
        )
        return (
            f'{task.name} = {{\n    "points": {_literal(key["points"])},\n    "witnesses": {{\n{witnesses}    }},\n}}'
        )

    def key_value(self, task: Task) -> Any:
        return None if self.for_each else self._completed(task, task.reference)

    def _completed(self, task: Task, function: Function) -> dict[str, Any]:
        """The function's points with a witness for each labelling, and a Markdown table of those."""
        hypotheses = self.settings(task)[0].hypotheses
        try:
            points = [hypotheses.read_point(point) for point in plain_result(task.call(function))]
        except (Invalid, TypeError) as problem:
            raise AuthorError(f"{task.solution.path}: '{task.id}' must return a list of points. {problem}") from None
        witnesses = {}
        for labels in product((-1, 1), repeat=len(points)):
            found = self.guarded(task, lambda: hypotheses.realize_exact(points, labels))  # noqa: B023
            if found is None:
                raise AuthorError(
                    f"{task.solution.path}: the points that '{task.id}' gives, {hypotheses.show_points(points)}, are "
                    f"not shattered: no {hypotheses.noun} gives {show_labels(labels)}."
                )
            witnesses[signs(labels)] = found.witness
        rows = (f"| `{signed}` | {hypotheses.describe(witness)} |" for signed, witness in witnesses.items())
        return {
            "points": [hypotheses.write_point(point) for point in points],
            "witnesses": witnesses,
            "table": "\n".join(["| Labels | Witness |", "| --- | --- |", *rows]),
        }

    def comparable_key(self, task: Task) -> Hashable | None:
        return repr([(setting.choice.params, self.demands(task, setting)) for setting in self.settings(task)])


def _refutation(setting: Setting, refuted: Refuted) -> Judgement:
    message, picture = f"{setting.preamble}{refuted}", None
    if refuted.missed and setting.hypotheses.drawable:
        picture = point_set(refuted.points, refuted.missed, f"Your points, with the labelling missed. {refuted}")
    return Judgement(0, message, picture=picture)


def _shattered(hypotheses: HypothesisClass, value: Plain, demands: Demands) -> list[Point]:
    """The points, if the class gives them every labelling. A set that is too large fails among its first points."""
    points = points_alone(hypotheses, value, demands)
    tried = points[: int(min(len(points), hypotheses.vc_dimension + 1))]
    for labels in product((1, -1), repeat=len(tried)):
        if hypotheses.realize_exact(tried, labels) is None:
            shown = f"{show_labels(labels)} of your points {hypotheses.show_points(tried)}"
            raise Refuted(f"No {hypotheses.full_name} gives the labelling {shown}.", tried, labels)
    return points


def _condition_words(setting: Setting, demands: Demands) -> str:
    sentences = []
    if demands.pinned:
        sentences.append(f"The points must include {setting.hypotheses.show_points(demands.pinned)}.")
    spans = [f"[{show(low)}, {show(high)}]" for low, high in demands.region]
    if len(set(spans)) > 1:
        sentences.append(f"Every point must lie in {' × '.join(spans)}.")
    elif spans:
        sentences.append(f"Every {'point' if setting.hypotheses.bare_points else 'coordinate'} must lie in {spans[0]}.")
    return " ".join(sentences)


def _listed(values: Sequence[int]) -> str:
    return ", ".join(map(str, values))


def _literal(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    text = show(value, width=1000)
    return f'"{text}"' if isinstance(value, Fraction) and "/" in text else text
