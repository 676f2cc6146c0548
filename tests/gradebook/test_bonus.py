"""Bonus points add to the score and not to the total. Here the parts are worth 10, 4 and a bonus of 6."""

from datetime import datetime, timedelta

import pytest

from helpers import SUMS_SOLUTION, SUMS_YAML
from lms_helpers import JOSE, ZOE, released_room
from pacgrade.course.drawing import draw_question
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.errors import AuthorError, PacgradeError
from pacgrade.feedback.page import _subtotal
from pacgrade.gradebook.course_grades import student_term
from pacgrade.gradebook.releases import load_release, save_release
from pacgrade.grading.result import Result
from pacgrade.platforms.results import scored_entries
from pacgrade.release.revise import revise


@pytest.fixture
def room(tmp_path):
    room = released_room(tmp_path)
    room.edit("problems/sums.yaml", "kind: function", "kind: function\n    bonus: true")
    with room.book() as book, book.transaction():
        save_release(book, revise(room.course, load_release(book, "hw")).release)
    return room


def standing(room, student=JOSE):
    grade = room.grade_of(student)
    return grade.score, grade.max_score


def test_a_bonus_is_in_the_score_and_not_in_the_total(room):
    room.plant(JOSE, (10, 4, 6))
    assert [standing(room), standing(room, ZOE)] == [(20, 14), (None, 14)]
    with room.book() as book:
        entries = scored_entries(load_release(book, "hw"), room.grade_of(JOSE), Result(), "visible")
        assert [(entry["score"], entry["max_score"]) for entry in entries] == [(10, 10), (4, 4), (6, 0)]
        assert student_term(book, JOSE, as_student=False).grades[0].so_far == pytest.approx(100 * 20 / 14)


def test_feedback_keeps_a_problems_bonus_apart(room):
    room.plant(JOSE, (10, 0, 4))
    question = draw_question(load_problem(room.course, "sums"), "q1", "seed").question
    assert _subtotal(question, room.grade_of(JOSE)) == "10 of 14 points + 4 of 6 bonus points"


@pytest.mark.parametrize(
    "command, expected",
    [
        (["drop", "hw", "q1_line"], (10, 14)),
        (["drop", "hw", "q1_share"], (13, 10)),
        (["give", "hw", "q1_line"], (16, 14)),
        (["mark", "hw", JOSE, "q1_line", "--score", 5], (15, 14)),
        (["mark", "hw", JOSE, "--score", 20], (20, 14)),
    ],
)
def test_adjustments(room, command, expected):
    room.plant(JOSE, (10, 0, 3))
    room.cli(*command, "--reason", "test")
    assert standing(room) == expected


def test_a_set_total_stops_at_the_total_with_the_bonus(room):
    with pytest.raises(PacgradeError, match="between 0 and 20, not 21"):
        room.cli("mark", "hw", JOSE, "--score", 21, "--reason", "test")


def test_the_late_penalty_is_taken_from_the_bonus_too(room):
    room.plant(JOSE, (10, 4, 6), submitted_at=datetime.fromisoformat("2026-10-09T23:59-07:00") + timedelta(hours=1))
    assert standing(room) == (18, 14)


def test_a_whole_problem_or_pool(room):
    text = "title: T\nproblems:\n  q1: sums\n  q2: {use: sums, bonus: true}\n  q3: {pool: [sums, other], bonus: true}\n"
    room.problem("other", SUMS_YAML, SUMS_SOLUTION)
    room.write("problems/assignments/more.yaml", text)
    release = load_assignment(room.course, "more")
    assert (release.points, release.bonus_points) == (3, 15)
    room.edit("problems/assignments/more.yaml", "other], bonus: true", "other]")
    with pytest.raises(AuthorError, match="sums has 3 and a bonus of 3, other has 6"):
        load_assignment(room.course, "more")
    room.problem(
        "other",
        SUMS_YAML.replace("integer, p", "integer, bonus: true, p").replace("number, p", "number, bonus: true, p"),
        SUMS_SOLUTION,
    )
    with pytest.raises(AuthorError, match="'total' is a bonus in one problem of its pool"):
        load_assignment(room.course, "more")
