"""The review pages. They need only the gradebook, so they work in a TA's packet."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flask import Blueprint, Flask, abort, g
from werkzeug import Response

from ...errors import PacgradeError
from ..guard import local_app
from ..site import prepare
from . import boxes, marking, paper, scans, student, table, term, uploads
from .state import ReviewState, Staff

_PAGES: dict[str, Callable[..., Response]] = {
    "/": table.table,
    "/held": uploads.held,
    "/upload/<int(max=1000000000000):number>/file": uploads.download,
    "/mark": marking.overview,
    "/term": term.term,
    "/term/student": term.term_student,
    "/scans": scans.scans,
}
_FORMS: dict[str, Callable[..., Response]] = {
    "/student": student.student,
    "/upload/<int(max=1000000000000):number>": uploads.upload,
    "/mark/<part>": marking.mark,
    "/mark/<part>/criterion": marking.criterion,
    "/paper": paper.paper,
    "/scans/pages": scans.scanned,
    "/scans/box/<part>": boxes.box,
}


def review_pages(review: ReviewState, signed_in: Callable[[], Staff | None]) -> Blueprint:
    """For an app with a secret key to register, under any prefix. `signed_in` is asked on each request."""
    pages = Blueprint("review", __name__)

    @pages.before_request
    def admit() -> None:
        g.review, g.staff = review, signed_in() or abort(403, "These pages are for the course's staff.")

    prepare(pages)
    for routes, methods in ((_PAGES, ["GET"]), (_FORMS, ["GET", "POST"])):
        for rule, view in routes.items():
            pages.add_url_rule(f"/<name>{rule}", view.__name__, partial(review.show, view), methods=methods)
    pages.add_url_rule("/", "home", partial(review.show, table.table))
    return pages


def review_app(review: ReviewState) -> Flask:
    """For whoever runs the command, who could change the gradebook anyway."""
    app, staff = local_app(), Staff(review.book.who, is_instructor=True)
    app.register_blueprint(review_pages(review, lambda: staff))
    return app


def warm_up(app: Flask, review: ReviewState) -> None:
    """Loads grades, templates, solutions and the maths renderer, so that the first pages are as quick as the rest."""
    for template in app.jinja_env.list_templates(filter_func=lambda name: "/" not in name):
        app.jinja_env.get_template(template)
    for name in review.assignments:
        with suppress(PacgradeError):
            review.grades(name)
    live, client, token = review.grades(), app.test_client(), app.config["TOKEN"]
    client.get(f"/?sort=name&token={token}")
    for grade in [grade for grade in live.grades.values() if grade.variant][:1]:
        client.get(f"/{live.name}/student", query_string={"id": grade.student})
    # Otherwise a full collection, walking every grade, would now and then hold up a page.
    gc.freeze()
