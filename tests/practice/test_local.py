"""`pacgrade practice`."""

from urllib.request import ProxyHandler, build_opener

import pytest

from answering_helpers import UPPER, Sheet, practising
from pacgrade.errors import PacgradeError
from web_helpers import Visitor, served


@pytest.fixture
def client(app):
    return Visitor(app).client


def solve(sheet):
    a, b = sheet.param("a"), sheet.param("b")
    assert sheet.says("judge", "total", f"{a + b}").startswith("Correct")
    assert sheet.says("judge", "share", f"{a}/{a + b}").startswith("Correct")
    return sheet.says("judge", "line", f"def q1_line(x):\n    return {a} * x + {b}")


def test_two_clean_rounds_master_a_problem_and_that_is_remembered(every, client):
    first = Sheet(client, "/problem/sums")
    assert first.says("judge", "total", "").startswith("Not answered")
    assert first.says("judge", "total", "twelve").startswith("Could not be read")
    assert solve(first).endswith("1 more to master it.")
    assert "Worked solution" in first.says("solution", "total")
    second = Sheet(client, "/problem/sums")
    assert second.param("a") != first.param("a")
    assert solve(second).endswith("Mastered.")

    with practising(every, "sums", "every") as again:
        later = Visitor(again).client
        assert "1 of 2 mastered" in later.get("/").text
        assert later.get("/next?after=every").location == "/problem/every"
        assert later.get("/problem/vc/intervals").status_code == 404


@pytest.mark.parametrize("slip", [("judge", "total", "1"), ("solution", "share")])
def test_a_wrong_try_or_a_look_at_the_solution_starts_the_count_again(client, slip):
    solve(Sheet(client, "/problem/sums"))
    spoiled = Sheet(client, "/problem/sums")
    spoiled.says(*slip)
    assert solve(spoiled).endswith("Now try it with new numbers.")
    assert solve(Sheet(client, "/problem/sums")).endswith("1 more to master it.")


def test_hint_carried_error_counterexample_and_worked_solution(client):
    sheet = Sheet(client, "/problem/sums")
    a, b = sheet.param("a"), sheet.param("b")
    assert str(a + b) not in sheet.text
    assert "Partly correct 0.5 of 2 points Did you subtract?" in sheet.says("judge", "total", f"{a - b}")
    assert "follows from your earlier answer" in sheet.says(
        "judge", "share", f"{a}/{a + b + 50}", total=f"{a + b + 50}"
    )
    assert f'value="{a}/{a + b + 50}"' in Sheet(client, "/problem/sums").text
    assert f"It is {a} + {b} = {a + b}." in sheet.says("solution", "total")

    sheet = Sheet(client, "/problem/every")
    refuted = sheet.post("judge", "upper", "def q1_upper(points):\n    return [1, -1, 1]").json["html"]
    assert "gives that labelling" in refuted and "<svg" in refuted
    assert "Because it is so." in sheet.says("judge", "why", "No idea.")


def test_code_is_checked_and_proved(client):
    sheet = Sheet(client, "/problem/every")
    assert "Line 3 of q1_line: NameError" in sheet.says("check", "line", "def q1_line(x):\n    y = x\n    return z")
    assert sheet.says("prove", "upper", UPPER).startswith("Proved")
    hidden = UPPER.replace("    middle", "    if points == [123457, 7, 99]:\n        return [1, 1, 1]\n    middle", 1)
    assert sheet.says("judge", "upper", hidden).startswith("Correct")
    assert sheet.says("prove", "upper", hidden).startswith("Refuted")
    assert sheet.post("prove", "line").json == {"message": "Only an upper bound can be proved."}


def test_a_page_whose_numbers_were_replaced_is_not_judged_on_the_new_ones(client):
    old = Sheet(client, "/problem/sums")
    assert old.post("again", "total").status_code == 303
    assert Sheet(client, "/problem/sums").param("a") != old.param("a")
    assert "new numbers in another tab" in old.post("judge", "total", "1").json["message"]


def test_a_damaged_record_is_started_afresh(every, client):
    every.write("memory/sums.json", '{"round": ')
    assert solve(Sheet(client, "/problem/sums")).endswith("1 more to master it.")


def test_an_unknown_name_is_refused_with_the_nearest(every):
    with pytest.raises(PacgradeError, match=r"'vc/interval'.*vc/intervals"), practising(every, "vc/interval"):
        pass


def test_the_command_needs_no_course_and_no_confinement(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_PRACTICE", str(tmp_path / "memory"))
    monkeypatch.setenv("PACGRADE_SANDBOX", "portable")
    with served(tmp_path, "practice", "vc/rays") as address:
        problem = address.replace("/?", "/problem/vc/rays?")
        assert b'data-widget="board"' in build_opener(ProxyHandler({})).open(problem).read()
    assert [path.name for path in tmp_path.iterdir()] == ["memory"]
