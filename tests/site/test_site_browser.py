"""The site through headless Chromium, on a phone's screen."""

from browsing import check_access, click_and_load, expect, loading
from pacgrade.gradebook import people
from pacgrade.gradebook.drafts import load_draft
from site_helpers import ADA
from web_helpers import threaded

PHONE = {"width": 360, "height": 700}


def test_an_exam_outlasts_a_lost_connection_and_a_closed_page_and_ends_on_the_servers_clock(site, at, visit):
    right = site.right("timed", ADA)
    with threaded(site.app) as address:
        page = visit(viewport=PHONE)
        page.goto(f"{address}/link/{people.linked_students(site.book)[0].token}")
        expect(page).to_have_url(f"{address}/home")
        check_access(page)
        page.goto(f"{address}/a/timed")
        with loading(page):
            page.get_by_role("button", name="Start the exam").press("Enter")
        expect(page.locator("#clock")).to_contain_text(":")
        page.fill("#q1_total-text", right["q1_total"])
        page.keyboard.press("Enter")
        expect(page.locator("#saved")).to_have_text("Saved")
        check_access(page)

        page.context.set_offline(True)
        page.fill("#q1_share-text", right["q1_share"])
        page.fill("#q1_total-text", "1")
        expect(page.locator("#saved")).to_contain_text("no connection")
        # Meanwhile she changes one of the two on another device.
        site.student(ADA).answer("timed", "draft", q1_total=f"{right['q1_total']} + 0")
        page = visit(viewport=PHONE, storage_state=page.context.storage_state())  # as after a crash
        page.goto(f"{address}/a/timed")
        expect(page.locator("#saved")).to_have_text("Saved")
        assert load_draft(site.book, "timed", ADA) == {
            "q1_total": f"{right['q1_total']} + 0",
            "q1_share": right["q1_share"],
        }
        page.get_by_role("button", name="Run public checks").last.press("Enter")
        expect(page.locator("#saved")).to_contain_text("2 of 3 public checks pass")

        at("10:31")
        with loading(page):
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.get_by_text("the answers that you saved are handed in")).to_be_visible()
        assert site.grade("timed", ADA).score == 3
        page.goto(f"{address}/link/{people.set_staff(site.book, 'prof', 'instructor').token}")
        page.goto(f"{address}/manage/a/timed")
        check_access(page)


def test_an_old_tab_shows_and_hands_in_what_was_typed_elsewhere(site, visit):
    right = site.right("timed", ADA)
    with threaded(site.app) as address:
        page = visit()
        page.goto(f"{address}/link/{people.linked_students(site.book)[0].token}")
        page.goto(f"{address}/a/timed")
        click_and_load(page.get_by_role("button", name="Start the exam"))
        page.fill("#q1_total-text", "1")
        expect(page.locator("#saved")).to_have_text("Saved")

        site.student(ADA).answer("timed", "draft", q1_total=right["q1_total"])
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.locator("#q1_total-text")).to_have_value(right["q1_total"])

        site.student(ADA).answer("timed", "draft", q1_share=right["q1_share"])
        page.get_by_text("Finish", exact=True).click()
        click_and_load(page.get_by_role("button", name="Hand in and end the exam"))
        expect(page.get_by_role("heading", name="Handed in")).to_be_visible()
    assert load_draft(site.book, "timed", ADA) == {name: right[name] for name in ("q1_total", "q1_share")}
