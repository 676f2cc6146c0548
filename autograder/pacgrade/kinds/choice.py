"""Options to tick, in each student's own order."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from ..course.schema import Text
from ..course.solution import Solution
from ..course.task import Box, Judgement, Task
from ..course.web_input import WebInput
from ..runtime.answers import Answer, Invalid, Plain
from .lettered import LetteredPart

# An option that reads as one of these words can be given as either, or as the Python value.
_TRUTHS = {word: pair for pair in (("true", "yes"), ("false", "no")) for word in pair}
_ABOUT_THE_REST = re.compile(
    r"(?i)\W*(?:(?P<none>none|neither)|all|both) of (?:the above|these|them|the others?)(?: (?:options|answers))?"
    r"(?: (?:is|are) (?:true|correct|right))?\W*"
)


class ChoicePart(LetteredPart):
    """One option or several. The reference returns the right option's name, or a list of names if `many`."""

    kind: str = "choice"
    options: dict[str, Text] = Field(min_length=2, max_length=26, description="Each option's name and its text.")
    many: bool = Field(
        False,
        description="Whether to tick all that apply. Credit is the share of right options ticked less the share of "
        "wrong ones ticked, so ticking everything earns nothing.",
    )
    last: list[str] | None = Field(
        None,
        description='Options that are not shuffled and come last, in this order. By default, those that read like "All '
        'of the above" or "None of the above".',
    )
    exclusive: list[str] | None = Field(
        None,
        description='With `many`, options that may only be ticked alone. By default, "None of the above" and its like.',
    )

    typing_help = ("Options", "B or ACD")

    def named_texts(self) -> Mapping[str, str]:
        return self.options

    def check(self, solution: Solution, known: set[str]) -> None:
        try:
            self.check_known([*(self.last or ()), *(self.exclusive or ())], "an option")
        except Invalid as problem:
            raise ValueError(str(problem)) from None

    def identity(self, data: Mapping[str, Any]) -> Any:
        return [self.kind, sorted(self.options), self.many, self._last(), self._exclusive()]

    def _about_the_rest(self) -> dict[str, bool]:
        """Each option that speaks of the others, and whether it denies them."""
        matches = {name: _ABOUT_THE_REST.fullmatch(text) for name, text in self.options.items()}
        return {name: bool(match["none"]) for name, match in matches.items() if match}

    def _last(self) -> list[str]:
        found = self._about_the_rest()
        return sorted(found, key=lambda name: (found[name], name)) if self.last is None else [*dict.fromkeys(self.last)]

    def _exclusive(self) -> list[str]:
        denying = [name for name, denies in self._about_the_rest().items() if denies]
        return sorted(denying if self.exclusive is None else self.exclusive) if self.many else []

    def staying_last(self, task: Task) -> Sequence[str]:
        return self._last() if task.keeps_places else ()

    def exclusive_letters(self, task: Task) -> list[str]:
        names = self._exclusive() if task.keeps_places else ()
        return [letter for letter, name in self.lettered(task).items() if name in names]

    def form(self, task: Task) -> Mapping[str, Any]:
        form = {"reader": "forms.letters", "count": len(self.options), "many": self.many}
        if self.many and (alone := self.exclusive_letters(task)):
            return form | {"alone": alone}
        if len(self.options) > 3 or self.many:
            return form
        texts = self.texts(task)
        meant = {letter: _TRUTHS.get(text.strip(" .*`\n").lower(), ()) for letter, text in texts.items()}
        words = {word: letter for letter, synonyms in meant.items() for word in synonyms}
        return form | {"words": words} if words else form

    def read(self, task: Task, answer: Answer) -> Any:
        return self._value([self.lettered(task)[letter] for letter in super().read(task, answer)])

    def interpret(self, task: Task, result: Any) -> Any:
        names = list(result) if isinstance(result, list | tuple | set) else [result]
        self.check_known(names, "an option")
        if len(set(names)) > 1 and task.keeps_places and (alone := min(set(names) & {*self._exclusive()}, default="")):
            raise Invalid(f"'{alone}' is exclusive, so no other option can be right with it.")
        if not self.many and len(names) != 1:
            raise Invalid("Exactly one option must be right unless the part says `many: true`.")
        return self._value(names)

    def _value(self, names: list[str]) -> Any:
        return sorted(set(names)) if self.many else names[0]

    def unfit(self, task: Task) -> str | None:
        if self.reads_twice(task):
            return f"two options of '{task.id}' read the same"
        if self.many and len(task.key) in (0, len(self.options)):
            return f"'{task.id}' needs both a right and a wrong option"
        return None

    def instructions(self, task: Task) -> str:
        how = 'the letters of all that apply, such as `"XY"`; wrong ones cancel right ones'
        return f"{self.listing(task)}\n\nGive {how if self.many else 'one letter, in quotes'}."

    def paper_instructions(self, task: Task) -> str:
        how = "all that apply; wrong ones cancel right ones" if self.many else "one"
        return f"{self.listing(task)}\n\nChoose {how}."

    def paper_box(self, task: Task) -> Box:
        return super().paper_box(task)._replace(options=len(self.options), many=self.many)

    def web_input(self, task: Task) -> WebInput:
        how = "Tick all that apply. Wrong ones cancel right ones." if self.many else "Choose one."
        return WebInput("options", how, self.texts(task), {"many": self.many, "alone": self.exclusive_letters(task)})

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        try:
            chosen, right = (", ".join(names) if self.many else names for names in (self.read(task, answer), task.key))
        except Invalid:
            return super().wrong_answer(task, answer)
        return f"{chosen or 'nothing'}, where the key is {right}", f"Chose {chosen or 'nothing'}"

    def literal(self, task: Task, value: Any) -> str:
        names = value if self.many else [value]
        return '"' + "".join(letter for letter, name in self.lettered(task).items() if name in names) + '"'

    def weaknesses(self, task: Task) -> list[str]:
        guesses = []
        if not self.few_answers:
            guesses.append(f"it does not say `few_answers: true`, yet the key is {task.key!r}")
        if not self.many:
            lengths = {name: len(task.render(text)) for name, text in self.options.items()}
            if lengths.pop(task.key) > 1.5 * max(lengths.values()) + 5:
                guesses.append("the right option is by far the longest")
        return guesses

    def partly(self, task: Task, given: Any) -> Judgement:
        if not self.many:
            return Judgement(0, "The option that you chose is not the right one. Test each against the question.")
        right = len(set(given) & set(task.key))
        wrong = len(given) - right
        # Counts could give the key away, as when one option is ticked and one is said to be missing.
        faults = ["You left out at least one option that applies."] * (right < len(task.key))
        faults += ["You ticked at least one that does not apply, and wrong ones cancel right ones."] * bool(wrong)
        credit = max(0, right / len(task.key) - wrong / (len(self.options) - len(task.key)))
        return Judgement(credit, " ".join(faults))
