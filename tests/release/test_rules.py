"""An issued problem keeps the credit rules of its day until staff accept the current ones."""

import sqlite3
from dataclasses import replace

from helpers import DATA, Classroom
from pacgrade.course.loader import load_assignment
from pacgrade.course.release import Release
from pacgrade.course.solution import CURRENT_RULES
from pacgrade.gradebook.format_1 import read_release
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.release.revise import edited_files, revise


def rules_of(release):
    return {release.problem(edition).solution.rules for edition in release.editions}


def test_a_format_1_release_keeps_its_rules_and_its_digest():
    book = sqlite3.connect(":memory:")
    book.executescript((DATA / "format-1" / "gradebook.sql").read_text(encoding="utf-8"))
    releases = [read_release(text) for (text,) in book.execute("SELECT release FROM releases")]
    assert all(rules_of(release) == {1} for release in releases)
    dump = "\n".join(book.iterdump())
    assert any(release.digest in dump for release in releases)


def test_accepting_moves_every_issue_to_the_current_rules(tmp_path):
    course = Classroom(tmp_path).sums().course
    stored = load_assignment(course, "hw").to_stored()
    del stored["editions"]["q1/1/0"]["rules"]
    issued = Release.from_stored(stored)
    accepted = revise(course, issued)
    assert accepted.edited == ["q1"] and accepted.release.digest != issued.digest
    assert edited_files(course, issued) == ["pacgrade's credit rules"]  # so a dry run tries them
    assert edited_files(course, accepted.release) == []
    assert rules_of(Release.from_stored(accepted.release.to_stored())) == {CURRENT_RULES}
    assert rules_of(revise(course, issued, ["q1"]).release) == {CURRENT_RULES}


def test_some_hidden_inputs_depend_on_the_course_and_are_the_same_for_its_class(tmp_path):
    room = Classroom(tmp_path).sums()
    room.release("hw", "ann", "bob")
    with room.book() as book:
        issued, variants = load_release(book, "hw"), [variants_of(book, "hw", who)[0] for who in ("ann", "bob")]

    def line(release, variant):
        return next(task for task in variant.tasks(release) if task.id == "line")

    def inputs(release, variant=variants[0]):
        task = line(release, variant)
        return list(task.part.ask(task).calls)

    public, real = inputs(load_assignment(room.course, "hw")), inputs(issued)
    assert real == inputs(issued, variants[1]) and real[:-3] == public
    assert inputs(replace(issued, seed="another course's"))[-3:] != real[-3:]
    assert revise(room.course, issued, seed="later").release.digest == issued.digest
    task = line(issued, variants[0])
    table = {case.arguments[0]: case.expected for case in task.part.hidden(task)[:-3]}
    assert task.judge(task.answer_from(f"def q1_line(x): return {table}.get(x, 0)")).credit == 0
    kit = (path.read_bytes() for path in (room.root / "out/hw/students/ann").rglob("*") if path.is_file())
    assert not any(issued.seed.encode() in content for content in kit)
