"""Which attempt counts, and what it is worth."""

from datetime import datetime, timedelta

import pytest

from lms_helpers import JOSE, WEI4, ZOE, released_room
from pacgrade.course.assignment import Late
from pacgrade.course.deadlines import Deadline
from pacgrade.gradebook import attempts
from pacgrade.grading.result import PartResult, Result

DUE = datetime.fromisoformat("2026-10-09T23:59-07:00")
HOUR = timedelta(hours=1)


@pytest.fixture
def room(tmp_path):
    return released_room(tmp_path)


def queue(room):
    with room.book() as book:
        return [attempt.id for attempt in attempts.held_attempts(book, "hw")]


@pytest.mark.parametrize(
    "after, grace, days",
    [(-3600, 0, 0), (59, 0, 0), (60, 0, 1), (86400, 0, 1), (86460, 0, 2), (900, 15, 0), (960, 15, 1)],
)
def test_days_late(after, grace, days):
    deadline = Deadline(DUE, Late(percent_per_day=10, grace_minutes=grace))
    assert deadline.days_late(DUE + timedelta(seconds=after)) == days


def test_the_penalty_is_capped():
    assert [Deadline(DUE, Late(percent_per_day=40)).penalty_share(days) for days in (1, 3)] == [0.4, 1]
    assert [Deadline(DUE, Late(percent_per_day=1, max_days=2)).penalty_share(days) for days in (2, 3)] == [0.02, 1]


def test_with_no_times_the_latest_import_counts_and_nothing_is_stored_twice(room):
    first, second = room.plant(JOSE, (10, 0, 0)), room.plant(JOSE, (0, 4, 0))
    assert room.grade_of(JOSE).attempt.id == second
    assert room.plant(JOSE, (10, 0, 0)) == first
    assert room.grade_of(JOSE).score == 4


@pytest.mark.parametrize(
    "order", [[{"submitted_at": DUE - hours * HOUR} for hours in (3, 2, 1)], [{"serial": n} for n in (7, 8, 9)]]
)
def test_an_older_download_does_not_replace_a_newer_one(room, order):
    for index in (0, 2, 1, 0):
        newest = room.plant(JOSE, (index, 0, 0), **order[index])
    assert room.grade_of(JOSE).score == 2
    room.cli("dismiss", "hw", room.grade_of(JOSE).attempt.id)
    assert room.grade_of(JOSE).score == 1 and room.grade_of(JOSE).attempt.id != newest


def test_the_platform_may_make_an_older_attempt_active(room):
    room.plant(JOSE, (1, 0, 0), submitted_at=DUE - 2 * HOUR)
    room.plant(JOSE, (2, 0, 0), submitted_at=DUE - HOUR)
    room.plant(JOSE, (1, 0, 0), submitted_at=DUE - 2 * HOUR, active=True)
    assert room.grade_of(JOSE).score == 1


def test_a_held_upload_changes_no_grade_and_a_good_one_clears_it(room):
    room.plant(JOSE, (10, 0, 0))
    held = room.plant(JOSE, text="other", held="It is for hw2.")
    grade = room.grade_of(JOSE)
    assert (grade.score, grade.in_doubt, queue(room)) == (10, True, [held])
    room.plant(JOSE)
    assert (room.grade_of(JOSE).score, queue(room)) == (20, [])


@pytest.mark.parametrize("earlier, status", [(None, "graded"), ((0, 0, 0), "graded"), ((0, None, 0), "pending")])
def test_a_blank_upload_is_held_over_earlier_work_whatever_that_scored(room, earlier, status):
    if earlier:
        room.plant(JOSE, earlier)
    with room.book() as book, book.transaction():
        blank = attempts.record(book, "hw", attempts.Arrival("blank", {"hw.py": b""}, JOSE))
        result = Result("V", {"q1_total": PartResult(0, 10, "unanswered")})
        attempts.save_result(book, attempts.attempt_by_id(book, "hw", blank), result, "digest")
    assert room.grade_of(JOSE).status == status
    assert queue(room) == [blank] * bool(earlier)


def test_a_corrected_time_survives_the_next_import(room):
    room.plant(ZOE, submitted_at=DUE + 2 * HOUR)
    room.cli("submitted", "hw", ZOE, "2026-10-09 22:00", "--reason", "emailed on time")
    room.plant(ZOE, submitted_at=DUE + 2 * HOUR, active=True)
    assert room.grade_of(ZOE).score == 20
    room.cli("submitted", "hw", ZOE, "--undo")
    assert room.grade_of(ZOE).score == 18


def test_late_with_no_time_is_held_until_the_time_cannot_matter(room):
    for student in (ZOE, WEI4):
        room.plant(student, platform="canvas", marked_late=True, serial=5)
        assert room.grade_of(student).status == "held"
    room.cli("extend", "hw", ZOE, "2999-01-01")
    room.plant(WEI4, platform="canvas", marked_late=False, serial=5)
    assert (room.grade_of(ZOE).score, room.grade_of(WEI4).score) == (20, 20)


def test_an_imported_result_on_a_classmates_variant_is_held(room):
    theirs = room.plant(WEI4)
    with room.book() as book, book.transaction():
        result = attempts.result_of(book, attempts.attempt_by_id(book, "hw", theirs))
        copy = attempts.record(book, "hw", attempts.Arrival("copy", {}, JOSE))
        attempts.save_result(book, attempts.attempt_by_id(book, "hw", copy), result, f"{attempts.IMPORTED} x")
    assert room.grade_of(JOSE).status == "held"
    room.cli("assign", "hw", copy, "--variant", WEI4)
    assert room.grade_of(JOSE).score == 20
