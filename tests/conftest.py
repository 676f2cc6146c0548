import pytest

from helpers import Classroom


@pytest.fixture
def room(tmp_path):
    """A new course with no assignment of its own yet."""
    return Classroom(tmp_path / "course")


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright keeps an event loop running in this thread."""
    from browsing import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    from browsing import visiting

    with visiting(browser) as visit:
        yield visit
