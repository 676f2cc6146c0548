"""Timed exams, on a clock that the tests set."""

import pytest

from pacgrade.errors import PacgradeError
from site_helpers import ADA, BEN, JSON


def sees_questions(site, browser, student):
    return str(site.room.params("timed", student)["a"]) in browser.get("/a/timed").text


def seconds_left(browser):
    return browser.get("/a/timed/clock").json["seconds_left"]


def test_one_attempt_in_the_window_and_nothing_before_the_start(site, at):
    ada, right = site.student(ADA), site.right("timed", ADA)
    at("08:59:59")
    assert ada.post("/a/timed/start").status_code == 409
    at("09:00")
    assert not sees_questions(site, ada, ADA) and ada.answer("timed", "draft", **right).status_code == 409
    ada.post("/a/timed/start")
    at("09:10")
    ada.post("/a/timed/start")
    assert sees_questions(site, ada, ADA) and seconds_left(ada) == 20 * 60
    assert ada.get("/a/timed/kit.zip").status_code == 404
    assert "answered in the page" in ada.upload("/a/timed/upload", {"timed.py": "q1_total = 1"}).text
    ada.answer("timed", **right)
    assert ada.answer("timed", q1_total="1").status_code == ada.post("/a/timed/start").status_code == 409
    assert "stays over" in site.room.cli("extra-time", "timed", ADA, 5).stdout
    assert not sees_questions(site, ada, ADA) and ada.get("/a/timed/feedback").status_code == 404
    assert site.grade("timed", ADA).score == 6 and len(site.attempts("timed", ADA)) == 1

    at("12:06")
    assert "6 of 6 points" in ada.get("/a/timed/feedback").text
    ben = site.student(BEN)
    assert ben.post("/a/timed/start").status_code == 409 and not sees_questions(site, ben, BEN)


def test_saved_answers_are_handed_in_as_of_the_end_however_late_that_is_noticed(site, at):
    ada, right = site.student(ADA), site.right("timed", ADA)
    at("11:45")
    assert "only 15 minutes" in ada.get("/a/timed").text
    ada.post("/a/timed/start")
    at("12:00:09")
    assert ada.answer("timed", "draft", JSON, q1_total=right["q1_total"]).json["seconds_left"] == 0
    site.settle()
    assert not site.attempts("timed", ADA)
    at("12:00:10")
    assert ada.answer("timed", "draft", JSON, **right).status_code == 409
    at("08:00", "2030-01-13")
    grade = site.grade("timed", ADA)
    assert (grade.score, grade.flags, grade.attempt.submitted_at) == (2, [], "2030-01-10T12:00:00+00:00")
    site.settle()
    assert len(site.attempts("timed", ADA)) == 1


def test_extra_time_lengthens_clock_and_window_and_reopens_an_exam_that_ran_out(site, at):
    ada, right = site.student(ADA), site.right("timed", ADA)
    at("11:30")
    ada.post("/a/timed/start")
    ada.answer("timed", "draft", q1_total=right["q1_total"])
    at("12:00:30")
    assert site.grade("timed", ADA).score == 2
    fields = {"student": f"{ADA}@example.edu", "minutes": "15"}
    assert site.staff("sam", "ta").post("/manage/a/timed/extra-time", fields).status_code == 403
    assert "45 minutes" in site.staff("prof", "instructor").post("/manage/a/timed/extra-time", fields).text
    at("12:10")
    assert seconds_left(ada) == 300 and right["q1_total"] in ada.get("/a/timed").text
    with pytest.raises(PacgradeError, match="Can still earn marks until 2030-01-10 12:15"):
        site.room.cli("publish", "timed")
    ada.answer("timed", "draft", q1_line=right["q1_line"])
    at("12:16")
    grade = site.grade("timed", ADA)
    assert (grade.score, grade.flags) == (5, [])


def test_late_days_do_not_keep_an_exam_open_and_it_has_no_kits_to_send(site, at):
    site.room.write("course.yaml", "late_days: 3\n")
    at("12:01")
    site.room.cli("publish", "timed")
    with pytest.raises(PacgradeError, match="only on the course site"):
        site.room.cli("distribute", "timed", "--to", "links")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("timed: {minutes: 5}\ndue: 2030-01-10", "needs `opens` and `due`"),
        ("opens: 2030-01-11\ndue: 2030-01-10", "must open before it is due"),
        ("opens: 2030-01-10\ndue: 2030-01-10\ntimed: {minutes: 5}\nfeedback: verdicts", "one attempt"),
    ],
)
def test_settings_that_cannot_hold_are_refused(room, settings, cause):
    with pytest.raises(PacgradeError, match=cause):
        room.sums(f"timezone: UTC\n{settings}\n").release("hw", ADA)
