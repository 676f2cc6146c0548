import json
import subprocess
import sys
import time

import jsonschema
import pytest
import yaml

from helpers import ROOT
from pacgrade.authoring.json_schema import json_schema
from pacgrade.authoring.scaffold import scaffold
from pacgrade.authoring.verify import FULLY_CHECKED, verify
from pacgrade.course.folder import Course
from pacgrade.course.kind_registry import known_kinds

YAML, SOLUTION = "problems/sums.yaml", "solutions/sums.py"
LONG_OPTION = "{kind: choice, few_answers: true, options: {p: 'No', q: 'Yes, for a long and careful reason'}}"


@pytest.mark.parametrize(
    ("edits", "is_fault", "words"),
    [
        ([(SOLUTION, "return a / total", "return a / total if a % 4 else None")], True, "'share' returned"),
        ([(SOLUTION, "return a * x + b", "return a + b")], True, "a constant earns full marks"),
        ([(SOLUTION, "return a * x + b", "import pacgrade\n    return a * x + b")], True, "in the key file, q1_line"),
        ([(SOLUTION, "<< total >>", "<< totl >>")], True, "totl"),
        ([(YAML, "Take $a", r"Take $\frac{a")], True, "does not render"),
        ([(YAML, "The sum.", "'The sum is << a + b >>.'")], True, "an answer shows in the kit"),
        ([(YAML, "1000, 9999", "10, 90"), (YAML, "The sum.", "'Is it << a + b >>?'")], True, "on every variant"),
        ([(SOLUTION, "It is", r"It is $\frac12$ of")], True, r"\frac has lost its backslash"),
        ([(YAML, "The sum.", r'"The sum $\epsilon$."')], True, r"\epsilon has lost its backslash"),
        (
            [(YAML, "{integer: [1000, 9999]}", "843"), (YAML, "The sum.", "The sum or 1686 if that is larger.")],
            False,
            "the key of 'total' is a number in the text",
        ),
        ([(SOLUTION, "return a - b", "return b + a")], False, "'difference' gives the key on every draw"),
        ([(YAML, "1000, 9999", "1, 3")], False, "'total' has few distinct answers"),
        ([(YAML, "parts:", "require: [a < 1090]\nparts:")], False, "almost never usable: the rule 'a < 1090'"),
        ([(YAML, "params:", "params:\n  spare: 3")], False, "'spare' is never used"),
        (
            [
                (YAML, "parts:", f"parts:\n  pick: {LONG_OPTION}"),
                (SOLUTION, "def line", "def pick(): return 'q'\ndef line"),
            ],
            False,
            "guessable: the right option is by far the longest",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verify_finds(room, edits, is_fault, words):
    room.sums()
    for edit in edits:
        room.edit(*edit)
    (verdict,) = verify(room.course, ["sums"], range(1, 41))
    assert words in " ".join(verdict.faults if is_fault else verdict.weaknesses)
    assert bool(verdict.faults) == is_fault


def test_verify_finds_a_slow_reference(room, monkeypatch):
    monkeypatch.setattr(time, "process_time", lambda: 0)  # or a pause to collect garbage would excuse the wait
    room.sums().edit(SOLUTION, "return a / total", "import time; time.sleep(0.3)\n    return a / total")
    assert "slow" in " ".join(verify(room.course, ["sums"], [1])[0].weaknesses)


def test_a_fault_names_a_command_that_reproduces_it_and_fails_the_courses_own_tests(room):
    own_tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(own_tests, cwd=room.sums().root, capture_output=True).returncode == 0
    room.edit(SOLUTION, "return a / total", "return a / total if a % 9 else None")
    command = room.run("verify", "sums", "--variants", 25, ok=False).stdout.split("`pacgrade ")[1].split("`")[0]
    assert "'share' returned" in room.run(*command.split(), ok=False).stdout
    assert subprocess.run(own_tests, cwd=room.root, capture_output=True).returncode == 1


def test_every_scaffold_works_and_meets_the_schema(room):
    for kind in known_kinds():
        scaffold(room.course, f"mine/{kind}", kind, None)
    room.run("new", "mine/copied", "--from", "estimation/beta-map")
    room.run("new", "assignments/hw2")
    verdicts = verify(room.course, [], range(1, 31))
    assert len(verdicts) == len(known_kinds()) + 4
    assert [verdict for verdict in verdicts if verdict.faults or verdict.weaknesses] == []
    schema = json.loads((room.root / ".schemas" / "problem.json").read_text())
    for path in (room.root / "problems" / "mine").iterdir():
        jsonschema.validate(yaml.safe_load(path.read_text()), schema)
    assert "already exists" in room.run("new", "mine/copied", ok=False).stderr


def test_a_problem_with_a_binary_file_can_be_copied_beside_itself(room):
    scaffold(room.course, "mine/first", "number", None)
    with (room.root / "problems" / "mine" / "first.yaml").open("a") as problem:
        problem.write("files: [sample.npy]\n")
    (room.root / "problems" / "mine" / "sample.npy").write_bytes(b"\x93NUMPY\x01\x00")
    assert "problems/mine/second.yaml" in scaffold(room.course, "mine/second", None, "mine/first")
    assert (room.root / "problems" / "mine" / "sample.npy").read_bytes() == b"\x93NUMPY\x01\x00"


def test_the_schema_accepts_the_bank_and_refuses_a_misspelt_key():
    bank = Course(ROOT)
    for file, paths in (("problem", bank.problems()), ("assignment", bank.assignments())):
        validator = jsonschema.Draft202012Validator(json_schema(file))
        for path in paths.values():
            validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    misspelt = {"title": "T", "parts": {"x": {"kind": "number", "digit": 3}}}
    assert not jsonschema.Draft202012Validator(json_schema("problem")).is_valid(misspelt)


@pytest.mark.parametrize("topic, least", [("vc", 20), ("bounds", 20), ("estimation", 20), ("proofs", 11)])
def test_the_bank_has_no_fault(topic, least):
    verdicts = verify(Course(ROOT), [topic], [1, *range(FULLY_CHECKED + 1, 7)])
    assert len(verdicts) >= least
    assert [verdict for verdict in verdicts if verdict.faults] == []
    assert [found for verdict in verdicts for found in verdict.weaknesses if "a wrong version" in found] == []
