"""The review pages, through Flask's test client."""

import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from lms_helpers import Room
from pacgrade.gradebook.criteria import criteria_of
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.live import LiveGrades
from pacgrade.gradebook.marks import mark_of
from pacgrade.gradebook.releases import load_release, spare_variants, variants_of
from pacgrade.gradebook.students import Student
from pacgrade.marking.names import without_name
from pacgrade.web import site
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import ADA, BEN, CHO, DEV, EVE, NAMES, PROOF, Visitor, resubmit, site_with_review, upload_number, work

MARKING = f"/hw/mark/{PROOF}"


def listed(ta, query):
    return re.findall(r"/student\?id=(\w+)", ta.get(f"/hw/?{query}").text)


def test_search_filters_order_and_paging(ta, graded, monkeypatch):
    assert listed(ta, "") == [ADA, BEN, CHO, DEV, EVE]
    assert listed(ta, "q=madeup,+ADA") == listed(ta, f"q={graded.grade_of(ADA).variant.lower()}") == [ADA]
    assert listed(ta, "status=held") == listed(ta, "flagged=on") == [CHO]
    assert listed(ta, "section=B&status=missing") == [DEV]
    assert listed(ta, "part=q1_total") == [BEN, EVE]
    assert listed(ta, "part=q1_total&verdict=correct") == [ADA]
    assert listed(ta, "status=pending&sort=-score")[0] == listed(ta, "status=pending&sort=score")[-1] == ADA
    monkeypatch.setattr(site, "PAGE_SIZE", 2)
    assert [listed(ta, f"page={page}") for page in (2, 99, "x")] == [[CHO, DEV], [EVE], [ADA, BEN]]


def test_live_grades_follow_every_kind_of_change(graded):
    changes = [
        lambda: graded.cli("mark", "hw", ADA, PROOF, "--score", "3", "--reason", "r"),
        lambda: graded.cli("excuse", "hw", BEN, "--reason", "r"),
        lambda: graded.cli("submitted", "hw", ADA, "2099-01-03 12:00", "--reason", "r"),
        lambda: graded.cli("extend", "hw", ADA, "2099-01-05", "--reason", "r"),
        lambda: graded.cli("drop", "hw", "q1_total", "--reason", "r"),
        lambda: graded.cli("give", "hw", "q1_total", "--reason", "r"),
        lambda: graded.cli("dismiss", "hw", upload_number(graded, CHO)),
        lambda: resubmit(graded, ADA, hw=work(graded, ADA, "Another proof.")),
        lambda: graded.enrol(f"id,name,email\n{ADA},Ada,{ADA}@example.edu\n", drop=True),
    ]
    (graded.course.out("hw") / "staff" / "autograder.zip").unlink()
    with graded.book() as book:
        live = LiveGrades(book, "hw")
        live.refresh()
        for change in changes:
            before = list(live.grades.values())
            change()
            live.refresh()
            assert before != list(live.grades.values()) == class_grades(book, load_release(book, "hw"))


def test_a_students_page_sets_answer_beside_key(ta, graded):
    params = graded.params("hw", BEN)
    total = int(params["a"] + params["b"])
    text = ta.get(f"/hw/student?id={BEN}").text
    assert re.search(rf"<pre>{total + 1}</pre>\s*</div>\s*<div><p class=\"label\">Key</p>.*{total}", text)
    assert f"def q1_line(x):\n    return {int(params['a'])} * x" in text
    assert all(ta.get(f"/hw/student?id={student}") for student in NAMES)


@pytest.mark.parametrize(
    "score, reason, cause",
    [
        ("9", "typed", "between 0 and 2"),
        ("nan", "typed", "between"),
        ("x", "typed", "not a number"),
        ("2", "", "reason"),
    ],
)
def test_a_refused_override_keeps_what_was_typed(ta, graded, score, reason, cause):
    send = ta.form(f"/hw/student?id={BEN}", "mark q1_total")
    response = send(part="q1_total", score=score, reason=reason, comment="A long comment")
    assert response.status_code == 409 and cause in response.text
    assert ">A long comment</textarea>" in response.text and f'value="{score}"' in response.text
    assert graded.grade_of(BEN).parts["q1_total"][:3] == (0, 2, "wrong")


def test_the_total_extensions_and_excusals_can_be_set_and_undone(ta, graded):
    page = f"/hw/student?id={DEV}"
    ta.form(page, "mark ")(score="7.5", reason="oral exam")
    assert "read two ways" in ta.form(page, "extension")(until="3/4/2099", reason="ill").text
    assert "pacgrade release hw" in ta.form(page, "extension")(until="2099-03-04", reason="ill").text
    assert (graded.grade_of(DEV).score, f"{graded.grade_of(DEV).due:%F %R}") == (7.5, "2099-03-04 23:59")
    assert "oral exam" in ta.form(page, "excusal")(reason="ill").text
    assert graded.grade_of(DEV).status == "excused"
    for form in ("mark ", "extension", "excusal"):
        ta.form(page, form)(undo="1")
    assert (graded.grade_of(DEV).status, graded.grade_of(DEV).due.month) == ("missing", 1)


@pytest.mark.parametrize("page, form", [(MARKING, "mark"), (f"/hw/student?id={ADA}", f"mark {PROOF}")])
def test_a_mark_on_what_has_since_changed_is_refused(ta, graded, page, form):
    fields = {"part": PROOF, "score": "4", "reason": "r", "comment": "Well argued"}
    send = ta.form(page, form)
    resubmit(graded, ADA, hw=work(graded, ADA, "A different proof."))
    response = send(**fields)
    assert all(text in response.text for text in ("the answer changed", "A different proof.", ">Well argued<"))
    assert graded.grade_of(ADA).status == "pending"

    send = ta.form(page, form)
    graded.run("mark", "hw", ADA, PROOF, "--score", "1", "--reason", "r", env={"PACGRADE_USER": "colleague"})
    response = send(**fields)
    assert "colleague marked it" in response.text and ">Well argued<" in response.text
    assert graded.grade_of(ADA).parts[PROOF].score == 1

    ta.form(response.request.url, form)(**fields)
    assert graded.grade_of(ADA).parts[PROOF].score == 4


def test_a_changed_answer_returns_to_the_pile(ta, graded):
    for _ in (ADA, BEN, EVE):
        response = ta.form(MARKING, "mark")(ticked=["Factorises"])
    assert "3 of 3 marked" in response.text
    resubmit(graded, BEN, hw=work(graded, BEN, "A better proof."))
    text = ta.get(MARKING).text
    assert "2 of 3 marked" in text and "A better proof." in text and "changed after it was marked" in text


def test_criteria_are_reused_and_stay_while_a_mark_has_them(ta, graded):
    assert "tick a criterion" in ta.form(MARKING, "mark")().text
    for text in ("Sloppy", "Unused"):
        ta.form(MARKING, "mark")(add="1", criterion=text, points="-1.5")
    assert "already" in ta.form(MARKING, "mark")(add="1", criterion="Factorises", points="1").text
    ta.form(MARKING, "mark")(ticked=["Says that one factor is even", "Sloppy"])
    ta.form(MARKING, "mark")(ticked=["Factorises", "Sloppy"])
    assert [graded.grade_of(student).parts[PROOF].score for student in (ADA, BEN)] == [1.5, 0]
    assert "ticked in 2 marks" in ta.form(f"{MARKING}/criterion?text=Sloppy", "criterion")(remove="1").text
    ta.form(f"{MARKING}/criterion?text=Unused", "criterion")(remove="1")
    assert "left the rubric" in ta.form(MARKING, "mark")(ticked=["Unused"]).text
    with graded.book() as book:
        assert criteria_of(book, load_release(book, "hw"), PROOF) == {"Sloppy": -1.5}


def test_hidden_names_are_in_no_page_or_address(ta, graded):
    assert ADA in ta.get(MARKING).text
    pages = [ta.get("/hw/mark?names=hide"), ta.get(MARKING), ta.form(MARKING, "mark")(score="99")]
    pages += [ta.form(MARKING, "mark")(score="2") for _ in (ADA, BEN, EVE)]
    seen = "".join(page.text + page.request.url for page in pages)
    assert "[hidden] ([hidden])" in seen and "3 of 3 marked" in seen
    assert not [sign for sign in (*NAMES, "Madeup", graded.grade_of(ADA).variant) if sign in seen]


def test_an_upload_is_dismissed_restored_and_graded_on_a_classmates_variant(ta, graded):
    page = f"/hw/upload/{upload_number(graded, CHO)}"
    stale = ta.form(page, "settle")
    ta.form(page, "settle")(action="dismiss")
    assert stale(student=CHO, variant=ADA).status_code == 409
    assert graded.grade_of(CHO).status == "missing"
    ta.form(page, "settle")(action="restore")
    assert "still held" in ta.form(page, "settle")(action="assign", student=CHO).text
    ta.form(page, "settle")(action="assign", student=CHO, variant=ADA, file="hw.py")
    assert graded.grade_of(CHO).raw_score == 6
    ta.form(page, "settle")(action="unassign")
    assert graded.grade_of(CHO).status == "held"


def test_paper_answers_go_through_the_judge(room):
    room.sums()
    room.write(
        "problems/assignments/hw.yaml", "title: Q\nspares: 1\nproblems:\n  q1: {use: sums, parts: [total, share]}"
    )
    room.release("hw", ADA, BEN)
    a, b = (int(room.params("hw", ADA)[name]) for name in "ab")
    room = Room(room.root)
    with room.book() as book:
        ta = Visitor(review_app(ReviewState(room.course, book)))
        code, spare = variants_of(book, "hw", ADA)[0].code, next(iter(spare_variants(book, "hw")))
        page = f"/hw/paper?code={code.lower()}"
        stale = ta.form(page, "paper")
        assert "cannot be read" in ta.form(page, "paper")(q1_total=str(a + b), q1_share="half?").text
        assert room.grade_of(ADA).status == "pending"
        refused = stale(q1_total="17")
        assert refused.status_code == 409 and 'value="17"' in refused.text
        ta.form(page, "paper")(q1_total=str(a + b), q1_share=f"{a}/{a + b}")
        assert room.grade_of(ADA).score == 3
        assert f"typed q1_share from the paper {code}" in ta.get(f"/hw/student?id={ADA}").text
        assert f"belongs to {ADA}" in ta.client.get(f"{page}&student={BEN}").text
        assert "needs the id" in ta.client.get(f"/hw/paper?code={spare}").text
        ta.form(f"/hw/paper?code={spare}&student={BEN}", "paper")(q1_total="1")
        assert (room.grade_of(BEN).variant, room.grade_of(BEN).score) == (spare, 0)


def test_marks_made_in_a_packet_come_back(graded, tmp_path):
    graded.cli("packet", "hw", "sam")
    zipfile.ZipFile(next(graded.root.rglob("hw-sam.zip"))).extractall(tmp_path)
    packet = Room(tmp_path / "hw-sam")
    with packet.book() as book:
        ta = Visitor(review_app(ReviewState(packet.course, book, trusted=True)))
        ta.form(MARKING, "mark")(add="1", criterion="Neat", points="0.5")
        ta.form(MARKING, "mark")(ticked=["Factorises", "Neat"])
        ta.form(f"/hw/upload/{upload_number(packet, 'final version')}", "settle")(action="assign", student=DEV)
    graded.cli("merge", packet.root)
    assert (graded.grade_of(ADA).score, graded.grade_of(DEV).raw_score) == (7.5, 6)


def test_nothing_is_saved_into_a_gradebook_that_was_moved_away(ta, graded):
    send = ta.form(MARKING, "mark")
    graded.course.state.rename(graded.root / "old")
    shutil.copytree(graded.root / "old", graded.course.state)
    assert "moved or replaced" in send(score="4").text


def test_assigning_runs_no_code_that_cannot_be_confined(graded, monkeypatch):
    monkeypatch.setenv("PACGRADE_SANDBOX", "portable")
    with graded.book() as book:
        ta = Visitor(review_app(ReviewState(graded.course, book)))
        text = ta.form(f"/hw/upload/{upload_number(graded, 'final version')}", "settle")(
            action="assign", student=DEV
        ).text
        assert "not graded yet" in text and "--trust-submissions" in text
        assert "not graded yet" in ta.get("/hw/held").text
    assert graded.grade_of(DEV).status == "held"


def test_the_table_shows_a_save_and_its_undoing_by_a_command(ta, graded):
    ta.form(f"/hw/student?id={BEN}", "mark ")(score="5", reason="r")
    assert listed(ta, "status=graded") == [BEN]
    graded.cli("mark", "hw", BEN, "--undo")
    assert listed(ta, "status=graded") == []


def test_a_criterion_is_edited_and_its_marks_are_found_and_follow(ta, graded):
    ta.form(MARKING, "mark")(add="1", criterion="No $n^2$ case", points="-0.5")
    ta.form(MARKING, "mark")(ticked=["Says that one factor is even", "No $n^2$ case"])
    ta.form(MARKING, "mark")(ticked=["Factorises"])
    page = f"{MARKING}/criterion?text=No $n^2$ case"
    text, stale = ta.get(page).text, ta.form(page, "criterion")
    assert "<msup>" in text and NAMES[ADA] in text and NAMES[BEN] not in text
    ta.form(page, "criterion")(criterion="No $n^2$ case", points="-1")
    assert stale(criterion="No $n^2$ case", points="-2").status_code == 409
    assert "Ticked in 1 mark<" in ta.form(page, "criterion")(criterion="A case is missing", points="-1").text
    assert [graded.grade_of(student).parts[PROOF].score for student in (ADA, BEN)] == [2, 1]

    text = ta.get(f"/hw/student?id={ADA}").text
    rubric = [
        (tone, re.sub("<.*?>|\n", "", row))
        for tone, row in re.findall(r'"tick (\w+)">(.*?</div>.*?)</div>', text, re.S)
    ]
    expected = [
        ("muted", "○Factorises0 of 1"),
        ("good", "✓Says that one factor is even+3"),
        ("bad", "✗A case is missing−1"),
    ]
    assert rubric == expected and "Awaiting a mark" not in text


def test_forms_show_a_marks_share_once_the_part_is_worth_more(ta, graded):
    ta.form(MARKING, "mark")(score="3")
    stale = ta.form(f"/hw/student?id={ADA}", f"mark {PROOF}")
    graded.edit("problems/proof.yaml", "points: 4", "points: 8")
    assert "without the edits to problems/proof.yaml" in ta.get("/hw/mark").text
    graded.release("hw", accept=True)
    graded.grade("hw", trusted=True)
    assert "its points changed" in stale(part=PROOF, score="3", reason="r").text
    assert re.search(r'max="8(.0)?" value="6"', ta.get(f"/hw/student?id={ADA}").text)
    ta.form(f"/hw/student?id={ADA}", f"mark {PROOF}")(part=PROOF, score="6", comment="Neat")
    assert graded.grade_of(ADA).parts[PROOF][:2] == (6, 8)


@pytest.mark.parametrize(
    "command, cause",
    [
        (("mark", "hw", BEN, "--score", "5"), "staff have set this student"),
        (("give", "hw", "q1_total"), "everyone was given full marks for q1_total"),
        (("drop", "hw", "q1_total"), "q1_total was dropped"),
        (("excuse", "hw", BEN), "this student is excused"),
    ],
)
def test_an_override_that_changes_nothing_says_why(ta, graded, command, cause):
    graded.cli(*command, "--reason", "r")
    response = ta.form(f"/hw/student?id={BEN}", "mark q1_total")(part="q1_total", score="0", reason="r")
    assert f"The grade does not change, since {cause}" in response.text


def test_the_heading_follows_a_drop(ta, graded):
    assert ">10 points" in ta.get("/hw/").text
    graded.cli("drop", "hw", "q1_total", "--reason", "r")
    assert ">8 points" in ta.get("/hw/").text


def test_a_dismissal_stays_out_of_other_students_logs(ta, graded):
    ta.form(f"/hw/upload/{upload_number(graded, 'final version')}", "settle")(action="dismiss", reason="a stray file")
    assert "a stray file" not in ta.get(f"/hw/student?id={ADA}").text


def test_work_is_replaced_only_once_its_owner_and_score_were_shown(ta, graded):
    page = f"/hw/upload/{upload_number(graded, 'final version')}"
    assert "choose what to do" in ta.form(page, "settle")(student=ADA, variant=DEV).text
    text = ta.form(page, "settle")(action="assign", student=ADA, variant=DEV).text
    assert f"<bdi>{NAMES[ADA]}</bdi>, which scores 6 of 10" in text and graded.grade_of(ADA).attempt.origin == ADA
    ta.form(page, "settle")(action="assign", student=ADA, variant=DEV, replaces=upload_number(graded, ADA))
    assert graded.grade_of(ADA).attempt.origin == "final version"


def test_names_are_found_however_they_are_typed(ta, graded):
    names = {ADA: "Søren Łukasiewicz", BEN: "Pat O'Brien", CHO: "Đặng Weiß", DEV: "Jo D’Arcy"}
    graded.enrol("id,name,email\n" + "".join(f"{id},{name},{id}@example.edu\n" for id, name in names.items()))
    queries = {"soren": ADA, "lukasiewicz": ADA, "O’Brien": BEN, "obrien": BEN, "dang+weiss": CHO, "d'arcy": DEV}
    assert {query: listed(ta, f"q={query}") for query in queries} == {query: [id] for query, id in queries.items()}


@pytest.mark.parametrize(
    "name, text, shown",
    [
        ("Pat O'Brien", "By Pat O’Brien.", "By [hidden]."),
        ("Pat O’Brien", "O'BRIEN, Pat: so", "[hidden]: so"),
        ("Søren Å. Łukasiewicz", "So ε > 0.Soren  Lukasiewicz", "So ε > 0.[hidden]"),
        ("Zoë Madeup", "Zoe\N{COMBINING DIAERESIS}\nMadeup", "[hidden]"),
        ("王小明", "我是王小明。", "我是[hidden]。"),
        ("Ann Markov", "Markov gives 12 + 34 and 0.1234 (1234)", "Markov gives 12 + 34 and 0.1234 ([hidden])"),
    ],
)
def test_a_name_is_blanked_however_it_is_written(name, text, shown):
    assert without_name(text, Student("1234", name, "")) == shown


def test_a_site_mounts_the_pages_under_its_own_prefix_and_sign_in(graded):
    with graded.book() as book:
        app = site_with_review(graded, book)
        sam, kim, student = visitors = [Visitor(app) for _ in range(3)]
        for visitor, who in zip(visitors, ("sam", "kim", ADA)):
            visitor.client.set_cookie("who", who)
        assert student.client.get("/staff/").status_code == student.client.get("/staff/hw/held").status_code == 403

        for path in ("", "held", "mark", f"mark/{PROOF}", f"student?id={ADA}", "upload/1", "paper", "student?id=no"):
            text = sam.client.get(f"/staff/hw/{path}", base_url="http://localhost/ml", follow_redirects=True).text
            addresses = re.findall('(?:href|src|action)="(/.*?)"', text)
            assert addresses and all(address.startswith(("/ml/staff/", "/ml/-/")) for address in addresses)

        send = sam.form(f"/staff/hw/student?id={ADA}", "mark q1_total")
        refused = [send(form="excusal", reason="r"), send(form="extension"), send(score="1", reason="r")]
        assert [response.status_code for response in refused] == [403] * 3

        sends = [one.form(f"/staff/hw/student?id={BEN}", "mark q1_total") for one in (sam, kim)]
        with ThreadPoolExecutor(2) as pool:
            statuses = list(pool.map(lambda send: send(part="q1_total", score="1", reason="r").status_code, sends))
        assert sorted(statuses) == [200, 409]
        assert mark_of(book, "hw", BEN, "q1_total").who == ("sam", "kim")[statuses.index(200)]
