"""A made-up LMS on loopback. Its launches, tokens and checks are those of `lti1p3platform`, an independent library."""

import html
import re
from functools import cache
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from flask import Flask, jsonify, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, TEACHER = [f"{VOCABULARY}membership#Learner"], [f"{VOCABULARY}membership#Instructor"]
TA = [*TEACHER, f"{VOCABULARY}membership/Instructor#TeachingAssistant"]


@cache
def key(name):
    return JWK.generate(kty="RSA", size=2048)


def person(account, roles=LEARNER, number="", email="", name="Made Up", **more):
    return {"user_id": account, "roles": roles, "lis_person_sourcedid": number, "email": email, "name": name, **more}


def concrete(base, **methods):
    """The library's class, with only the methods that these tests reach."""
    return type(base.__name__, (base,), dict.fromkeys(base.__abstractmethods__, lambda *_, **__: None) | methods)


class Lms:
    def __init__(self):
        self.app, self.address = Flask(__name__), ""
        self.app.add_url_rule("/mod/lti/certs.php", "keys", lambda: self.config.get_jwks())
        self.app.add_url_rule("/mod/lti/token.php", view_func=self.token, methods=["POST"])
        self.app.add_url_rule("/<course>/members", view_func=self.list_members)
        self.app.add_url_rule("/<course>/items", view_func=self.list_items)
        self.app.add_url_rule("/<course>/items/<item>/scores", view_func=self.take_score, methods=["POST"])
        self.app.add_url_rule("/course", view_func=self.course_page)
        self.app.add_url_rule("/mod/lti/auth.php", view_func=self.authorise)
        self.app.add_url_rule("/chosen", view_func=self.chosen, methods=["POST"])
        self.app.before_request(self.fail)
        self.visitor = {}  # who is in the browser, and what they open

    def reset(self, tool, tool_keys):
        self.members, self.items, self.scores, self.failures, self.asked = {}, {}, [], {}, []
        self.registration = Registration().set_iss(self.address).set_client_id("tool-1").set_deployment_id("7")
        self.registration.set_oidc_login_url(f"{tool}/lti/login").set_launch_url(f"{tool}/lti/launch")
        self.registration.set_deeplink_launch_url(f"{tool}/lti/choose").set_tool_key_set(tool_keys)
        self.use_key("first")
        self.config = concrete(LTI1P3PlatformConfAbstract, get_registration_by_params=lambda _: self.registration)()
        self.config.get_registration()

    def use_key(self, name):
        public = key(name).export_to_pem().decode()
        # The parsed key, as reading it for each signature is slow.
        self.registration.set_platform_public_key(public).set_platform_private_key(key(name).get_op_key("sign"))
        self.registration.get_kid = lambda: Registration.get_jwk(public)["kid"]

    def fail(self):
        self.asked.append(request.full_path)
        whom = (request.get_json(silent=True) or {}).get("userId", "")
        return next((answer for text, answer in self.failures.items() if text in f"{request.full_path} {whom}"), None)

    def token(self):
        assert self.config.tool_validate_and_decode(request.form["client_assertion"])["aud"] == request.base_url
        return self.config.get_access_token(request.form)

    def _request(self):
        json = request.get_json(silent=True)
        return SimpleNamespace(headers=request.headers, method=request.method, get_data={}, json=json)

    def _page(self, things, wrap=lambda page: page):
        """Two to a page."""
        start = request.args.get("From", 0, type=int)
        response = jsonify(wrap(things[start : start + 2]))
        if things[start + 2 :]:
            response.headers["Link"] = generate_next_link(f"{request.base_url}?From={start + 2}")
        return response

    def list_members(self, course):
        service = concrete(NamesRoleProvisioningService)(self._request(), self.config, request.base_url)
        assert self.config.validate_token(request.authorization.token, service.allowed_scopes)
        assert request.accept_mimetypes.best == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        return self._page(service.clean_members(self.members.get(course, [])), lambda page: {"members": page})

    def list_items(self, course):
        scope = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
        assert self.config.validate_token(request.authorization.token, [scope])
        return self._page([item for url, item in self.items.items() if f"/{course}/" in url])

    def item_url(self, name, course="ml"):
        return f"{self.address}/{course}/items/{name}?type_id=1"

    def add_item(self, name, course="ml", **fields):
        self.items[self.item_url(name, course)] = {"id": self.item_url(name, course), **fields}

    def take_score(self, course, item):
        assert request.mimetype == "application/vnd.ims.lis.v1.score+json" and request.args["type_id"] == "1"

        def update(_, item, score):
            self.scores.append((item, score))
            return UpdateScoreStatus.SUCCESS

        service = concrete(AssignmentsGradesService, update_score=update)(self._request(), self.config, self.address)
        return "", service.handle_resp(service.handle_update_score, line_item_id=item).code

    def login_url(self, choosing=False):
        login = concrete(OIDCLoginAbstract, get_lti_message_hint=lambda _: "hint")(None, self.config)
        return (login.set_deeplinking_launch_url() if choosing else login).prepare_preflight_url("someone")

    def answer(self, query, who, course="ml", assignment="", choosing=False, seconds=300, claims={}):  # noqa: B006
        """The form that the LMS has the browser post."""
        launcher = concrete(LTIAdvantageMessageLaunchAbstract, render_launch_form=lambda _, form: form)
        launch = launcher(SimpleNamespace(get_data=query), self.config).set_id_token_expiration(seconds)
        launch.set_user_data(who["user_id"], who["roles"], who["name"], who["email"])
        launch.set_launch_context_claim(course, context_title=f"Course <{course}>")
        launch.set_resource_link_claim("link")
        launch.set_custom_parameters_claim({"assignment": assignment} if assignment else {})
        launch.set_nrps(f"{self.address}/{course}/members")
        launch.set_ags(f"{self.address}/{course}/items", assignment and self.item_url(assignment, course))
        launch.set_extra_claims({f"{CLAIM}lis": {"person_sourcedid": who["lis_person_sourcedid"]}, **claims})
        if choosing:
            launch.set_dl(f"{self.address}/chosen", extra_data="opaque")
        return launch.lti_launch()

    def course_page(self):
        source = html.escape(self.login_url(self.visitor.get("choosing")))
        return f'<iframe width=800 height=600 src="{source}"></iframe>'

    def authorise(self):
        form = self.answer(request.args, **self.visitor)
        fields = "".join(f'<input name="{name}" value="{form[name]}">' for name in ("state", "id_token"))
        script = "<script>document.forms[0].submit()</script>"
        return f'<form method=post action="{form["launch_url"]}">{fields}</form>{script}'

    def chosen(self):
        return f"Linked {self.config.validate_deeplinking_resp(request.form)[0]['title']}"

    def begin(self, client, who, **options):
        onward = client.get("/lti/login?" + urlsplit(self.login_url(options.get("choosing"))).query).location
        assert onward.startswith(f"{self.address}/mod/lti/auth.php?")
        return self.answer(dict(parse_qsl(urlsplit(onward).query)), who, **options)

    def launch(self, client, who, **options):
        return client.post("/lti/launch", data=self.begin(client, who, **options), follow_redirects=True)


def values(response, pattern):
    return [html.unescape(value) for value in re.findall(rf'{pattern} value="(.*?)"', response.text)]
