"""The pages, used through headless Chromium."""

import pytest

from browsing import click_and_load, expect, press_and_load
from web_helpers import ADA, BEN, DEV, EVE, NAMES, PROOF, resubmit, served, site_with_review, threaded, work


@pytest.fixture
def page(visit):
    return visit(viewport={"width": 1440, "height": 700})


@pytest.fixture
def review(page, graded):
    with graded.book() as book, threaded(site_with_review(graded, book)) as address:
        page.goto(f"{address}/staff/hw/")
        yield page


def test_a_page_is_not_drawn_before_its_keys_work(review):
    review.route("**/mark.js", lambda route: (review.wait_for_timeout(300), route.continue_()))
    go(review, f"mark/{PROOF}")
    drawn = review.evaluate("""new Promise((done) => new PerformanceObserver(
        (seen) => done(seen.getEntries()[0].startTime)).observe({type: "paint", buffered: true}))""")
    assert drawn >= review.evaluate("performance.getEntries().find(({name}) => name.endsWith('mark.js')).responseEnd")


def test_proofs_are_marked_by_keyboard(review, graded):
    click_and_load(review.get_by_role("link", name="Marking"))
    click_and_load(review.get_by_role("link", name="Mark", exact=True))
    expect(review.locator("#answer math")).to_be_visible()
    review.keyboard.type("f")
    expect(review.locator("#total")).to_have_text("4")
    press_and_load(review, "Enter")

    expect(review.locator("#answer")).to_have_text("It factorises.")
    review.keyboard.type("1cWhich factor is even? 1 of 2")
    review.keyboard.press("Escape")
    review.keyboard.type("aToo terse")
    review.keyboard.press("Tab")
    review.keyboard.type("-0.25")
    press_and_load(review, "Enter")
    expect(review.locator("#total")).to_have_text("0.75")
    press_and_load(review, "Enter")

    press_and_load(review, "k")
    expect(review.get_by_label("Too terse")).to_be_checked()
    press_and_load(review, "u")
    press_and_load(review, "h")
    expect(review.get_by_text("Name hidden")).to_be_visible()
    review.keyboard.type("0")
    press_and_load(review, "Enter")
    expect(review.get_by_text("3 of 3 marked")).to_be_visible()
    assert [graded.grade_of(student).score for student in (ADA, BEN, EVE)] == [10, 4.75, 4]
    assert graded.grade_of(BEN).parts[PROOF].comment == "Which factor is even? 1 of 2"


def open_override(part):
    part.get_by_text("Override or comment").click()
    expect(part.get_by_label("Score")).to_be_focused()


def test_a_score_is_overridden(review, graded):
    review.keyboard.type("/ben")
    press_and_load(review, "Enter")
    click_and_load(review.get_by_role("link", name="Ben Madeup"))
    part = review.locator("#q1_total")
    open_override(part)
    part.get_by_label("Score").fill("1.5")
    part.get_by_label("Comment").fill("Off by one.")
    click_and_load(part.get_by_role("button", name="Save", exact=True))
    expect(review.get_by_role("alert")).to_contain_text("give a reason")
    part.get_by_label("Reason").fill("regrade request")
    press_and_load(review, "Enter")
    expect(part).to_contain_text("1.5 of 2")
    expect(review.locator("#history")).to_contain_text("regrade request")
    graded_part = graded.grade_of(BEN).parts["q1_total"]
    assert (graded_part.score, graded_part.comment) == (1.5, "Off by one.")


def go(page, path):
    page.goto(f"{page.url.partition('/hw/')[0]}/hw/{path}")


def override(page, part, score):
    form = page.locator(f"#{part}")
    open_override(form)
    form.get_by_label("Score").fill(score)
    form.get_by_label("Reason").fill(f"worth {score}")


@pytest.mark.parametrize("by_rubric", [True, False])
def test_going_back_does_not_save_over_a_newer_mark(review, graded, by_rubric):
    if by_rubric:
        go(review, f"mark/{PROOF}")
        review.keyboard.type("2")
    else:
        go(review, f"student?id={ADA}")
        override(review, PROOF, "3")
    press_and_load(review, "Enter")
    assert graded.grade_of(ADA).parts[PROOF].score == 3
    graded.cli("mark", "hw", ADA, PROOF, "--score", "0.5", "--reason", "r")
    review.go_back()
    if not by_rubric:
        review.locator(f"#{PROOF}").get_by_label("Score").focus()
    press_and_load(review, "Enter")
    expect(review.get_by_role("alert")).to_contain_text("after you opened it")
    assert graded.grade_of(ADA).parts[PROOF].score == 0.5


def test_a_new_deduction_comes_off_a_typed_score_and_back_finds_the_page(review, graded):
    go(review, f"mark/{PROOF}")
    review.keyboard.type("s3")
    review.get_by_label("New criterion").fill("Omits $n = 0$")
    review.get_by_label("Points").fill("-1")
    press_and_load(review, "Enter")
    expect(review.locator(".criterion math")).to_be_visible()
    for total in ("2", "3", "2"):
        expect(review.locator("#total")).to_have_text(total)
        review.keyboard.type("3")
    review.keyboard.type("3")
    press_and_load(review, "Enter")
    assert graded.grade_of(ADA).parts[PROOF].score == 2
    review.go_back()
    expect(review.get_by_text("Marked 2 by")).to_be_visible()
    review.keyboard.type("f")
    press_and_load(review, "Enter")
    assert graded.grade_of(ADA).parts[PROOF].score == 4


def test_a_filtered_list_is_walked_and_other_forms_keep_their_text(review, graded):
    review.get_by_label("Part").focus()
    review.keyboard.press("ArrowDown")
    review.keyboard.press("ArrowDown")
    review.keyboard.press("ArrowUp")
    press_and_load(review, "Enter")
    click_and_load(review.get_by_role("link", name=NAMES[BEN]))
    assert review.url.endswith("#q1_total") and review.evaluate("scrollY") > 0
    override(review, "q1_line", "2.5")
    override(review, "q1_total", "2")
    press_and_load(review, "Enter")
    assert graded.grade_of(BEN).parts["q1_total"].score == 2
    expect(review.locator("#q1_line").get_by_label("Reason")).to_have_value("worth 2.5")
    press_and_load(review, "j")
    expect(review.locator("h1")).to_contain_text(NAMES[EVE])
    expect(review.locator("#q1_line").get_by_label("Reason")).to_have_value("")
    press_and_load(review, "b")
    expect(review.get_by_text("1 found")).to_be_visible()


def test_rival_files_are_compared_and_enter_decides_nothing(review, graded):
    resubmit(graded, ADA, hw=work(graded, ADA, "Mine."), hw2=work(graded, ADA, "Mine.", total=False))
    go(review, "held")
    expect(review.locator("main")).not_to_contain_text("Hand in one")
    click_and_load(review.get_by_role("row", name=NAMES[ADA]).get_by_role("link", name="Inspect"))
    expect(review.locator("#differences")).to_contain_text("they answer q1_total differently")
    expect(review.locator("#differences")).not_to_contain_text(PROOF)
    expect(review.locator("main")).not_to_contain_text("Hand in one")
    expect(review.get_by_text(f"of {NAMES[ADA]}, which scores 6 of 10")).to_be_visible()
    review.get_by_label("Reason").fill("asked her")
    review.keyboard.press("Enter")
    click_and_load(review.get_by_role("link", name="hw2.py"))
    expect(review.get_by_label("Reason")).to_have_value("asked her")
    with graded.book() as book:
        assert not [entry for entry in book.history("hw") if entry.reason == "asked her"]


def test_names_stay_hidden_when_the_command_is_started_again(page, graded):
    with served(graded.root, "review") as address:
        page.goto(address)
        assert "token" not in page.url
        page.goto(f"{page.url}hw/mark/{PROOF}")
        press_and_load(page, "h")
        answer, text = page.url.partition("answer=")[2][:16], page.locator("#answer").text_content()
    with served(graded.root, "review") as address:
        page.goto(address)
        page.goto(f"{page.url}hw/mark/{PROOF}?answer={answer}")
        expect(page.get_by_text("Name hidden")).to_be_visible()
        assert page.locator("#answer").text_content() == text


def test_a_held_upload_is_assigned(review, graded):
    click_and_load(review.get_by_role("link", name="Held 2"))
    click_and_load(review.get_by_role("row", name="final version").get_by_role("link", name="Inspect"))
    expect(review.get_by_text("which was issued to Dev Madeup")).to_be_visible()
    review.get_by_label("Whose it is").fill(f"{DEV}@example.edu")
    review.get_by_label("Assign and grade").check()
    click_and_load(review.get_by_role("button", name="Save the decision"))
    expect(review.get_by_role("status")).to_contain_text(f"assigned to {DEV}")
    expect(review.get_by_role("link", name="Held 1")).to_be_visible()
    assert graded.grade_of(DEV).raw_score == 6


def test_the_preview_follows_saves_and_keeps_the_typed_answer(page, room):
    with served(room.sums().root, "preview", "sums") as address:
        page.goto(address)
        page.get_by_role("button", name="Grade").click()
        expect(page.locator("#feedback")).to_contain_text("Not answered")
        stub = page.get_by_label("Try an answer").input_value()
        page.get_by_role("button", name="Fill in the key").click()
        expect(page.locator("#feedback .total")).to_have_text("6 of 6")
        key = page.get_by_label("Try an answer").input_value()
        page.get_by_label("Variant", exact=True).fill("7")
        press_and_load(page, "Enter")
        expect(page.get_by_label("Try an answer")).to_have_value(stub)
        page.go_back()
        expect(page.get_by_label("Try an answer")).to_have_value(key)
        expect(page.get_by_label("Variant", exact=True)).to_have_value("1")

        page.get_by_label("Try an answer").fill("q1_total = 5")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#feedback")).to_contain_text("Not correct")
        room.edit("solutions/sums.py", "return a + b", "return a +")
        expect(page.locator("#error")).to_contain_text("solutions/sums.py:6")
        room.edit("solutions/sums.py", "return a +\n", "return 5\n")
        room.edit("problems/sums.yaml", "The sum.", "The new wording.")
        expect(page.locator("#view")).to_contain_text("The new wording.")
        expect(page.locator("#feedback")).to_contain_text("2 of 2 points")
        page.keyboard.press("Escape")
        press_and_load(page, "j")
        expect(page.get_by_text("Parameters of variant 2")).to_be_visible()
        expect(page.get_by_label("Try an answer")).to_have_value("q1_total = 5")
    expect(page.get_by_text("The preview has stopped")).to_be_visible()
