"""What an earlier version stored must open whole. The folders in tests/data/format-* are never regenerated."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from helpers import DATA, Classroom
from pacgrade.gradebook.releases import all_variants, load_release
from pacgrade.runtime.wire import encode_calls
from pacgrade.theory.parameters import to_stored


def hidden_cases(room):
    """For each variant and code part, a digest of the calls that grading makes."""
    with room.book() as book:
        release = load_release(book, "hw")
        return {
            f"{variant.code} {task.name}": hashlib.sha256(encode_calls(calls)).hexdigest()[:16]
            for variant in all_variants(book, "hw")
            for task in variant.tasks(release)
            if (task.solution.rules > 1 or not task.part.exhaustive) and (calls := task.part.ask(task).calls)
        }


def scores(room):
    return {
        student: [
            row["status"],
            row["score"],
            row["penalty"],
            {n: [p["score"], p["verdict"]] for n, p in row["parts"].items()},
        ]
        for student, row in room.results("hw").items()
    }


@pytest.mark.parametrize("stored", sorted(DATA.glob("format-*")), ids=lambda path: path.name)
def test_a_stored_course_gives_the_same_variants_cases_and_grades(stored, tmp_path):
    (state := tmp_path / ".pacgrade").mkdir()
    shutil.copy(stored / "secret", state)
    with closing(sqlite3.connect(state / "gradebook.sqlite")) as db:
        db.executescript((stored / "gradebook.sql").read_text(encoding="utf-8"))
    room, expected = Classroom(tmp_path), json.loads((stored / "expected.json").read_text())

    assert scores(room) == expected["scores"]
    assert room.grade("hw", force=True).ran == sum(bool(parts) for *_, parts in expected["scores"].values())
    assert scores(room) == expected["scores"]
    room.release("hw", "late")
    # Format 1 did not store an upper bound's sets. Its results stand, as above, until staff accept today's.
    unstored = [name for name in expected["hidden_cases"] if "_upper" in name and stored.name == "format-1"]
    assert hidden_cases(room) == {name: own for name, own in expected["hidden_cases"].items() if name not in unstored}
    assert [
        repr(to_stored(dict(room.params("hw", "late", index)))) for index in range(len(expected["late"]))
    ] == expected["late"]
