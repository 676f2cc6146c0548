"""Drafts, hand-ins, receipts and feedback, as a student meets them."""

import io
import threading
import zipfile

import pytest

from pacgrade.gradebook.drafts import load_draft
from pacgrade.gradebook.shown import showings
from pacgrade.gradebook.teams import set_teams
from pacgrade.site import limits, work
from pacgrade.site import running as site_running
from pacgrade.site.workers import Busy
from site_helpers import ADA, BEN, JSON, running
from web_helpers import HOSTILE


def test_the_page_and_the_kit_give_the_same_grade_and_marks_wait_for_the_deadline(site, at):
    ada, ben, right = site.student(ADA), site.student(BEN), site.right("hw", ADA)
    assert "Handed in" in ada.answer("hw", **right | {"q1_share": "2"}).text
    kit = zipfile.ZipFile(io.BytesIO(ben.get("/a/hw/kit.zip").data))
    own = site.right("hw", BEN)
    script = f"{kit.read('hw/hw.py').decode()}\nq1_total = {own['q1_total']}\nq1_share = 2\n{own['q1_line']}\n"
    ben.upload("/a/hw/upload", {"../work/hw.py": script})
    assert [site.grade("hw", student).score for student in (ADA, BEN)] == [5, 5]
    assert site.book.files(site.attempts("hw", BEN)[0].upload) == {"hw.py": script.encode()}
    assert "3 of 3 public checks pass" in ada.get("/a/hw/receipt/1").text

    at("23:00", "2030-01-11")  # her late day
    assert ada.get("/a/hw/feedback").status_code == 404
    assert "<b>5</b>" not in (home := ada.get("/").text) and "None yet" in home
    assert not showings(site.book, "hw")
    at("00:00", "2030-01-12")
    assert "<b>5</b> of 6" in (home := ada.get("/").text) and "83.33%" in home
    assert [showing[:2] for showing in showings(site.book, "hw")] == [(ADA, "verdicts")]
    assert "Not correct" in (page := ada.get("/a/hw/feedback").text) and "Worked solution" not in page
    assert "Hand-in closed at 2030-01-11 23:59 UTC" in ada.answer("hw", **right).text

    site.room.cli("extend", "hw", ADA, "2030-01-20")
    assert "does not count until they accept it" in ada.answer("hw", **right).text
    assert site.grade("hw", ADA).score == 5
    ben.upload("/a/hw/upload", {"hw.py": script})
    assert len(site.attempts("hw", BEN)) == 1


def test_a_late_hand_in_loses_its_share_and_counts_for_the_team(site, at):
    set_teams(site.book, "hw", {ADA: "pair", BEN: "pair"})
    at("00:00", "2030-01-11")
    assert "1 day late" in site.student(ADA).answer("hw", **site.right("hw", ADA)).text
    assert [site.grade("hw", student).score for student in (ADA, BEN)] == [5.4, 5.4]
    assert "Handed in" in site.student(BEN).get("/a/hw").text


def test_with_no_due_date_marks_wait_until_staff_publish(site):
    ada = site.student(ADA)
    ada.answer("undated", **site.right("undated", ADA))
    assert site.grade("undated", ADA).score == 6
    assert ada.get("/a/undated/feedback").status_code == 404
    assert "None yet" in ada.get("/").text
    site.staff("prof", "instructor").post("/manage/a/undated/publish")
    assert "Worked solution" in ada.get("/a/undated/feedback").text
    assert ada.answer("undated", q1_total="1").status_code == 409


@pytest.mark.parametrize("first", ["right", "wrong"])
def test_a_blank_hand_in_neither_replaces_work_nor_tells_whether_it_scored(site, first):
    ada = site.student(ADA)
    ada.answer("hw", q1_total=site.right("hw", ADA)["q1_total"] if first == "right" else "1")
    site.settle()
    ada.answer("hw", q1_total="")
    assert site.grade("hw", ADA).attempt.id == 1
    assert "It has no answers, so it does not replace" in ada.get("/a/hw/receipt/2").text


def test_drafts_merge_by_part_stay_text_and_outlast_a_restart(course, at):
    with running(course) as site:
        ada = site.student(ADA)
        ada.answer("hw", "draft", JSON, q1_total=HOSTILE, q1_share="1")
        ada.answer("hw", "draft", JSON, q1_line=f"</textarea>{HOSTILE}", q1_share="2", q9_other="3")
        refused = ada.answer("hw", "draft", JSON, q1_share="9" * 20_001)
        assert refused.status_code == 400 and "20,000" in refused.json["message"]
    with running(course) as site:
        assert load_draft(site.book, "hw", ADA) == {
            "q1_total": HOSTILE,
            "q1_share": "2",
            "q1_line": f"</textarea>{HOSTILE}",
        }
        page = site.student(ADA).get("/a/hw").text
        assert "Draft, not handed in" in page and page.count("&lt;script&gt;alert") == 2 and "<script>" not in page
        assert not site.attempts("hw", ADA)


def test_a_hand_in_that_a_stop_left_ungraded_is_graded_after_it(course, at, monkeypatch):
    with running(course) as site:
        monkeypatch.setattr(site.work.runner, "grade", lambda *_: None)
        assert "safely stored" in site.student(ADA).answer("hw", **site.right("hw", ADA)).text
    with running(course) as site:
        assert site.grade("hw", ADA).score == 6


def test_bad_uploads_are_refused_by_name_and_a_wrong_file_replaces_nothing(site, monkeypatch):
    ada, path = site.student(ADA), "/a/hw/upload"
    assert "choose a file" in ada.upload(path, {}).text
    assert "not a readable zip" in ada.upload(path, {"hw.zip": "text"}).text
    assert "over the limit of 16 MB" in ada.upload(path, {"hw.py": b"#" * (16 << 20)}).text
    assert not site.attempts("hw", ADA)
    ada.answer("hw", **site.right("hw", ADA))
    ada.upload(path, {"hw.py": site.room.key("hw", BEN)})
    assert site.grade("hw", ADA).attempt.id == 1
    assert "names another student" in ada.get("/a/hw/receipt/2").text
    monkeypatch.setattr(work, "MAX_STORED_BYTES", 1 << 20)
    assert "limit of 1 MB in all" in ada.upload(path, {"hw.py": b"#" * (1 << 20)}).text


def test_a_rate_allows_its_burst_and_then_its_pace_to_each_person(monkeypatch):
    rate, now = limits.Rate("hand-ins", 3, 6), [100.0]
    monkeypatch.setattr(limits, "time", type("Stopped", (), {"monotonic": lambda: now[0]}))
    for who in (ADA, ADA, ADA, BEN):
        rate.spend(who)
    with pytest.raises(Busy, match="too many hand-ins. Try again in 10 seconds"):
        rate.spend(ADA)
    now[0] += 10
    rate.spend(ADA)
    with pytest.raises(Busy):
        rate.spend(ADA)


def test_a_receipt_shows_its_checks_while_grading_is_behind(site, monkeypatch):
    monkeypatch.setattr(site_running, "WAIT_SECONDS", 600)
    gate, behind = threading.Event(), site.site.workers._lanes["behind"].pool
    grade = behind.run
    monkeypatch.setattr(behind, "run", lambda *job: gate.wait(600) and grade(*job))
    page = site.student(ADA).answer("hw", **site.right("hw", ADA)).text
    assert "3 of 3 public checks pass" in page and "waits its turn" in page
    gate.set()
    assert site.grade("hw", ADA).score == 6


def test_an_upload_that_only_grading_can_refuse_is_refused_on_its_receipt(site, monkeypatch):
    monkeypatch.setattr(site_running, "WAIT_SECONDS", 600)
    ada = site.student(ADA)
    page = ada.upload("/a/hw/upload", {"hw.py": "q1_total = 1\n", "hw-old.py": "q1_total = 2\n"}).text
    assert "give different answers" in page and "public checks pass" not in page
