import pytest

from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import Visitor, graded_room


@pytest.fixture
def graded(tmp_path):
    return graded_room(tmp_path)


@pytest.fixture
def ta(graded):
    with graded.book() as book:
        yield Visitor(review_app(ReviewState(graded.course, book, trusted=True)))
