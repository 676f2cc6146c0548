"""The addresses that an LMS uses. Nobody is signed in yet, and the pages may be shown in the LMS's frame."""

from urllib.parse import urlencode

from flask import Blueprint, Flask, Response, abort, current_app, g, jsonify, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from ...gradebook import lti
from ...gradebook.lti import Member, Platform
from ...gradebook.releases import released_names
from ...site.lti.connection import GRADE_SCOPE, MEMBERS_SCOPE, public_keys
from ...site.lti.launches import LAUNCH_SECONDS, Launches, Refused, choices
from ...site.lti.passback import Passback
from ...site.lti.roster import match_members, staff_name
from ...site.lti.syncing import admit_member, read_courses
from ...site.state import Site
from ..guard import restrict
from ..site import page
from . import lms
from .sessions import MenuItem, current_book, current_site, sign_in_staff, sign_in_student

routes = Blueprint("lti", __name__)


def mount(app: Flask, site: Site) -> None:
    app.extensions["launches"] = Launches(site)
    app.register_blueprint(routes, url_prefix="/lti")
    app.register_blueprint(lms.pages, url_prefix="/manage/lms")
    app.jinja_env.globals["site_menu"].append(MenuItem("LMS", "lms.home", ("instructor",)))  # type: ignore[attr-defined]
    site.every(30, lambda book: read_courses(site, book))
    site.every(60, Passback(site).send)


@routes.after_request
def allow_frames(response: Response) -> Response:
    policy = restrict(response).headers["Content-Security-Policy"].replace("; frame-ancestors 'none'", "")
    response.headers["Content-Security-Policy"] = policy.replace("form-action 'self'", "form-action *")
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    # A request from the LMS comes without the site's cookie, so a new one would sign its owner out.
    session.modified = "person" in g
    return response


@routes.errorhandler(Refused)
def refuse(error: Refused) -> Response:
    return page("site/error.html", 403, message=str(error))


def _platform() -> Platform:
    return lti.load_platform(current_book()) or abort(404, "No LMS is registered with this site. Tell its instructor.")


@routes.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    asked = request.values.to_dict()
    state, onward = current_app.extensions["launches"].start(_platform(), asked)
    # Browsers keep cookies from frames. The tab opens before the LMS is asked, as Moodle answers only once.
    in_frame = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    if in_frame and not asked.get("target_link_uri", "").endswith("/lti/choose"):
        return page("site/lti_open.html", target=f"{url_for('.login')}?{urlencode(asked)}")
    response = redirect(onward, 303)
    across = "None" if request.is_secure else None
    response.set_cookie(
        f"lti-{state}",
        "1",
        LAUNCH_SECONDS,
        path=url_for(".launch"),
        secure=bool(across),
        httponly=True,
        samesite=across,
    )
    return response


@routes.post("/launch")
def launch() -> ResponseReturnValue:
    book, platform, launches = current_book(), _platform(), current_app.extensions["launches"]
    began_here = f"lti-{request.form.get('state')}" in request.cookies
    found = launches.finish(book, platform, request.form, began_here)
    if not (member := found.member):
        abort(403, "This is for the course's students, TAs and teachers. It does not open for a test student.")
    if not found.course.connected:
        if member.role == "instructor":
            return page("site/lti_code.html", 403, course=found.course)
        abort(403, "This course is not connected to this site. Tell its teacher.")
    if not admit_member(current_site(), book, platform, found.course, member):
        abort(403, "Your LMS lists you as a student, though it sent you as staff. Ask the teacher for a private link.")
    if found.link_settings:
        if member.role == "student":
            abort(403, "Only the course's staff can add links.")
        back = found.link_settings["deep_link_return_url"]
        return page("site/lti_choose.html", choices=choices(launches, book, platform, found), back=back)
    _sign_in(member)
    if found.assignment not in released_names(book):
        return redirect(url_for("front"), 303)
    view = "student.assignment" if member.role == "student" else "manage.assignment"
    return redirect(url_for(view, name=found.assignment), 303)


def _sign_in(member: Member) -> None:
    book = current_book()
    if member.role != "student":
        sign_in_staff(staff_name(book, member), member.role == "instructor")
        return
    if not lti.student_of(book, member.account):
        with current_site().writing(book):
            match_members(book)
    if not (student := lti.student_of(book, member.account)):
        abort(403, "Your account is not matched to anyone on the roster. Ask your instructor, who can now see it.")
    sign_in_student(student)


@routes.get("/keys")
def keys() -> Response:
    return jsonify(public_keys(current_book()))


@routes.get("/canvas.json")
def canvas() -> Response:
    """What Canvas asks for when a developer key is made."""
    site = current_site()
    base, title = f"{site.address}/lti", f"pacgrade: {site.course.root.name}"
    choosing = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": f"{base}/choose", "selection_height": 600}
    placements = [{"placement": place, **choosing} for place in ("assignment_selection", "link_selection")]
    menu = {"placement": "course_navigation", "message_type": "LtiResourceLinkRequest", "windowTarget": "_blank"}
    settings = {"text": title, "placements": [*placements, menu]}
    return jsonify(
        title=title,
        description="Homework, exams and practice",
        oidc_initiation_url=f"{base}/login",
        target_link_uri=f"{base}/launch",
        public_jwk_url=f"{base}/keys",
        scopes=[f"{GRADE_SCOPE}lineitem.readonly", f"{GRADE_SCOPE}score", MEMBERS_SCOPE],
        extensions=[{"platform": "canvas.instructure.com", "privacy_level": "public", "settings": settings}],
    )
