"""Headless Chromium. Whatever opens another page goes inside `loading`, since a page shows before its scripts run."""

import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))), None)
if not CHROMIUM:
    pytest.skip("no chromium or chrome is on PATH", allow_module_level=True)
playwright = pytest.importorskip("playwright.sync_api")

PATIENCE = 120_000  # milliseconds; only a test that fails waits so long
expect = playwright.expect
expect.set_options(timeout=PATIENCE)

_REFUSE_EARLY_INPUT = """for (const type of ["keydown", "pointerdown", "input"]) addEventListener(type, (event) => {
    if (event.isTrusted && document.readyState !== "complete") throw new Error(`${type} before ${location} had loaded`);
}, true)"""


@contextmanager
def chromium(*arguments):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=arguments)


@contextmanager
def visiting(browser):
    """Gives a function that opens a page in a fresh profile.

    A script error, a breach of the security policy, a dialog, a request to elsewhere or input to a page that has not
    loaded fails the test.
    """
    faults, contexts = [], []

    def visit(address=None, **device):
        contexts.append(context := browser.new_context(**device))
        context.set_default_timeout(PATIENCE)
        context.add_init_script(_REFUSE_EARLY_INPUT)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        if address:
            page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@contextmanager
def loading(page):
    """Ends when the block has opened another page and its scripts have run."""
    page.wait_for_load_state()  # or this page's own load could pass for the next one's
    with page.expect_event("load"):
        yield


def click_and_load(element):
    with loading(element.page):
        element.click()


def press_and_load(page, *keys):
    with loading(page):
        for key in keys:
            page.keyboard.press(key)


def settle(page):
    """Waits until the server has read every answer, since its replies move what lies below them."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def check_access(page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    settle(page)
    assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in axe.run(page).response["violations"]]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
