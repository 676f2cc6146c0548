"""Teams from a file: Canvas's group CSV, Moodle's worksheet, or a roster with a column of teams."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..course.roster import RosterRow, read_roster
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
    if repeated := _in_each_section(roster.entries):
        raise PacgradeError(
            f"{path} has a team called '{repeated}' in several sections. If each section numbers its own teams, give "
            "them different names. If teams span sections, take the section column out of the file."
        )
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


def _in_each_section(entries: Sequence[RosterRow]) -> str:
    """A team's name, if several sections seem to have one each by that name. Canvas's names are exact."""
    sizes = Counter((entry.team, entry.section) for entry in entries if entry.team and not entry.number)
    split = Counter(team for (team, section), size in sizes.items() if section and size > 1)
    has_lone_member = any(size == 1 and split[team] == 1 for (team, _), size in sizes.items())
    return "" if has_lone_member else next((team for team, sections in split.items() if sections > 1), "")
