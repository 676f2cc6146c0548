"""A proof to put in order."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError
from typing import Any

from pydantic import Field

from ..course.schema import Text
from ..course.solution import Solution
from ..course.task import Box, Judgement, Task
from ..course.web_input import WebInput
from ..mistakes import Mistake
from ..runtime.answers import Answer, Invalid, Plain
from ..runtime.wording import counted
from ..theory.orders import StepProof, distance, swap_credit, worthless_distance
from .lettered import LetteredPart

Proofs = tuple[StepProof, ...]

_BLANK = re.compile(r"\[\[ *([A-Za-z_]\w*) *\]\]")
_ANY_ORDER = "Any order is right in which each step comes after those that it needs."
_SHAPE = 'Return what each step needs, such as {"fix": [], "one": ["fix"]}, or a list of such proofs.'


class StepsPart(LetteredPart):
    """A proof that the student picks from shuffled steps and puts in order. The reference returns what each step needs,
    as in `{"fix": [], "one": ["fix"]}`, or a list of such proofs. A step that is in none of them is a distractor.
    Partial credit falls with the number of steps to delete and insert to reach a valid proof."""

    kind: str = "steps"
    steps: dict[str, Text] = Field(
        min_length=2,
        max_length=26,
        description="Each step's name and its text. Outside maths, `[[size]]` is a blank for the part `size`.",
    )

    typing_help = ("Steps", "The letters in order: C A F")

    def named_texts(self) -> Mapping[str, str]:
        return {name: " ".join(text.split()) for name, text in self.steps.items()}

    def check(self, solution: Solution, known: set[str]) -> None:
        for name, text in self.steps.items():
            for blank in _BLANK.finditer(text):
                if not solution.has(blank[1]):
                    raise ValueError(f"the step '{name}' has the blank {blank[0]}, but there is no part '{blank[1]}'")
                if text.count("$", 0, blank.start()) % 2:
                    raise ValueError(f"in the step '{name}', close the maths with $ before the blank {blank[0]}")

    def identity(self, data: Mapping[str, Any]) -> Any:
        return [self.kind, sorted(self.steps)]

    def texts(self, task: Task) -> dict[str, str]:
        return {letter: _BLANK.sub(r"[blank *\1*]", text) for letter, text in super().texts(task).items()}

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "ordering.sequence", "count": len(self.steps)}

    def read(self, task: Task, answer: Answer) -> list[str]:
        return [self.lettered(task)[letter] for letter in super().read(task, answer)]

    def interpret(self, task: Task, result: Any) -> Proofs:
        proofs = result if isinstance(result, list | tuple) else [result]
        if not proofs or not all(isinstance(needs, dict) and needs for needs in proofs):
            raise Invalid(_SHAPE)
        return tuple(map(self._proof, proofs))

    def _proof(self, needs: Mapping[str, Any]) -> StepProof:
        self.check_known(needs, "a step")
        for step, needed in needs.items():
            if not isinstance(needed, list | tuple | set):
                raise Invalid(_SHAPE)
            self.check_known(needed, "a step")
            if absent := min(set(needed) - set(needs), default=None):
                raise Invalid(f"'{step}' needs '{absent}', which is not in that proof. Add \"{absent}\": [].")
        try:
            return StepProof.of({step: sorted(needed) for step, needed in needs.items()})
        except CycleError as error:
            raise Invalid(f"These steps need each other in a circle: {', '.join(error.args[1])}.") from None

    def accepts(self, task: Task, given: Sequence[str], expected: Proofs) -> bool:
        return any(proof.is_given_by(given) for proof in expected)

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return self.accepts(task, self.mistaken(task, mistake)[0].order, task.key)

    def unfit(self, task: Task) -> str | None:
        if self.reads_twice(task):
            return f"two steps of '{task.id}' read the same"
        if self.accepts(task, list(self.lettered(task).values()), task.key) and self._guess_pays(task) < 1:
            return f"the steps of '{task.id}' are shown in a right order"
        return None

    def _guess_pays(self, task: Task) -> float:
        """How often a shuffle of the proof's own steps is right."""
        stream, steps = task.stream("guesses"), task.key[0].order
        return sum(self.accepts(task, stream.shuffled(steps), task.key) for _ in range(20)) / 20

    def weaknesses(self, task: Task) -> list[str]:
        if any(len(proof.order) == len(self.steps) for proof in task.key) and self._guess_pays(task) > 0.1:
            return ["it has no distractor, and a random order is often right"]
        return []

    def partly(self, task: Task, given: Sequence[str]) -> Judgement:
        proofs: Proofs = task.key
        followed = max(proof.followed(given) for proof in proofs)
        if followed == len(given):
            reason = "Each step follows from those before it, but the proof is not finished."
        else:
            letter = self._letters(task, given)[followed]
            reason = f"Step {letter}, number {followed + 1} in your list, does not follow from what comes before it."
        if len(given) == len(self.steps) > max(len(proof.order) for proof in proofs):
            return Judgement(0, f"{reason} Some steps do not belong, so a list of them all earns nothing.")
        edits = distance(proofs, given)
        credit = max(0, 1 - edits / worthless_distance(proofs, tuple(sorted(self.steps))))
        mending = f"A proof is {counted(edits, 'change')} away, where a change adds or removes one step."
        if swapped := [proof for proof in proofs if proof.is_one_swap_from(given)]:
            credit = credit or max(map(swap_credit, swapped))
            mending = "Swapping two neighbouring steps would make it a proof."
        return Judgement(credit, f"{reason} {mending}")

    def _letters(self, task: Task, names: Sequence[str]) -> list[str]:
        letter_of = {name: letter for letter, name in self.lettered(task).items()}
        return [letter_of[name] for name in names]

    def instructions(self, task: Task) -> str:
        how = 'Give the letters of the steps that make a proof, in order, as a list such as `["X", "Y", "Z"]`.'
        return f"{self.listing(task)}\n\n{how} Some steps may not belong. {_ANY_ORDER}"

    def paper_instructions(self, task: Task) -> str:
        how = "Write the letters of the steps that make a proof, in order."
        return f"{self.listing(task)}\n\n{how} Some steps may not belong. {_ANY_ORDER}"

    def paper_box(self, task: Task) -> Box:
        return Box(14)

    def web_input(self, task: Task) -> WebInput:
        how = f"Put the steps that make a proof in order. Some steps may not belong. {_ANY_ORDER}"
        return WebInput("steps", how, self.texts(task))

    def literal(self, task: Task, value: Proofs) -> str:
        return "[" + ", ".join(f'"{letter}"' for letter in self._letters(task, value[0].order)) + "]"

    def key_text(self, task: Task) -> str:
        texts, letters = self.texts(task), self._letters(task, task.key[0].order)
        steps = "\n".join(f"- **{letter}.** {texts[letter]}" for letter in letters)
        return f"`{' '.join(letters)}` is one right order.\n\n{steps}"

    def answer_text(self, task: Task, answer: Plain) -> str:
        try:
            return ", ".join(self._letters(task, self.read(task, answer)))
        except Invalid:
            return super().answer_text(task, answer)

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        try:
            given = self.read(task, answer)
        except Invalid:
            return super().wrong_answer(task, answer)
        rest = given[max(proof.followed(given) for proof in task.key) :]
        return ", ".join(given), f"First goes wrong at the step {rest[0]}" if rest else "Stops before the end"
