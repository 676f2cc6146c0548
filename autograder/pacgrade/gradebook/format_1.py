"""Reading what format 1 stored: JSON lists whose fields were known by position, and messages with no code."""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from ..course.release import Release
from ..course.roster import fold
from ..grading.result import BLANK_AFTER_WORK, SPARE_FLAG, STALE_ZIP, Flag, Hold, PartResult, Result
from .decisions import Decision, Fields
from .grades import Grade
from .marks import WHOLE
from .policy import Policy, adjustment_subject
from .store import Gradebook

_MARK = ("score", "comment", "rubric", "digest", "who", "at")
_RULING = ("student", "chosen_file", "chosen_variant", "assigned", "dismissed", "team", "rank", "hold")
_FLAGS = {"used a spare variant": SPARE_FLAG, "graded on Gradescope by an out-of-date autograder.zip": STALE_ZIP}
_CRITERION = re.compile(r'(?:added the criterion "(.*)" \((\S+)\)|removed the criterion "(.*)")', re.DOTALL)
_DOTTED_DUE = re.compile(r"^due:.* \d\d?[.,]\d\d ?([ap]|$)", re.IGNORECASE | re.MULTILINE)  # 11.59pm was read as 23:00
_ALIAS = re.compile(r"(?:linked the (\w+)|unlinked) (.*)")


def read_result(stored: Sequence[Any]) -> Result:
    variant, parts, file, notes, flags, held = stored
    hold = Hold(held, "no_code" if held.startswith("The upload has no Python script") else "other")
    return Result(
        variant,
        {name: PartResult(*part) for name, part in parts.items()},
        file,
        notes,
        [_FLAGS.get(flag) or Flag(flag, "stranger") for flag in flags],
        BLANK_AFTER_WORK if held == "The upload has no answers, but an earlier one scored." else hold,
    )


def read_sealed(content: Sequence[Any]) -> Fields:
    """What the results of an autograder.zip carry."""
    named = dict(zip(("release", "result", "due", "held", "attempt", "students"), content))
    return named | {"result": read_result(named["result"]).to_stored()}


def read_release(stored: str) -> Release:
    data = json.loads(stored)
    slots = [dict(zip(("key", "pick", "editions", "issue"), slot)) for slot in data["slots"]]
    return Release.from_stored(data | {"slots": slots})


def read_draws(stored: str) -> list[Fields]:
    return [dict(zip(("key", "edition", "params", "seed"), draw)) for draw in json.loads(stored)]


def read_decisions(old: Gradebook) -> Iterator[Decision]:
    """A mark's state still lacks what it was out of."""
    query = "SELECT uid, assignment, topic, subject, before, after, who, reason FROM decisions ORDER BY rowid"
    for uid, name, topic, *texts, who, reason in old.rows(query):
        fields: Sequence[str]
        subject, *states = map(json.loads, texts)
        if topic == "mark":
            subject, fields = dict(zip(("student", "part"), subject)), _MARK
        elif topic == "adjustment":
            subject, fields = adjustment_subject(*subject), ("kind", "value")
        else:
            subject, fields = {"attempt": subject}, _RULING if topic == "ruling" else ("at",)
        before, after = (
            dict(zip(fields, [state] if topic == "time" else state)) if state else None for state in states
        )
        if after == {"kind": "published", "value": ""}:
            at = old.value("SELECT max(at) FROM log WHERE assignment = ? AND change = 'published'", name)
            after = {"kind": "published", "value": at}
        yield Decision(uid, name, topic, subject, before, after, who, reason)


def logged_decisions(old: Gradebook) -> Iterator[tuple[str, Decision]]:
    """Those on criteria and aliases, with their times. They were only logged.

    A course and its packets give one entry the same uid, so a merge replays only what the TA did."""
    weights: dict[tuple[str, str, str], Fields | None] = {}
    for at, who, name, student, part, change in old.rows(
        "SELECT at, who, assignment, student, part, change FROM log ORDER BY id"
    ):
        uid = hashlib.sha256(f"{at} {change}".encode()).hexdigest()[:24]
        if found := _CRITERION.fullmatch(change):
            text, after = found[1] or found[3], {"points": float(found[2])} if found[2] else None
            before, weights[name, part, text] = weights.get((name, part, text)), after
            yield at, Decision(uid, name, "criterion", {"part": part, "text": text}, before, after, who, "")
        elif not name and (found := _ALIAS.fullmatch(change)):
            holder = {"student": student, "kind": found[1] or "id"}
            was, now = (None, holder) if found[1] else (holder, None)
            yield at, Decision(uid, "", "alias", {"alias": fold(found[2])}, was, now, who, "")


def old_score(old: Gradebook, release: Release, policy: Policy, grade: Grade, attempt: int | None) -> tuple[float, int]:
    """A student's score and days late by format 1's own rules, from its own tables."""
    query = "SELECT part, score FROM marks WHERE assignment = ? AND student = ? AND score IS NOT NULL"
    marks: Mapping[str, float] = dict(old.rows(query, release.name, grade.student))
    if WHOLE in marks:
        return min(marks[WHOLE], grade.max_score), grade.days_late
    raw, days, due = 0.0, 0, grade.due
    if due and due == policy.due and _DOTTED_DUE.search(release.yaml):
        due = due.replace(minute=0)
    for summary, submitted in old.rows("SELECT summary, submitted_at FROM attempts WHERE id = ?", attempt):
        for part, (score, most, *_) in json.loads(summary)[2].items() if summary else ():
            if part not in policy.targets("dropped"):
                raw += most if part in policy.targets("given") else min(marks.get(part, score), most)
        if summary and submitted and due:
            minutes = (datetime.fromisoformat(submitted).timestamp() - due.timestamp()) // 60
            days = max(0, math.ceil((minutes - (policy.late.grace_minutes if policy.late else 0)) / 1440))
    return round(raw * (1 - policy.deadline(due).penalty_share(days)), 6), days
