"""A worksheet in one zone for an assignment in another, when the clocks change in only one of them."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from lms_helpers import JOSE, ZOE, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import load_release, save_release
from pacgrade.gradebook.shown import Disclosure, record_shown
from pacgrade.platforms.downloads import read_download
from pacgrade.release.revise import revise

# Europe's clocks go back on 25 October 2026, and those of Los Angeles on 1 November.
DUE = datetime.fromisoformat("2026-10-23T23:59-07:00")
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
ZONES = ["America/Los_Angeles", "Europe/Berlin", "UTC", "Pacific/Honolulu", "Asia/Kolkata"]


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", "2026-11-20T12:00+00:00")
    room = released_room(tmp_path)
    room.edit("problems/assignments/hw.yaml", "2026-10-09", "2026-10-23")
    with room.book() as book, book.transaction():
        save_release(book, revise(room.course, load_release(book, "hw")).release)
    return room


def worksheet(zone, at, extension=None, clue=True, due=DUE):
    """As Moodle would write it for these instants. The clue is Zoë's upload, two hours late."""

    def written(moment):
        return f"{moment.astimezone(ZoneInfo(zone)):%A, %d %B %Y, %I:%M %p}"

    def row(number, student, at, extension):
        late, status = at - (extension or due), "Submitted for grading"
        if late > timedelta():
            hours, minutes = divmod(late.seconds // 60, 60)
            status += (
                f" - {late.days} days {hours} hours late" if late.days else f" - {hours} hours {minutes} mins late"
            )
        status += f" - Extension granted until: {written(extension)}" if extension else ""
        return f'Participant {number},X,{student},"{status}",,"{written(at)}"'

    rows = [row(1, JOSE, at, extension), *[row(2, ZOE, DUE + 2 * HOUR, None)] * clue]
    return "\n".join(["Identifier,Full name,ID number,Status,Grade,Last modified (submission)", *rows])


def take_in(room, text):
    room.enrol(text, "sheets/grades.csv")
    with room.book() as book:
        path = room.zip("download.zip", {"X_1_assignsubmission_file/hw.py": ""})
        ((arrival, _),) = read_download(book, load_release(book, "hw"), path)
    room.plant(JOSE, files=arrival.files, platform="moodle", submitted_at=arrival.submitted_at, hold=arrival.hold)
    return arrival


def name_zone(room, zone):
    return room.cli("roster", "sheets/grades.csv", "--for", "hw", "--timezone", zone).stdout


def feedback_due(room):
    with room.book() as book:
        return Disclosure(book, load_release(book, "hw")).deadline(JOSE).due


@pytest.mark.parametrize("zone", ZONES)
def test_feedback_never_opens_before_an_extension_ends(room, zone):
    for days in (4, 12):
        room.enrol(worksheet(zone, DUE, DUE + days * DAY), "sheets/grades.csv")
        assert feedback_due(room) >= DUE + days * DAY
    name_zone(room, zone)
    assert feedback_due(room) == DUE + 12 * DAY


@pytest.mark.parametrize("zone", ZONES[:4])
def test_an_extension_that_follows_the_upload_covers_it(room, zone):
    assert take_in(room, worksheet(zone, DUE + DAY / 2)).submitted_at == DUE + DAY / 2
    room.enrol(worksheet(zone, DUE + DAY / 2, DUE + DAY / 2 + HOUR / 2))
    assert room.grade_of(JOSE).score == 20
    room.enrol(worksheet(zone, DUE + DAY / 2, DUE + DAY / 2 - HOUR / 2))
    assert room.grade_of(JOSE).score == 18


@pytest.mark.parametrize("zone, hours, score", [("UTC", 2, 20), ("Pacific/Honolulu", -2, 18)])
def test_our_own_extension_is_compared_with_the_real_time(room, zone, hours, score):
    take_in(room, worksheet(zone, DUE + 3 * DAY, DUE + DAY))
    room.cli("extend", "hw", JOSE, (DUE + 3 * DAY + hours * HOUR).isoformat())
    assert room.grade_of(JOSE).score == score


def test_late_days_that_depend_on_the_zone_wait_for_it(room):
    # The extension ends at 23:59 on 31 October, so the first late day has 25 hours.
    take_in(room, worksheet("UTC", DUE + 9 * DAY + HOUR / 2, DUE + 8 * DAY, clue=False))
    assert room.grade_of(JOSE).status == "held" and "--timezone ZONE" in room.cli("held", "hw").stdout
    with pytest.raises(PacgradeError, match="unknown time zone"):
        name_zone(room, "Berlin")
    name_zone(room, "UTC")
    assert room.grade_of(JOSE).score == 18


def test_with_no_deadline_in_moodle_work_that_seems_late_waits_for_the_zone(room):
    text = worksheet("UTC", DUE + DAY - HOUR, clue=False, due=DUE + 99 * DAY)
    assert "names no time zone" in take_in(room, text).hold
    name_zone(room, "UTC")
    assert not take_in(room, text).hold and room.grade_of(JOSE).score == 18


def test_work_after_the_keys_is_held_though_its_time_reads_earlier(room, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", (DUE + 2 * DAY).isoformat())
    with room.book() as book:
        record_shown(book, "hw", {ZOE: "solutions"})
    monkeypatch.setenv("PACGRADE_NOW", (DUE + 5 * DAY).isoformat())
    assert "after keys" in take_in(room, worksheet("Pacific/Honolulu", DUE + 2 * DAY + HOUR, DUE + 3 * DAY)).hold
