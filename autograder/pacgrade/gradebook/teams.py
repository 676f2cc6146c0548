"""Who works with whom on an assignment. Each member has their own attempt for an upload of their team's."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from .attempts import Arrival, Attempt, attempts_of, counting_attempt, files_of, record, update
from .decisions import Fields, note_decision
from .store import Gradebook

LEFT_TEAM = "It was handed in for a team that this student is no longer in. Assign it if it should count."
RIVALS = "Members of this team handed in different work. Assign the upload that counts."
_LAST_ENROLLED = "last position on the roster when teams were first set for "


class Team(NamedTuple):
    name: str  # empty for a student who works alone, and for a group that formed on Gradescope
    members: Sequence[str]


def teams_of(book: Gradebook, name: str) -> dict[str, Team]:
    """By student, for everyone who has been put in a team. Those who dropped stay, since the team may use their kit."""
    query = "SELECT student, team FROM teams JOIN students ON id = student WHERE assignment = ? AND team != ''"
    rows = book.rows(f"{query} ORDER BY position", name)
    members: dict[str, list[str]] = {}
    for student, team in rows:
        members.setdefault(team, []).append(student)
    return {student: Team(team, members[team]) for student, team in rows}


def team_of(book: Gradebook, name: str, student: str) -> Team:
    """The student's team; failing that, those with whom they last handed in; failing that, they alone."""
    if team := book.value("SELECT team FROM teams WHERE assignment = ? AND student = ?", name, student):
        query = "SELECT student FROM teams JOIN students ON id = student WHERE assignment = ? AND team = ?"
        return Team(team, book.column(f"{query} AND (active OR id = ?) ORDER BY position", name, team, student))
    counting = counting_attempt(book, name, student)
    return Team("", counting.submitters if counting else [student])


def are_settled(book: Gradebook, name: str) -> bool:
    """Whether staff have said who works with whom, if only that everyone works alone."""
    return bool(book.value("SELECT 1 FROM teams WHERE assignment = ?", name))


def unplaced_newcomers(book: Gradebook, name: str) -> list[str]:
    """Those who enrolled after the teams were first set and have no team, work, mark or excusal."""
    query = """
        SELECT id FROM students WHERE active AND position > CAST(?2 AS INTEGER)
        AND id NOT IN (SELECT student FROM teams WHERE assignment = ?1)
        AND NOT EXISTS (SELECT 1 FROM attempts WHERE assignment = ?1 AND student = students.id)
        AND id NOT IN (SELECT student FROM marks WHERE assignment = ?1)
        AND id NOT IN (SELECT target FROM adjustments WHERE assignment = ?1 AND kind = 'excused')"""
    return book.column(query, name, book.meta(_LAST_ENROLLED + name))


def for_members(arrival: Arrival, members: Sequence[str]) -> list[Arrival]:
    """The arrival itself, then one for each of the `members` whom it does not name yet. Record them all."""
    named = [arrival.student, *arrival.team] if arrival.student else []
    others = [member for member in members if member not in named]
    if not (named and others):
        return [arrival]
    everyone = dict.fromkeys([*members, *named])
    copies = [arrival._replace(student=who, origin=f"{arrival.origin} (for {who})") for who in others]
    return [a._replace(team=[who for who in everyone if who != a.student]) for a in (arrival, *copies)]


def with_mates(book: Gradebook, attempt: Attempt) -> list[Attempt]:
    """The attempt, then its teammates' attempts for the same upload."""
    theirs = (other for mate in attempt.mates for other in attempts_of(book, attempt.assignment, mate))
    same = (a for a in theirs if (a.upload, a.platform_at) == (attempt.upload, attempt.platform_at))
    return [attempt, *(other for other in same if attempt.student in other.mates)]


def sharing(book: Gradebook, name: str, student: str) -> list[str]:
    """The student, then the teammates for whom the same upload counts."""
    counting = counting_attempt(book, name, student)
    theirs = with_mates(book, counting)[1:] if counting else ()
    return [student, *(a.student for a in theirs if a.student and a == counting_attempt(book, name, a.student))]


def placing_of(book: Gradebook, name: str, student: str) -> Fields | None:
    """As a decision has it. None if nobody has said whom the student works with."""
    team = book.value("SELECT team FROM teams WHERE assignment = ? AND student = ?", name, student)
    return None if team is None else {"team": team}


def set_teams(book: Gradebook, name: str, teams: Mapping[str, str]) -> list[str]:
    """Puts these students in these teams, or with no name in none. Returns what to tell staff.

    Work that is already here reaches a team's new members, and is held for those who have left."""
    with book.transaction():
        before = teams_of(book, name)
        for student, given in teams.items():
            if (was := placing_of(book, name, student)) != {"team": given}:
                note_decision(book, name, "team", {"student": student}, was, {"team": given}, reason="")
        rows = [(name, student, team) for student, team in teams.items()]
        book.insert_rows("teams", ("assignment", "student", "team"), rows, "OR REPLACE")
        book.run("INSERT OR IGNORE INTO meta SELECT ?, max(position) FROM students", _LAST_ENROLLED + name)
        after, changes = teams_of(book, name), book.db.total_changes
        moved = {}
        for student in {**before, **after}:
            old, new = (side.get(student, Team("", [student])) for side in (before, after))
            if old.members != new.members:
                moved[student] = new
                _hold_if_left(book, name, student, {*old.members} - {*new.members}, was_left=old.name == new.name)
        for team in {team.name: team for team in moved.values() if team.name}.values():
            _share_work(book, name, team.members)
        affected = book.db.total_changes > changes
        for student, team in moved.items():
            book.log(f"works with {', '.join(m for m in team.members if m != student) or 'nobody'}", name, student)
    return [f"That changes whose some uploads are. Run `pacgrade grade {name}`, and see what it holds."] * affected


def fit_to_teams(book: Gradebook, name: str, uploads: Iterable[Attempt]) -> None:
    """For uploads from a packet, whose teams may not be the course's."""
    teams, stale = teams_of(book, name), {}
    for attempt in uploads:
        if attempt.student and placing_of(book, name, attempt.student):
            team = teams.get(attempt.student, Team("", [attempt.student]))
            _hold_if_left(book, name, attempt.student, {*attempt.mates} - {*team.members})
            if {*team.members} - {*attempt.submitters}:
                stale[team.name] = team.members
    for members in stale.values():
        _share_work(book, name, members)


def _hold_if_left(book: Gradebook, name: str, student: str, former_mates: set[str], was_left: bool = False) -> None:
    """A student who `was_left` by the rest of their team keeps what they sent themselves."""
    for attempt in attempts_of(book, name, student):
        # On Gradescope the students themselves say who shares an upload.
        if former_mates.intersection(attempt.mates) and attempt.platform != "gradescope":
            stays = [mate for mate in attempt.mates if mate not in former_mates]
            keeps = stays or (was_left and not attempt.origin.endswith(f"(for {student})"))
            hold = attempt.hold if keeps else f"{LEFT_TEAM} {_other_hold(attempt)}".strip()
            update(book, attempt._replace(team=json.dumps(stays), hold=hold))


def _other_hold(attempt: Attempt) -> str:
    return attempt.hold.removeprefix(LEFT_TEAM).strip()


def _share_work(book: Gradebook, name: str, members: Sequence[str]) -> None:
    """Gives every member each member's latest upload. If those differ, staff must choose."""
    own = {member: [a for a in attempts_of(book, name, member) if not a.dismissed] for member in members}
    # An upload that two members have is their team's again, even if they were parted in between.
    holders = Counter(upload for attempts in own.values() for upload in {attempt.upload for attempt in attempts})
    live = ([a for a in theirs if not a.hold.startswith(LEFT_TEAM) or holders[a.upload] > 1] for theirs in own.values())
    latest = (attempts[0]._replace(hold=_other_hold(attempts[0])) for attempts in live if attempts)
    uploads = {attempt.upload: attempt for attempt in latest if attempt.platform != "paper"}
    for source in uploads.values():
        for member in members:
            mates = [other for other in dict.fromkeys([*members, *source.submitters]) if other != member]
            stored = next((attempt for attempt in own[member] if attempt.upload == source.upload), None)
            if stored:
                hold = source.hold if stored.hold == LEFT_TEAM else _other_hold(stored)
                # It may have been held for a header that names someone who is now a teammate.
                graded_with = "" if stored.cause else stored.graded_with
                update(book, stored._replace(team=json.dumps(mates), hold=hold, graded_with=graded_with))
            else:
                copy_for(book, source, member, mates, RIVALS if len(uploads) > 1 else source.hold)
    for member in members:
        if counting := counting_attempt(book, name, member):
            share_marks(book, counting, sharing(book, name, member)[1:])


def share_marks(book: Gradebook, source: Attempt, mates: Sequence[str]) -> None:
    """Gives the marks on an upload's parts to those who have come to share it, unless they have their own."""
    columns = ", ".join(column for column in book.columns("marks") if column != "student")
    copy = f"INSERT OR IGNORE INTO marks (student, {columns}) SELECT ?, {columns} FROM marks"
    answers = source.summary.digests.items() if source.summary else ()
    rows = [(mate, source.assignment, source.student, *answer) for mate in mates for answer in answers]
    book.db.executemany(f"{copy} WHERE assignment = ? AND student = ? AND part = ? AND digest = ?", rows)


def inherit_marks(book: Gradebook, name: str, student: str) -> None:
    """A platform may add a student to an upload that staff have marked already."""
    if book.value("SELECT 1 FROM marks WHERE assignment = ?", name) and (own := counting_attempt(book, name, student)):
        for theirs in (attempt for mate in own.mates for attempt in attempts_of(book, name, mate)):
            if theirs.upload == own.upload:
                share_marks(book, theirs, [student])


def copy_for(book: Gradebook, source: Attempt, student: str, mates: Sequence[str], hold: str = "") -> None:
    """Stores an attempt of this student's for an upload that is already here."""
    there, due = (datetime.fromisoformat(text) if text else None for text in (source.platform_at, source.platform_due))
    origin = f"{source.origin} (for {student})"
    arrival = Arrival(origin, files_of(book, source), student, mates, source.platform, there, source.marked_late, due)
    stored = record(book, source.assignment, arrival._replace(hold=hold, serial=source.serial, active=True))
    book.run(
        "UPDATE attempts SET submitted_at = ?, imported_at = ?, chosen_file = ?, chosen_variant = ? WHERE id = ?",
        *(source.submitted_at, source.imported_at, source.chosen_file, source.chosen_variant, stored),
    )
