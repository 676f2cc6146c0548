"""Keeps other users of this machine, and other sites in this browser, away from the pages."""

import hmac
import re
import secrets

from flask import Flask, Response, abort, request, session

MAX_REQUEST_BYTES = 2 << 20

LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def form_token() -> str:
    return str(session.setdefault("csrf", secrets.token_urlsafe(24)))


def check_form() -> None:
    if request.method == "POST" and not _same(request.form.get("csrf", ""), form_token()):
        abort(403, "This form did not come from the running page, so nothing was saved. Go back and reload.")


def restrict(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def local_app() -> Flask:
    """An app for one person on this machine. Every route needs the fresh token in `app.config["TOKEN"]`."""
    app, token = Flask(__package__, static_folder=None), secrets.token_urlsafe(24)
    app.config.update(
        TOKEN=token,
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )

    @app.before_request
    def admit() -> None:
        own = request.host_url.rstrip("/")
        # A site whose name was pointed at 127.0.0.1 still sends its own name.
        if not LOOPBACK.fullmatch(request.headers.get("Host", "")) or request.headers.get("Origin", own) != own:
            abort(Response("This page is served only as 127.0.0.1 or localhost.", 403, mimetype="text/plain"))
        if _same(request.args.get("token", ""), token):
            session["admitted"] = True
        if not session.get("admitted"):
            abort(Response("Open the whole address that pacgrade printed, with its token.", 403, mimetype="text/plain"))

    app.after_request(restrict)
    return app
