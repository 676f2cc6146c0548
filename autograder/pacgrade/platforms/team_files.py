"""Teams from a file: Canvas's group CSV, Moodle's worksheet, or a roster with a column of teams."""

from pathlib import Path

from ..course.roster import read_roster
from ..errors import PacgradeError
from ..gradebook.store import Gradebook
from ..gradebook.students import by_canvas_id, import_roster, match_account
from ..gradebook.teams import set_teams, teams_of


def import_teams(book: Gradebook, name: str, path: Path, column: str = "") -> list[str]:
    """Students whom the file lacks keep their teams. Returns what to tell staff."""
    roster = read_roster(path, column, {team.name for team in teams_of(book, name).values()})
    if not roster.has_teams:
        raise PacgradeError(f"{path} has no column called team or group. Name the column with --column.")
    if roster.platform == "moodle":
        return import_roster(book, roster, name).notes
    on_canvas, notes = by_canvas_id(book), []
    teams: dict[str, str] = {}
    for entry in roster.entries:
        found = match_account(book, [entry.id, entry.login, entry.email])
        found |= {on_canvas[entry.number]} if entry.number in on_canvas else set()
        if not found:
            notes.append(f"Left out: line {entry.line}, {entry.name or entry.id} (not on the roster).")
        elif len(found) > 1 or teams.setdefault(student := min(found), entry.team) != entry.team:
            cause = f"it matches {' and '.join(sorted(found))}" if len(found) > 1 else f"{student} is in two teams"
            raise PacgradeError(f"{path}, line {entry.line}: {cause}.")
    if not teams:
        raise PacgradeError(f"Nobody in {path} is on the roster. Import the class first, with `pacgrade roster FILE`.")
    return notes + set_teams(book, name, teams)
