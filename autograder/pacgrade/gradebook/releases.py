"""Frozen assignments and variants."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache

from ..course.release import Release
from ..course.variant import Draw, Variant
from ..errors import PacgradeError, did_you_mean
from .store import Gradebook, now

# No student's id can hold a line break, so a spare's label never collides with one.
SPARE_OWNER = "spare\n{}"

_VARIANTS = "SELECT code, coalesce(student, ''), draws, owner FROM variants WHERE assignment = ?"


def released_names(book: Gradebook) -> list[str]:
    return book.column("SELECT assignment FROM releases GROUP BY assignment ORDER BY min(id)")


def find_release(book: Gradebook, name: str) -> Release | None:
    stored = book.value("SELECT release FROM releases WHERE assignment = ? ORDER BY id DESC LIMIT 1", name)
    return Release.from_stored(json.loads(stored)) if stored else None


def load_release(book: Gradebook, name: str) -> Release:
    if release := find_release(book, name):
        return release
    if book.value("SELECT 1 FROM outside_scores WHERE assignment = ?", name):
        raise PacgradeError(
            f"{name} has scores from outside. See them with `pacgrade grades`, and change one with `pacgrade scores "
            f"{name} --student ID --score N`, where EX excuses."
        )
    hint = did_you_mean(name, released_names(book))
    raise PacgradeError(f"'{name}' has not been released; run `pacgrade release {name}` first.{hint}")


def current_releases(book: Gradebook) -> dict[str, Release]:
    """Every assignment, in the order of first release. Threads share them, so use them only for their settings."""
    newest = "SELECT max(id) AS id, min(id) AS first FROM releases GROUP BY assignment"
    rows = book.rows(f"SELECT assignment, release FROM releases JOIN ({newest}) USING (id) ORDER BY first")
    return {name: _parsed(stored) for name, stored in rows}


@lru_cache(maxsize=64)
def _parsed(stored: str) -> Release:
    return Release.from_stored(json.loads(stored))


def due_dates_so_far(book: Gradebook, name: str) -> list[datetime]:
    """Each that the assignment has had, the one in force first. There are none if it now has none."""
    stored = book.column("SELECT release FROM releases WHERE assignment = ? ORDER BY id DESC", name)
    dues = [_parsed(text).settings.due_time for text in stored]
    return list(dict.fromkeys(filter(None, dues))) if dues[0] else []


def save_release(book: Gradebook, release: Release) -> None:
    book.run("INSERT INTO releases VALUES (NULL, ?, ?, ?)", release.name, json.dumps(release.to_stored()), now())


def save_variant(book: Gradebook, name: str, variant: Variant, owner: str, generation: int) -> None:
    row = (name, variant.code, variant.student or None, owner, generation, _stored(variant.draws))
    book.run("INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?)", *row)


def _stored(draws: Sequence[Draw]) -> str:
    return json.dumps([draw._asdict() for draw in draws])


def _variant(row: tuple[str, str, str, str]) -> Variant:
    code, student, draws, owner = row
    return Variant(code, student, [Draw(**draw) for draw in json.loads(draws)], owner)


def variant_by_code(book: Gradebook, name: str, code: str) -> Variant | None:
    rows = book.rows(f"{_VARIANTS} AND code = ?", name, code.strip().upper())
    return _variant(rows[0]) if rows else None


def variants_of(book: Gradebook, name: str, student: str) -> list[Variant]:
    """The student's current variant, then earlier issues, then any spare that they used."""
    order = "ORDER BY owner = student DESC, generation DESC"
    return list(map(_variant, book.rows(f"{_VARIANTS} AND student = ? {order}", name, student)))


def issues_of(book: Gradebook, name: str, code: str) -> list[Variant]:
    """The variant with this code, then its owner's other issues, newest first."""
    owner = "(SELECT owner FROM variants WHERE assignment = ?1 AND code = ?2)"
    rows = book.rows(f"{_VARIANTS} AND owner = {owner} ORDER BY code = ?2 DESC, generation DESC", name, code)
    return list(map(_variant, rows))


def asked_of(book: Gradebook, release: Release, student: str, code: str = "") -> dict[str, float]:
    """The points of each part of a variant, by default the student's own. Someone with none gets each pool's first."""
    own = [variant_by_code(book, release.name, code)] if code else []
    for variant in filter(None, own + [*variants_of(book, release.name, student)] if student else ()):
        if all(draw.edition in release.editions for draw in variant.draws):
            return release.points_of({draw.key: draw.edition for draw in variant.draws})
    return release.usual_points


def issued_codes(book: Gradebook, name: str) -> dict[str, str | None]:
    """Every variant's code, and its student."""
    return dict(book.rows("SELECT code, student FROM variants WHERE assignment = ?", name))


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
    for earlier in map(_variant, book.rows(f"{_VARIANTS} AND owner = ?", name, owner)):
        if added := [draw for draw in newest.draws if draw.key not in {known.key for known in earlier.draws}]:
            update = "UPDATE variants SET draws = ? WHERE assignment = ? AND code = ?"
            book.run(update, _stored(earlier.draws + added), name, earlier.code)
