"""Edits after release: which can be accepted without changing anybody's numbers, and reissues for the rest."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..course.folder import Course, read_text
from ..course.loader import load_assignment
from ..course.problem import Problem
from ..course.release import Release, Slot
from ..course.samplers import Constant, Derived
from ..course.solution import CURRENT_RULES
from ..errors import PacgradeError, did_you_mean
from ..theory.parameters import from_stored


class Revision(NamedTuple):
    release: Release
    edited: list[str]  # keys whose wording, points, references or credit rules changed
    redrawn: list[str]  # keys that get new numbers, or are new


def edited_files(course: Course, release: Release) -> list[str]:
    """The files that no longer read as they did when they were frozen, and the credit rules if they are newer."""
    known = course.problems()
    frozen = {course.assignments().get(release.name): release.yaml}
    for source in (release.editions[edition] for slot in release.slots for edition in slot.editions):
        if path := known.get(source.id):
            root = path.parents[source.id.count("/") + 1]
            frozen |= {path: source.yaml, root / "solutions" / f"{source.id}.py": source.solution}
            frozen |= {path.parent / name: text for name, text in source.files.items()}
            frozen |= {course.root / "classes" / f"{name}.py": text for name, text in source.classes.items()}
    edited = [
        str(path.relative_to(course.root)) if path.is_relative_to(course.root) else f"the built-in {path.name}"
        for path, text in frozen.items()
        if path and path.is_file() and read_text(path) != text
    ]
    outdated = any(source.rules != CURRENT_RULES for source in release.editions.values())
    return edited + ["pacgrade's credit rules"] * outdated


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


def revise(course: Course, frozen: Release, reissue: Collection[str] = ()) -> Revision:
    """The frozen release with the course's edits applied. Refuses any that would alter issued variants."""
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
    slots, edited, redrawn = [], [], []
    for new in current.slots:
        old = issued.get(new.key)
        sources = [current.editions[edition] for edition in new.editions]
        if new.key in reissue:
            issue = old.issue + 1 if old else 1
            slot = Slot(new.key, new.pick, [f"{new.key}/{issue}/{index}" for index in range(len(sources))], issue)
            redrawn.append(new.key)
        elif not old or (reasons := _slot_alterations(frozen, old, current, new)):
            refusals.append(
                f"{new.key}: {'; '.join(reasons) if old else 'it is new'}. That would alter issued variants. Undo it, "
                f"or issue this problem afresh with `pacgrade release {name} --reissue {new.key}`."
            )
            continue
        else:
            slot = old
            edited += [new.key] if sources != [frozen.editions[edition] for edition in old.editions] else []
        if old and slot.issue > 1 and not _worth_the_same(frozen, old, current, new):
            refusals.append(
                f"{new.key}: work on its earlier issue stays valid, so it must keep its "
                f"{frozen.problem(old.editions[0]).points:g} points and its `pick`."
            )
        editions |= dict(zip(slot.editions, sources))
        slots.append(slot)
    if refusals:
        raise PacgradeError("\n".join(refusals))
    return Revision(Release(name, current.yaml, slots, editions), edited, redrawn)


def _worth_the_same(frozen: Release, old: Slot, current: Release, new: Slot) -> bool:
    return old.pick == new.pick and frozen.problem(old.editions[0]).points == current.problem(new.editions[0]).points
