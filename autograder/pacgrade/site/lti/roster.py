"""Who the LMS's people are here: their roles, and which student each account is. A name never identifies anyone."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...course.roster import MAX_ID_BYTES, Roster, RosterRow, fold
from ...errors import PacgradeError
from ...gradebook import lti, people
from ...gradebook.lti import Member
from ...gradebook.people import Role
from ...gradebook.store import Gradebook
from ...gradebook.students import Student, all_students, find_student, import_roster, name_words

_IN_COURSE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?(Learner|Instructor)(?:#(\w+))?")
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_LEADS = {"PrimaryInstructor", "SecondaryInstructor", "Lecturer"}
_STAFF_NAME = re.compile(r".* \(LMS ([0-9a-f]{10})\)")


def role_from(roles: Collection[str]) -> Role | None:
    """Only roles in the course count, and of several the least. A TA is sent as an Instructor with a sub-role."""
    held = [match.groups() for match in map(_IN_COURSE.fullmatch, roles) if match]
    if not held or _TEST_USER in roles:
        return None
    if any(role == "Learner" for role, _ in held):
        return "student"
    return "ta" if any(sub_role and sub_role not in _LEADS for _, sub_role in held) else "instructor"


def plain(value: object) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(value or "")[:300]).split())


def member_from(course: str, told: Mapping[str, Any]) -> Member | None:
    if told.get("status", "Active") != "Active" or not (role := role_from(told["roles"])):
        return None
    name = plain(told.get("name")) or plain(f"{plain(told.get('given_name'))} {plain(told.get('family_name'))}")
    number, email = plain(told.get("lis_person_sourcedid")), plain(told.get("email"))
    # Canvas sends the variable's own name for someone who has no number.
    number = "" if number.startswith("$") else number
    return Member(course, str(told["user_id"]), role, name, number, email if "@" in email else "")


def _tag(member: Member) -> str:
    return hashlib.sha256(member.account.encode()).hexdigest()[:10]


def staff_name(book: Gradebook, member: Member) -> str:
    """It ends with a mark of their account, so that a namesake cannot become them."""
    ending = f" (LMS {_tag(member)})"
    known = (person.id for person in people.all_staff(book) if person.id.endswith(ending))
    return next(known, (member.name or member.email or "Staff")[:60] + ending)


def follow_staff(book: Gradebook) -> None:
    """Staff who came in through the LMS keep no more than the role that they have there."""
    roles = {(_tag(member), member.role) for member in lti.all_members(book)}
    for person in people.all_staff(book):
        if (named := _STAFF_NAME.fullmatch(person.id)) and (named[1], person.role) not in roles:
            people.remove_staff(book, person.id)


class Stranger(NamedTuple):
    """A student in the LMS who cannot sign in."""

    member: Member
    cause: str
    can_add: bool = False
    in_doubt: bool = False


def match_members(book: Gradebook) -> list[Stranger]:
    """Matches each account that stands for one student beyond doubt, and returns the rest."""
    students, matched = all_students(book), lti.matched_accounts(book)
    members = {member.account: member for member in lti.all_members(book) if member.role == "student"}
    claims = {account: lti.claimed_by(book, member) for account, member in members.items() if account not in matched}
    keys = {account: {fold(members[account].number), fold(members[account].email)} - {""} for account in claims}
    rivals = Counter(key for account in claims for key in keys[account] | {fold(id) for id in claims[account]})
    taken, strangers = set(matched.values()), []
    for account, claimed in claims.items():
        member, whom = members[account], " and ".join(str(students[id]) for id in sorted(claimed))
        if len(claimed) > 1:
            strangers.append(Stranger(member, f"Their number and email belong to two students, {whom}."))
        elif claimed & taken:
            strangers.append(Stranger(member, f"Another account is already matched to {whom}."))
        elif any(rivals[key] > 1 for key in keys[account] | {fold(id) for id in claimed}):
            strangers.append(Stranger(member, "Another account has the same number or email."))
        elif not keys[account]:
            strangers.append(Stranger(member, "The LMS sends neither a number nor an email."))
        elif claimed:
            matched[account] = claimed.pop()
            lti.save_match(book, account, matched[account])
        else:
            strangers.append(Stranger(member, "Not on the roster.", can_add=True))
    taken = set(matched.values())
    namesakes = {name_words(student.name): student for student in students.values() if student.id not in taken}
    for index, stranger in enumerate(strangers):
        if stranger.can_add and stranger.member.name and (twin := namesakes.get(name_words(stranger.member.name))):
            strangers[index] = stranger._replace(cause=f"Not on the roster, unless they are {twin}.", in_doubt=True)
    dropped = [account for account in members if account in matched and not students[matched[account]].active]
    return strangers + [Stranger(members[account], "Dropped from the roster.", True, True) for account in dropped]


def absentees(book: Gradebook) -> list[Student]:
    """Those on the roster who are in no connected course."""
    matched = lti.matched_accounts(book)
    present = {matched.get(member.account) for member in lti.all_members(book) if member.role == "student"}
    return [student for student in all_students(book).values() if student.active and student.id not in present]


def add_members(book: Gradebook, accounts: Collection[str]) -> int:
    chosen = [s.member for s in match_members(book) if s.can_add and s.member.account in accounts]
    new: list[RosterRow] = []
    for member in chosen:
        if student := lti.student_of(book, member.account):
            lti.set_enrolled(book, student, True)
        elif len((member.number or member.email).encode()) > MAX_ID_BYTES:
            raise PacgradeError(f"{member.name}'s number or email is too long to be an id, so nobody was added.")
        else:
            new.append(RosterRow(len(new) + 1, member.number, member.name, member.email))
    import_roster(book, Roster(Path("The ticked students"), "", new), add_suspects=True)
    match_members(book)
    return len(chosen)


def match_by_hand(book: Gradebook, account: str, text: str) -> Student:
    """If that undoes a match, whoever signed in through it is signed out."""
    if not any(member.account == account and member.role == "student" for member in lti.all_members(book)):
        raise PacgradeError("Choose a student of the LMS's course.")
    student = find_student(book, text)
    undone = {id for held, id in lti.matched_accounts(book).items() if (held == account) != (id == student.id)}
    people.revoke(book, filter(None, (people.student_person(book, id) for id in sorted(undone))))
    lti.save_match(book, account, student.id)
    return student
