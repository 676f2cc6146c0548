"""Upgrading what the version of format 1 wrote. Expected scores are worked out from the story of each student."""

import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from helpers import DATA
from lms_helpers import Room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook import migration, store
from pacgrade.gradebook.students import known_as

OLD = DATA / "upgrade-from-1"


def old_room(folder, dump="course"):
    (state := folder / ".pacgrade").mkdir(parents=True)
    shutil.copy(OLD / "secret", state)
    with closing(sqlite3.connect(state / "gradebook.sqlite")) as db:
        db.executescript((OLD / f"{dump}.sql").read_text(encoding="utf-8"))
    return Room(folder)


def dump_of(path):
    with closing(sqlite3.connect(path)) as db:
        return [*db.iterdump(), db.execute("PRAGMA user_version").fetchone()]


@pytest.fixture
def room(tmp_path):
    return old_room(tmp_path / "course")


def test_staff_are_told_whose_grade_a_corrected_rule_moved_and_why(room):
    before = dump_of(room.course.state / "gradebook.sqlite")
    said = {line.split(":")[0].strip(): line for line in room.cli("held", "hw").stderr.splitlines()}
    # Everyone but `empty` has 5 points from q1. Then q2_why rose from 2 to 6 points, and Idea from 2 to 3.
    assert "11 -> 15, as a mark now keeps its share" in said["hw, share"]  # 2 of 2, and 4
    assert "6.5 -> 7.5" in said["hw, ticks"]  # Idea, less 0.5
    assert "9 -> held, as the total was set before" in said["hw, total"]
    assert "0 -> held, as an empty file" in said["hw, empty"]
    assert "6.4 -> 7.2, as days late" in said["hw, clock"]  # 8 points, one day late and not two
    assert sum(line.startswith("hw, ") for line in said) == 5
    assert [room.grade_of(student).score for student in ("share", "ticks", "total", "same")] == [15, 7.5, None, 6]
    assert "upgrade: 11 -> 15" in room.cli("log", "hw", "share").stdout
    assert "Upgraded" not in room.cli("held", "hw").stderr
    assert dump_of(room.course.state / migration.ORIGINAL) == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("step", ["_verify", "_report"])
def test_a_kill_halfway_loses_nothing(room, step):
    before = dump_of(path := room.course.state / "gradebook.sqlite")
    if not (child := os.fork()):
        setattr(migration, step, lambda *_: os._exit(9))
        try:
            room.book()
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert dump_of(path) == before
    assert room.grade_of("share").score == 15


def test_an_upgrade_that_would_lose_rows_changes_nothing(room, monkeypatch):
    before = dump_of(path := room.course.state / "gradebook.sqlite")
    lossy = "CREATE TRIGGER lossy BEFORE INSERT ON files BEGIN SELECT RAISE(IGNORE); END;"
    monkeypatch.setattr(migration, "schema", lambda: store.schema() + lossy)
    with pytest.raises(PacgradeError, match="unchanged: rows of files would be lost"):
        room.book()
    assert dump_of(path) == before


def test_new_tables_and_columns_need_no_step(room, monkeypatch):
    added = "CREATE TABLE toys (name TEXT); ALTER TABLE students ADD toy TEXT NOT NULL DEFAULT 'kite';"
    monkeypatch.setattr(migration, "schema", lambda: store.schema() + added)
    with room.book() as book:
        assert "toys" in book.tables() and book.column("SELECT DISTINCT toy FROM students") == ["kite"]


def test_an_old_packet_brings_back_the_tas_work_and_nothing_that_was_undone(room, tmp_path):
    packet = old_room(tmp_path / "packet", "packet")
    before = dump_of(packet.course.state / "gradebook.sqlite")
    assert "took 6 changes" in room.cli("merge", packet.root).stdout
    assert "took 0 changes" in room.cli("merge", packet.root).stdout
    grade = room.grade_of("tas")
    assert (grade.parts["q2_why"].score, grade.parts["q2_how"].score, grade.due.day) == (3, 4, 3)
    listed = room.cli("criteria", "hw", "q2_how").stdout
    assert "Neat" in listed and "Unwanted" not in listed
    with room.book() as book:
        assert (known_as(book, "new@example.edu"), known_as(book, "gone@example.edu")) == ({"tas"}, set())
    assert "stray" not in room.cli("held", "hw").stdout
    assert dump_of(packet.course.state / "gradebook.sqlite") == before


def test_results_from_an_old_zip_are_taken(room):
    room.cli("grade", "hw", OLD / "export", "--from-results")
    grade = room.grade_of("online")
    assert (grade.status, grade.raw_score, grade.flags) == ("pending", 5, [])


def test_an_old_kit_still_grades(room):
    room.write("in/online/hw.py", (OLD / "export/submission_1/hw.py.txt").read_bytes())
    room.cli("grade", "hw", "in")
    room.cli("assign", "hw", 9)  # the keys are out, so it was held
    assert room.grade_of("online").raw_score == 5


def test_an_old_backup_is_restored(room, tmp_path):
    with zipfile.ZipFile(tmp_path / "old", "w") as archive:
        for name in ("secret", "gradebook.sqlite"):
            archive.write(room.course.state / name, f".pacgrade/{name}")
    assert "hw, share: 11 -> 15" in room.cli("restore", tmp_path / "old", tmp_path / "new").stderr
    assert Room(tmp_path / "new").grade_of("same").score == 6
