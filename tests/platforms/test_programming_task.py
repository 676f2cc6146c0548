"""A task that uses scikit-learn, a public binary data set and a hidden one, from release to grade."""

import numpy as np
import pytest

from gradescope_layout import Layout, metadata, text_seen_at_once, user
from pacgrade.course.loader import load_problem
from pacgrade.errors import AuthorError

YAML = """
title: Two clouds
files: [train.npz]
hidden_files: [held-out.npy]
parts:
  predict:
    kind: function
    points: 4
    inputs: {X: {computed: some_points}}
    arrays: true
    returns: integers
    cases: 2
"""
SOLUTION = """
import numpy as np

def some_points(rng):
    return rng.shuffled(np.load(open("held-out.npy", "rb")).tolist())[:12]

def predict(X):
    data = np.load(open("train.npz", "rb"))
    centres = [data["X"][data["y"] == label].mean(axis=0) for label in (0, 1)]
    return [int(np.linalg.norm(x - centres[1]) < np.linalg.norm(x - centres[0])) for x in X]

def check_predict(answer, expected):
    return len(answer) == len(expected) and (answer == expected).mean() >= 0.9
"""
STUDENT = """
import numpy as np
from sklearn.linear_model import LogisticRegression

data = np.load("train.npz")
model = LogisticRegression().fit(data["X"], data["y"])

def q1_predict(X):
    return model.predict(X)
"""


@pytest.fixture
def clouds(room):
    labels = np.arange(80) % 2
    points = np.random.default_rng(1).normal(8 * labels[:, None], 1, (80, 2))
    room.problem("clouds", YAML, SOLUTION)
    np.savez_compressed(room.root / "problems" / "train.npz", X=points[:40], y=labels[:40])
    np.save(room.root / "problems" / "held-out.npy", points[40:])
    room.write("problems/assignments/hw.yaml", "title: T\npackages: [sklearn]\nspares: 0\nproblems: {q1: clouds}")
    return room


def test_scikit_learn_and_data_sets_work_in_batch_and_from_the_zip(clouds, tmp_path):
    clouds.release("hw", "ann", "bob")
    kit, held_out = clouds.root / "out/hw/students/ann", np.load(clouds.root / "problems" / "held-out.npy")
    assert (kit / "train.npz").read_bytes() == (clouds.root / "problems" / "train.npz").read_bytes()
    everything = b"".join(path.read_bytes() for path in kit.rglob("*") if path.is_file())
    assert b"held-out" not in everything and not [x for x in held_out.flat if repr(float(x)).encode() in everything]
    for name in ("train.npz", "held-out.npy"):
        (clouds.root / "problems" / name).unlink()  # grading reads the frozen copies

    clouds.write("in/ann/hw.py", STUDENT)
    clouds.write("in/bob/hw.py", STUDENT.replace("return model", "return 1 - model"))
    assert {grade.student: grade.score for grade in clouds.grade("hw", "in").grades} == {"ann": 4, "bob": 0}

    layout = Layout(clouds, tmp_path / "autograder")
    assert "\nscikit-learn==" in (layout.root / "source" / "requirements.txt").read_text()
    results = layout.grade({"hw.py": STUDENT}, metadata(user("ann")), script=True)
    assert results["score"] == 4
    assert not [x for x in held_out.flat if repr(float(x)) in text_seen_at_once(results)]


def test_a_reference_that_reads_a_file_by_name_is_told_to_open_it(clouds):
    clouds.edit("solutions/clouds.py", 'open("train.npz", "rb")', '"train.npz"')
    with pytest.raises(AuthorError, match=r'give the library open\("train.npz", "rb"\)'):
        clouds.release("hw", "ann")


def test_a_file_cannot_be_both_public_and_hidden(clouds):
    clouds.edit("problems/clouds.yaml", "[train.npz]", "[train.npz, held-out.npy]")
    with pytest.raises(AuthorError, match="every student would get it"):
        load_problem(clouds.course, "clouds")
