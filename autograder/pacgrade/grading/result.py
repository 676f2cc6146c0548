"""What grading one submission gives, before marks and late policy. All of it is plain JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class PartResult(NamedTuple):
    score: float
    max_score: float
    verdict: str
    message: str = ""
    digest: str = ""  # of the answer, to notice when it changes under a mark
    answer: str = ""  # a variable's value in the wire format; empty for a function or a very long value
    mistakes: Sequence[str] = ()
    picture: Mapping[str, Any] | None = None
    detail: str = ""  # the cause of a grader_error, which may quote a reference: for staff only


class Result(NamedTuple):
    variant: str = ""
    parts: Mapping[str, PartResult] = {}
    file: str = ""  # the one that was graded
    notes: Sequence[str] = ()  # for the student: statements that were skipped
    flags: Sequence[str] = ()  # for staff
    held: str = ""  # why nothing could be graded

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts.values()), 6)

    @property
    def blank(self) -> bool:
        return all(part.verdict == "unanswered" for part in self.parts.values())

    @property
    def summary(self) -> dict[str, Sequence[Any]]:
        """All that a grade needs of each part."""
        return {name: (part.score, part.max_score, part.verdict, part.digest) for name, part in self.parts.items()}

    @classmethod
    def from_stored(cls, data: Sequence[Any]) -> "Result":
        variant, parts, *rest = data
        return cls(variant, {name: PartResult(*part) for name, part in parts.items()}, *rest)
