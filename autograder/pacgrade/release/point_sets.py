"""Freezes the point sets of a release's upper bounds, and adds those that staff accept."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..course.release import Edition, Release
from ..course.variant import Question, Variant
from ..kinds.decks import Offer, packed, unpacked
from ..theory.classes import HardSet


def with_frozen_sets(release: Release, variants: Iterable[Variant]) -> Release:
    """With the sets that these variants need. Those that are frozen already stay as they are."""
    reads = {
        edition: sorted(set().union(*(part.reads(problem.solution) for part in parts)))
        for edition in release.editions
        for problem in [release.problem(edition)]
        if problem.solution.rules > 1 and (parts := [part for part in problem.parts.values() if part.exhaustive])
    }
    different = {
        (draw.edition, repr([draw.params.get(name) for name in reads[draw.edition]])): draw
        for variant in (variants if reads else ())
        for draw in variant.draws
        if draw.edition in reads
    }
    dealt = dict(release.sets.dealt)
    for draw in different.values():
        for task in Question.from_draw(release.problem(draw.edition), draw).tasks:
            dealt |= task.part.sets_to_freeze(task, dealt)
    return release if dealt == release.sets.dealt else replace(release, sets=release.sets._replace(dealt=dealt))


def with_added_sets(release: Release, offers: Sequence[Offer]) -> Release:
    added = dict(release.sets.added)
    for deck, points, degenerate in offers:
        sets = [*unpacked(added.get(deck, "")), HardSet(tuple(map(tuple, points)), degenerate)]
        added[deck] = packed(list(dict.fromkeys(sets)))
    return replace(release, sets=release.sets._replace(added=added))


def without_their_sets(release: Release) -> set[str]:
    """The answers that were issued under format 1 as upper bounds, whose sets were never stored."""
    return {
        f"{key}_{name}"
        for edition, source in release.editions.items()
        if source.rules == 1
        for key in release.slot(Edition.parse(edition).key).question_keys
        for name, part in release.problem(edition).parts.items()
        if part.exhaustive
    }
