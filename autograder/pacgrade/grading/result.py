"""What grading one submission gives, before marks and late policy."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

# docs/ta.md explains each. Only a grade, never a result, has `dropped`.
Verdict = Literal[
    "correct",
    "partial",
    "wrong",
    "unanswered",
    "invalid",
    "error",
    "timeout",
    "memory",
    "pending",
    "grader_error",
    "dropped",
]
UNSCORED: tuple[Verdict, ...] = ("pending", "grader_error")  # these wait for staff
HoldCode = Literal["no_code", "files_differ", "blank_after_work", "foreign_variant", "our_fault", "other"]
FlagCode = Literal[
    "spare",
    "stranger",
    "stale_zip",
    "earlier_issue",
    "retired_issue",
    "not_run",
    "out_of_date",
    "later_held",
    "fault",
    "unread",
    "unscanned",
    "answer_changed",
    "rubric_changed",
    "reopened",
    "total_set",
    "total_outdated",
    "late",
    "late_again",
    "time_unknown",
    "no_code",
]


class Hold(str):
    """Why an upload cannot be graded. People read the text; programs go by `code`, so the text can be reworded."""

    code: HoldCode
    parts: Sequence[str]  # the answers in which two files differ

    def __new__(cls, text: str = "", code: HoldCode = "other", parts: Sequence[str] = ()) -> "Hold":
        hold = super().__new__(cls, text)
        hold.code, hold.parts = code, parts
        return hold


class Flag(str):
    """Something about a grade that staff should know. Like a `Hold`, it is a text with a code."""

    code: FlagCode
    part: str

    def __new__(cls, text: str, code: FlagCode, part: str = "") -> "Flag":
        flag = super().__new__(cls, text)
        flag.code, flag.part = code, part
        return flag

    def __getnewargs__(self) -> tuple[str, FlagCode]:  # type: ignore[override]
        return str(self), self.code


SPARE_FLAG = Flag("used a spare variant", "spare")
STALE_ZIP = Flag("graded on Gradescope by an out-of-date autograder.zip", "stale_zip")
BLANK_AFTER_WORK = Hold("The upload has no answers, but an earlier one had.", "blank_after_work")

NO_CODE_FLAG = Flag("has no script or notebook with answers, so only its written parts can be marked", "no_code")
ATTACHED_AFTER_WORK = Hold(
    "The upload has only written work, but an earlier one answered other parts. Hand in both together."
)


class PartResult(NamedTuple):
    score: float
    max_score: float
    verdict: Verdict
    message: str = ""
    digest: str = ""  # of the answer, to notice when it changes under a mark
    answer: str = ""  # a variable's value in the wire format; empty for a function or a very long value
    mistakes: Sequence[str] = ()
    picture: Mapping[str, Any] | None = None
    detail: str = ""  # the cause of a grader_error, which may quote a reference: for staff only
    proof: Mapping[str, Any] | None = None  # what `pacgrade prove` found, as prover/proving.py stores it
    attached: Sequence[str] = ()  # the labels of the files and notebook cells that belong to a written answer


class Result(NamedTuple):
    variant: str = ""
    parts: Mapping[str, PartResult] = {}
    file: str = ""  # the one that was graded
    notes: Sequence[str] = ()  # for the student: statements that were skipped
    flags: Sequence[Flag] = ()  # for staff
    held: Hold = Hold()  # why nothing could be graded
    issues: Mapping[str, str] = {}  # for each problem that was judged on another of the student's variants, its code

    @property
    def score(self) -> float:
        return round(sum(part.score for part in self.parts.values()), 6)

    @property
    def blank(self) -> bool:
        return all(part.verdict == "unanswered" for part in self.parts.values())

    @property
    def only_attached(self) -> bool:
        """Attachments are all that it has, although there are other parts to answer."""
        others = [part for part in self.parts.values() if not part.attached]
        return 0 < len(others) < len(self.parts) and all(part.verdict == "unanswered" for part in others)

    @property
    def faults(self) -> dict[str, str]:
        """By part, the cause of each grader_error."""
        return {name: part.detail for name, part in self.parts.items() if part.verdict == "grader_error"}

    @property
    def settled(self) -> bool:
        """False after a fault of ours, which the next run tries again."""
        return not self.faults and self.held.code != "our_fault"

    def to_stored(self) -> dict[str, Any]:
        """Plain JSON with named fields. Those that are empty are left out."""
        stored = self._asdict() | {
            "parts": {name: _filled(part._asdict()) for name, part in self.parts.items()},
            "flags": [{"text": str(flag), **vars(flag)} for flag in self.flags],
            "held": {"text": str(self.held), **vars(self.held)} if self.held else None,
        }
        return _filled(stored)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Result":
        records = {
            "parts": {name: PartResult(**part) for name, part in stored.get("parts", {}).items()},
            "flags": [Flag(**flag) for flag in stored.get("flags", ())],
            "held": Hold(**stored.get("held", {})),
        }
        return cls(**{**stored, **records})


def _filled(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value or value == 0}
