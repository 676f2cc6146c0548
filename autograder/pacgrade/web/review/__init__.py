"""The review pages. They need only the gradebook, so they work in a TA's packet."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flask import Flask
from werkzeug import Response

from ...errors import PacgradeError
from ...gradebook.policy import time_in_words
from ..site import make_app
from . import marking, paper, student, table, uploads
from .desk import Desk

_PAGES: dict[str, Callable[..., Response]] = {
    "/": table.table,
    "/held": uploads.held,
    "/upload/<int(max=1000000000000):number>/file": uploads.download,
    "/mark": marking.overview,
}
_FORMS: dict[str, Callable[..., Response]] = {
    "/student": student.student,
    "/upload/<int(max=1000000000000):number>": uploads.upload,
    "/mark/<part>": marking.mark,
    "/paper": paper.paper,
}


def review_app(desk: Desk) -> Flask:
    app = make_app()
    app.jinja_env.globals.update(desk=desk, time_in_words=time_in_words)

    for routes, methods in ((_PAGES, ["GET"]), (_FORMS, ["GET", "POST"])):
        for rule, view in routes.items():
            app.add_url_rule(f"/<name>{rule}", view.__name__, partial(desk.show, view), methods=methods)
    app.add_url_rule("/", "home", partial(desk.show, table.table, desk.first))
    return app


def warm_up(app: Flask, desk: Desk) -> None:
    """Loads grades, templates, solutions and the maths renderer, so that the first pages are as quick as the rest."""
    for template in app.jinja_env.list_templates():
        app.jinja_env.get_template(template)
    for name in desk.assignments:
        with suppress(PacgradeError):
            desk.grades(name)
    live = desk.grades(desk.first)
    with app.test_request_context("/?sort=name"), suppress(PacgradeError):
        table.table(live)
        for grade in [grade for grade in live.grades.values() if grade.variant][:1]:
            student.student_page(live, live.students[grade.student])
    # Otherwise a full collection, walking every grade, would now and then hold up a page.
    gc.freeze()
