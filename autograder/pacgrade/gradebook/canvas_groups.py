"""Notices Canvas's group uploads where nobody has set teams, since the other members seem to have no work."""

import json
import re
from functools import lru_cache

from ..course.tables import column_key
from .sheet_row import SheetRow
from .store import Gradebook
from .teams import are_settled, unplaced_newcomers


@lru_cache(maxsize=1 << 14)
def _is_named_after(start: str, cells: str) -> bool:
    """Canvas cuts long names short."""
    from anyascii import anyascii

    name = SheetRow("", "", json.loads(cells), 0).sortable_name
    return column_key(anyascii(name)).startswith(column_key(anyascii(re.sub("(?i)_late$", "", start))))


def unknown_teams(book: Gradebook, name: str) -> str:
    """What to tell staff, if an upload's name does not start with its student's."""
    if not book.value("SELECT 1 FROM sheet_rows WHERE platform = 'canvas'"):
        return ""
    newcomers: list[str] = []
    if are_settled(book, name) and not (newcomers := unplaced_newcomers(book, name)):
        return ""
    advice = f", or `pacgrade teams {name} --none` if everyone worked alone"
    if newcomers:
        advice = f" again, since {', '.join(newcomers[:5])} enrolled after the teams were set"
    query = (
        "SELECT origin, number, cells FROM attempts a JOIN sheet_rows s ON s.platform = 'canvas' AND s.assignment = '' "
        "AND s.student = a.student WHERE a.assignment = ? AND a.platform = 'canvas' AND NOT dismissed"
    )
    for origin, number, cells in book.rows(query, name):
        start, is_theirs, _ = origin.partition(f"_{number}_")  # staff may have assigned it to someone else
        if is_theirs and not _is_named_after(start, cells):
            return (
                f"Canvas did not name {origin} after its student, so it seems to be a group's. Export the group set "
                f"from Canvas and run `pacgrade teams {name} FILE`{advice}."
            )
    return ""
