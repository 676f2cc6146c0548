"""What review and preview share: templates, and forms that keep their text when refused."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, cast
from urllib.parse import quote, urlencode

from flask import Blueprint, Flask, Response, current_app, g, render_template, request, url_for
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from ..errors import PacgradeError
from ..feedback.page import VERDICTS
from ..gradebook.policy import time_in_words
from ..render import markup
from ..render.pages import stylesheet
from ..render.pictures import svg
from ..render.prose import typeset
from .guard import check_form, form_token, restrict

PAGE_SIZE = 50


def prepare(pages: Flask | Blueprint) -> None:
    """Gives these pages their security headers, their check on forms and their error page."""
    pages.before_request(check_form)
    pages.after_request(restrict)
    pages.register_error_handler(HTTPException, lambda error: page("error.html", error.code, message=error.description))
    pages.register_error_handler(PacgradeError, lambda error: page("error.html", 404, message=str(error)))
    if isinstance(pages, Flask):
        _equip(pages)
    else:
        pages.record_once(lambda state: _equip(cast(Flask, state.app)))


def _equip(app: Flask) -> None:
    """Adds the templates, scripts and styles, once."""
    if "shared" in app.blueprints:
        return
    # No assignment's name starts with a hyphen.
    shared = Blueprint("shared", __name__, "static", "/-", "templates")
    shared.add_url_rule("/-/shared.css", "style", lambda: Response(stylesheet(), mimetype="text/css"))
    app.register_blueprint(shared)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        markdown=lambda text: Markup(markup.html(text)),
        svg=lambda picture: Markup(svg(picture)),
        number=number_text,
        typeset=typeset,
    )
    app.jinja_env.globals.update(typed=typed, with_query=with_query, time_in_words=time_in_words, VERDICTS=VERDICTS)


def page(template: str, status: int = 200, **values: object) -> Response:
    home = url_for(".home") if f"{request.blueprint}.home" in current_app.view_functions else f"{request.script_root}/"
    # Once for the page, which may have a hundred forms.
    g.csrf, g.returned = form_token(), request.form.get("form") if status < 400 else None
    g.page = f"{g.staff.name if 'staff' in g else ''} {request.path}"
    # A student's string can hold half a surrogate pair, which UTF-8 cannot.
    text = render_template(template, home=home, **values).encode(errors="replace")
    return Response(text, 409 if "refusal" in g else status, mimetype="text/html")


@contextmanager
def refusable() -> Iterator[None]:
    """If the block is refused, the view goes on to show its page with the cause and what was typed."""
    try:
        yield
    except PacgradeError as error:
        g.refusal = str(error)
    except sqlite3.OperationalError as error:
        g.refusal = f"Not saved. The gradebook says: {error}."


def typed(form: str, name: str, otherwise: str = "") -> str:
    """What to show in a field: what was just sent in it, if anything."""
    return request.form.get(name, "") if request.form.get("form") == form else otherwise


def field(name: str) -> str:
    return request.form.get(name, "").replace("\r\n", "\n").strip()


def number_field(name: str) -> float | None:
    try:
        return float(field(name)) if field(name) else None
    except ValueError:
        raise PacgradeError(f"'{field(name)[:40]}' is not a number such as 1.5.") from None


def number_text(value: float | None, decimals: int = 3) -> str:
    return "" if value is None else f"{value:.{decimals}f}".rstrip("0").rstrip(".")


def with_query(**changes: object) -> str:
    """This page's address with some arguments changed, and the empty ones left out."""
    arguments = {name: value for name, value in {**request.args.to_dict(), "token": "", **changes}.items() if value}
    return f"{quote(request.script_root + request.path)}?{urlencode(arguments)}"


class Paged(NamedTuple):
    items: Sequence[Any]
    number: int
    pages: int
    total: int


def paged(items: Sequence[object]) -> Paged:
    pages = max(1, -(-len(items) // PAGE_SIZE))
    number = min(max(request.args.get("page", 1, type=int), 1), pages)
    return Paged(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, pages, len(items))
