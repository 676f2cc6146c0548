"""The bank holds every problem, part and known mistake that coverage.yaml names."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from pacgrade.course.drawing import inseparable_mistakes
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem

COVERAGE = yaml.safe_load(Path(__file__).with_name("coverage.yaml").read_text(encoding="utf-8"))


@cache
def problem(name):
    return load_problem(Course(BUNDLED), name)


def test_nothing_is_left_out():
    items = [f"A{n}" for n in range(1, 33)] + [f"B{n}" for n in range(1, 26) if n != 15]
    assert [topic.split()[0] for topic in COVERAGE["items"]] == items
    assert [int(topic.split()[0]) for topic in COVERAGE["mistakes"]] == list(range(1, 21))
    assert len(COVERAGE["objectives"]) == 8
    assert all(places for section in COVERAGE.values() for places in section.values())


@pytest.mark.parametrize("section", ["items", "objectives"])
def test_each_topic_is_asked(section):
    for places in COVERAGE[section].values():
        for name, *parts in map(str.split, places):
            assert set(parts) <= set(problem(name).parts), name


@pytest.mark.parametrize("topic", COVERAGE["mistakes"])
def test_each_mistake_is_diagnosed(topic):
    for name, part, mistake in map(str.split, COVERAGE["mistakes"][topic]):
        assert (part, mistake) in {(known.part, known.name) for known in problem(name).solution.all_mistakes}
        assert mistake not in inseparable_mistakes(problem(name))
