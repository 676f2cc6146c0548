"""What is posted on Canvas, and what a posted score discloses."""

import json
from contextlib import suppress

import pytest

from importers import Canvas, gradescope_score
from lms_helpers import JOSE, LMS, SIOBHAN, WEI4, ZOE, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.migration import ORIGINAL

CANVAS = (LMS / "canvas_gradebook.csv").read_text(encoding="utf-8")
USERS = {"51807", "48213", "60952", "39480", "62118", "47765"}


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", "2026-11-01T12:00:00+00:00")
    room = released_room(tmp_path)
    room.enrol(CANVAS)
    room.plant(JOSE, (10, 0, 6))
    room.plant(ZOE)
    return room


def posted(room, *options, **site):
    return Canvas(88121, USERS, 20, **site).upload(room.cli("export", "hw", "--to", "canvas", *options).stdout_bytes)


@pytest.mark.parametrize("taker, deductions", [("pacgrade", {}), ("canvas", {"39480": 2})])
def test_the_late_penalty_is_taken_once_and_the_answer_is_remembered(room, taker, deductions):
    room.cli("excuse", "hw", SIOBHAN)
    room.cli("submitted", "hw", ZOE, "2026-10-10 12:00")
    with pytest.raises(PacgradeError, match="--late-penalty"):
        posted(room)
    for options in (["--late-penalty", taker], []):
        assert posted(room, *options, deductions=deductions) == {"51807": 16, "39480": 18, "47765": "EX"}


def test_lateness_that_only_pacgrade_forgives_is_named(room):
    room.plant(WEI4, platform="canvas", marked_late=True)
    room.cli("submitted", "hw", WEI4, "2026-10-10 12:00")
    room.cli("extend", "hw", WEI4, "2026-10-11")
    assert f"what pacgrade does not (1): {WEI4}" in room.cli("export", "hw", "--to", "canvas").stderr


def test_a_score_waits_while_its_student_can_hand_in(room):
    room.cli("extend", "hw", JOSE, "2026-11-05")
    assert posted(room) == {"39480": 20}
    assert posted(room, "--hidden") == {"51807": 16, "39480": 20}
    for student in (JOSE, ZOE):
        room.write(f"in/{student}/hw.py", room.answers(student).encode())
    assert [attempt.student for attempt in room.grade("hw", "in").held] == [ZOE]


def test_a_time_before_the_feedback_releases_the_upload(room, monkeypatch):
    room.cli("publish", "hw")
    room.cli("export", "hw", "--to", "feedback")
    monkeypatch.setenv("PACGRADE_NOW", "2026-11-02T12:00:00+00:00")
    room.write(f"in/{WEI4}/hw.py", room.answers(WEI4).encode())
    room.grade("hw", "in")
    for time, score in [("2026-11-01 18:00", None), ("2026-10-09 12:00", 20), ("--undo", None), ("2026-10-10", 18)]:
        room.cli("submitted", "hw", WEI4, time)
        assert room.grade_of(WEI4).score == score
    assert room.grade("hw", "in").held == []
    # This one was in before the feedback, though in the same minute.
    for time in ("2026-10-09 12:00", "--undo"):
        room.cli("submitted", "hw", JOSE, time)
        assert room.grade_of(JOSE).score == 16


def test_a_teammates_extension_holds_back_the_score(room):
    room.cli("teams", "hw", room.write("teams.csv", f"id,team\n{JOSE},A\n{WEI4},A\n"))
    room.cli("extend", "hw", WEI4, "2026-11-05")
    done = room.cli("export", "hw", "--to", "canvas")
    assert JOSE not in done.stdout and "Each Student Individually" in done.stderr


def test_the_otter_export_keeps_to_gradescopes_specification(room):
    results = json.loads(room.cli("export", "hw", "--to", "otter").stdout)
    assert [gradescope_score(results[student]) for student in (JOSE, ZOE)] == [16, 20]


def test_excel_reads_a_csv_file_as_utf_8(room):
    room.cli("export", "hw", "-o", "grades.csv")
    assert (room.root / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    assert room.table("csv")[0][0] == "student"


@pytest.mark.parametrize("ending", ["-1", "-1-2", "-0b1f3a52-7c1d-4e0a-9d11-5a6b7c8d9e0f"])
def test_a_helper_that_canvas_renamed_can_still_be_imported(room, ending):
    code = room.answers(WEI4) + "import helpers\nq1_total = q1_total * helpers.ONE * int(open('one.txt').read())\n"
    code += "q1_total += int(open('run-1.txt').read()) + int(open('run-2.txt').read()) - 3\n"
    files = {"hw-1.py": code, f"helpers{ending}.py": "ONE = 1", f"one{ending}.txt": "1"}
    files |= {f"run-{number}{ending}.txt": str(number) for number in (1, 2)}
    room.grade("hw", room.zip("download.zip", {f"chenwei_48213_901_{name}": text for name, text in files.items()}))
    assert room.grade_of(WEI4).score == 20


@pytest.mark.parametrize("upgraded", [True, False])
@pytest.mark.parametrize(
    "to, name, content",
    [
        ("csv", "x.csv", "student,name,email,section,status,score,raw_score,penalty,max_score,flags,comment\r\n"),
        ("canvas", "x.csv", "Student,ID,SIS User ID,SIS Login ID,Section,hw (1)\r\n    Points Possible,,,,,10\r\n"),
        ("json", "x.json", "[\n\n]\n"),
    ],
)
def test_an_export_from_before_the_upgrade_is_replaced_once_and_a_copy_kept(room, upgraded, to, name, content):
    def is_replaced(text):
        path = room.write(name, text.encode())
        with suppress(PacgradeError):
            room.cli("export", "hw", "--to", to, "-o", name)
        return path.read_bytes() != text.encode()

    if upgraded:
        (room.course.state / ORIGINAL).touch()
    assert [is_replaced(text) for text in (content + "my notes", content, content)] == [False, upgraded, False]
    assert [copy.read_bytes() for copy in room.course.state.glob("replaced/*")] == [content.encode()] * upgraded
