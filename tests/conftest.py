import gc
import os
import signal

import pytest

from helpers import Classroom

# As the command does for itself.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000, 20, 20)
# A shell starts a background job with Ctrl-C ignored, and tests that interrupt something would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

# These start first, so that no long file is left running alone at the end.
LONGEST = [
    "authoring/test_verify.py",
    "practice/test_practice_browser.py",
    "web/test_browser.py",
    "sandbox/test_submissions.py",
    "core/test_package.py",
    "stateful/test_random_sequences.py",
    "platforms/test_routes.py",
    "grading/test_cluster.py",
    "twin/test_twin.py",
    "grading/test_faults.py",
    "grading/test_submissions.py",
    "paper/test_screens.py",
    "paper/test_printing.py",
    "kit/test_notebook.py",
    "platforms/test_gradescope.py",
    "site/test_site_browser.py",
    "site/test_lti.py",
    "term/test_whole_term.py",
]


def pytest_collection_modifyitems(items):
    places = {f"tests/{file}": place for place, file in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.nodeid.partition("::")[0], len(places)))
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _one_core():
    """Calls in this process start no pool, since each worker would load pacgrade again. Commands use every core."""
    with pytest.MonkeyPatch.context() as patch:
        if hasattr(os, "sched_getaffinity"):
            core = min(os.sched_getaffinity(0))
            patch.setattr(os, "sched_getaffinity", lambda process: {core})
        yield


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1}, raising=False)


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
