"""What the commands let out and when, which sheet they believe, and which files they replace."""

import io
import json
import os
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
import yaml

from lms_helpers import ASSIGNMENT, JOSE, LMS, THAO, WEI4, ZOE, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import load_release
from pacgrade.grading.result import PartResult, Result
from pacgrade.platforms.downloads import read_download
from pacgrade.platforms.gradescope_export import _had_answers
from pacgrade.platforms.results import Imported, carry
from pacgrade.platforms.seal import seal_key

WORKSHEET = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")
EXTENSION = " - Extension granted until: Monday, October 12, 2026, 11:59 PM"


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Due on 9 October, with nine late days. It is an hour past due."""
    room = released_room(tmp_path)
    room.set_day = lambda day: monkeypatch.setenv("PACGRADE_NOW", f"2026-10-{day}T01:00-07:00")
    room.set_day(10)
    room.plant(JOSE, (0, 4, 6))
    room.plant(ZOE, (0, 4, 6))
    return room


def told_verdicts(room):
    archive = zipfile.ZipFile(io.BytesIO(room.cli("export", "hw", "--to", "feedback").stdout_bytes))
    return {name.removesuffix(".html") for name in archive.namelist() if b"About q1_total" in archive.read(name)}


def held(room, path):
    with room.book() as book:
        arrivals = [arrival for arrival, _ in read_download(book, load_release(book, "hw"), room.root / path)]
    return {arrival.student for arrival in arrivals if arrival.hold}


def hand_in(room, *students):
    for student in students:
        room.write(f"in/{student}/hw.py", room.answers(student).encode())
    return held(room, "in")


def test_feedback_waits_for_late_days_and_says_who_must_wait(room):
    assert told_verdicts(room) == set()
    assert f"until 2026-10-18 23:59 PDT (2): {JOSE}" in room.cli("distribute", "hw", "--feedback").stderr
    pages = list((room.root / "out/hw/feedback-site").glob("*/index.html"))
    assert len(pages) == 2 and not any(b"About q1_total" in page.read_bytes() for page in pages)
    assert hand_in(room, JOSE) == set()
    room.cli("extend", "hw", ZOE, "2026-10-11")
    room.set_day(19)
    assert told_verdicts(room) == {JOSE}


def test_a_group_waits_for_its_last_member(room):
    room.plant(JOSE, (0, 4, 6), text="together", team=[WEI4])
    room.cli("extend", "hw", WEI4, "2026-10-15")
    room.set_day(19)
    assert told_verdicts(room) == {ZOE}


def test_work_after_verdicts_is_held_and_after_keys_everyones_is(room):
    room.set_day(19)
    told_verdicts(room)
    assert hand_in(room, JOSE, THAO) == {JOSE}
    room.cli("publish", "hw")
    assert hand_in(room) == {JOSE}
    told_verdicts(room)
    room.cli("extend", "hw", THAO, "2026-10-30")
    assert hand_in(room) == {JOSE, THAO}


def test_handing_in_the_keys_changes_no_grade_until_staff_agree(room):
    room.write(f"in/{WEI4}/hw.py", room.answers(WEI4, total=False).encode())
    room.grade("hw", "in")
    room.cli("publish", "hw", "--anyway")
    assert told_verdicts(room) == {JOSE, ZOE}
    assert room.grade("hw", "in").held == []
    hand_in(room, WEI4)
    (attempt,) = room.grade("hw", "in").held
    assert room.grade_of(WEI4).score == 10 and "after keys were given out" in room.cli("held", "hw").stdout
    room.cli("assign", "hw", attempt.id)
    room.grade("hw", "in")
    assert room.grade_of(WEI4).score == 20


def test_an_old_worksheet_does_not_backdate_work_that_follows_the_keys(room):
    room.edit("problems/assignments/hw.yaml", "late: {percent_per_day: 10}", "")
    room.release("hw", accept=True)
    room.enrol(WORKSHEET)
    name = "X_730211_assignsubmission_file/hw.py"
    room.grade("hw", room.zip("first.zip", {name: room.answers(WEI4, total=False)}))
    told_verdicts(room)
    assert held(room, "first.zip") == set()
    assert held(room, room.zip("second.zip", {name: room.answers(WEI4)})) == {WEI4}


def test_no_zero_while_late_work_earns_marks(room):
    room.enrol(WORKSHEET)
    assert THAO not in [row[2] for row in room.table("moodle", "--missing-zero")]
    said = room.cli("export", "hw", "--to", "moodle").stderr
    assert "--missing-zero" not in said and f"can still hand in (1): {THAO}" in said
    room.set_day(19)
    room.plant(ZOE)  # from a download after the close
    assert THAO in [row[2] for row in room.table("moodle", "--missing-zero")]


@pytest.mark.parametrize(
    "visibility, first_due, publish, day, first, is_held",
    [("after_due_date", 9, False, 11, "graded", True), ("after_due_date", 12, False, 11, "graded", False)]
    + [("after_published", 9, False, 11, "graded", False), ("after_published", 9, True, 11, "graded", True)]
    # The class's late days end on the 18th, after which staff may have pressed Publish Grades.
    + [("after_published", 9, False, 19, "graded", True), ("after_published", 9, False, 19, "no answers", False)],
)
def test_a_gradescope_upload_under_a_later_extension(room, visibility, first_due, publish, day, first, is_held):
    def upload(day, due, status="graded"):
        with room.book() as book:
            imported = Imported(Result(), room.grade_of(JOSE).due.replace(day=due))
            extra = carry(seal_key(book, "hw"), load_release(book, "hw"), imported, status)
        results = {"tests": [{"visibility": visibility}], "extra_data": extra}
        return {":created_at": f"2026-10-{day:02} 20:00:00 Z", ":results": results}

    if publish:
        room.cli("publish", "hw", "--anyway")
    entry = upload(day, day + 1) | {":submitters": [{":sid": JOSE}], ":history": [upload(8, first_due, first)]}
    files = {"submission_metadata.yml": yaml.safe_dump({"submission_1": entry}), "submission_1/hw.py": "x = 1"}
    assert bool(held(room, room.zip("export.zip", files))) == is_held


def test_a_gradescope_history_counts_as_work_whatever_it_scored(room):
    with room.book() as book:
        release = load_release(book, "hw")
        for score, verdict, is_work in [(10, "correct", True), (0, "wrong", True), (0, "unanswered", False)]:
            imported = Imported(Result(parts={"q1_total": PartResult(score, 10, verdict)}))
            results = {"extra_data": carry(seal_key(book, "hw"), release, imported, "graded")}
            assert _had_answers(book, release, {":score": score, ":results": results}) == is_work


@pytest.mark.parametrize("seen", [False, True])
@pytest.mark.parametrize("name", ["a copy.csv", "z copy.csv"])
@pytest.mark.parametrize("uploaded", ["Saturday, October 10, 2026, 2:14 PM", "Thursday, October 8, 2026, 2:14 PM"])
def test_an_old_worksheet_beside_the_download_takes_no_extension_away(room, seen, name, uploaded):
    old = WORKSHEET.replace(EXTENSION, "").replace("Saturday, October 10, 2026, 2:14 PM", uploaded)
    if seen:
        room.enrol(old, "elsewhere/first.csv")
    os.utime(room.write("grades.csv", WORKSHEET), (10**9, 10**9))
    room.write(name, old)
    for _ in range(2):
        held(room, room.zip("download.zip", {"X_730214_assignsubmission_file/hw.py": ""}))
        assert room.grade_of(JOSE).due.day == 12


def test_staff_can_take_an_extension_away_and_a_copy_does_not_bring_it_back(room):
    room.enrol(WORKSHEET)
    assert f"takes away the extension of {JOSE}" in str(room.enrol(WORKSHEET.replace(EXTENSION, "")).notes)
    header, *rows = WORKSHEET.splitlines()
    room.enrol("\r\n".join([header, *reversed(rows)]), "saved again.csv")
    assert room.grade_of(JOSE).due.day == 9


@pytest.mark.parametrize("command, name", [(["export", "--to", "csv"], "roster.csv"), (["report"], "syllabus.html")])
def test_only_an_earlier_export_is_replaced(room, command, name):
    def write():
        room.cli(command[0], "hw", *command[1:], "-o", name)
        return path.read_bytes()

    path = room.write(name, "mine")
    with pytest.raises(PacgradeError, match="is kept"):
        write()
    assert path.read_text() == "mine"
    path.unlink()
    first = write()
    room.cli("give", "hw", "q1_total")
    assert write() != first
    path.write_bytes(first + b"my notes")
    with pytest.raises(PacgradeError, match="is kept"):
        write()


def test_saving_an_upload_keeps_an_edited_copy(room):
    for _ in range(2):
        room.cli("show", "hw", JOSE, "--files", "saved")
    edited = room.write("saved/attempt-1/hw.py", "my notes")
    with pytest.raises(PacgradeError, match="is kept"):
        room.cli("show", "hw", JOSE, "--files", "saved")
    assert edited.read_text() == "my notes"


@pytest.mark.parametrize("to, name", [("json", "x.xlsx"), ("csv", "x.xls"), ("feedback", "x.html"), ("csv", "out")])
def test_a_name_that_promises_another_kind_of_file_is_refused(room, to, name):
    with pytest.raises(PacgradeError, match="cannot be written as|is a folder"):
        room.cli("export", "hw", "--to", to, "-o", name)


@pytest.mark.parametrize("options", [[], ["--to", "csv"]])
def test_a_workbook_has_numbers_and_keeps_text(room, options):
    room.cli("mark", "hw", JOSE, "--comment", "=1+1")
    room.cli("export", "hw", *options, "-o", "Grades.XLSX")
    header, first, *_ = openpyxl.load_workbook(room.root / "Grades.XLSX").active.iter_rows()
    cells = {title.value: (cell.value, cell.data_type) for title, cell in zip(header, first)}
    assert [cells[title] for title in ("student", "score", "comment")] == [(JOSE, "s"), (10, "n"), ("=1+1", "s")]


def test_with_no_due_date_nothing_waits_and_times_are_this_machines(room):
    room.write("problems/assignments/hw.yaml", re.sub(r"(timezone|due|late): .*\n", "", ASSIGNMENT))
    room.release("hw", accept=True)
    assert told_verdicts(room) == {JOSE, ZOE}
    assert hand_in(room, JOSE) == set()
    room.cli("extend", "hw", ZOE, "2027-03-14 23:59")
    assert room.grade_of(ZOE).due.timestamp() == datetime(2027, 3, 14, 23, 59).timestamp()


@pytest.mark.parametrize(
    "status, uploaded, class_due, until",
    [
        (" - 2 hours 15 mins late", "10 October 2026, 2:14 AM", "", "21 23:59"),  # the assignment's own zone
        (" - 2 hours 15 mins late", "9 October 2026, 11:14 PM", "", "22 02:59"),  # Hawaii's
        (" - 1 day 2 hours late", "10 October 2026, 11:14 PM", "", "22 02:59"),
        ("", "9 October 2026, 1:00 PM", "9 October 2026, 8:59 PM", "22 02:59"),
        ("", "9 October 2026, 1:00 PM", "9 October 2026, 11:59 PM", "21 23:59"),
        ("", "9 October 2026, 1:00 PM", "", "22 04:59"),  # no sign of its zone, so UTC-12
    ],
)
def test_feedback_waits_for_an_extension_in_the_worksheets_own_zone(room, status, uploaded, class_due, until):
    column, cell = (",Due date", f',"{class_due}"') if class_due else ("", "")
    room.enrol(
        f"Identifier,Full name,ID number,Status,Grade,Last modified (submission){column}\n"
        f'Participant 1,J,{JOSE},"No submission{EXTENSION}",,-{cell}\n'
        f'Participant 2,Z,{ZOE},Submitted for grading{status},,"{uploaded}"{cell}\n'
    )
    said = room.cli("export", "hw", "--to", "feedback").stderr
    assert f"until 2026-10-{until} PDT (1): {JOSE}" in said and f"until 2026-10-18 23:59 PDT (1): {ZOE}" in said


def test_work_that_only_moodle_has_is_no_zero_in_the_course_grade(room):
    room.enrol(WORKSHEET)
    room.set_day(30)
    room.plant(ZOE)
    percents = {row["student"]: row["percent"] for row in json.loads(room.cli("grades", "--to", "json").stdout)}
    assert (percents[WEI4], percents[THAO]) == (None, 0)
    assert "hw: 3 handed in on Moodle, but not here" in room.cli("status").stdout


@pytest.mark.parametrize("day, is_flagged", [(9, False), (11, True)])
def test_work_that_is_replaced_on_gradescope_during_the_late_days_is_flagged(room, day, is_flagged):
    at = datetime.fromisoformat(f"2026-10-{day:02}T12:00-07:00")
    room.plant(WEI4, platform="gradescope", submitted_at=at, scored_before=True)
    assert room.grade_of(WEI4).has("late_again") == is_flagged
