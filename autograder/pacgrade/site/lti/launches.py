"""Starting a launch, checking the signed message that ends it, and answering a request for a link."""

import hmac
import re
import secrets
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException
from pylti1p3.lineitem import LineItem
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration

from ... import clock
from ...errors import PacgradeError
from ...gradebook import lti
from ...gradebook.lti import LmsColumn, LmsCourse, Member, Platform
from ...gradebook.marks import total_of
from ...gradebook.policy import load_policy
from ...gradebook.releases import released_names
from ...gradebook.store import Gradebook
from ..state import Site
from .connection import LmsConnection, fetch_keys, secure
from .roster import member_from, plain

LAUNCH_SECONDS = 600
KEYS_SECONDS, KEYS_RETRY_SECONDS = 3600, 10
TAG = "pacgrade"  # marks the columns that deep links make

_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"


class Refused(PacgradeError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"This launch was refused: {cause.rstrip('.')}. Go back to your course and open the link again."
        )


class Launch(NamedTuple):
    course: LmsCourse
    member: Member | None  # None if they are neither a student nor staff in that course
    deployment: str
    assignment: str
    column_url: str
    link_settings: Mapping[str, Any]  # not empty if the LMS asks for a link


class _Message(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of the signature and the claims. Its nonces can be used twice, so `Launches` has those."""

    def __init__(self, token: str, launches: "Launches", platform: Platform) -> None:
        unused = cast(Any, object())
        super().__init__(unused, unused, session_service=unused, cookie_service=unused)
        self._token, self._launches, self._platform = token, launches, platform
        self._registration = Registration().set_key_set_url(platform.keys_url)
        # The nonce limits a launch's age, so an LMS whose clock is a second ahead need not be refused.
        self.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp", "iat"]})
        self.set_auto_validation(False)

    def _get_request_param(self, key: str) -> str:
        return self._token

    def fetch_public_key(self, key_set_url: str) -> Any:
        if self._jwt["header"].get("alg") != "RS256":
            raise Refused("it is not signed with RS256")
        return {"keys": self._launches.keys(self._platform, self._jwt["header"].get("kid"))}

    def claims(self) -> Mapping[str, Any]:
        return self.validate_jwt_format().validate_jwt_signature().validate_message().get_launch_data()


class Launches:
    """Any thread may use it. Nothing is stored until the LMS's signature has been checked."""

    def __init__(self, site: Site) -> None:
        self.site, self.url = site, f"{site.address}/lti/launch"
        self._keys: dict[str, tuple[float, list[Any]]] = {}
        self._fetching, self._tried = threading.Lock(), 0.0

    def keys(self, platform: Platform, wanted: object) -> list[Any]:
        """A class that launches at once causes one fetch. A key that is new causes another."""
        with self._fetching:
            (fetched, keys), now = self._keys.get(platform.keys_url, (0, [])), clock.now().timestamp()
            if now - fetched < KEYS_SECONDS and any(key.get("kid") == wanted for key in keys):
                return keys
            # While the LMS is down, launches must not each wait for it in turn.
            if now - self._tried >= KEYS_RETRY_SECONDS:
                try:
                    self._keys[platform.keys_url] = now, (keys := fetch_keys(platform))
                finally:
                    self._tried = clock.now().timestamp()
            return keys

    def _nonce(self, state: str) -> str:
        return self.site.key_for(f"lti nonce {state}")

    def start(self, platform: Platform, asked: Mapping[str, str]) -> tuple[str, str]:
        """The launch's state, and where to send the browser."""
        if asked.get("iss") != platform.issuer:
            raise Refused(f"it comes from '{asked.get('iss', '')[:200]}', which is not the LMS that is registered")
        if asked.get("client_id", platform.client_id) != platform.client_id:
            raise Refused("its client id is not the one that is registered")
        if not asked.get("login_hint"):
            raise Refused("it has no login_hint")
        state = f"{int(clock.now().timestamp()) + LAUNCH_SECONDS}-{secrets.token_hex(16)}"
        query = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        query |= {"client_id": platform.client_id, "redirect_uri": self.url}
        query |= {"state": state, "nonce": self._nonce(state)}
        query |= {hint: asked[hint] for hint in ("login_hint", "lti_message_hint") if hint in asked}
        return state, f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"

    def finish(self, book: Gradebook, platform: Platform, form: Mapping[str, str], began_here: bool) -> Launch:
        """`began_here` says that this browser started it. Choosing a link signs nobody in, so it does without."""
        state = form.get("state", "")
        if "error" in form:
            raise Refused(f"the LMS says '{(form.get('error_description') or form['error'])[:200]}'")
        if not (parts := re.fullmatch(r"([0-9]{1,12})-[0-9a-f]{32}", state)):
            raise Refused("it did not start at this site")
        if clock.now().timestamp() > int(parts[1]):
            raise Refused("it has expired")
        try:
            claims = _Message(form.get("id_token", ""), self, platform).claims()
            if not hmac.compare_digest(claims["nonce"], self._nonce(state)):
                raise Refused("it did not start at this site")
            launch = self._read(platform, claims)
        except LtiException as error:
            raise Refused(str(error)) from None
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Refused("a claim that LTI requires is missing or malformed") from None
        with self.site.writing(book):
            if not lti.use_nonce(book, claims["nonce"], int(parts[1])):
                raise Refused("it has been used already")
            if not (began_here or launch.link_settings):
                raise Refused("it began in another browser, or this one blocks cookies")
            return _remember(book, launch)

    def _read(self, platform: Platform, claims: Mapping[str, Any]) -> Launch:
        client, kind = platform.client_id, claims[f"{_CLAIM}message_type"]
        if claims["iss"] != platform.issuer:
            raise Refused("it is not from the LMS that is registered")
        if claims["aud"] not in (client, [client]) or claims.get("azp", client) != client:
            raise Refused("it is meant for another tool")
        if kind not in ("LtiResourceLinkRequest", "LtiDeepLinkingRequest"):
            raise Refused(f"this tool does not take an {kind}")
        deployment, context = claims[f"{_CLAIM}deployment_id"], claims.get(f"{_CLAIM}context") or {}
        if not context.get("id"):
            raise Refused("it was not made from inside a course")
        code = self.site.key_for(f"lti course {[platform.issuer, client, str(deployment), str(context['id'])]}")[:16]
        grades, members = claims.get(_GRADES) or {}, claims.get(_MEMBERS) or {}
        urls = members.get("context_memberships_url") or "", grades.get("lineitems") or ""
        course = LmsCourse(code, plain(context.get("title") or context["id"]), *urls, " ".join(grades.get("scope", ())))
        number = (claims.get(f"{_CLAIM}lis") or {}).get("person_sourcedid")
        person = {"user_id": claims["sub"], "roles": claims[f"{_CLAIM}roles"], "lis_person_sourcedid": number}
        assignment = plain((claims.get(f"{_CLAIM}custom") or {}).get("assignment"))
        settings = claims[f"{_LINKING}deep_linking_settings"] if kind == "LtiDeepLinkingRequest" else {}
        if settings:
            secure(settings["deep_link_return_url"])
        member = member_from(code, {**claims, **person})
        return Launch(course, member, deployment, assignment, grades.get("lineitem") or "", settings)


def _remember(book: Gradebook, launch: Launch) -> Launch:
    """Only launches tell where a course's services are, and not every launch tells of each."""
    told, known = launch.course, lti.find_course(book, launch.course.code)
    course = LmsCourse._make(new or old for new, old in zip(told, known or told))
    if course.connected or (launch.member and launch.member.role == "instructor"):
        lti.save_course(book, course)
    if course.connected and launch.member and launch.assignment and launch.column_url and not launch.link_settings:
        lti.save_column(book, LmsColumn(launch.column_url, course.code, launch.assignment), replace=True)
    return launch._replace(course=course)


class LinkTarget(NamedTuple):
    title: str
    name: str
    points: float | None
    answer: str  # signed, for the LMS


def choices(launches: Launches, book: Gradebook, platform: Platform, launch: Launch) -> Sequence[LinkTarget]:
    """A link to each released assignment, and then one to the site's front page."""
    site, settings = launches.site, launch.link_settings
    linker = DeepLink(LmsConnection(book, platform).registration, launch.deployment, cast(Any, settings))

    def choice(title: str, name: str = "", points: float | None = None) -> LinkTarget:
        link = DeepLinkResource().set_title(title).set_url(launches.url)
        link.set_custom_params({"assignment": name} if name else {})
        if points and settings.get("accept_lineitem") is not False:
            link.set_lineitem(LineItem().set_score_maximum(points).set_label(title).set_resource_id(name).set_tag(TAG))
        message = {claim: value for claim, value in linker.get_message_jwt([]).items() if value is not None}
        message[f"{_LINKING}content_items"] = [link.to_dict() | {"window": {"targetName": "_blank"}}]
        return LinkTarget(title, name, points, linker.encode_jwt(message))

    releases = [site.release(book, name) for name in released_names(book)]
    points = [total_of(load_policy(book, release), release.usual_points) for release in releases]
    found = [
        choice(release.settings.title or release.name, release.name, most) for release, most in zip(releases, points)
    ]
    return [*found, choice("All assignments and practice")]
