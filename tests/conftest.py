import pytest

from helpers import Classroom


@pytest.fixture
def room(tmp_path):
    """A new course with no assignment of its own yet."""
    return Classroom(tmp_path / "course")
