"""Frozen assignments and variants."""

import json
from collections.abc import Iterator
from typing import Any

from ..course.release import Release
from ..course.variant import Variant
from ..errors import PacgradeError, did_you_mean
from .store import Gradebook, now

# No student's id can hold a line break, so a spare's label never collides with one.
SPARE_OWNER = "spare\n{}"

_VARIANTS = "SELECT code, coalesce(student, ''), draws, owner FROM variants WHERE assignment = ?"


def released_names(book: Gradebook) -> list[str]:
    return [name for (name,) in book.rows("SELECT assignment FROM releases GROUP BY assignment ORDER BY min(id)")]


def find_release(book: Gradebook, name: str) -> Release | None:
    stored = book.value("SELECT release FROM releases WHERE assignment = ? ORDER BY id DESC LIMIT 1", name)
    return Release.from_stored(json.loads(stored)) if stored else None


def load_release(book: Gradebook, name: str) -> Release:
    if release := find_release(book, name):
        return release
    hint = did_you_mean(name, released_names(book))
    raise PacgradeError(f"'{name}' has not been released; run `pacgrade release {name} --roster FILE` first.{hint}")


def save_release(book: Gradebook, release: Release) -> None:
    book.run("INSERT INTO releases VALUES (NULL, ?, ?, ?)", release.name, json.dumps(release.to_stored()), now())


def save_variant(book: Gradebook, name: str, variant: Variant, owner: str, generation: int) -> None:
    row = (name, variant.code, variant.student or None, owner, generation, json.dumps(variant.draws))
    book.run("INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?)", *row)


def _variant(row: Any) -> Variant:
    code, student, draws, owner = row
    is_linked = owner != student and not owner.startswith(SPARE_OWNER.format(""))
    return Variant.from_stored(code, student, json.loads(draws), owner if is_linked else "")


def variant_by_code(book: Gradebook, name: str, code: str) -> Variant | None:
    rows = book.rows(f"{_VARIANTS} AND code = ?", name, code.strip().upper())
    return _variant(rows[0]) if rows else None


def variants_of(book: Gradebook, name: str, student: str) -> list[Variant]:
    """The student's current variant, then earlier issues, then any spare that they used."""
    order = "ORDER BY owner = student DESC, generation DESC"
    return list(map(_variant, book.rows(f"{_VARIANTS} AND student = ? {order}", name, student)))


def all_variants(book: Gradebook, name: str) -> Iterator[Variant]:
    """Every variant ever issued, spares included, oldest first."""
    return map(_variant, book.run(f"{_VARIANTS} ORDER BY generation, rowid", name))


def spare_variants(book: Gradebook, name: str) -> dict[str, Variant]:
    """Those that nobody has used."""
    return {row[0]: _variant(row) for row in book.rows(f"{_VARIANTS} AND student IS NULL ORDER BY rowid", name)}


def current_codes(book: Gradebook, name: str) -> dict[str, tuple[str, int]]:
    """For each owner, a student or a spare's label: the code and generation of its newest variant."""
    rows = book.rows("SELECT owner, code, generation FROM variants WHERE assignment = ? ORDER BY generation", name)
    return {owner: (code, generation) for owner, code, generation in rows}


def bind_spare(book: Gradebook, name: str, code: str, student: str) -> bool:
    """Gives a spare, in all its issues, to a student. False if it is another student's."""
    owner, holder = book.rows("SELECT owner, student FROM variants WHERE assignment = ? AND code = ?", name, code)[0]
    if holder is None:
        book.run("UPDATE variants SET student = ? WHERE assignment = ? AND owner = ?", student, name, owner)
        book.log(f"took the spare variant {code}", name, student)
    return holder in (None, student)


def release_number(book: Gradebook, name: str) -> int:
    """Rises each time that edits are accepted."""
    return book.value("SELECT max(id) FROM releases WHERE assignment = ?", name)


def complete_earlier_variants(book: Gradebook, name: str, owner: str, newest: Variant) -> None:
    """Appends questions that were added after release, so that all of an owner's variants are worth the same."""
    for code, stored in book.rows("SELECT code, draws FROM variants WHERE assignment = ? AND owner = ?", name, owner):
        draws = json.loads(stored)
        if added := [draw for draw in newest.draws if draw.key not in {key for key, *_ in draws}]:
            update = "UPDATE variants SET draws = ? WHERE assignment = ? AND code = ?"
            book.run(update, json.dumps(draws + added), name, code)
