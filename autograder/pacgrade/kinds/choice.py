"""Options to tick, in each student's own order."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from pydantic import Field

from ..course.schema import Text
from ..course.task import SMALL_BOX, Box, Judgement, Task
from ..errors import did_you_mean
from ..runtime.answers import Answer, Invalid, Plain
from .value import ValuePart

# An option that reads as one of these words can be given as either, or as the Python value.
_TRUTHS = {word: pair for pair in (("true", "yes"), ("false", "no")) for word in pair}


class ChoicePart(ValuePart):
    """One option or several. The reference returns the right option's name, or a list of names if `many`."""

    kind: str = "choice"
    options: dict[str, Text] = Field(min_length=2, max_length=26, description="Each option's name and its text.")
    many: bool = Field(
        False,
        description="Whether to tick all that apply. Credit is the share of right options ticked less the share of "
        "wrong ones ticked, so ticking everything earns nothing.",
    )

    can_try_all = True
    typing_help = ("Options", "B or ACD")

    def templates(self) -> Iterable[str]:
        return [self.prompt, *self.options.values()]

    def identity(self, data: Mapping[str, Any]) -> Any:
        return [self.kind, sorted(self.options), self.many]

    def lettered(self, task: Task) -> dict[str, str]:
        """The name of the option behind each of this student's letters."""

        def shuffle() -> dict[str, str]:
            names = task.stream("options").shuffled(sorted(self.options))
            return {chr(ord("A") + index): name for index, name in enumerate(names)}

        return task.memo("letters", shuffle)

    def form(self, task: Task) -> Mapping[str, Any]:
        form = {"reader": "forms.letters", "count": len(self.options), "many": self.many}
        if len(self.options) > 3 or self.many:
            return form
        texts = {letter: task.render(self.options[name]) for letter, name in self.lettered(task).items()}
        meant = {letter: _TRUTHS.get(text.strip(" .*`\n").lower(), ()) for letter, text in texts.items()}
        words = {word: letter for letter, synonyms in meant.items() for word in synonyms}
        return form | {"words": words} if words else form

    def read(self, task: Task, answer: Answer) -> Any:
        return self._value([self.lettered(task)[letter] for letter in super().read(task, answer)])

    def interpret(self, task: Task, result: Any) -> Any:
        names = list(result) if isinstance(result, list | tuple | set) else [result]
        for name in names:
            if name not in self.options:
                raise Invalid(f"{name!r} is not the name of an option.{did_you_mean(str(name), self.options)}")
        if not self.many and len(names) != 1:
            raise Invalid("Exactly one option must be right unless the part says `many: true`.")
        return self._value(names)

    def _value(self, names: list[str]) -> Any:
        return sorted(set(names)) if self.many else names[0]

    def unfit(self, task: Task) -> str | None:
        if len({task.render(text) for text in self.options.values()}) < len(self.options):
            return f"two options of '{task.id}' read the same"
        if self.many and len(task.key) in (0, len(self.options)):
            return f"'{task.id}' needs both a right and a wrong option"
        return None

    def _listing(self, task: Task) -> str:
        options = self.lettered(task).items()
        return "\n".join(f"- **{letter}.** {task.render(self.options[name])}" for letter, name in options)

    def instructions(self, task: Task) -> str:
        how = 'the letters of all that apply, such as `"XY"`; wrong ones cancel right ones'
        return f"{self._listing(task)}\n\nGive {how if self.many else 'one letter, in quotes'}."

    def paper_instructions(self, task: Task) -> str:
        how = "the letters of all that apply; wrong ones cancel right ones" if self.many else "one letter"
        return f"{self._listing(task)}\n\nWrite {how}."

    def paper_box(self, task: Task) -> Box:
        return SMALL_BOX

    def wrong_answer(self, task: Task, answer: Plain) -> tuple[str, str]:
        try:
            chosen, right = (", ".join(names) if self.many else names for names in (self.read(task, answer), task.key))
        except Invalid:
            return super().wrong_answer(task, answer)
        return f"{chosen or 'nothing'}, where the key is {right}", f"Chose {chosen or 'nothing'}"

    def literal(self, task: Task, value: Any) -> str:
        names = value if self.many else [value]
        return '"' + "".join(letter for letter, name in self.lettered(task).items() if name in names) + '"'

    def comparable_key(self, task: Task) -> Hashable | None:
        return None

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
            return Judgement(0)
        right = len(set(given) & set(task.key))
        wrong = len(given) - right
        return Judgement(max(0, right / len(task.key) - wrong / (len(self.options) - len(task.key))))
