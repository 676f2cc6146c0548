"""An issued problem keeps the credit rules of its day until staff accept the current ones."""

import sqlite3

from helpers import DATA, Classroom
from pacgrade.course.loader import load_assignment
from pacgrade.course.release import Release
from pacgrade.course.solution import CURRENT_RULES
from pacgrade.gradebook.format_1 import read_release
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
