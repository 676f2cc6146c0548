"""The command that serves the review pages."""

from typing import Annotated

import typer

from ..console import Trust
from ..serving import NoBrowser, Port, announce

app = typer.Typer()


@app.command(rich_help_panel="Grade")
def review(
    assignment: Annotated[str, typer.Argument(help="By default, the one released last.", show_default=False)] = "",
    port: Port = 0,
    no_browser: NoBrowser = False,
    trust_submissions: Trust = False,
) -> None:
    """See grades, mark written answers and settle held uploads, in the browser."""
    from ...course.folder import Course
    from ...gradebook.store import Gradebook
    from ...web.review import review_app, warm_up
    from ...web.review.state import ReviewState
    from ...web.server import serve

    course = Course.find()
    with Gradebook.open(course) as book:
        review = ReviewState(course, book, assignment, trust_submissions)
        pages = review_app(review)
        warm_up(pages, review)
        serve(pages, port, not no_browser, announce, review.catch_up)
