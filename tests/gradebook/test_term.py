import shutil
from pathlib import Path

import pytest

from lms_helpers import JOSE, Room, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.secret import read_secret
from pacgrade.gradebook.students import all_students


@pytest.mark.parametrize("renames_before_stop", [0, 1, 2, 3, None])
def test_a_new_term_loses_nothing_wherever_it_is_stopped(tmp_path, monkeypatch, renames_before_stop):
    room = released_room(tmp_path)
    room.plant(JOSE)
    shutil.rmtree(room.root / "problems/assignments")  # as in a course that sets only built-in ones
    secret, stub = (room.root / ".pacgrade/secret").read_bytes(), room.stub("hw", JOSE)
    if renames_before_stop is not None:
        rename, done = Path.rename, []

        def stopping(source, target):
            if len(done) == renames_before_stop:
                raise OSError("stopped")
            done.append(rename(source, target))

        with monkeypatch.context() as patch, pytest.raises(OSError, match="stopped"):
            patch.setattr(Path, "rename", stopping)
            room.cli("new-term", "autumn")
    room.cli("new-term", "autumn")

    old = Room(room.root / "archive/autumn")
    assert (old.records()[JOSE]["score"], old.stub("hw", JOSE)) == (20, stub)
    assert (old.root / ".pacgrade/secret").read_bytes() == secret
    with room.book() as book:
        assert all_students(book) == {} and read_secret(room.course, book) != secret.strip()
    assert (room.root / "problems/sums.yaml").exists() and not (room.root / "out").exists()
    with pytest.raises(PacgradeError, match="nothing to archive"):
        room.cli("new-term")
