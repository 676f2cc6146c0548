"""Nobody is taken for absent while the scans may hold their work."""

import json

from pacgrade.gradebook.marks import set_mark
from pacgrade.gradebook.releases import spare_variants, variants_of
from pacgrade.gradebook.scans import Place
from pacgrade.paper.entry import enter_answers
from pacgrade.paper.exam import print_single
from pacgrade.paper.scanned import claim_spare, move_scan, survey

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Midterm (11)\n    Points Possible,,,,,8\n" + "".join(
    f'"Up, {who}",{at},{who},{who}@example.edu,A,\n' for at, who in enumerate(("ann", "bob", "cy"), 100)
)


def test_a_paper_waits_for_its_missing_page_even_if_the_rest_is_empty(exam):
    exam.scan(exam.sheet("ann", 1).grey)
    assert exam.grade("ann").status == "pending"
    assert "1 student with a page that has not been scanned" in exam.room.run("status").stdout
    assert "a page has not been scanned" in exam.room.run("export", "mid", "--to", "csv").stderr
    exam.scan(exam.sheet("ann").grey)
    assert (exam.grade("ann").status, survey(exam.book, exam.release).unused) == ("missing", [exam.code("ann")])
    exam.scan(exam.written("ann"))
    assert (exam.grade("ann").status, exam.grade("ann").flags) == ("pending", [])


def test_a_missing_page_stops_waiting_once_its_answers_are_typed(exam):
    exam.scan(exam.sheet("ann", 1).grey)
    cells = dict.fromkeys(exam.release.part_points, "-") | {"q1_total": exam.key("ann", "q1_total")}
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), cells)
    assert (exam.grade("ann").score, exam.grade("ann").flags) == (2, [])


def test_an_empty_make_up_that_comes_page_by_page_leaves_the_first_paper(exam):
    exam.scan(exam.written("bob"))
    for part in ("q1_total", "q1_share", "q1_why"):
        set_mark(exam.book, exam.release, "bob", part, 1)
    print_single(exam.room.course, "mid", "bob", make_up=True)
    code = variants_of(exam.book, "mid", "bob")[1].code
    exam.scan(exam.sheet(code, 1).grey)
    assert exam.grade("bob").status == "pending"
    exam.scan(exam.sheet(code).grey)
    assert (exam.grade("bob").score, exam.grade("bob").flags) == (4, [])


def test_nobody_gets_a_zero_while_a_spare_or_a_page_is_nobodys(exam):
    room, spare = exam.room, min(spare_variants(exam.book, "mid"))
    zeros = ("export", "mid", "--to", "canvas", "--missing-zero")
    room.run("roster", room.write("canvas.csv", CANVAS).name)
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {"q1_why": "-"})
    room.run("publish", "mid", "--anyway")
    exam.scan(exam.written(spare), exam.written("bob")[140:-130])
    assert "1 scanned spare with no student" in room.run("status").stdout
    assert "1 unclaimed spare and 1 unreadable page" in room.run("export", "mid", "--to", "csv").stderr
    assert "1 unclaimed spare" in room.run(*zeros, ok=False).stderr
    course = json.loads(room.run("grades", "--to", "json").stdout)
    assert [row["status"] for row in course if row["student"] != "ann"] == ["held"] * 2
    claim_spare(exam.book, exam.release, spare, "cy")
    assert "have 1 unreadable page" in room.run(*zeros, ok=False).stderr
    move_scan(exam.book, exam.release, survey(exam.book, exam.release).unreadable[0], Place(set_aside=True))
    assert [line[-2:] for line in room.run(*zeros).stdout.splitlines() if "bob" in line] == [",0"]
