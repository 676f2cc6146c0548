"""The LMS's addresses, the tool's key, and requests to the LMS."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from time import monotonic
from typing import Any
from urllib.parse import urljoin

import requests
from jwcrypto.jwk import JWK
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse

from ...errors import PacgradeError
from ...gradebook.lti import Platform
from ...gradebook.store import Gradebook

WAIT_SECONDS = 20
MAX_PAGES = 1000
GRADE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

# The paths for signing in, for tokens and for keys.
PATHS = {
    "canvas": ("/api/lti/authorize_redirect", "/login/oauth2/token", "/api/lti/security/jwks"),
    "moodle": ("/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php"),
}
_KEY = "lti private key"


class LmsFailed(PacgradeError):
    """`status` is the LMS's HTTP status, or 0 if it gave none. `pause` is how many seconds it asks to be left alone."""

    def __init__(self, message: str, status: int = 0, pause: int = 0) -> None:
        super().__init__(message)
        self.status, self.pause = status, pause


def secure(url: str) -> str:
    if not re.fullmatch(r"(https://[^\s/?#@]+|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?)([/?]\S*)?", url):
        raise LmsFailed(f"'{url[:200]}' is not an address that starts with https://.")
    return url


def platform_from(form: Mapping[str, str]) -> Platform:
    """Canvas's and Moodle's addresses follow from the issuer. Any that are given are used instead."""
    kind, issuer, client_id = (form.get(name, "").strip() for name in ("kind", "issuer", "client_id"))
    if not client_id:
        raise PacgradeError("Give the client id that the LMS made for this tool.")
    base = issuer.rstrip("/")
    # Instructure hosts every school under one issuer, and another for each of its beta and test copies.
    if kind == "canvas" and (hosted := re.fullmatch(r"https://[\w-]+(\.beta|\.test)?\.instructure\.com(/.*)?", issuer)):
        issuer, base = f"https://canvas{hosted[1] or ''}.instructure.com", f"https://sso{hosted[1] or ''}.canvaslms.com"
    elif kind in PATHS:
        issuer = base
    usual = [base + path for path in PATHS[kind]] if kind in PATHS else ["", "", ""]
    urls = [form.get(name, "").strip() or url for name, url in zip(Platform._fields[2:], usual)]
    if not (issuer and all(urls)):
        raise PacgradeError("Give the LMS's address. One that is not Canvas or Moodle needs the other three as well.")
    return Platform(issuer, client_id, *map(secure, urls))


def tool_key(book: Gradebook) -> JWK:
    """It is made when first needed, and kept in the gradebook, so that every backup has it."""
    if not book.meta(_KEY):
        new = JWK.generate(kty="RSA", size=2048).export_private()
        with book.transaction():
            book.set_meta(_KEY, book.meta(_KEY) or new)
    return _parsed(book.meta(_KEY))


@cache
def _parsed(stored: str) -> JWK:
    return JWK.from_json(stored)


def public_keys(book: Gradebook) -> dict[str, object]:
    return {"keys": [Registration.get_jwk(tool_key(book).export_to_pem().decode())]}


class _Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        secure(request.url or "")
        # A followed redirect would turn a score's POST into a GET, whose success would pass for the score's.
        follows = request.method == "GET" and options.get("allow_redirects", True)
        response = super().send(request, **options | {"timeout": WAIT_SECONDS, "allow_redirects": follows})
        if request.method != "GET" and response.is_redirect:
            raise LmsFailed(f"The LMS redirects {request.url} elsewhere.")
        return response


class LmsConnection(ServiceConnector):
    """For one thread, and one round of requests."""

    def __init__(self, book: Gradebook, platform: Platform) -> None:
        key, self.registration = tool_key(book), Registration()
        self.registration.set_issuer(platform.issuer).set_client_id(platform.client_id)
        self.registration.set_auth_token_url(platform.token_url).set_key_set_url(platform.keys_url)
        self.registration.set_tool_private_key(key.get_op_key("sign")).set_tool_public_key(key.export_to_pem().decode())
        super().__init__(self.registration, _Session())
        self._tokens: dict[str, tuple[str, float]] = {}
        self._pages = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self._tokens.get(scope_key, ("", 0))
        return token if monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, monotonic() + float(expires_in or 120) / 2

    def make_service_request(self, scopes: Any, url: str, **options: Any) -> TServiceConnectorResponse:
        """The library finds the next page only if the Link header has rel="next" first, and in quotes."""
        options["case_insensitive_headers"] = True
        response = super().make_service_request(scopes, url, **options)
        links = requests.utils.parse_header_links(response["headers"].get("link", ""))
        following = next((urljoin(url, link["url"]) for link in links if link.get("rel") == "next"), None)
        self._pages += bool(following)
        if self._pages > MAX_PAGES:
            raise LmsFailed(f"The LMS's list goes on past {MAX_PAGES} pages.")
        return {**response, "next_page_url": following}


def fetch_keys(platform: Platform) -> list[Any]:
    with asking_lms(), _Session() as session:
        if not (response := session.get(platform.keys_url)).ok:
            raise LtiServiceException("", response)
        return [dict(key) for key in response.json()["keys"]]


@contextmanager
def asking_lms() -> Iterator[None]:
    """Turns whatever goes wrong with a request into an `LmsFailed`."""
    try:
        yield
    except LtiServiceException as error:
        answer, pause = error.response, error.response.headers.get("Retry-After", "")
        text = f"The LMS answered {answer.status_code} at {answer.url}: {answer.text[:200] or answer.reason}"
        is_token = "client_assertion" in str(answer.request.body)
        status = 401 if is_token else answer.status_code
        raise LmsFailed(text, status, int(pause[:9]) if pause.isdecimal() else 0) from None
    except (requests.ConnectionError, requests.Timeout) as error:
        url = getattr(error.request, "url", "its address")
        raise LmsFailed(f"The LMS could not be reached at {url} ({type(error).__name__}).") from None
    except (requests.RequestException, LtiException, ValueError, LookupError, TypeError, AttributeError) as error:
        raise LmsFailed(f"The LMS's answer is not as LTI describes it ({error}).") from None
