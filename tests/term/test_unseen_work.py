"""No grade is final while work may have been handed in that is not here."""

import json
import shutil

import pytest

from lms_helpers import JOSE, LMS, THAO, WEI4, ZOE, Room, released_room
from pacgrade.gradebook.attempts import held_attempts
from pacgrade.gradebook.teams import set_teams

WORKSHEET = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")
RESUBMITTED = WORKSHEET.replace("Friday, October 9, 2026, 4:41", "Sunday, October 11, 2026, 4:41")
ASKS = "Next: pacgrade grade hw DOWNLOAD"


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Due on 9 October, with late work until the 18th."""
    room = released_room(tmp_path)
    room.set_day = lambda day: monkeypatch.setenv("PACGRADE_NOW", f"2026-10-{day}T12:00-07:00")
    room.set_day(10)
    return room


def standings(room, *students):
    rows = {row["student"]: row for row in json.loads(room.cli("grades", "--to", "json").stdout)}
    return [rows[student]["percent"] if rows[student]["final"] else rows[student]["status"] for student in students]


def posted(room, *options):
    return {row[2]: row[5] for row in room.table("moodle", *options)[1:]}


@pytest.fixture
def early(room):
    room.download = room.zip("class.zip", {f"{who}/hw.py": room.answers(who) for who in (JOSE, ZOE)})
    room.grade("hw", room.download)
    room.set_day(25)
    return room


def test_a_download_from_before_the_close_settles_nothing(early):
    early.enrol(WORKSHEET)
    early.write(f"mail/{JOSE}/hw.py", early.answers(JOSE))
    for too_little in ([], ["mail/" + JOSE], ["class.zip", "--student", JOSE], ["class.zip", "--dry-run"]):
        early.cli("grade", "hw", *too_little)
        assert standings(early, JOSE, THAO) == ["pending", "pending"]
    assert "1 more download" in early.cli("status").stdout and THAO not in posted(early, "--missing-zero")
    early.cli("grade", "hw", "class.zip")
    assert standings(early, JOSE, THAO) == [100, 0] and posted(early, "--missing-zero")[THAO] == "0"
    assert "more download" not in early.cli("status").stdout


def test_an_extension_past_the_last_download_unsettles_only_its_student(early):
    early.grade("hw", early.download)
    early.cli("extend", "hw", THAO, "2026-10-17")
    early.set_day(30)
    assert standings(early, JOSE, WEI4, THAO) == [100, 0, "pending"] and ASKS in early.cli("status").stdout


def test_a_gradebook_with_no_record_of_downloads_goes_by_its_newest_upload(early):
    with early.book() as book:
        assert book.run("DELETE FROM meta WHERE key GLOB 'last download*'").rowcount
    assert standings(early, THAO) == ["pending"]
    early.grade("hw", early.download)
    assert standings(early, THAO) == [0]


def test_a_download_that_a_ta_graded_counts_once_it_is_merged(early):
    early.cli("packet", "hw", "ann")
    shutil.unpack_archive(early.root / "out/hw/staff/packets/hw-ann.zip", early.root.parent)
    laptop = Room(early.root.parent / "hw-ann")
    assert "Next: zip this folder" in laptop.cli("status").stdout
    for expected in ("pending", 0):
        early.cli("merge", laptop.root)
        assert standings(early, THAO) == [expected]
        laptop.grade("hw", early.download)


@pytest.mark.parametrize("platform", ["site", "paper"])
def test_work_that_comes_straight_in_needs_no_download(room, platform):
    room.plant(JOSE, platform=platform)
    room.grade("hw", room.write(f"mail/{ZOE}/hw.py", room.answers(ZOE)).parent)
    room.set_day(25)
    assert standings(room, JOSE, ZOE, THAO) == [100, 100, 0]


@pytest.mark.parametrize("is_new_work, percent", [(True, 80), (False, 50)])
def test_a_newer_upload_on_moodle_holds_back_the_grade_until_it_is_settled(room, is_new_work, percent):
    def download(**mistakes):
        files = {"Wei Chen_730211_assignsubmission_file/hw.py": room.answers(WEI4, **mistakes)}
        room.grade("hw", room.zip("moodle.zip", files))

    room.set_day(25)
    room.enrol(WORKSHEET)
    download(total=False)
    assert standings(room, WEI4) == [50] and "hw: 4 handed in on Moodle" in room.cli("status").stdout
    room.enrol(RESUBMITTED)
    assert standings(room, WEI4) == ["pending"] and "hw: 5 handed in on Moodle" in room.cli("status").stdout
    assert WEI4 not in posted(room)
    download(total=is_new_work)
    if not is_new_work:
        assert standings(room, WEI4) == ["held"]
        with room.book() as book:
            room.cli("dismiss", "hw", held_attempts(book, "hw")[0].id)
    assert standings(room, WEI4) == [percent] and float(posted(room)[WEI4]) == percent / 5


@pytest.mark.parametrize("zipped", [False, True])
def test_an_unmatched_upload_holds_the_grades_of_those_whom_it_names(room, zipped):
    room.set_day(25)
    room.enrol(WORKSHEET)
    for student in (JOSE, ZOE, WEI4):
        room.plant(student, text="the same")
    with room.book() as book:
        set_teams(book, "hw", {JOSE: "A", ZOE: "A"})
    work = room.write("in/nobody/hw.py", room.answers(JOSE))
    if zipped:
        room.zip("in/nobody/hw.zip", {"hw.py": work.read_text() + "#" * 999})
        work.unlink()
    (stray,) = room.grade("hw", "in").held
    assert standings(room, JOSE, ZOE, WEI4) == ["held", "held", 100] and [*posted(room)] == [WEI4]
    assert "hw has 1 unmatched upload" in room.cli("grades").stderr
    room.cli("dismiss", "hw", stray.id)
    assert standings(room, JOSE, ZOE) == [100, 100]
