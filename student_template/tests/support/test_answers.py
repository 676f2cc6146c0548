"""The public checks for pytest, one test for each answer. Passing them is not a mark."""

import sys
from pathlib import Path

import pytest

SUPPORT = Path(__file__).resolve().parent
sys.path.insert(0, str(SUPPORT / "runtime.zip"))

from kit_runtime.kit.work import Kit, check_work, find_work  # noqa: E402

KIT = Kit(str(SUPPORT.parent.parent))


@pytest.fixture(scope="module")
def outcomes():
    report = check_work(KIT, find_work(KIT), KIT.select([]))
    return {outcome.name: outcome for outcome in report.outcomes}


@pytest.mark.parametrize("name", KIT.checks)
def test_answer(outcomes, name):
    if not outcomes[name].passed:
        pytest.fail(outcomes[name].message, pytrace=False)
