"""Students, their aliases on each platform, and the rosters that list them. A name never identifies anyone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..course.roster import COLUMNS, Roster, RosterRow, fold
from ..errors import PacgradeError
from ..runtime.wording import counted
from .moodle_times import times_in_step
from .sheets import keep_unclaimed, save_sheet, sheet_rows, store_rows, unclaimed_rows, with_unclaimed
from .store import Gradebook
from .teams import are_settled, set_teams

# These kinds of alias share one namespace, since one system's login is another's id or email. The other kind is
# "canvas", whose numbers could coincide with student numbers.
PERSONAL = ("id", "login", "email")
MAX_LISTED = 12
_IN_A_PACKET = (
    "This is a TA's packet, where nobody can be added, dropped or renamed. For that, ask the instructor to import the "
    "file in the course's own folder."
)


class Student(NamedTuple):
    id: str
    name: str
    email: str
    section: str = ""
    seat: str = ""
    active: bool = True

    @property
    def cells(self) -> list[str]:
        """What begins their row in a table of grades."""
        return [self.id, self.name, self.email, self.section]

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id


def _select(book: Gradebook, where: str, *values: str) -> list[Student]:
    query = f"SELECT id, name, email, section, seat, active FROM students {where} ORDER BY position"
    return [Student._make((*details, bool(active))) for *details, active in book.rows(query, *values)]


def all_students(book: Gradebook) -> dict[str, Student]:
    """In roster order, those who dropped included."""
    return {student.id: student for student in _select(book, "")}


def enrolled(book: Gradebook) -> list[str]:
    """The class, in roster order."""
    return book.column("SELECT id FROM students WHERE active ORDER BY position")


def student_by_id(book: Gradebook, student: str) -> Student:
    return _select(book, "WHERE id = ?", student)[0]


def by_canvas_id(book: Gradebook) -> dict[str, str]:
    return dict(book.rows("SELECT value, student FROM aliases WHERE kind = 'canvas'"))


def aliases_by_student(book: Gradebook) -> dict[str, list[tuple[str, str]]]:
    """Each student's (kind, case-folded value) pairs."""
    aliases: dict[str, list[tuple[str, str]]] = {}
    for student, kind, value in book.rows("SELECT student, kind, value FROM aliases ORDER BY kind, value"):
        aliases.setdefault(student, []).append((kind, value))
    return aliases


def known_as(book: Gradebook, text: str) -> set[str]:
    """Whom an id, login or email stands for; failing those, a Canvas id."""
    rows = book.rows("SELECT kind, student FROM aliases WHERE value = ?", fold(text))
    return {student for kind, student in rows if kind in PERSONAL} or {student for _, student in rows}


def match_account(book: Gradebook, keys: Iterable[str]) -> set[str]:
    """Whom a platform's account stands for, from its student number and email. More than one is a contradiction."""
    query = "SELECT student FROM aliases WHERE value = ? AND kind != 'canvas'"
    values = [fold(key) for key in keys if key]
    if found := {student for value in values for (student,) in book.rows(query, value)}:
        return found
    # Canvas's gradebook has no emails, so for students who have none, login@anywhere stands for the login.
    query += " AND (SELECT email FROM students WHERE id = student) = ''"
    return {student for value in values if "@" in value for (student,) in book.rows(query, value.partition("@")[0])}


def find_student(book: Gradebook, text: str) -> Student:
    found = sorted(known_as(book, text))
    if len(found) == 1:
        return student_by_id(book, found[0])
    if found:
        raise PacgradeError(f"'{text}' stands for more than one student: {', '.join(found)}.")
    similar = [str(student) for student in all_students(book).values() if fold(text) in fold(student.name)]
    hint = f" Names identify nobody; did you mean {' or '.join(similar[:5])}?" if similar and text.strip() else ""
    raise PacgradeError(f"No student has the id, email or login '{text}'.{hint}")


def add_alias(book: Gradebook, student: str, kind: str, value: str) -> None:
    book.run("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", kind, fold(value), student)


@dataclass
class RosterChanges:
    students: list[str] = field(default_factory=list)  # the permanent id of each row that was taken
    added: list[Student] = field(default_factory=list)
    absent: list[Student] = field(default_factory=list)
    dropped: bool = False
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [f"Roster: {counted(len(self.students), 'student')}, {len(self.added)} new."]
        if 0 < len(self.added) < len(self.students) or 0 < len(self.added) <= MAX_LISTED:
            lines.append(f"Added: {listed(self.added)}")
        if self.absent and self.dropped:
            lines.append(f"Dropped, with their work kept: {listed(self.absent)}")
        elif self.absent:
            lines.append(f"Not in this file, and kept: {listed(self.absent)}")
            lines.append("If they have left the course, drop them with `pacgrade roster FILE --drop`.")
        return lines + self.notes


def listed(students: Sequence[Student]) -> str:
    more = f" and {len(students) - MAX_LISTED} more" if len(students) > MAX_LISTED else ""
    return ", ".join(map(str, students[:MAX_LISTED])) + more


def naming(book: Gradebook, text: str, ids: Sequence[str]) -> list[str]:
    """A notice about these students, or none if there are none."""
    first = [student_by_id(book, id) for id in ids[:MAX_LISTED]]
    more = f" and {len(ids) - MAX_LISTED} more" * (len(ids) > MAX_LISTED)
    return [f"{text} ({len(ids)}): {listed(first)}{more}"] if ids else []


def name_words(name: str) -> frozenset[str]:
    return frozenset(fold(name).replace(",", " ").split())


class _Directory:
    """The students who were known before this roster."""

    def __init__(self, book: Gradebook, roster: Roster) -> None:
        self.roster, self.students = roster, all_students(book)
        self.holders: dict[tuple[bool, str], str] = {}
        self.kinds: dict[str, set[str]] = defaultdict(set)
        self.mailboxes: dict[str, set[str]] = defaultdict(set)
        for student, aliases in aliases_by_student(book).items():
            for kind, value in aliases:
                self.holders[kind in PERSONAL, value] = student
                self.kinds[student].add(kind)
                if kind == "email":
                    self.mailboxes[value.partition("@")[0]].add(student)
        uses = Counter(value for e in roster.entries for value in {fold(e.id), fold(e.login), fold(e.email)})
        self.shared = {value for value, count in uses.items() if value and count > 1}

    def aliases(self, entry: RosterRow) -> list[tuple[str, str]]:
        """A login or an email that two rows share identifies neither."""
        others = [("login", fold(entry.login)), ("email", fold(entry.email) if "@" in entry.email else "")]
        aliases = [("id", fold(entry.id)), *(alias for alias in others if alias[1] not in self.shared)]
        aliases.append(("canvas", entry.number if self.roster.platform == "canvas" else ""))
        return [(kind, value) for kind, value in aliases if value]

    def match(self, entry: RosterRow) -> str | None:
        found = {kind: self.holders.get((kind in PERSONAL, value)) for kind, value in self.aliases(entry)}
        students = [self.students[student] for student in dict.fromkeys(filter(None, found.values()))]
        if len(students) > 1:
            raise self.fault(entry, f"its ids and email belong to two students, {students[0]} and {students[1]}")
        if not students:
            return self._match_login_to_email(entry)
        known = students[0]
        has_other_id = entry.id and not found["id"] and "id" in self.kinds[known.id] and not found.get("canvas")
        if has_other_id and entry.name and known.name and not name_words(entry.name) & name_words(known.name):
            raise self.fault(entry, f"it has the email or login of {known}, but another id and name")
        return known.id

    def _match_login_to_email(self, entry: RosterRow) -> str | None:
        """Canvas gives a login and no email, the others an email and no login."""
        if entry.login and not entry.email:
            found = {s for s in self.mailboxes.get(fold(entry.login), ()) if "login" not in self.kinds[s]}
        else:
            holder = self.holders.get((True, fold(entry.email).partition("@")[0]))
            found = {holder} if holder and not self.students[holder].email else set()
        # Two different student numbers are two people.
        found = {student for student in found if not (entry.id and "id" in self.kinds[student])}
        return found.pop() if len(found) == 1 else None

    def fault(self, entry: RosterRow, cause: str) -> PacgradeError:
        advice = "Correct the file or, for one person with two ids, run `pacgrade link STUDENT ID`."
        return PacgradeError(f"{self.roster.path}, line {entry.line}: {cause}. {advice}")

    def match_all(self) -> list[tuple[RosterRow, str | None]]:
        matches = [(entry, self.match(entry)) for entry in self.roster.entries]
        lines: dict[str, int] = {}
        for entry, student in matches:
            if student and lines.setdefault(student, entry.line) != entry.line:
                raise self.fault(entry, f"it and line {lines[student]} both stand for {self.students[student]}")
        return matches


def import_roster(
    book: Gradebook,
    roster: Roster,
    assignment: str = "",
    drop: bool = False,
    add_suspects: bool = False,
    rejoin: bool = False,
) -> RosterChanges:
    """Students whom the roster lacks are only reported, unless `drop`: a file of just the late adds is normal.

    An old list of the class still has those who dropped since. So they come back only with `rejoin`, with `drop`,
    which says that this is the whole class, or from a file that lists nobody who is enrolled."""
    if roster.platform == "moodle" and not assignment:
        raise PacgradeError(f"{roster.path} is the Moodle worksheet of one assignment. Name it, as in `--for hw1`.")
    if book.meta("packet"):
        if drop or add_suspects or rejoin or not roster.platform:
            raise PacgradeError(f"{_IN_A_PACKET} Nothing was changed.")
        changes = import_sheet(book, roster, assignment, found=False)
        changes.notes.append(_IN_A_PACKET)
        return changes
    with book.transaction():
        directory = _Directory(book, roster)
        matches = directory.match_all()
        if roster.may_list_staff and not add_suspects:
            roster = _without_strangers(roster, matches)
            matches = [(entry, student) for entry, student in matches if student]
        present = {student for _, student in matches}
        absent = {s.id: s for s in directory.students.values() if s.active and s.id not in present}
        by_name = {name_words(student.name): student for student in absent.values() if student.name}
        by_digits = {student.id.lstrip("0"): student for student in absent.values() if student.id.isdigit()}
        changes, taken = RosterChanges(dropped=drop), {}
        gone = [known for known in directory.students.values() if known.id in present and not known.active]
        if rejoin or drop or len(gone) == len(present - {None}):
            gone = []
        if gone:
            changes.notes.append(
                f"In this file, but dropped earlier, and left out: {listed(gone)}. If they are back, run "
                "`pacgrade roster FILE --rejoin`."
            )
        matches = [(entry, student) for entry, student in matches if directory.students.get(student or "") not in gone]
        for entry, student in matches:
            if student:
                changes.notes += _update(book, directory.students[student], entry)
            else:
                student = entry.id or entry.login or entry.email or f"canvas-{entry.number}"
                same_digits = by_digits.get(entry.id.lstrip("0")) if entry.id else None
                if suspect := same_digits or by_name.get(name_words(entry.name)):
                    # A student number of their own makes a namesake likelier than a rename.
                    waits = not add_suspects and bool(same_digits or not entry.id)
                    changes.notes.append(_suspicion(suspect, student, waits))
                    if waits:
                        absent.pop(suspect.id, None)
                        continue
                changes.added.append(_add(book, student, entry))
            _learn_aliases(book, directory, student, entry)
            taken[student] = entry
        changes.students, changes.absent = list(taken), list(absent.values())
        for student in absent if drop else ():
            book.run("UPDATE students SET active = 0 WHERE id = ?", student)
            book.log("dropped from the roster", "", student)
        if roster.platform:
            with times_in_step(book, assignment):
                changes.notes += save_sheet(book, roster, assignment, taken)
        elif roster.has_teams and assignment and not are_settled(book, assignment):
            changes.notes.append(f"To use the file's teams, run `pacgrade teams {assignment} {roster.path}`.")
        changes.notes += claim_rows(book)
    changes.notes += [f"Left out: {row}." for row in roster.left_out]
    changes.notes += [f"Several rows have '{value}', so it is nobody's email or login." for value in directory.shared]
    return changes


def _without_strangers(roster: Roster, matches: Sequence[tuple[RosterRow, str | None]]) -> Roster:
    advice = (
        "Moodle's list of participants does not tell students from staff. Import an assignment's grading worksheet, "
        "which lists only students, or take the staff out of this file and run `pacgrade roster FILE --add-suspects`"
    )
    strangers = [f"line {entry.line}, {entry.name}" for entry, student in matches if not student]
    if len(strangers) == len(matches):
        raise PacgradeError(f"{roster.path}: {advice}.")
    return roster._replace(left_out=[*roster.left_out, *[f"{'; '.join(strangers)}. {advice}"] * bool(strangers)])


def import_sheet(book: Gradebook, roster: Roster, assignment: str, found: bool = True) -> RosterChanges:
    """Takes a platform's numbers and rows for students who are already known. It adds and drops nobody."""
    with book.transaction():
        directory = _Directory(book, roster)
        matches = directory.match_all()
        taken = {student: entry for entry, student in matches if student}
        for student, entry in taken.items():
            _learn_aliases(book, directory, student, entry)
        with times_in_step(book, assignment):
            notes = save_sheet(book, roster, assignment, taken, found)
        book.log(f"read {roster.platform.title()}'s sheet {roster.path.name}", assignment)
    notes += [f"Left out: line {e.line}, {e.name or e.id} (not on the roster)." for e, known in matches if not known]
    return RosterChanges(list(taken), notes=notes)


def claim_rows(book: Gradebook) -> list[str]:
    """Gives students the rows, and so the teams and extensions, of worksheets that were read before they enrolled."""
    notes = []
    for name in with_unclaimed(book):
        stored, claimed, left = sheet_rows(book, "moodle", name), {}, []
        named = {row.saved: row.zones for row in stored.values() if row.zone_basis == "named"}
        for row in unclaimed_rows(book, name):
            found = match_account(book, (row.cell(key) for kind in PERSONAL for key in COLUMNS[kind]))
            if len(found) != 1:
                left.append(row)
            elif (who := found.pop()) not in stored:
                zones = named.get(row.saved, "")
                claimed[who] = row._replace(student=who, zones=zones, zone_basis=zones and "named")
        keep_unclaimed(book, name, left)
        if claimed:
            # A worksheet's zone is worked out from all of its rows together.
            sheets = {row.saved for row in claimed.values()} - named.keys()
            beside = [row._replace(zones="", zone_basis="") for row in stored.values() if row.saved in sheets]
            with times_in_step(book, name):
                store_rows(book, "moodle", name, [*beside, *claimed.values()])
        if teams := {who: row.team for who, row in claimed.items() if row.has("group")}:
            notes += set_teams(book, name, teams)
    return notes


def strangers_notice(book: Gradebook, name: str) -> list[str]:
    people = [Student(row.cell("emailaddress"), row.cell("fullname"), "") for row in unclaimed_rows(book, name)]
    return [f"On Moodle's worksheet, but not on the roster ({len(people)}): {listed(people)}"] * bool(people)


def _learn_aliases(book: Gradebook, directory: _Directory, student: str, entry: RosterRow) -> None:
    for kind, value in directory.aliases(entry):
        add_alias(book, student, kind, value)


def _suspicion(known: Student, new: str, waits: bool) -> str:
    outcome = "Not added; if they are two people, run `pacgrade roster FILE --add-suspects`." if waits else "Added."
    return f"Suspected rename: {new} may be {known}. If so, run `pacgrade link {known.id} {new}`. {outcome}"


def _add(book: Gradebook, student: str, entry: RosterRow) -> Student:
    new = Student(student, entry.name, entry.email, entry.section, entry.seat)
    position = "(SELECT coalesce(max(rowid), 0) + 1 FROM students)"
    book.run(f"INSERT INTO students VALUES (?, ?, ?, ?, ?, {position}, 1)", *new[:5])
    if not (entry.id or entry.login) and not ("@" in entry.email and student == entry.email):
        add_alias(book, student, "login", student)
    return new


def _update(book: Gradebook, old: Student, entry: RosterRow) -> list[str]:
    """A column that this roster lacks keeps its value."""
    details = {field: getattr(entry, field) or getattr(old, field) for field in ("name", "email", "section", "seat")}
    new = old._replace(**details, active=True)
    if new == old:
        return []
    book.run(
        "UPDATE students SET name = ?, email = ?, section = ?, seat = ?, active = ? WHERE id = ?", *new[1:], old.id
    )
    changes = [] if old.active else ["is back on the roster"]
    if old.name and name_words(new.name) != name_words(old.name):
        changes.append(f"is now called {new.name}")
    if old.email and fold(new.email) != fold(old.email):
        changes.append(f"now has the email {new.email}")
    for change in changes:
        book.log(change, "", old.id)
    return [f"{old} {change}." for change in changes]
