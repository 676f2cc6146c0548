"""All that a grade needs of a result, stored so that a whole class is quick to read."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from ..grading.result import Flag, Hold, Result, Verdict

Source = Literal["judge", "mark", "dropped", "given"]

_NOTES: dict[Source, str] = {
    "judge": "",
    "mark": "Marked by staff.",
    "dropped": "This part was dropped for everyone.",
    "given": "Everyone gets full marks for this part.",
}


class PartGrade(NamedTuple):
    score: float
    max_score: float
    verdict: Verdict
    source: Source = "judge"  # what the score comes from
    comment: str = ""
    outdated: bool = False  # the answer or the rubric has changed since it was marked
    bonus: bool = False

    @property
    def in_total(self) -> float:
        return 0 if self.bonus else self.max_score

    @property
    def note(self) -> str:
        """What a student reads when a mark or an adjustment replaces the judge's score."""
        return _NOTES[self.source]


class Summary(NamedTuple):
    """A row of the summaries table. Its texts are parsed only when they are asked for."""

    variant: str
    scores: str  # a line of JSON for each part
    answers: str  # JSON: each part's answer digest
    remarks: str  # JSON: the result's flags and issues
    held: str  # JSON: its hold, or empty

    @classmethod
    def of(cls, result: Result) -> "Summary":
        lines = (_line(name, part.score, part.max_score, part.verdict) for name, part in result.parts.items())
        remarks = Result(flags=result.flags, issues=result.issues)
        return cls(
            result.variant,
            "\n".join(lines),
            json.dumps({name: part.digest for name, part in result.parts.items()}, ensure_ascii=False),
            json.dumps(remarks.to_stored()) if any(remarks) else "{}",
            json.dumps(Result(held=result.held).to_stored()) if result.held else "",
        )

    @property
    def parts(self) -> dict[str, PartGrade]:
        return dict(map(_part, self.scores.splitlines()))

    @property
    def digests(self) -> dict[str, str]:
        return json.loads(self.answers)

    def has_answer(self, part: str, digest: str) -> bool:
        """Quicker than `digests`."""
        return f'"{part}": "{digest}"' in self.answers

    @property
    def flags(self) -> list[Flag]:
        return list(_remarks(self.remarks).flags)

    @property
    def issues(self) -> Mapping[str, str]:
        return _remarks(self.remarks).issues

    @property
    def hold(self) -> Hold:
        return _remarks(self.held or "{}").held


# A class has few distinct lines, so nearly all are written and read without touching JSON.
@lru_cache(maxsize=1 << 14, typed=True)
def _line(part: str, score: float, max_score: float, verdict: Verdict) -> str:
    return json.dumps({"part": part, "score": score, "max_score": max_score, "verdict": verdict}, separators=(",", ":"))


@lru_cache(maxsize=1 << 14)
def _part(line: str) -> tuple[str, PartGrade]:
    fields = json.loads(line)
    return fields.pop("part"), PartGrade(**fields)


@lru_cache(maxsize=1 << 10)
def _remarks(text: str) -> Result:
    return Result.from_stored(json.loads(text))
