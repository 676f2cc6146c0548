"""Proving a class's work, freezing sets, and dealing the ones that refute."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from helpers import DATA, Classroom
from lms_helpers import Room
from pacgrade.errors import PacgradeError
from pacgrade.feedback.page import part_feedback, part_html
from pacgrade.gradebook.attempts import attempts_of, files_of, result_of
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.kinds import decks
from pacgrade.marking.grade import GradeOptions
from pacgrade.marking.proofs import Proved, deal_to_class, offers_in, prove_class
from pacgrade.prover.proving import Proof

RIGHT = """
def q1_upper(points):
    middle = sorted(range(3), key=lambda i: points[i])[1]
    return [-1 if i == middle else 1 for i in range(3)]
"""
RARELY_WRONG = RIGHT.replace("    return", "    if max(points) == 123456:\n        return [1, 1, 1]\n    return")
WORK = {
    "right": RIGHT,
    "floats": RIGHT.replace("points[i])", "float(points[i]))"),
    "rare": RARELY_WRONG,
    "hidden": RARELY_WRONG.replace("    middle", "    float(points[0])\n    middle"),
    "wrong": "def q1_upper(points):\n    return [1, -1, 1]",
    "blank": "def q1_upper(points):\n    ...",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("proofs"))
    room.write(
        "problems/assignments/hw.yaml", "title: T\nspares: 0\nproblems:\n  q1: {use: vc/intervals, parts: [upper]}\n"
    )
    room.release("hw", *WORK)
    for student, source in WORK.items():
        room.write(f"work/{student}/hw.py", source)
    room.grade("hw", "work")
    return room


def scores(room, name="hw"):
    with room.book() as book:
        return {grade.student: grade.score for grade in class_grades(book, load_release(book, name))}


def test_a_release_keeps_its_sets_when_the_generator_changes(graded, monkeypatch):
    monkeypatch.setattr(decks, "dealt", lambda choice: pytest.fail("the sets were dealt again"))
    decks._deck.cache_clear()
    assert not graded.grade("hw", force=True, processes=1).moves


def test_refuting_sets_are_offered_then_dealt_to_everyone(graded):
    before = scores(graded)
    assert before == {"right": 3, "floats": 3, "rare": 3, "hidden": 3, "wrong": 0, "blank": 0}
    outcomes = prove_class(graded.course, "hw", processes=1)
    expected = {"right": "proved", "floats": "open", "rare": "refuted", "hidden": "open", "wrong": "refuted"}
    rows = json.loads(graded.run("prove", "hw", "--json").stdout)
    assert {row["student"]: row["outcome"] for row in rows} == expected
    assert {tuple(row) for row in rows} == {("student", "part", "outcome", "detail")}
    ((_, points, degenerate),) = offers_in(outcomes)
    assert max(points) == (123456,) and not degenerate

    tried = deal_to_class(graded.course, "hw", outcomes, GradeOptions(dry_run=True))
    assert {move.after.student for move in tried.moves} == {"rare", "hidden"}
    assert scores(graded) == before
    graded.grade("hw", force=True, processes=1)
    assert "1 refuting set to accept" in graded.run("status").stdout
    deal_to_class(graded.course, "hw", outcomes, GradeOptions())
    assert "refuting" not in graded.run("status").stdout
    assert scores(graded) == before | {"rare": 0, "hidden": 0}
    with graded.book() as book:
        (task,) = variants_of(book, "hw", "right")[0].tasks(load_release(book, "hw"))
        judged = result_of(book, attempts_of(book, "hw", "right")[0]).parts["q1_upper"]
        assert result_of(book, attempts_of(book, "hw", "floats")[0]).parts["q1_upper"].proof["outcome"] == "open"
    assert "Proved for all real coordinates" in part_html(part_feedback(task, judged))

    graded.release("hw", accept=True)
    graded.grade("hw", force=True)
    assert scores(graded)["hidden"] == 0


def test_a_format_1_course_keeps_its_results_until_the_whole_class_moves(tmp_path, monkeypatch):
    (tmp_path / ".pacgrade").mkdir()
    shutil.copy(DATA / "format-1" / "secret", tmp_path / ".pacgrade")
    with closing(sqlite3.connect(tmp_path / ".pacgrade" / "gradebook.sqlite")) as db:
        db.executescript((DATA / "format-1/gradebook.sql").read_text(encoding="utf-8") + "PRAGMA user_version = 1;")
    room = Room(tmp_path)
    with room.book() as book:
        name = book.value("SELECT assignment FROM releases WHERE release LIKE '%vc/halfspaces-plane%'")
        release = load_release(book, name)
        part = "q2_upper"  # lines in the plane
        grade = next(g for g in class_grades(book, release) if g.parts and g.parts[part].verdict == "correct")
        ((file, source),) = files_of(book, grade.attempt).items()
    assert not room.grade(name, force=True, processes=1).moves

    if sys.version_info >= (3, 11):  # which that version allowed
        starred = f"\nkept = {part}\ndel {part}\ntry:\n    {part} = kept\nexcept* OSError:\n    pass\n"
        room.write(f"starred/{grade.student}/{file}", source + starred.encode())
        assert room.grade(name, "starred").grades[0].parts[part].verdict == "correct"

    # It would have passed the sets of its day, whose coordinates were small.
    late = f"\nright = {part}\n{part} = lambda points: right(points) if points[0][0] < 2000 else [1] * 4\n"
    room.write(f"late/{grade.student}/{file}", source + late.encode())
    outcome = room.grade(name, "late")
    assert outcome.grades[0].status == "held" and "--accept" in outcome.faults[part]
    with pytest.raises(PacgradeError, match="earlier version's point sets"):
        deal_to_class(room.course, name, [], GradeOptions())

    offer = ("deck", ((0, 0), (1, 0), (0, 1), (1, 1)), False)
    found = Proved(grade.student, part, Proof("refuted", "On a square.", offer=offer), grade.attempt.id)
    monkeypatch.setattr("pacgrade.marking.proofs.prove_class", lambda *arguments: [found])
    said = " ".join(room.cli("prove", name).stdout.split())
    assert f"{grade.student}, {part}: On a square." in said and f"`pacgrade release {name} --accept`" in said
    with pytest.raises(PacgradeError, match="earlier version's point sets"):
        room.cli("prove", name, "--accept")

    room.write(f"problems/assignments/{name}.yaml", release.yaml.encode())
    for source in (source for source in release.editions.values() if source.id not in room.course.problems()):
        room.write(f"problems/{source.id}.yaml", source.yaml.encode())
        room.write(f"solutions/{source.id}.py", source.solution.encode())
    room.release(name, accept=True)
    (moved,) = room.grade(name, students=[grade.student]).grades
    assert moved.parts[part].verdict == "wrong"
    with room.book() as book:
        assert 'halfspaces {"d": 2}' in load_release(book, name).sets.dealt
