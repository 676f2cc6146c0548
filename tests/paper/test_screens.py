"""The marking screens for paper, used through headless Chromium."""

import re
from itertools import count

import numpy as np

from browsing import expect, press_and_load
from made_up_scans import as_jpeg, sheet_of
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.paper.exam import print_class
from pacgrade.paper.scanned import suggestions
from pacgrade.paper.scanning.intake import take_scans
from web_helpers import site_with_review, threaded


def opened(visit, address, who="kim"):
    page = visit()
    page.context.add_cookies([{"name": "who", "value": who, "url": address.partition("/staff")[0]}])
    page.goto(address)
    return page


def on_screen(page):
    return page.locator("main h2 bdi.muted").inner_text(), page.locator("h1 .key").inner_text()


def press(page, *keys):
    """Waits for the box that follows."""
    shown = page.locator("main").element_handle()
    for key in keys:
        page.keyboard.press(key)
    shown.wait_for_element_state("hidden")


def shortest(text):
    """As a quick typist would enter it."""
    return re.sub(r"(\.\d{4})\d+", r"\1", re.sub(r"""[][\s"'*]""", "", text))


def test_the_built_in_exam_takes_under_a_third_of_the_sheets_keystrokes(room, visit):
    """Every fifth answer is wrong. Half of those are a known mistake where there is one, and the rest are typed."""
    room.release("exam", "ann", "bob")
    print_class(room.course, "exam")
    keys, right, in_sheet, turn, files = {}, set(), 0, count(), []
    with room.book() as book:
        release = load_release(book, "exam")
        for student in ("ann", "bob"):
            variant = variants_of(book, "exam", student)[0]
            sheets = [sheet_of(book, "exam", variant.code, page, np.random.default_rng(1)) for page in range(2, 9)]
            for task in variant.tasks(release):
                sheet, at = next(sheet for sheet in sheets if task.name in sheet.boxes), next(turn)
                key, *mistakes = suggestions(task)
                text, pressed = key.text, "y"
                if at % 5:
                    right.add((student, task.name))
                elif mistakes and at % 10:
                    text, pressed = mistakes[0].text, "1"
                else:
                    text = shortest(mistakes[0].text) if mistakes else "?"
                    pressed = ["t", *text, "Enter"]
                if task.part.marked_by_staff or task.part.long_on_paper:
                    # The sheet takes only a score for these.
                    text, pressed = (
                        "2",
                        ["f", *["Enter"] * task.part.marked_by_staff] if at % 5 else ["s", "0", "Enter"],
                    )
                if sheet.boxes[task.name].squares:
                    sheet.mark(task.name, key.text if at % 5 else "AB"[key.text == "A"])
                else:
                    sheet.answer(task.name)
                    keys[student, task.name] = pressed
                in_sheet += len(shortest(text)) + 1
            files += [room.write(f"in/{student}{at}.jpg", as_jpeg(sheet.grey)) for at, sheet in enumerate(sheets)]
        take_scans(book, release, files)
        on_screens = sum(map(len, keys.values()))
        with room.book() as served, threaded(site_with_review(room, served)) as address:
            page = opened(visit, f"{address}/staff/exam/mark/q1_explain")
            for _ in range(2):
                press_and_load(page, *keys.pop(on_screen(page)))
            page.goto(f"{address}/staff/exam/scans/box/q1_epsilon")
            while len(keys) > 1:
                press(page, *keys.pop(on_screen(page)))
            press_and_load(page, *keys.pop(on_screen(page)))
            expect(page.locator("h1")).to_have_text("Scans")
        grades = [grade_of(book, release, student) for student in ("ann", "bob")]
    assert [grade.status for grade in grades] == ["graded"] * 2
    assert right <= {(g.student, name) for g in grades for name, part in g.parts.items() if part.verdict == "correct"}
    assert all(grade.score < grade.max_score for grade in grades)
    print(f"{on_screens} keystrokes on the screens, and {in_sheet} in the sheet")
    assert on_screens < in_sheet / 3


def test_two_tas_cannot_overwrite_each_other(exam, visit):
    exam.scan(*map(exam.written, ("ann", "bob", "cy")))
    with exam.room.book() as served, threaded(site_with_review(exam.room, served)) as address:
        sam = opened(visit, f"{address}/staff/mid/scans/box/q1_total", "sam")
        kim, (student, part) = opened(visit, sam.url), on_screen(sam)
        expect(kim.get_by_text("Someone else has this box open")).to_be_visible()
        sam.keyboard.type("tabout ten\n")
        expect(sam.get_by_role("alert")).to_contain_text("cannot be read")
        sam.keyboard.press("Escape")
        press(sam, "y")
        expect(sam.get_by_role("status")).to_contain_text("Correct, 2 of 2")
        expect(sam.get_by_role("alert")).to_have_count(0)
        kim.keyboard.press("-")
        expect(kim.get_by_role("alert")).to_contain_text("sam changed this box")
        assert exam.grade(student).parts[part].score == 2


def test_the_next_paper_does_not_open_over_unsaved_answers(exam, visit):
    with threaded(site_with_review(exam.room, exam.book)) as address:
        page = opened(visit, f"{address}/staff/mid/paper?code=ann")
        page.get_by_label("q1_total", exact=True).fill("12")
        page.get_by_label("Code on the next paper").fill("bob")
        page.keyboard.press("Enter")
        expect(page.locator("#unsaved")).to_be_visible()
        expect(page.get_by_label("q1_total", exact=True)).to_have_value("12")
