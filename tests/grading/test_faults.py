"""Stops, a full disk, two commands at once, and lost state."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from helpers import Classroom, pacgrade

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and resource limits")
STUDENTS = [f"s{number:02}" for number in range(24)]
RELEASE = ("release", "hw", "--roster", "roster.csv")
GRADE = ("grade", "hw", "in")


PAUSING = Path(__file__).with_name("pausing.py")


def start(room, *arguments, pause_at="", **options):
    command = [sys.executable, *((PAUSING, pause_at) if pause_at else ("-m", "pacgrade")), *arguments]
    return subprocess.Popen(
        command, cwd=room.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def stop(room, arguments, place, how):
    """The command waits at that place, so there is no race."""
    process = start(room, *arguments, pause_at=place)
    while not (room.root / "paused").exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    process.send_signal(how)
    # This returns only when every process that shares the pipes has gone, workers included.
    _, errors = process.communicate()
    (room.root / "paused").unlink()
    assert process.returncode != 0
    assert "Traceback" not in errors


def stored(room, table):
    with room.book() as book:
        return book.value(f"SELECT count(*) FROM {table}")


def hand_in(room):
    for student in STUDENTS:
        room.write(f"in/{student}/hw.py", room.key("hw", student))


def assert_all_have_full_marks(room):
    assert {student: row["score"] for student, row in room.results("hw").items()} == dict.fromkeys(STUDENTS, 6)
    assert stored(room, "attempts") == len(STUDENTS)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_release_and_grade_finish_when_run_again(room, how):
    room.sums().roster(*STUDENTS)
    out = room.root / "out" / "hw"
    stop(room, RELEASE, "pool", how)
    assert not (out / "students").exists()
    stop(room, RELEASE, str(out / "students" / "s10"), how)
    first = room.stub("hw", "s00")
    room.run(*RELEASE)
    assert room.stub("hw", "s00") == first
    assert (out / "staff" / "autograder.zip").exists()

    hand_in(room)
    stop(room, (*GRADE, "--jobs", "2"), "pool", how)
    done = stored(room, "results")
    assert done == 10 and f"Graded {len(STUDENTS) - done};" in room.run(*GRADE).stdout
    assert_all_have_full_marks(room)


def test_a_full_disk_is_reported_and_loses_nothing(room):
    import resource

    def fails_with_little_room(arguments, size):
        process = start(room, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        _, errors = process.communicate()
        assert process.returncode == 1
        assert errors.startswith("Error: "), errors

    room.sums().roster(*STUDENTS)
    fails_with_little_room(RELEASE, 40_000)
    room.run(*RELEASE)
    hand_in(room)
    fails_with_little_room(GRADE, 40_000)
    room.run(*GRADE)
    assert_all_have_full_marks(room)


def test_two_commands_at_once_corrupt_nothing(room):
    room.sums().roster(*STUDENTS)
    for arguments in (RELEASE, GRADE):
        both = [start(room, *arguments) for _ in range(2)]
        errors = [process.communicate()[1] for process in both]
        assert [process.returncode for process in both] == [0, 0], errors
        hand_in(room)
    assert_all_have_full_marks(room)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda state: (state / "secret").unlink(), "secret .* is missing"),
        (lambda state: (state / "secret").write_text("0" * 64), "not the secret"),
        (lambda state: (state / "gradebook.sqlite").unlink(), "gradebook .* is missing"),
        (lambda state: (state / "gradebook.sqlite").write_bytes(b""), "is damaged: it is empty"),
        (lambda state: (state / "gradebook.sqlite").write_bytes(b"x" * 5000), "is damaged: file is not a database"),
        (lambda state: os.rename(state, state.with_name("gone")), "gradebook .* is missing"),
    ],
)
def test_lost_state_is_reported_and_never_replaced(room, damage, words):
    room.sums().release("hw", "a")
    damage(room.course.state)
    before = {path.name: path.read_bytes() for path in room.course.state.glob("[sg]*")}
    assert re.search(words, room.run(*RELEASE, ok=False).stderr)
    assert "restore" in room.run("init", ".", ok=False).stderr
    assert {path.name: path.read_bytes() for path in room.course.state.glob("[sg]*")} == before


def test_a_newer_gradebook_is_refused(room):
    with closing(sqlite3.connect(room.course.state / "gradebook.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade pacgrade" in room.run("export", "hw", "--to", "json", ok=False).stderr


def test_a_backup_restores_grades_kits_and_future_draws(room, tmp_path):
    room.sums().release("hw", "a", "b")
    room.grade("hw", "out/hw/staff/keys")
    room.run("backup", tmp_path / "saved")
    assert "already exists" in room.run("backup", tmp_path / "saved", ok=False).stderr
    assert "already has a gradebook" in room.run("restore", tmp_path / "saved", ".", ok=False).stderr
    (tmp_path / "cut").write_bytes((tmp_path / "saved").read_bytes()[:-200])
    assert "not a whole" in pacgrade("restore", tmp_path / "cut", tmp_path / "new", ok=False).stderr

    pacgrade("restore", tmp_path / "saved", tmp_path / "new")
    restored = Classroom(tmp_path / "new")
    assert restored.results("hw") == room.results("hw")
    for course in (room, restored):
        course.release("hw", "late")
    assert [restored.stub("hw", who) for who in ("a", "late")] == [room.stub("hw", who) for who in ("a", "late")]
