"""What commands say of grades that they move elsewhere, and what `status` asks for next."""

import re

import pytest

from lms_helpers import JOSE, THAO, ZOE
from pacgrade.cli.summaries import show_scores
from pacgrade.gradebook.grades import Grade


def knock_on(done):
    return re.findall(r"(\w+), in (hw\d) +(\S+) +(\S+)", done.stdout)


def post(term, name, *options):
    return term.cli("export", name, "--to", "canvas", "--late-penalty", "pacgrade", *options)


def to_post_again(term):
    return dict(re.findall(r"(hw\d): (\d+) with a grade that has changed", term.cli("status").stdout))


@pytest.mark.parametrize(
    "command", [("extend", JOSE, "2026-10-09"), ("excuse", JOSE), ("submitted", JOSE, "2026-10-01"), ("dismiss", 1)]
)
def test_free_days_that_come_back_are_listed_as_a_move(term, command):
    term.hand_in("hw1", JOSE, days=2)
    term.hand_in("hw3", JOSE, days=2)
    assert knock_on(term.cli(command[0], "hw1", *command[1:])) == [(JOSE, "hw3", "16", "20")]


def test_grading_an_earlier_assignment_lists_and_unposts_what_it_moves(term):
    term.hand_in("hw2", JOSE, days=2)
    term.hand_in("hw2", ZOE)
    post(term, "hw2")
    assert to_post_again(term) == {}
    head = "Identifier,Full name,ID number,Status,Grade,Last modified (submission)"
    late = 'Submitted for grading - 1 hours 1 mins late,,"Thursday, 8 October 2026, 1:00 AM"'
    term.write("in/sheet.csv", f"{head}\nParticipant 1,J,{JOSE},{late}\n")
    term.zip("in/all.zip", {"J_1_assignsubmission_file/hw1.py": "q1_total = 0"})
    for options in (["--dry-run"], []):
        assert knock_on(term.cli("grade", "hw1", "in/all.zip", *options)) == [(JOSE, "hw2", "20", "18")]
    assert to_post_again(term) == to_post_again(term) == {"hw2": "1"}
    post(term, "hw2")
    assert to_post_again(term) == {}


def test_status_follows_every_change_to_a_posted_grade(term):
    term.hand_in("hw1", JOSE, days=2)
    term.hand_in("hw1", ZOE, None)
    post(term, "hw1")
    for change in [
        lambda: term.cli("mark", "hw1", ZOE, "q1_total", "--score", 7),
        lambda: term.edit("course.yaml", "late_days: 2", "late_days: 1"),
        lambda: term.cli("excuse", "hw1", THAO),
        lambda: term.cli("dismiss", "hw1", 1),
    ]:
        assert to_post_again(term) == {}
        change()
        assert to_post_again(term) == {"hw1": "1"}
        said = post(term, "hw1").stderr
    assert f"correct it in Canvas (1): {JOSE}" in said and to_post_again(term) == {}


def test_status_leads_from_the_kits_to_the_feedback(term, monkeypatch):
    def step():
        return term.cli("status").stdout.rpartition("Next: pacgrade ")[2].strip()

    monkeypatch.setenv("PACGRADE_NOW", "2026-10-01T00:00+00:00")
    assert step() == "distribute hw1"
    term.cli("distribute", "hw1", "--url", "https://example.edu/hw1")
    assert step() == "grade hw1 DOWNLOAD"
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-01T00:00+00:00")
    term.hand_in("hw1", JOSE)
    for expected in ("export hw1 --to canvas", "publish hw1", "export hw1 --to feedback"):
        assert step() == expected
        term.cli(*expected.split())
    assert step() == "grade hw2 DOWNLOAD"


def test_an_extension_after_publishing_says_what_becomes_of_the_upload(term):
    term.hand_in("hw1", JOSE)
    assert "held" not in term.cli("extend", "hw2", THAO, "2026-12-10").stdout
    term.cli("publish", "hw1")
    said = term.cli("extend", "hw1", THAO, "2026-12-10").stdout
    assert "solutions of hw1 are published. Once they reach anyone" in said and "will be held" in said
    said = term.cli("distribute", "hw1", "--feedback").stderr
    assert re.search(f"have solutions, so any new upload will be held.*{THAO}", said)
    assert "has gone out" in term.cli("extend", "hw1", THAO, "2026-12-11").stdout


def status(term):
    return term.cli("status").stdout


def add(term, name, *options, due=""):
    text = f"title: {name}\nspares: 0\n" + f"due: {due}\n" * bool(due)
    text += "problems:\n  q1: {use: sums, parts: [total], points: {total: 20}}\n"
    term.write(f"problems/assignments/{name}.yaml", text)
    term.edit("course.yaml", "hw1, hw2, hw3", name)
    term.cli("release", name, *options)


def only(term, *students):
    return "--roster", term.write("some.csv", "\n".join(["id", *students, ""])), "--only"


def download(term, name):
    return term.cli("grade", name, term.zip("all.zip", {f"{who}/{name}.py": "q1_total = 0" for who in (JOSE, ZOE)}))


def test_students_who_are_excused_and_have_no_kit_are_posted_once(term):
    add(term, "extra", *only(term, JOSE))
    term.cli("mark", "extra", JOSE, "--score", 7)
    rows = [line.split(",") for line in post(term, "extra").stdout.splitlines()]
    assert sorted(row[-1] for row in rows[2:]) == ["7"] and "has changed" not in status(term)
    term.write("sheet.csv", f"Identifier,Full name,ID number,Grade,Maximum Grade\nParticipant 1,J,{JOSE},,20\n")
    term.cli("release", "extra", "--roster", "sheet.csv")
    assert "exclude their grades in Moodle (5)" in term.cli("export", "extra", "--to", "moodle").stderr
    assert "has changed" not in status(term)


def test_a_make_up_does_not_excuse_over_the_grades_in_its_column(term):
    add(term, "extra", *only(term, JOSE))
    term.cli("mark", "extra", JOSE, "--score", 7)
    head = "Student,ID,SIS User ID,SIS Login ID,Section,Exam (77)\n    Points Possible,,,,,20\n"
    with term.book() as book:
        number = book.value("SELECT number FROM sheet_rows WHERE student = ?", ZOE)
    term.cli("roster", term.write("canvas.csv", f"{head}Z,{number},{ZOE},,,\n"))  # from before the exam's grades
    done = post(term, "extra", "--column", "Exam")
    assert ",EX" not in done.stdout and "any grade of theirs in that column stays (5)" in done.stderr


def test_an_excused_late_add_with_no_kit_is_excused_on_canvas(term):
    add(term, "extra")
    head = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    term.cli("roster", term.write("canvas.csv", f"{head}Newt,9901,new1,,\n"))
    term.cli("excuse", "extra", "new1")
    [row] = [line for line in post(term, "extra").stdout.splitlines() if "new1" in line]
    assert row.endswith(",EX")


def test_with_no_due_date_a_late_add_has_no_zero_until_work_is_graded_again(term):
    add(term, "quiz")
    assert "pacgrade distribute quiz" in status(term)
    term.cli("distribute", "quiz")
    download(term, "quiz")
    term.cli("publish", "quiz")
    term.cli("release", "quiz", "--roster", term.write("late.csv", "id,name\nnew1,Newt\nnew2,Nell\n"))
    term.cli("mark", "quiz", "new2", "--score", 10)
    grades = term.term()
    assert [grades[who][1:3] for who in ("new1", "new2", THAO)] == [("pending", None), ("final", 50), ("final", 0)]
    assert "since they got their kit (1): new1" in post(term, "quiz", "--missing-zero").stderr
    assert re.search("quiz: 1 .*packed +pacgrade distribute quiz", status(term))
    term.cli("distribute", "quiz")
    assert re.search("quiz: 1 whose kit is newer.* grade quiz DOWNLOAD", said := status(term)) and "packed" not in said
    download(term, "quiz")
    assert term.term()["new1"][1:3] == ("final", 0) and "whose kit" not in status(term)


def test_there_is_a_way_out_when_nobody_hands_in(term):
    way_out = "pacgrade mark hw1 STUDENT --score 0"
    assert way_out in status(term) and way_out in term.cli("grades").stderr
    term.cli("mark", "hw1", JOSE, "--score", 0)
    assert term.term()[ZOE].assignments["hw1"][:2] == ("missing", 0)
    post(term, "hw1")
    term.cli("publish", "hw1")
    term.cli("export", "hw1", "--to", "feedback")
    assert not re.search(r"pacgrade \w+ hw1", status(term))


def test_free_days_do_not_keep_open_what_has_no_late_policy(term, monkeypatch):
    add(term, "quiz", due="2026-12-05")
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-05T23:59-05:00")
    assert "quiz        due 2026-12-05" in status(term)
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-06T00:01-05:00")
    assert re.search("quiz +closed", status(term))
    term.cli("publish", "quiz")


def test_status_asks_for_feedback_again_after_new_work_or_a_changed_mark(term):
    def owed():
        return re.findall(r"hw1: (\d+) with a grade that is newer than their feedback", status(term))

    term.hand_in("hw1", JOSE, 12.3)
    term.cli("publish", "hw1")
    for change in [
        lambda: term.hand_in("hw1", ZOE),
        lambda: term.cli("mark", "hw1", JOSE, "q1_total", "--score", 7),
        lambda: term.cli("mark", "hw1", JOSE, "q1_total", "--comment", "See me."),
        lambda: term.cli("submitted", "hw1", ZOE, "2026-10-11"),
    ]:
        term.cli("export", "hw1", "--to", "feedback")
        assert owed() == []
        change()
        assert owed() == owed() == ["1"]


@pytest.mark.parametrize("platform", ["canvas", "gradescope", "site"])
def test_status_asks_to_pack_the_kit_of_a_late_add_with_an_extension(term, platform):
    term.cli("distribute", "hw1")
    term.hand_in("hw1", JOSE, platform=platform)
    term.cli("release", "hw1", "--roster", term.write("late.csv", "id,name\nnew1,Newt\n"))
    assert "distribute" not in status(term)
    term.cli("extend", "hw1", "new1", "2026-12-10")
    assert ("Next: pacgrade distribute hw1" in status(term)) == (platform == "canvas")
    term.cli("distribute", "hw1")
    assert "distribute" not in status(term)


def test_a_make_up_that_is_named_as_one_after_its_release_stays_restricted(term):
    add(term, "extra", *only(term, JOSE))
    with term.book() as book:  # as in a course that format 1 stored
        book.run("DELETE FROM meta WHERE key LIKE 'only for some%'")
    term.cli("release", "extra", *only(term, JOSE))
    assert term.release("extra", "new1").added == []


def test_adding_to_a_make_up_says_nothing_of_those_who_have_it(term):
    add(term, "extra", *only(term, JOSE))
    assert "still counts" not in term.cli("release", "extra", *only(term, ZOE)).stdout


def test_a_status_is_not_out_of_anything(capsys):
    show_scores([Grade("a", 10, "excused"), Grade("b", 10), Grade("c", 10, "graded", 8, 1)])
    assert capsys.readouterr().out.splitlines() == ["a: excused", "b: missing", "c: 7 of 10"]
