"""Marks, adjustments and the held queue, through their commands."""

import io
import sqlite3
import zipfile
from datetime import datetime

import pytest

from lms_helpers import JOSE, LMS, THAO, WEI4, WEI17, ZOE, released_room
from pacgrade.errors import PacgradeError

LATE = datetime.fromisoformat("2026-10-11T09:00-07:00")


@pytest.fixture
def room(tmp_path):
    return released_room(tmp_path)


def test_an_extension_removes_the_penalty_everywhere(tmp_path):
    room = released_room(tmp_path, "canvas_gradebook.csv", with_zip=True)
    room.plant(ZOE, submitted_at=LATE)
    zip_before = (room.root / "out/hw/staff/autograder.zip").read_bytes()

    def everywhere():
        record, row = room.records()[ZOE], next(row for row in room.table("csv") if row[0] == ZOE)
        canvas = room.table("canvas", "--late-penalty", "pacgrade")
        return record["score"], record["penalty"], row[5], canvas[2][-1], record["flags"]

    assert everywhere() == (16, 4, "16", "16", ["2 days late"])
    assert "upload the new" in room.cli("extend", "hw", "zmuller", "11 October 2026", "--reason", "ill").stdout
    assert everywhere() == (20, 0, "20", "20", [])
    assert (room.root / "out/hw/staff/autograder.zip").read_bytes() != zip_before
    assert "extension 2026-10-11T23:59:00-07:00  ill" in room.cli("log", "hw", ZOE).stdout
    (room.root / "out/hw/staff/autograder.zip").unlink()
    room.cli("extend", "hw", ZOE, "--undo")
    assert room.grade_of(ZOE).score == 16


def test_a_mark_survives_a_regrade_and_is_flagged_when_its_answer_changes(room):
    room.write(f"in/{JOSE}/hw.py", room.answers(JOSE, total=False).encode())
    room.grade("hw", "in")
    room.cli("mark", "hw", JOSE, "q1_total", "--score", 7.5, "--reason", "a slip")
    room.cli("mark", "hw", JOSE, "q1_total", "--comment", "Nearly.")
    room.grade("hw", force=True)
    record = room.records()[JOSE]
    assert (record["score"], record["flags"]) == (17.5, [])
    assert record["parts"]["q1_total"]["message"].startswith("Marked by staff. The automatic check found: ")
    assert record["parts"]["q1_total"]["message"].endswith(" Nearly.")
    room.write(f"in/{JOSE}/hw.py", room.answers(JOSE).encode())
    room.grade("hw", "in")
    room.cli("mark", "hw", JOSE, "q1_total", "--comment", "Very nearly.")
    assert room.records()[JOSE]["flags"] == ["q1_total changed after it was marked"]
    assert "q1_total  7.5/10  partial" in room.cli("show", "hw", JOSE, "--files", "saved").stdout
    assert (room.root / "saved/attempt-2/hw.py").read_text(encoding="utf-8") == room.answers(JOSE)
    room.cli("mark", "hw", JOSE, "q1_total", "--undo")
    assert room.grade_of(JOSE).score == 20


def test_a_whole_score_is_final(room):
    room.plant(ZOE, (10, None, 0), submitted_at=LATE)
    for student in (ZOE, THAO):
        room.cli("mark", "hw", student, "--score", 15)
        assert room.records()[student]["score"] == 15


def test_dropping_and_giving(room):
    room.plant(JOSE, (10, None, 0))

    def totals():
        return [(record["score"], record["max_score"]) for record in map(room.records().get, (JOSE, THAO))]

    assert totals() == [(None, 20), (None, 20)]
    room.cli("drop", "hw", "q1_share")
    assert totals() == [(10, 16), (None, 16)]
    room.cli("give", "hw", "q1")
    assert totals() == [(20, 20), (None, 20)]
    room.cli("give", "hw", "q1_line", "--undo")
    assert totals() == [(14, 20), (None, 20)]
    room.cli("excuse", "hw", JOSE)
    assert (room.records()[JOSE]["status"], totals()[0]) == ("excused", (None, 20))


@pytest.mark.parametrize(
    "command, cause",
    [
        (["mark", JOSE, "q1_total", "--score", "11"], "between 0 and 10"),
        (["mark", JOSE, "q1_total", "--score", "nan"], "between 0 and 10"),
        (["mark", JOSE, "q1_totl", "--score", "1"], "Did you mean 'q1_total'"),
        (["mark", THAO, "q1_total", "--score", "1"], "no graded answer"),
        (["mark", JOSE, "--undo"], "nothing to undo"),
        (["extend", JOSE, "01/02/2027"], "two ways"),
        (["extend", JOSE, "2025-10-12"], "before the due date"),
        (["excuse", JOSE, "--undo"], "is not excused"),
        (["submitted", THAO, "2026-10-09"], "has no upload"),
        (["assign", "7", JOSE], "no attempt 7"),
        (["assign", "1", "--file", "hw2.py"], "Did you mean 'hw.py'"),
        (["assign", "1", "--variant", "zzz"], "neither the code"),
        (["assign", "1", "--undo"], "was not assigned"),
    ],
)
def test_a_bad_adjustment_changes_nothing(room, command, cause):
    room.plant(JOSE)
    with sqlite3.connect(room.root / ".pacgrade/gradebook.sqlite") as db:
        before = list(db.iterdump())
        with pytest.raises(PacgradeError, match=cause):
            room.cli(command[0], "hw", *command[1:])
        assert list(db.iterdump()) == before


def test_settling_the_queue(room):
    room.write("in/a stranger/hw.py", room.answers(THAO).encode())
    room.write(f"in/{WEI4}/hw.py", room.answers(WEI17).encode())
    room.write(f"in/{ZOE}/hw.py", room.answers(ZOE).encode())
    room.write(f"in/{ZOE}/hw final.py", room.answers(ZOE, line=False).encode())
    held = {attempt.student: attempt.id for attempt in room.grade("hw", "in").held}
    listed = room.cli("held", "hw").stdout
    assert "a stranger (unmatched)" in listed and "names another student" in listed and "hw final.py" in listed
    room.cli("assign", "hw", held[None], "tnguyen@example.edu")
    room.cli("assign", "hw", held[ZOE], "--file", "hw final.py")
    assert "still held" in room.cli("assign", "hw", held[WEI4], code=1).stdout
    room.cli("assign", "hw", held[WEI4], "--variant", WEI17)
    assert room.grade("hw", "in").ran == 0
    assert [room.records()[student]["score"] for student in (THAO, ZOE, WEI4, WEI17)] == [20, 14, 20, None]
    assert room.cli("held", "hw").stdout == "Nothing is held.\n"
    room.cli("assign", "hw", held[None], "--undo")
    assert room.grade_of(THAO).status == "missing"
    room.cli("dismiss", "hw", held[None])
    assert room.grade("hw", "in").held == []


def pages(room):
    archive = zipfile.ZipFile(io.BytesIO(room.cli("export", "hw", "--to", "feedback").stdout_bytes))
    return {name.removesuffix(".html"): archive.read(name).decode() for name in archive.namelist()}


def test_worked_solutions_wait_for_staff_and_for_extensions(room):
    def solution(student):
        params = room.params("hw", student)
        return f"It is {params['a']} + {params['b']}"

    for student in (JOSE, ZOE):
        room.plant(student, (0, 4, 6))
    assert "About q1_total." in pages(room)[JOSE] and solution(JOSE) not in pages(room)[JOSE]
    room.cli("extend", "hw", ZOE, "2999-01-01")
    with pytest.raises(PacgradeError, match=rf"until 2999-01-10 23:59 PST \(1\): {ZOE} \(Zoë"):
        room.cli("publish", "hw")
    assert solution(JOSE) not in pages(room)[JOSE]
    assert "Zoë" in room.cli("publish", "hw", "--anyway").stdout
    assert solution(JOSE) in pages(room)[JOSE]
    assert solution(ZOE) not in pages(room)[ZOE] and "About q1_total." not in pages(room)[ZOE]
    room.cli("publish", "hw", "--undo")
    assert solution(JOSE) not in pages(room)[JOSE]


def test_publishing_sees_moodles_extensions(room):
    room.enrol((LMS / "moodle_worksheet.csv").read_bytes().replace(b"Monday, October 12, 2026", b"October 12, 2999"))
    with pytest.raises(PacgradeError, match=f"until 2999-10-21 23:59 .* {JOSE}"):
        room.cli("publish", "hw")
