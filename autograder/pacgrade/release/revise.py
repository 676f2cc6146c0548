"""Edits after release: which can be accepted without changing anybody's numbers, and reissues for the rest."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..course.course_file import read_course_file
from ..course.document import Document
from ..course.folder import Course, read_data, solution_path
from ..course.loader import load_assignment
from ..course.problem import Problem
from ..course.release import Edition, Release, Slot
from ..course.samplers import Constant, Derived
from ..course.solution import CURRENT_RULES
from ..errors import PacgradeError, did_you_mean
from ..theory.parameters import from_stored

NEWER_RULES = "pacgrade's credit rules"


class Revision(NamedTuple):
    release: Release
    edited: list[str]  # keys whose wording, points, references or credit rules changed
    redrawn: list[str]  # keys that get new numbers, or are new
    unreached: Sequence[str] = ()  # keys with an earlier issue that keeps a solution file other than the current one


def edited_files(course: Course, release: Release) -> list[str]:
    """The files that no longer read as they did when they were frozen, and the credit rules if they are newer."""
    known = course.problems()
    frozen: dict[Path | None, str | bytes] = {course.assignments().get(release.name): release.yaml}
    for source in (release.editions[edition] for slot in release.slots for edition in slot.editions):
        if path := known.get(source.id):
            frozen |= {path: source.yaml, solution_path(source.id, path): source.solution}
            frozen |= {path.parent / name: text for name, text in source.all_files.items()}
            frozen |= {course.root / "classes" / f"{name}.py": text for name, text in source.classes.items()}
    edited = [
        str(path.relative_to(course.root)) if path.is_relative_to(course.root) else f"the built-in {path.name}"
        for path, text in frozen.items()
        if path and path.is_file() and read_data(path) != text
    ]
    outdated = any(source.rules != CURRENT_RULES for source in release.editions.values())
    zone = read_course_file(course.root).timezone
    rezoned = bool(zone and zone != release.settings.timezone and "timezone" not in Document("", release.yaml).data)
    return edited + ["course.yaml's time zone"] * rezoned + [NEWER_RULES] * outdated


def unaccepted_notice(course: Course, release: Release) -> str:
    """What every command that grades or exports says of edits that it did not use."""
    name, edited = release.name, ", ".join(edited_files(course, release))
    return edited and (
        f"{name} stands as it was released, without the edits to {edited}. See who would move with `pacgrade grade "
        f"{name} --dry-run`, and apply them with `pacgrade release {name} --accept`."
    )


def _drawn(problem: Problem) -> dict[str, object]:
    overrides = {name: from_stored(data) for name, data in problem.source.params.items()}
    return (problem.document.data.get("params") or {}) | overrides


def _alterations(old: Problem, new: Problem) -> Iterator[str]:
    """The ways in which `new` would ask something that students were not asked."""
    before, after = _drawn(old), _drawn(new)
    for name in sorted(before.keys() | after.keys()):
        if name not in before and isinstance(new.samplers[name], Constant | Derived):
            continue
        if before.get(name) != after.get(name):
            yield f"the parameter '{name}' {'is new' if name not in before else 'changed'}"
    if {rule.text for rule in new.file.require} - {rule.text for rule in old.file.require}:
        yield "`require` has a new rule"
    if old.source.files != new.source.files:
        yield "its data files changed"
    for name in sorted(set(old.asked) ^ set(new.asked)):
        yield f"the part '{name}' {'was removed' if name in old.asked else 'is new'}"
    for name in sorted(set(old.asked) & set(new.asked)):
        first, second = (p.parts[name].identity(p.document.data["parts"][name]) for p in (old, new))
        if first != second:
            yield f"the part '{name}' asks for something else"


def _slot_alterations(frozen: Release, old: Slot, current: Release, new: Slot) -> list[str]:
    before = [frozen.problem(edition) for edition in old.editions]
    after = [current.problem(edition) for edition in new.editions]
    if [problem.id for problem in before] != [problem.id for problem in after] or old.pick != new.pick:
        return ["it uses another problem or pool"]
    return [reason for pair in zip(before, after) for reason in _alterations(*pair)]


def _question(problem: Problem) -> object:
    """What a problem asks, whatever its numbers and points."""
    data = problem.document.data
    parts = {name: {**data["parts"][name], "points": None, "bonus": None} for name in problem.asked}
    drawn = {name for name, sampler in problem.samplers.items() if not isinstance(sampler, Constant | Derived)}
    return (
        problem.id,
        data.get("prompt"),
        data.get("figures"),
        parts,
        drawn,
        problem.source.files,
        problem.source.images,
    )


def _follow_fixes(frozen: Release, old: Slot, problems: Sequence[Problem], reissued: bool) -> dict[str, Problem]:
    """The issues of a key so far, each replaced by the current problem that asks the same question, if one does.

    An accepted edit never changes the question, so it also reaches whatever matched the problem before the edit."""
    pairs = [(_question(problem), problem) for problem in problems]
    if not reissued:
        pairs += [(_question(frozen.problem(edition)), problem) for edition, problem in zip(old.editions, problems)]
    earlier = {edition: frozen.problem(edition) for edition in frozen.editions_of(old.key)}
    return {
        edition: next((new for question, new in pairs if question == _question(problem)), problem)
        for edition, problem in earlier.items()
    }


def revise(
    course: Course, frozen: Release, reissue: Collection[str] = (), retire: bool = False, seed: str = ""
) -> Revision:
    """The frozen release with the course's edits applied. Refuses any that would alter issued variants.

    It takes `seed` if it was issued without one."""
    current, name = load_assignment(course, frozen.name), frozen.name
    issued = {slot.key: slot for slot in frozen.slots}
    keys = [slot.key for slot in current.slots]
    for key in sorted(set(reissue) - set(keys)):
        raise PacgradeError(f"{name} has no problem '{key}' to reissue.{did_you_mean(key, keys)}")
    refusals = [
        f"{key} was issued, so it must stay in the file. To stop counting it, use `pacgrade drop {name} PART`."
        for key in issued
        if key not in keys
    ]
    # Earlier issues move to the current rules too, so that the whole class is judged alike.
    editions = {edition: replace(source, rules=CURRENT_RULES) for edition, source in frozen.editions.items()}
    slots, edited, redrawn, unreached = [], [], [], []
    for new in current.slots:
        old = issued.get(new.key)
        problems = [current.problem(edition) for edition in new.editions]
        if new.key in reissue:
            issue, retired = (old.issue + 1, old.issue if retire else old.retired) if old else (1, 0)
            names = [str(Edition(new.key, issue, place)) for place in range(len(problems))]
            slot = Slot(new.key, new.pick, names, issue, retired)
            redrawn.append(new.key)
        elif not old or (reasons := _slot_alterations(frozen, old, current, new)):
            refusals.append(
                f"{new.key}: {'; '.join(reasons) if old else 'it is new'}. That would alter issued variants. Undo it, "
                f"or issue this problem afresh with `pacgrade release {name} --reissue {new.key}`."
            )
            continue
        else:
            slot = old
        every = _follow_fixes(frozen, old, problems, new.key in reissue) if old else {}
        every |= dict(zip(slot.editions, problems))
        editions |= {edition: replace(problem.source, rules=CURRENT_RULES) for edition, problem in every.items()}
        slots.append(slot)
        if new.key not in reissue and any(editions[edition] != frozen.editions[edition] for edition in every):
            edited.append(new.key)
        valid = [problem for edition, problem in every.items() if Edition.parse(edition).issue > slot.retired]
        if old and old.pick != new.pick:
            refusals.append(f"{new.key} was issued with `pick: {old.pick}`, which must stay.")
        elif others := {problem.points for problem in valid} - {problems[0].points}:
            refusals.append(
                f"{new.key}: work on its earlier issue stays valid, so it must keep its {min(others):g} points, "
                f"unless you withdraw that issue with `--reissue {new.key} --retire`."
            )
        solutions = {problem.id: problem.source.solution for problem in problems}
        if new.key in (*edited, *redrawn) and any(solutions.get(p.id) not in (None, p.source.solution) for p in valid):
            unreached.append(new.key)
    if refusals:
        raise PacgradeError("\n".join(refusals))
    release = Release(name, current.yaml, slots, editions, current.times, frozen.sets, frozen.seed or seed)
    release.bonus_parts  # noqa: B018 - working them out is the check
    return Revision(release, edited, redrawn, unreached)
