"""A damaged gradebook is named as such, and never backed up."""

import pytest

from lms_helpers import JOSE, released_room
from pacgrade.errors import PacgradeError

PAGE = 4096


def test_no_zeroed_page_gives_a_traceback_a_wrong_export_or_a_bad_backup(tmp_path):
    room = released_room(tmp_path)
    room.plant(JOSE, text="x = 1\n" * 900)  # a long value, whose last page SQLite's own check never reads
    good, path = room.records(), room.course.state / "gradebook.sqlite"
    whole, refused = path.read_bytes(), 0
    for start in [*range(0, len(whole) - 8 * PAGE, 3 * PAGE), *range(len(whole) - 8 * PAGE, len(whole), PAGE)]:
        path.write_bytes(whole[:start] + bytes(PAGE) + whole[start + PAGE :])
        with pytest.raises(PacgradeError, match="is damaged: .* `pacgrade restore"):
            room.cli("backup", tmp_path / "saved")
        assert not list(tmp_path.glob("*saved*"))
        try:
            assert room.records() == good
        except PacgradeError as error:
            assert "is damaged" in str(error) and "pacgrade restore" in str(error)
            refused += 1
    assert refused
