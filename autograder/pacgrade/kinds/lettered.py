"""What options and steps share: named texts that each student sees lettered in their own order."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from string import ascii_uppercase

from ..course.task import SMALL_BOX, Box, Task
from ..errors import did_you_mean
from ..runtime.answers import Invalid
from .value import ValuePart


class LetteredPart(ValuePart):
    can_try_all = True

    def named_texts(self) -> Mapping[str, str]:
        raise NotImplementedError

    def staying_last(self, task: Task) -> Sequence[str]:
        return ()

    def templates(self) -> Iterable[str]:
        return [self.prompt, *self.named_texts().values()]

    def lettered(self, task: Task) -> dict[str, str]:
        """The name behind each of this student's letters."""

        def shuffle() -> dict[str, str]:
            last, names = self.staying_last(task), task.stream("options").shuffled(sorted(self.named_texts()))
            return dict(zip(ascii_uppercase, [*(name for name in names if name not in last), *last]))

        return task.memo("letters", shuffle)

    def texts(self, task: Task) -> dict[str, str]:
        """The Markdown behind each of this student's letters."""
        return {letter: task.render(self.named_texts()[name]) for letter, name in self.lettered(task).items()}

    def listing(self, task: Task) -> str:
        return "\n".join(f"- **{letter}.** {text}" for letter, text in self.texts(task).items())

    def check_known(self, names: Iterable[object], what: str) -> None:
        for name in names:
            if not isinstance(name, str) or name not in self.named_texts():
                raise Invalid(f"{name!r} is not the name of {what}.{did_you_mean(str(name), self.named_texts())}")

    def reads_twice(self, task: Task) -> bool:
        return len(set(self.texts(task).values())) < len(self.named_texts())

    def paper_box(self, task: Task) -> Box:
        return SMALL_BOX

    def comparable_key(self, task: Task) -> Hashable | None:
        return None
