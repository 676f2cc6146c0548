import shutil

import pytest

from lms_helpers import Room
from site_helpers import ASSIGNMENTS, CLASS, DURING, running


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("site") / "course")
    for name, settings in ASSIGNMENTS.items():
        room.sums(settings, name).edit(f"problems/assignments/{name}.yaml", "spares: 2", "spares: 0")
        room.release(name, *CLASS)
    room.write(
        "course.yaml", "practice: [sums]\ncategories:\n  work: {weight: 100, assignments: [hw, undated, timed]}\n"
    )
    return room


@pytest.fixture
def course(released, tmp_path):
    shutil.copytree(released.root, tmp_path / "course", ignore=shutil.ignore_patterns("students", "*.zip"))
    return Room(tmp_path / "course")


@pytest.fixture
def at(monkeypatch):
    """Sets the clock, on 10 January 2030 unless a date is given."""

    def set_clock(time, day="2030-01-10"):
        monkeypatch.setenv("PACGRADE_NOW", f"{day}T{time}+00:00")

    set_clock(DURING)
    return set_clock


@pytest.fixture
def site(course, at):
    with running(course) as site:
        yield site
