"""`python fuzz/sequences.py` is the long run."""

import pytest

from pacgrade.course.deadlines import Deadline
from pacgrade.gradebook import attempts, marks
from stateful.sequence import STEPS, quick_commands, run_sequence


@pytest.fixture(scope="module", autouse=True)
def quickly():
    with quick_commands():
        yield


def test_grades_and_feedback_follow_the_model_through_every_kind_of_step(tmp_path):
    taken = [name for seed in range(4) for name in run_sequence(tmp_path / str(seed), seed, 100)]
    assert set(taken) == {step.__name__ for step in STEPS}


refresh = attempts._refresh
FAULTS = {
    "a mark keeps its points when its part is reweighted": (marks.Mark, "scaled", lambda mark, most: mark.score),
    "an old download counts again": (attempts, "_refresh", lambda *upload: refresh(*upload[:-1], True)),
    "verdicts show during late days": (Deadline, "is_open", Deadline.is_on_time),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError, match="and the model|saw early"):
        for seed in range(1, 40):
            run_sequence(tmp_path / str(seed), seed, 100)
