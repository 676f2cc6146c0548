"""Edits, reissues and copies of old files must never change a grade silently, or leave it wrong."""

import shutil
import zipfile
from functools import cache

import pytest

from lms_helpers import Room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.jobs import judged_variant
from pacgrade.gradebook.marks import set_mark
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.gradebook.students import known_as
from pacgrade.grading.grader import Grader, Job, open_sandbox

NUMBER = """
title: Twice
params: {a: {integer: [1000, 9999]}}
parts:
  n: {kind: integer, points: 2, prompt: Twice << a >>.}
"""
CHECKER = """
title: Divisor
params: {a: {integer: [1000, 9999]}}
parts:
  d: {kind: checker, answer: integer, points: 2, prompt: A divisor of 3 times << a >> that is over 999.}
"""
CHECK = "def d(a):\n    return a\n\ndef check_d(answer, a):\n    return 3 * a % answer == 0 and answer > 999\n"
WHY = "title: Why\nparts:\n  why: {kind: written, points: 2, prompt: Why?}\n"


@cache
def _released(folder):
    room = Room(folder / "changes")
    room.problem("twice", NUMBER, "def n(a):\n    return 2 * a\n")
    room.problem("divisor", CHECKER, CHECK)
    room.problem("why", WHY, 'def why():\n    """Because."""\n    return {"Idea": 1, "Detail": 1}\n')
    room.write("problems/assignments/hw.yaml", "title: H\nspares: 1\nproblems: {q1: twice, q2: divisor, q3: why}")
    room.release("hw", "ann", "bo")
    for student in ("ann", "bo"):
        room.write(f"first/{student}/hw.py", room.stub("hw", student) + answers(room, student))
    room.grade("hw", "first")
    (room.root / "out/hw/staff/autograder.zip").unlink()
    return room


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Two students with 4 points from q1 and q2, whose q3_why, of 2 points, awaits a mark."""
    # Neither matters here, and they take most of a release's time.
    monkeypatch.setattr("pacgrade.platforms.autograder_zip.build_zip", lambda *_: b"")
    monkeypatch.setattr("pacgrade.release.command._check_once", lambda *_: [])
    return Room(shutil.copytree(_released(tmp_path.parent).root, tmp_path / "course"))


def answers(room, student):
    first, second = (room.params("hw", student, index)["a"] for index in range(2))
    return f"\nq1_n = {2 * first}\nq2_d = {second}\nq3_why = 'So.'\n"


def hand_in(room, student, text, folder="in"):
    room.write(f"{folder}/{student}/hw.py", text.encode())
    return room.cli("grade", "hw", folder).stdout


def tick(room, student, *criteria):
    with room.book() as book:
        set_mark(book, load_release(book, "hw"), student, "q3_why", None, rubric=criteria)


def written(room):
    return [room.grade_of(student).parts["q3_why"].score for student in ("ann", "bo")]


def packet_of(room, tmp_path):
    room.cli("packet", "hw", "ta")
    zipfile.ZipFile(room.root / "out/hw/staff/packets/hw-ta.zip").extractall(tmp_path)
    return Room(tmp_path / "hw-ta")


def test_a_mark_keeps_its_share_even_in_a_packet_and_grade_lists_the_move(room, tmp_path):
    room.cli("mark", "hw", "ann", "q3_why", "--score", 2)
    room.cli("criteria", "hw", "q3_why", "Sloppy", "--points", -0.5)
    tick(packet := packet_of(room, tmp_path), "bo", "Idea", "Sloppy")
    room.edit("problems/why.yaml", "points: 2", "points: 6")
    room.release("hw", accept=True)
    assert "ann 6 of 6 10 of 10 +4 q3_why" in " ".join(room.cli("grade", "hw").stdout.split())
    room.cli("merge", packet.root)
    assert written(room) == [6, 1.5]


def test_marks_follow_the_solution_files_rubric(room):
    tick(room, "ann", "Idea")
    room.edit("solutions/why.py", '"Idea": 1', '"Idea": 3')
    assert "1 of 2 would move" in room.cli("grade", "hw", "--dry-run").stdout
    assert "1 grade moved" in room.cli("release", "hw", "--accept").stdout
    tick(room, "bo", "Idea")
    assert written(room) == [1.5, 1.5]

    room.edit("solutions/why.py", '"Idea": 3', '"Plan": 7')
    room.release("hw", accept=True)
    assert written(room) == [1.5, 1.5] and room.grade_of("ann").has("rubric_changed")
    room.cli("criteria", "hw", "q3_why", "Idea", "--text", "Plan")
    assert written(room) == [1.75, 1.75] and not room.grade_of("ann").mark_outdated


def test_an_added_criterion_can_be_found_and_edited(room):
    room.cli("criteria", "hw", "q3_why", "Sloppy", "--points", -0.5)
    tick(room, "ann", "Idea", "Detail", "Sloppy")
    with room.book() as book:
        set_mark(book, load_release(book, "hw"), "bo", "q3_why", 0.25, rubric=["Idea", "Sloppy"])
    assert "ticked for ann, bo" in room.cli("criteria", "hw", "q3_why", 3).stdout
    assert "1 grade moved" in room.cli("criteria", "hw", "q3_why", 3, "--points", -1, "--text", "Untidy").stdout
    assert written(room) == [1, 0.25]  # a typed score does not follow
    for arguments, cause in [(["Untidy", "--remove"], "ticked in 2"), (["Idea", "--points", 1], "solution file")]:
        with pytest.raises(PacgradeError, match=cause):
            room.cli("criteria", "hw", "q3_why", *arguments)


@pytest.mark.parametrize("command", ["drop", "give"])
def test_a_total_waits_to_be_confirmed_once_the_parts_count_differently(room, command):
    room.cli("mark", "hw", "ann", "--score", 3)
    assert "ann (Made Up ann): held" in room.cli(command, "hw", "q1").stdout
    room.cli("mark", "hw", "ann", "--comment", "A comment confirms nothing.")
    assert room.grade_of("ann").status == "held"
    room.cli(command, "hw", "q1", "--undo")
    assert room.grade_of("ann").score == 3
    room.cli(command, "hw", "q1")
    room.cli("mark", "hw", "ann", "--score", 3)
    assert room.grade_of("ann").score == 3


def test_each_problem_takes_its_best_issue_until_it_is_retired(room):
    old_stub, old = room.stub("hw", "bo"), room.params("hw", "ann")["a"]
    room.release("hw", reissue=["q1", "q2"])
    hand_in(room, "ann", room.stub("hw", "ann") + answers(room, "ann") + f"q1_n = {2 * old}\n")
    grade = room.grade_of("ann")
    assert (grade.raw_score, grade.flags) == (4, ["q1 was judged on its earlier issue 1"])
    with room.book() as book:
        judged = judged_variant(book, "hw", grade).draws
    assert [draw.edition for draw in judged] == ["q1/1/0", "q2/2/0", "q3/1/0"]

    with pytest.raises(PacgradeError, match="needs --reissue"):
        room.cli("release", "hw", "--retire")
    room.cli("release", "hw", "--reissue", "q1", "--retire")
    assert "2 grades moved" in room.cli("grade", "hw").stdout
    assert [room.grade_of(student).raw_score for student in ("ann", "bo")] == [2, 2]
    assert "q1 was withdrawn" in room.cli("show", "hw", "bo").stdout
    hand_in(room, "bo", old_stub + answers(room, "bo"), "again")
    assert room.grade_of("bo").raw_score == 4


@pytest.mark.parametrize("reworded", [False, True])
def test_a_fix_reaches_earlier_issues(room, reworded):
    hand_in(room, "ann", room.stub("hw", "ann") + answers(room, "ann") + "q2_d = 0\n")
    assert room.grade_of("ann").status == "held"
    room.edit("solutions/divisor.py", "return 3 * a", "return answer != 0 and 3 * a")
    room.edit("problems/divisor.yaml", "[1000, 9999]", "[2000, 9999]")
    room.edit("problems/divisor.yaml", "A divisor", "Any divisor" if reworded else "A divisor")
    assert ("keeps its own solution file" in room.cli("release", "hw", "--reissue", "q2").stderr) == reworded
    room.grade("hw")
    assert [(grade.status, grade.raw_score) for grade in map(room.grade_of, ("ann", "bo"))] == [
        ("pending", 2),
        ("pending", 4),
    ]


def test_a_new_question_does_not_judge_the_old_one(room):
    room.problem("twice", NUMBER.replace("Twice", "Thrice"), "def n(a):\n    return 3 * a\n")
    room.release("hw", reissue=["q1"])
    room.grade("hw")
    assert room.grade_of("ann").raw_score == 4


def test_edits_that_another_assignment_has_not_accepted_are_named(room):
    room.write("problems/assignments/exam.yaml", "title: E\nexam: {}\nspares: 0\nproblems: {q1: twice}")
    room.release("exam", "ann")
    room.edit("solutions/twice.py", "2 * a", "a + a")
    sheet = room.write("sheet.csv", "id,code,q1_n\n")
    for command in (
        ["release", "hw", "--accept"],
        ["answers", "exam", sheet],
        ["grade", "exam"],
        ["export", "exam", "--to", "csv"],
        ["report", "exam"],
    ):
        said = room.cli(*command).stderr
        assert "solutions/twice.py" in said and "pacgrade release exam --accept" in said, command


def test_a_paper_with_a_withdrawn_issue_waits_for_staff(room):
    room.write("problems/assignments/exam.yaml", "title: E\nexam: {}\nspares: 0\nproblems: {q1: twice}")
    room.release("exam", "ann")
    with room.book() as book:
        row = f"ann,{variants_of(book, 'exam', 'ann')[0].code},{2 * room.params('exam', 'ann')['a']}"
    room.release("exam", reissue=["q1"], retire=True)
    room.cli("answers", "exam", room.write("sheet.csv", f"id,code,q1_n\n{row}\n"))
    assert "pending\n  ! the paper has the withdrawn issue of q1" in room.cli("show", "exam", "ann").stdout


def test_a_merge_brings_back_no_alias_or_criterion_that_was_removed(room, tmp_path):
    room.cli("link", "ann", "old@example.edu")
    room.cli("link", "bo", "wrong@example.edu")
    for text in ("Gone", "Disputed"):
        room.cli("criteria", "hw", "q3_why", text, "--points", -1)
    packet = packet_of(room, tmp_path)
    room.cli("link", "ann", "old@example.edu", "--undo")
    room.cli("criteria", "hw", "q3_why", "Gone", "--remove")
    assert "took 0 changes" in room.cli("merge", packet.root).stdout
    packet.cli("link", "bo", "wrong@example.edu", "--undo")
    packet.cli("link", "bo", "new@example.edu")
    for side, points in ((room, -0.5), (packet, -2)):
        side.cli("criteria", "hw", "q3_why", "Disputed", "--points", points)
    assert '"Disputed" of q3_why: -0.5 here, -2 in' in room.cli("merge", packet.root, code=1).stdout
    with room.book() as book:
        assert [known_as(book, f"{name}@example.edu") for name in ("old", "wrong", "new")] == [set(), set(), {"bo"}]
    assert "Gone" not in room.cli("criteria", "hw", "q3_why").stdout


def test_an_old_folder_changes_nothing_however_it_is_packed(room):
    said = hand_in(room, "ann", room.stub("hw", "ann") + answers(room, "ann") + "q1_n = 1\n", "tuesday")
    assert "1 grade moved" in said and "q1_n" in said
    room.zip("ann.zip", {"work/hw.py": (room.root / "first/ann/hw.py").read_bytes()})
    for path in ("first", "ann.zip"):
        assert "ann repeats attempt 1" in room.cli("grade", "hw", path).stdout
        assert room.grade_of("ann").raw_score == 2


def test_an_upload_that_is_matched_later_keeps_its_place(room):
    hand_in(room, "nickname", room.stub("hw", "ann") + answers(room, "ann") + "q1_n = 1\n", "monday")
    hand_in(room, "ann", room.stub("hw", "ann") + answers(room, "ann") + "# better\n", "tuesday")
    room.cli("link", "ann", "nickname")
    room.cli("grade", "hw", "monday")
    assert room.grade_of("ann").raw_score == 4


def test_a_file_that_names_no_answer_is_held(room):
    header = next(line for line in room.stub("hw", "bo").splitlines() if line.startswith("# pacgrade:"))
    room.cli("dismiss", "hw", room.grade_of("bo").attempt.id)
    hand_in(room, "bo", "")
    assert room.grade_of("bo").status == "held"
    with room.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "bo")
    with open_sandbox(release, True, ()) as sandbox:
        for text in [" \n", "\ufeff", "print('hello')\n", header, '{"cells": []}']:
            assert Grader(release, {}, sandbox).grade(Job({"hw.py": text.encode()}, variants)).held, text
