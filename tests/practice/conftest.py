import pytest

from answering_helpers import practising, with_every_kind
from helpers import Classroom


@pytest.fixture(scope="package")
def every(tmp_path_factory):
    """Tests only read it."""
    room = with_every_kind(Classroom(tmp_path_factory.mktemp("every")).sums())
    room.release("all", "ann")
    return room


@pytest.fixture(scope="package")
def _app(every):
    with practising(every) as app:
        yield app


@pytest.fixture
def app(every, _app):
    for record in (every.root / "memory").glob("*.json"):
        record.unlink()
    return _app
