"""What the gradebook keeps of an LMS: its registration, courses, people and columns, and the scores sent to it."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .. import clock
from ..course.roster import fold
from .people import Role
from .store import Gradebook

_PLATFORM = "lti platform"


class Platform(NamedTuple):
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str


class LmsCourse(NamedTuple):
    code: str
    title: str
    members_url: str = ""
    columns_url: str = ""
    scopes: str = ""
    connected: bool = False
    read_at: str = ""
    trouble: str = ""


class Member(NamedTuple):
    course: str
    account: str
    role: Role
    name: str
    number: str
    email: str


class LmsColumn(NamedTuple):
    url: str
    course: str
    assignment: str


class SentScore(NamedTuple):
    url: str
    account: str
    score: float | None = None
    out_of: float | None = None
    tries: int = 0
    retry_at: str = ""
    trouble: str = ""


def load_platform(book: Gradebook) -> Platform | None:
    stored = book.meta(_PLATFORM)
    return Platform(**json.loads(stored)) if stored else None


def save_platform(book: Gradebook, platform: Platform) -> None:
    """Courses belong to one registration, and accounts to one LMS."""
    with book.transaction():
        old = load_platform(book) or platform
        if (old.issuer, old.client_id) != (platform.issuer, platform.client_id):
            book.run("DELETE FROM lti_courses")
        if old.issuer != platform.issuer:
            book.run("DELETE FROM lti_accounts")
        book.set_meta(_PLATFORM, json.dumps(platform._asdict()))
        book.log(f"registered the LMS {platform.issuer}, with the client id {platform.client_id}")


def find_course(book: Gradebook, code: str) -> LmsCourse | None:
    return next(iter(book.records(LmsCourse, "lti_courses WHERE code = ?", code)), None)


def connected_courses(book: Gradebook) -> list[LmsCourse]:
    return book.records(LmsCourse, "lti_courses WHERE connected ORDER BY rowid")


def save_course(book: Gradebook, course: LmsCourse) -> None:
    book.insert("lti_courses", course._asdict(), "OR IGNORE")
    fields = ", ".join(f"{field} = ?" for field in course._fields[1:])
    book.run(f"UPDATE lti_courses SET {fields} WHERE code = ?", *course[1:], course.code)


def forget_course(book: Gradebook, course: LmsCourse) -> None:
    book.run("DELETE FROM lti_courses WHERE code = ?", course.code)
    book.log(f"disconnected the LMS course {course.title}")


def all_members(book: Gradebook) -> list[Member]:
    return book.records(Member, "lti_members ORDER BY name, account")


def known_role(book: Gradebook, member: Member) -> Role | None:
    return book.value("SELECT role FROM lti_members WHERE course = ? AND account = ?", member.course, member.account)


def save_members(book: Gradebook, members: Iterable[Member], instead_of: str = "") -> None:
    """`instead_of` is a course of which these are all the members."""
    book.run("DELETE FROM lti_members WHERE course = ?", instead_of)
    book.insert_rows("lti_members", Member._fields, members, "OR REPLACE")


def matched_accounts(book: Gradebook) -> dict[str, str]:
    return dict(book.rows("SELECT account, student FROM lti_accounts"))


def student_of(book: Gradebook, account: str) -> str | None:
    return book.value("SELECT student FROM lti_accounts WHERE account = ?", account)


def save_match(book: Gradebook, account: str, student: str) -> None:
    """It replaces any other match of either."""
    book.insert("lti_accounts", {"account": account, "student": student}, "OR REPLACE")
    book.log(f"matched to the LMS account {account}", student=student)


def claimed_by(book: Gradebook, member: Member) -> set[str]:
    """The students who have exactly this number or email. A near match is not enough to sign in with."""
    query = "SELECT student FROM aliases WHERE value IN (?, ?) AND kind != 'canvas'"
    return set(book.column(query, fold(member.number), fold(member.email)))


def set_enrolled(book: Gradebook, student: str, active: bool) -> None:
    book.run("UPDATE students SET active = ? WHERE id = ?", active, student)
    book.log("is back on the roster" if active else "dropped from the roster", student=student)


def all_columns(book: Gradebook) -> list[LmsColumn]:
    return book.records(LmsColumn, "lti_columns ORDER BY assignment, url")


def save_column(book: Gradebook, column: LmsColumn, replace: bool) -> None:
    book.insert("lti_columns", column._asdict(), "OR IGNORE")
    if replace:
        book.run("UPDATE lti_columns SET assignment = ? WHERE url = ?", column.assignment, column.url)


def forget_deleted_columns(book: Gradebook, course: str, listed: Collection[str]) -> None:
    """One that is not listed, but takes scores, is only listed under another address."""
    failing = "SELECT DISTINCT url FROM lti_columns JOIN lti_cells USING (url) WHERE course = ? AND trouble != ''"
    for url in set(book.column(failing, course)).difference(listed):
        book.run("DELETE FROM lti_columns WHERE url = ?", url)


def cells_of(book: Gradebook, column: LmsColumn) -> dict[str, SentScore]:
    """By account."""
    return {sent.account: sent for sent in book.records(SentScore, "lti_cells WHERE url = ?", column.url)}


def save_cell(book: Gradebook, cell: SentScore) -> None:
    """Unless its course has been disconnected meanwhile."""
    book.run(
        "INSERT OR REPLACE INTO lti_cells SELECT url, ?2, ?3, ?4, ?5, ?6, ?7 FROM lti_columns WHERE url = ?1", *cell
    )


def retry_now(book: Gradebook) -> None:
    book.run("UPDATE lti_cells SET retry_at = ''")


def use_nonce(book: Gradebook, nonce: str, expires: float) -> bool:
    """False if it has been used before."""
    book.run("DELETE FROM lti_nonces WHERE expires < ?", clock.now().timestamp())
    return bool(book.run("INSERT OR IGNORE INTO lti_nonces VALUES (?, ?)", nonce, expires).rowcount)
