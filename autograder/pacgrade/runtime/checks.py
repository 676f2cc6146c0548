"""Public checks: the form of an answer, the stated examples and the student's own witnesses.

A check is JSON. For a variable: {"name", "form"}. For a function: {"name", "arrays", "calls": [{"args", "form"}]},
where a stated example's call also has "expected" and "comparisons". With "any": true, one good call is enough.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import forms, results
from .answers import Answer, Ask, Failure, Invalid

Check = Mapping[str, Any]


class Outcome(NamedTuple):
    name: str
    verdict: str  # passed, or why not: unanswered, invalid, wrong, error, timeout or memory
    message: str

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"


def ask_for(check: Check) -> Ask:
    if "calls" not in check:
        return Ask(check["name"])
    return Ask(check["name"], [call["args"] for call in check["calls"]], check.get("arrays", False))


def call_text(name: str, arguments: Sequence[object], width: int = 120) -> str:
    return f"{name}({', '.join(forms.describe(argument, width) for argument in arguments)})"


def run_check(check: Check, answer: Answer) -> Outcome:
    name = check["name"]
    if isinstance(answer, Failure):
        return Outcome(name, *answer)
    if "calls" not in check:
        try:
            value = forms.read(check["form"], answer)
        except Invalid as problem:
            return Outcome(name, getattr(problem, "verdict", "invalid"), str(problem))
        return Outcome(name, "passed", getattr(value, "echo", "") or check.get("passed", "It has the right form."))
    faults = [fault for call, result in zip(check["calls"], answer) if (fault := _fault_in(name, call, result))]
    if not faults or (check.get("any") and len(faults) < len(answer)):
        return Outcome(name, "passed", check.get("passed", "It runs and returns the right form."))
    if not check.get("any"):
        return faults[0]
    # Which call should have worked is secret, so each different failure is shown once.
    different: dict[str, str] = {}
    for fault in faults:
        different.setdefault(re.sub(r"[^A-Za-z]", "", fault.message), fault.message)
    return faults[0]._replace(message="\n".join(["It worked on none of the sizes tried:", *different.values()]))


def _fault_in(name: str, call: Mapping[str, Any], result: Answer) -> Outcome | None:
    def fault(verdict: str, words: str) -> Outcome:
        return Outcome(name, verdict, call_text(name, call["args"]) + words)

    if isinstance(result, Failure):
        return fault(result.verdict, f": {result.message}")
    try:
        value = forms.read(call["form"], result)
    except Invalid as problem:
        return fault(getattr(problem, "verdict", "invalid"), f": {problem}")
    comparisons = results.from_json(call.get("comparisons", ()))
    if comparisons and results.first_wrong(value, call["expected"], comparisons) is not None:
        expected = forms.describe(call["expected"])
        return fault("wrong", f" returned {forms.describe(result)}; the example gives {expected}.")
    return None
