"""The question form in Chromium, by mouse, keyboard and touch."""

from answering_helpers import UPPER, practising, with_every_kind
from browsing import check_access, click_and_load, expect, settle
from lms_helpers import Room
from pacgrade.course.kind_registry import known_kinds
from pacgrade.gradebook import people
from pacgrade.gradebook.releases import variants_of
from pacgrade.kit.stub import script
from site_helpers import running
from web_helpers import threaded

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}


def place(element, across=0.5, down=0.5):
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def centred(element):
    settle(element.page)
    element.evaluate("node => node.scrollIntoView({block: 'center'})")
    return element


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    for kind, at in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in at]})
        if kind == "touchMove":
            page.wait_for_timeout(200)  # the finger rests, since a flick would swallow the next tap


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_every_kind_answered_in_the_page_scores_as_it_does_in_a_kit(tmp_path, visit):
    room = with_every_kind(Room(tmp_path / "course"), "due: 2999-01-01\ntimezone: UTC\n")
    room.release("all", "ann")
    with running(room) as site, threaded(site.app) as address:
        release, variant = site.release("all"), variants_of(site.book, "all", "ann")[0]
        tasks = {task.id: task for task in variant.tasks(release)}
        assert {task.part.kind for task in tasks.values()} == set(known_kinds())
        a = int(tasks["whole"].params["a"])
        page = visit(f"{address}/link/{people.linked_students(site.book)[0].token}")
        page.goto(f"{address}/a/all")

        typed = {"whole": a - 1, "real": f"sqrt({a})", "best": -a, "signs": "++, --", "example": f"{a} 1/3"}
        for part, text in (typed | {"form": f"{a}/x^2", "upper": UPPER, "why": 'It is "$a$"\\'}).items():
            page.fill(f"#q1_{part}-text", str(text))
        expect(page.locator("#q1_form .echo mfrac")).to_be_visible()
        page.get_by_label("Entry 1").fill(str(a))
        page.get_by_label("Entry 2").fill("1/3")
        page.get_by_label("Row 1, column 1").focus()
        for entry in (a, 0, 0, 1):
            page.keyboard.type(f"{entry}")
            page.keyboard.press("Tab")
        page.get_by_label("Above ten").check()
        for option in ("None of the above", "Positive"):
            page.get_by_label(option).check()
        expect(page.get_by_label("None of the above")).not_to_be_checked()

        page.locator("#q1_line-text").focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("def q1_line(x):\nif x:\npass\n")
        press(page, "Backspace")
        page.keyboard.type(f"return {a} * x")
        press(page, "Control+Enter")
        expect(page.locator("#q1_line .ran")).to_contain_text("Passes the public checks")

        # The whole certificate by keyboard: each interval starts as a copy of the one before.
        lower = page.locator("#q1_lower")
        lower.get_by_role("button", name="Add point").press("Enter")
        right = "Shift+ArrowRight "
        for done, moves in enumerate(["", f"Tab {right * 2}", f"Tab {right * 2}", right * 4], 1):
            lower.get_by_role("button", name="New interval").press("Enter")
            press(page, moves)
            expect(lower.locator(".tally")).to_contain_text(f"{done} of 4")

        proof = page.locator("#q1_proof")
        shoes, socks, laces = (proof.locator("li", has_text=text) for text in ("Shoes", "Socks", "Laces"))
        for step in (shoes, socks):
            step.get_by_role("button", name="Add").press("Enter")
        press(page, "ArrowUp")
        drag(page, place(centred(laces), 0.3), place(shoes, 0.3, 1.1))
        expect(proof.locator(".chosen li")).to_contain_text(["Socks", "Shoes", "Laces"])

        expect(page.locator("#saved")).to_contain_text("Draft saved")
        page.reload()
        expect(lower.locator(".tally")).to_contain_text("your points are shattered")
        expect(page.get_by_label("Row 2, column 2")).to_have_value("1")
        expect(page.get_by_label("Positive")).to_be_checked()
        check_access(page)
        click_and_load(page.get_by_role("button", name="Hand in", exact=True))
        by_page = site.grade("all", "ann")

        def letters(part, *texts):
            letter_of = {text: letter for letter, text in tasks[part].part.texts(tasks[part]).items()}
            return [letter_of[text] for text in texts]

        values = {
            "whole": a - 1,
            "real": a**0.5,
            "best": -a,
            "signs": [(1, 1), (-1, -1)],
            "example": a + 1 / 3,
            "form": f"{a} / x**2",
            "why": "It is",
            "row": [a, 1 / 3],
            "rows": [[a, 0], [0, 1]],
            "one": letters("one", "Above ten"),
            "some": letters("some", "Positive"),
            "proof": letters("proof", "Socks", "Shoes", "Laces"),
            "lower": {"points": [a, a + 2], "witnesses": [None, (a, a), (a + 2, a + 2), (a, a + 2)]},
        }
        code = {f"q1_{part}": f"q1_{part} = {value!r}" for part, value in values.items()}
        code |= {"q1_line": f"def q1_line(x):\n    return x * {a}", "q1_upper": UPPER}
        site.student("ann").upload("/a/all/upload", {"all.py": script(release, variant, answers=code)})
        by_kit = site.grade("all", "ann")
        assert len(site.attempts("all", "ann")) == 2

    expected = {f"q1_{part}": 1 for part in tasks} | {"q1_whole": 0.25, "q1_rows": 0.75, "q1_some": 0.5, "q1_why": 0}
    for grade in (by_page, by_kit):
        assert {name: part.score for name, part in grade.parts.items()} == expected
        assert grade.parts["q1_why"].verdict == "pending"


def test_practice_on_a_phone(app, visit):
    with threaded(app) as address:
        page = visit(f"{address}/?token={app.config['TOKEN']}", **PHONE)
        page.get_by_text("Choose a problem").first.tap()
        check_access(page)
        page.goto(f"{address}/problem/every")
        page.fill("#q1_whole-text", "0")
        page.keyboard.press("Enter")
        expect(page.locator("#q1_whole .outcome")).to_contain_text("Not correct")

        lower = page.locator("#q1_lower")
        lower.get_by_role("button", name="Add point").tap()
        sheet, point = centred(lower.locator(".sheet")), lower.locator(".point:not(.pinned)")
        swipe(page, place(point), place(sheet, 0.25, 0.65))
        settle(page)
        swipe(page, place(sheet, 0.15, 0.1), place(sheet, 0.35, 0.1))
        expect(lower.get_by_role("button", name="+−, done")).to_be_visible()
        centred(lower.get_by_role("button", name="Check answer")).tap()
        expect(lower.locator(".outcome")).to_contain_text("You have 1 of the 4 labellings")

        proof = page.locator("#q1_proof")
        chosen = centred(proof.locator(".chosen"))
        swipe(page, place(proof.locator("li", has_text="Socks").locator(".letter")), place(chosen))
        expect(chosen).to_contain_text("Socks")
        page.fill("#q1_upper-text", UPPER)
        centred(page.get_by_role("button", name="Prove")).tap()
        expect(page.locator("#q1_upper .ran")).to_contain_text("Proved")
        check_access(page)

        # Tab passes through a code box, indents once work has begun there, and leaves after Esc.
        page.locator("#q1_line-text").focus()
        press(page, "Tab Shift+Tab Home Tab")
        expect(page.locator("#q1_line-text")).to_be_focused()
        press(page, "Escape Tab")
        expect(page.locator("#q1_line").get_by_role("button", name="Check answer")).to_be_focused()

        page.reload()
        expect(page.locator("#q1_upper-text")).to_have_value(UPPER)


LINE = ["positive_rays", "thresholds", "intervals", "signed_intervals", "interval_unions, class_params: {k: 2}"]
PLANE = ["halfspaces", "homogeneous_halfspaces", "stumps", "polygons", "boxes", "squares", "discs", "origin_discs"]
PLANE += ["origin_discs, class_params: {signed: true}"]
# No boundary through places of the grid meets these.
ON_LINE = "[-4.93, -2.11, -0.37, 0.61, 2.93, 4.57]"
IN_PLANE = "[(-4.93, 1.37), (-2.11, -4.03), (-0.37, 0.83), (0.61, 4.41), (2.93, -1.07), (4.57, 3.19), (1.13, -2.71)]"
# For each point: whether the picture shades it, and whether the server labels it +1.
SIDES = """board => [...board.querySelectorAll(".point")].map((point) => {
    const at = new DOMPoint(parseFloat(point.style.left), parseFloat(point.style.top));
    const top = [...board.querySelectorAll("svg .plus, svg .minus")].findLast((area) => area.isPointInFill(at));
    return [top.matches(".plus"), point.dataset.sign === "+"];
})"""


def test_each_drawing_tool_shades_the_points_that_grading_labels_plus(room, visit):
    classes = [*LINE, *PLANE, "polynomial_thresholds, class_params: {k: 2}"]
    parts = "".join(f"  p{n}: {{kind: shatter, size: 1, class: {name}}}\n" for n, name in enumerate(classes))
    keys = "".join(f"def p{n}():\n    return [{(1, 1) if name in PLANE else 1}]\n" for n, name in enumerate(classes))
    room.problem("shapes", f"title: Shapes\nparts:\n{parts}", keys)

    def labels(board):
        expect(board.locator(".point[data-sign='+']").first).to_be_attached()
        page.wait_for_function(f"board => ({SIDES})(board).every(([a, b]) => a === b)", arg=board.element_handle())
        found = [labelled for _, labelled in board.evaluate(SIDES)]
        assert not all(found)
        return found

    with practising(room, "shapes") as app, threaded(app) as address:
        page = visit(f"{address}/problem/shapes?token={app.config['TOKEN']}", bypass_csp=True)
        texts = {f"q1_p{n}": f"{IN_PLANE if name in PLANE else ON_LINE}; []" for n, name in enumerate(classes)}
        fill = "async (texts) => (await import('/-/answering/answering.js')).setAnswers(document.forms[0], texts)"
        page.evaluate(fill, texts)
        boards, drawn = page.locator(".board").all(), []
        for board, name in zip(boards, classes, strict=True):
            expect(board.locator(".point")).to_have_count(7 if name in PLANE else 6)
            if name.startswith("polynomial"):
                board.get_by_label("This witness").fill("-4, 0, 1")
                page.keyboard.press("Enter")
            else:
                sheet = centred(board.locator(".sheet"))
                drag(page, place(sheet, 0.3, 0.3), place(sheet, 0.68, 0.78))
            drawn.append(labels(board))
            for swap in board.get_by_role("button", name="Swap sides").all():
                centred(swap).click()
                assert labels(board) == (swapped := [not label for label in drawn.pop()])
                drawn.append(swapped)
        assert drawn[-1] == [True, True, False, False, True, True]
        page.reload()
        assert [labels(board) for board in boards] == drawn
