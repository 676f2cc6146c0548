"""The course site's app: students' pages, staff's pages and the review pages, behind one sign-in."""

from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from ...gradebook.people import person_with
from ...gradebook.store import Gradebook
from ...site.limits import MAX_DOWNLOAD_BYTES, MAX_HAND_IN_BYTES
from ...site.state import Site
from ...site.work import Work
from ..answering import equip
from ..guard import LOOPBACK, MAX_REQUEST_BYTES, check_form, restrict
from ..practice.hosted import mount as mount_practice
from ..review import review_pages
from ..review.state import ReviewState, Staff
from ..site import page
from . import lti, manage, students
from .forms import Forms
from .sessions import SIGN_IN, MenuItem, admit, current_book, handle_errors, sign_in, signed_in

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIEnvironment

STAFF = ("ta", "instructor")


def course_site(site: Site, staff_book: Gradebook) -> Flask:
    """`staff_book` is a connection for the review pages alone."""
    app, public, work = Flask(__name__, static_folder=None), urlsplit(site.address), Work(site)
    app.config.update(
        SECRET_KEY=site.key_for("sessions"),
        # Browsers share cookies between ports, and a machine may serve two courses.
        SESSION_COOKIE_NAME=f"pacgrade-{site.key_for('cookie')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public.scheme == "https",
        SESSION_COOKIE_PATH=public.path or "/",
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
    )
    app.extensions.update(site=site, work=work, forms=Forms(app, site), intakes=[])
    menu = [
        MenuItem("Assignments", "student.home", ("student",)),
        MenuItem("Assignments", "manage.home", STAFF),
        MenuItem("Review", "review.home", STAFF),
        MenuItem("People", "manage.people", ("instructor",)),
    ]
    app.jinja_env.globals.update(site_menu=menu, signed_in=signed_in, course_name=site.course.root.name)
    _guard(app, site)
    equip(app)

    app.add_url_rule("/link/<token>", view_func=link)
    app.add_url_rule("/sign-out", view_func=sign_out, methods=["POST"])
    app.add_url_rule("/", view_func=front)
    app.register_blueprint(students.pages)
    app.register_blueprint(manage.pages, url_prefix="/manage")
    review = ReviewState(site.course, staff_book, author_code=site.author_code, hand_over=work.runner.grade_for_staff)
    app.register_blueprint(review_pages(review, _staff), url_prefix="/staff")
    mount_practice(app, site)
    lti.mount(app, site)

    site.every(1, work.collect)
    site.every(30, work.runner.catch_up)
    site.every(5, work.runner.keep_warm)
    site.every(5, app.extensions["forms"].prepare)
    return app


def _guard(app: Flask, site: Site) -> None:
    public, inner = urlsplit(site.address), app.wsgi_app

    def at_address(environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        """The site's own address is known, so no header of a proxy's needs to be trusted."""
        host, is_public = environ.get("HTTP_HOST", "").lower(), public.scheme == "https"
        # Another site whose name was pointed at this machine still sends its own name.
        if not (LOOPBACK.fullmatch(host) or (is_public and host in (public.netloc, public.hostname))):
            return Response(f"This site is at {site.address}/", 421, mimetype="text/plain")(environ, start_response)
        if is_public:
            path = environ["PATH_INFO"]
            path = path.removeprefix(public.path) if f"{path}/".startswith(f"{public.path}/") else path
            environ.update({"wsgi.url_scheme": "https", "HTTP_HOST": public.netloc})
            environ.update(SCRIPT_NAME=public.path, PATH_INFO=path)
        return inner(environ, start_response)

    app.wsgi_app = at_address  # type: ignore[method-assign]
    handle_errors(app.register_error_handler)

    @app.before_request
    def allow_size() -> None:
        larger = {"student.upload": MAX_HAND_IN_BYTES, "manage.download": MAX_DOWNLOAD_BYTES}
        request.max_content_length = larger.get(request.endpoint or "", MAX_REQUEST_BYTES)

    @app.after_request
    def add_headers(response: Response) -> Response:
        if (request.endpoint or "").endswith((".static", "shared.style")) and response.status_code < 400:
            response.headers.update({"Cache-Control": "max-age=300", "X-Content-Type-Options": "nosniff"})
        elif "Content-Security-Policy" not in response.headers:
            restrict(response)
        if public.scheme == "https":
            response.headers["Strict-Transport-Security"] = "max-age=15552000"
        return response

    @app.teardown_request
    def give_back_book(error: BaseException | None) -> None:
        if "closing" in g:
            g.closing.close()


def _staff() -> Staff:
    person = admit(*STAFF)
    return Staff(person.id, person.role == "instructor")


def front() -> ResponseReturnValue:
    if not (person := signed_in()):
        return page("site/error.html", heading="Sign in", message=SIGN_IN)
    return redirect(url_for("manage.home" if person.is_staff else "student.home"))


def link(token: str) -> ResponseReturnValue:
    if not (person := person_with(current_book(), token)):
        abort(403, "This link does not work. It may be cut short, or have been replaced. Ask your course's staff.")
    sign_in(person)
    # The page itself, and not a redirect, so that the link can be checked with no cookies. Its script hides the token.
    admit(person.role)
    return manage.home() if person.is_staff else students.home()


def sign_out() -> ResponseReturnValue:
    if signed_in():
        check_form()
        session.clear()
    return redirect(url_for("front"), 303)
