"""The site as a tool of a made-up LMS on loopback."""

import zipfile

import jwt
import pytest

from lms_helpers import Room
from lti_helpers import CLAIM, LEARNER, TA, TEACHER, VOCABULARY, Lms, key, person, values
from pacgrade.errors import PacgradeError
from pacgrade.gradebook import lti, people
from pacgrade.gradebook.shown import showings
from pacgrade.gradebook.store import Gradebook
from pacgrade.gradebook.students import enrolled
from pacgrade.gradebook.subset import write_subset
from pacgrade.site.lti.connection import platform_from, public_keys, tool_key
from pacgrade.site.lti.passback import Passback
from pacgrade.site.lti.roster import role_from
from pacgrade.site.lti.syncing import read_courses
from site_helpers import ADA, BEN, running
from web_helpers import threaded

PAGE, AFTER = "/manage/lms/", "2030-01-13"
PROF = person("u0", TEACHER, name="Prof")
OF_ADA, OF_BEN = person("u1", number=ADA.upper()), person("u2", email=f"{BEN}@example.edu")


@pytest.fixture(scope="module")
def served():
    lms = Lms()
    with threaded(lms.app) as address:
        lms.address = address.rstrip("/")
        yield lms


@pytest.fixture
def lms(served, site):
    """Registered, with the course `ml` connected."""
    site.book.set_meta("lti private key", key("tool").export_private())
    served.reset(site.site.address, site.app.test_client().get("/lti/keys").json)
    served.members["ml"] = [PROF, OF_ADA, OF_BEN]
    served.prof = site.staff("prof", "instructor")
    served.prof.post(
        PAGE, {"form": "register", "kind": "moodle", "issuer": f"{served.address}/", "client_id": "tool-1"}
    )
    connect(site, served, "ml")
    return served


def connect(site, lms, course):
    (code,) = values(lms.launch(site.app.test_client(), PROF, course=course), "readonly")
    assert f"Course &lt;{course}&gt; is connected" in lms.prof.post(PAGE, {"form": "connect", "code": code}).text
    return code


def signed_in_as(client):
    with client.session_transaction() as session:
        return session.get("student") or session.get("staff")


def launched(site, lms, who, **options):
    lms.launch(client := site.app.test_client(), who, **options)
    return signed_in_as(client)


def sent(site, lms):
    """What a site that has just been started sends."""
    lms.scores.clear()
    Passback(site.site).send(site.book)
    return [(item, score["userId"], score.get("scoreGiven"), score.get("scoreMaximum")) for item, score in lms.scores]


def hand_in(site, lms, name="hw"):
    """Ada earns all 6 points, and Ben none."""
    lms.add_item(name, tag="pacgrade", resourceId=name)
    read_courses(site.site, site.book, at_once=True)
    site.student(ADA).answer(name, **site.right(name, ADA))
    site.student(BEN).answer(name, q1_total="-1")
    site.settle()


def test_a_launch_opens_the_assignment_in_the_role_that_the_lms_gives(site, lms):
    client = site.app.test_client()
    assert lms.launch(client, OF_ADA, assignment="hw").request.path == "/a/hw" and signed_in_as(client) == ADA
    assert launched(site, lms, OF_BEN, assignment="unreleased") == BEN
    assert lms.launch(client, person("u3", TA, name="prof"), assignment="hw").request.path == "/manage/a/hw"
    assert client.get(PAGE).status_code == 403 and people.staff_person(site.book, "prof").role == "instructor"
    read_courses(site.site, site.book, at_once=True)  # whose list lacks that TA
    assert client.get("/manage/").status_code == 403
    lms.launch(client, PROF)
    assert client.get(PAGE).status_code == 200
    assert sum("certs" in path for path in lms.asked) == 1


def test_a_launch_as_staff_needs_the_class_list_to_agree(site, lms):
    lms.members["ml"].append(person("u4"))  # Moodle's non-editing teacher, enrolled since the last sync
    assert not launched(site, lms, person("u4", TEACHER))
    lms.members["ml"][-1] = promoted = person("u4", TEACHER, name="Kim")
    assert launched(site, lms, promoted).startswith("Kim (LMS")


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], "student"),
        (["Instructor"], "instructor"),
        (TA, "ta"),
        (TA[1:], "ta"),
        ([*LEARNER, *TA], "student"),
        ([*LEARNER, f"{VOCABULARY}institution/person#Instructor"], "student"),
        ([f"{VOCABULARY}institution/person#Instructor", f"{VOCABULARY}system/person#Administrator"], None),
        ([f"{VOCABULARY}membership#Mentor", f"{VOCABULARY}membership#ContentDeveloper"], None),
        ([*LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"], None),
        ([], None),
    ],
)
def test_only_roles_in_the_course_count(roles, role):
    assert role_from(roles) == role


def test_bad_launches_are_refused(site, lms, at):
    client = site.app.test_client()

    def refused(form, cause, client=client):
        response = client.post("/lti/launch", data=form)
        assert response.status_code == 403 and cause in response.text and not signed_in_as(client)
        assert "Set-Cookie" not in response.headers

    def signed(secret, algorithm, without=""):
        form = lms.begin(client, OF_ADA)
        claims = jwt.decode(form["id_token"], options={"verify_signature": False})
        claims.pop(without, None)
        return form | {"id_token": jwt.encode(claims, secret, algorithm, {"kid": lms.registration.get_kid()})}

    refused(lms.begin(client, OF_ADA, seconds=-5), "expired")
    refused(signed(key("tool").get_op_key("sign"), "RS256"), "Signature verification failed")
    refused(signed(None, "none"), "RS256")
    refused(signed("x" * 32, "HS256"), "RS256")
    for claim in ("exp", "nonce", "sub", "aud", f"{CLAIM}deployment_id", f"{CLAIM}context", f"{CLAIM}roles"):
        refused(signed(key("first").get_op_key("sign"), "RS256", claim), "refused")
    for claims, cause in [
        ({"aud": "tool-2"}, "another tool"),
        ({"aud": ["tool-1", "tool-2"]}, "another tool"),
        ({"azp": "tool-2"}, "another tool"),
        ({"iss": f"{lms.address}/other"}, "not from the LMS"),
        ({f"{CLAIM}version": "1.1"}, "version"),
        ({f"{CLAIM}deployment_id": "8"}, "not connected"),
    ]:
        refused(lms.begin(client, OF_ADA, claims=claims), cause)
    for token in ("", "a.b.c", "W10.W10.x"):
        refused(lms.begin(client, OF_ADA) | {"id_token": token}, "refused")
    refused(lms.begin(client, OF_ADA) | {"state": lms.begin(client, OF_ADA)["state"]}, "did not start")
    refused(lms.begin(client, OF_ADA), "another browser", site.app.test_client())
    refused({"error": "login_required"}, "login_required")
    for who in (OF_ADA, person("u9", TEACHER)):
        refused(lms.begin(client, who, course="art"), "not connected")
    assert client.get("/lti/login", query_string={"iss": lms.address + "/x", "login_hint": "1"}).status_code == 403

    used, slow = lms.begin(client, OF_ADA), lms.begin(client, OF_ADA)
    assert client.post("/lti/launch", data=used).status_code == 303
    with client.session_transaction() as session:
        session.clear()
    refused(used, "used already")
    with running(site.room) as restarted:
        refused(used, "used already", restarted.app.test_client())
    at("10:10:01")
    refused(slow, "expired")
    lms.use_key("tool")
    assert launched(site, lms, OF_ADA) == ADA


def test_accounts_are_matched_by_number_or_email_and_never_by_name(site, lms):
    assert launched(site, lms, person("u1", number=BEN)) == ADA
    assert not launched(site, lms, person("u4", number=ADA))
    site.room.roster(ADA, BEN, "cy03", "di04")
    site.room.cli("roster", "roster.csv")
    namesake, mixed = person("u5", name="Made Up cy03", number="77"), person("u6", LEARNER, "cy03", "di04@example.edu")
    for who in (namesake, mixed, person("u7", email="cy03@elsewhere.example"), person("u8"), person("cy03")):
        assert not launched(site, lms, who)
    lms.members["ml"] += [namesake, person("u9", number="di04"), person("u10", email="di04@example.edu")]
    page = lms.prof.post(PAGE, {"form": "sync"}).text
    assert "unless they are cy03" in page and page.count("same number or email") == 2
    assert not launched(site, lms, person("u9", number="di04"))
    lms.prof.post(PAGE, {"form": "match", "account": "u5", "student": "cy03"})
    lms.launch(client := site.app.test_client(), namesake)
    assert signed_in_as(client) == "cy03"
    lms.prof.post(PAGE, {"form": "match", "account": "u9", "student": "cy03"})
    assert client.get("/a/hw").status_code == 403 and not launched(site, lms, namesake)


def test_the_class_list_is_read_to_its_last_page_and_changes_the_roster_when_told(site, lms, at):
    new = [person(f"n{n}", number=f"00{n}", name=f"<b>{n}") for n in range(3)]
    lms.members["ml"] = [PROF, OF_ADA, OF_BEN | {"status": "Inactive"}, person("t", TA, "t"), *new]
    lms.failures["From=4"] = ("Down", 503)
    assert "answered 503" in lms.prof.post(PAGE, {"form": "sync"}).text
    assert len(lti.all_members(site.book)) == 3
    lms.failures.clear()
    at("10:15:00")
    read_courses(site.site, site.book)
    page = lms.prof.get(PAGE)
    assert values(page, 'name="account"') == ["n0", "n1", "n2"] and "<b>0" not in page.text
    assert enrolled(site.book) == [ADA, BEN]
    lms.prof.post(PAGE, {"form": "add", "account": ["n0", "n2", "t"]})
    lms.prof.post(PAGE, {"form": "drop", "student": [ADA, BEN]})
    assert enrolled(site.book) == [ADA, "000", "002"] and launched(site, lms, new[2]) == "002"
    assert not launched(site, lms, OF_BEN)
    lms.prof.post(PAGE, {"form": "add", "account": "u2"})
    assert launched(site, lms, OF_BEN) == BEN


def test_a_deep_link_is_accepted_by_the_lms_and_needs_no_cookie(site, lms):
    client = site.app.test_client(use_cookies=False)
    answers = values(lms.launch(client, PROF, choosing=True), 'name="JWT"')
    items = [item for answer in answers for item in lms.config.validate_deeplinking_resp({"JWT": answer})]
    (hw,) = (item for item in items if item.get("custom") == {"assignment": "hw"})
    assert hw["url"] == "http://127.0.0.1:8000/lti/launch" and "lineItem" not in items[-1]
    assert hw["lineItem"] == {"scoreMaximum": 6, "label": hw["title"], "resourceId": "hw", "tag": "pacgrade"}
    claims = lms.config.tool_validate_and_decode(answers[0])
    assert (claims["iss"], claims["aud"], claims[f"{CLAIM}deployment_id"]) == ("tool-1", [lms.address], "7")
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
    assert lms.launch(client, OF_ADA, choosing=True).status_code == 403


def test_a_grade_goes_once_it_may_be_seen_and_again_when_it_changes(site, lms, at):
    for other in "abc":
        lms.add_item(other, resourceId="hw")
    hand_in(site, lms)
    hand_in(site, lms, "undated")
    site.room.cli("extend", "hw", BEN, "2030-01-20")
    assert not sent(site, lms)
    at("12:00:00", "2030-01-11")  # late work is still taken
    assert not sent(site, lms) and "2 not yet open to the student" in lms.prof.get(PAGE).text
    at("12:00:00", AFTER)
    assert sent(site, lms) == [("hw", "u1", 6, 6)]
    score = lms.scores[0][1]
    assert (score["gradingProgress"], score["timestamp"]) == ("FullyGraded", f"{AFTER}T12:00:00.000+00:00")
    assert [s.student for s in showings(site.book, "hw") if s.level == "verdicts"] == [ADA]
    assert not sent(site, lms)
    site.room.cli("mark", "hw", ADA, "--score", "4.5")
    assert sent(site, lms) == [("hw", "u1", 4.5, 6)]
    site.room.cli("excuse", "hw", ADA)
    at("12:00:00", "2030-01-25")
    assert sent(site, lms) == [("hw", "u1", None, None), ("hw", "u2", 0, 6)]
    site.room.cli("publish", "undated")
    assert sent(site, lms) == [("undated", "u1", 6, 6), ("undated", "u2", 0, 6)]


def test_failures_are_retried_with_the_latest_grade(site, lms, at):
    hand_in(site, lms)
    at("12:00:00", AFTER)
    lms.failures["u1"] = ("This assignment is still unpublished", 422)
    assert sent(site, lms) == [("hw", "u2", 0, 6)] and "still unpublished" in lms.prof.get(PAGE).text
    for minute, failure in [(1, {"token": ("", 400)}), (3, {"scores": ("", 302, {"Location": "/mod/lti/certs.php"})})]:
        at(f"12:0{minute}:00", AFTER)
        lms.failures = failure
        assert not sent(site, lms) and "1 failed" in lms.prof.get(PAGE).text
    lms.failures = {}
    at("12:06:59", AFTER)
    assert not sent(site, lms)
    at("12:07:00", AFTER)
    assert sent(site, lms) == [("hw", "u1", 6, 6)]

    # The LMS may have taken a score whose answer was lost, so the earlier one is sent again.
    site.room.cli("mark", "hw", ADA, "--score", "1")
    lms.failures, passback = {"scores": ("", 429, {"Retry-After": "600"})}, Passback(site.site)
    passback.send(site.book)
    site.room.cli("mark", "hw", ADA, "--score", "6")
    lms.failures, lms.scores = {}, []
    passback.send(site.book)
    assert not lms.scores
    at("12:17:00", AFTER)
    passback.send(site.book)
    assert [score["scoreGiven"] for _, score in lms.scores] == [6]


def test_each_course_gets_its_own_students_grades_until_it_is_disconnected(site, lms, at):
    lms.members = {"ml": [PROF, OF_ADA], "evening": [PROF, OF_BEN]}
    code = connect(site, lms, "evening")
    hand_in(site, lms)
    assert launched(site, lms, OF_BEN, course="evening", assignment="hw") == BEN
    at("12:00:00", AFTER)
    assert sorted(sent(site, lms)) == [("hw", "u1", 6, 6), ("hw", "u2", 0, 6)]
    assert [path.split("/")[1] for path in lms.asked if "scores" in path] == ["evening", "ml"]
    lms.prof.post(PAGE, {"form": "disconnect", "code": code})
    site.room.cli("mark", "hw", BEN, "--score", "1")
    assert not sent(site, lms) and not launched(site, lms, OF_BEN, course="evening")


def test_a_score_leaves_an_account_that_was_wrongly_matched(site, lms, at):
    lms.members["ml"].append(person("u3"))
    hand_in(site, lms)
    at("12:00:00", AFTER)
    assert ("hw", "u1", 6, 6) in sent(site, lms)
    lms.prof.post(PAGE, {"form": "match", "account": "u3", "student": ADA})
    assert sent(site, lms) == [("hw", "u1", None, None), ("hw", "u3", 6, 6)]
    assert not sent(site, lms)


def test_a_grade_waits_for_a_regrade_and_a_zero_waits_for_staff(site, lms, at):
    launched(site, lms, PROF, assignment="hw")
    site.student(ADA).answer("hw", **site.right("hw", ADA))
    site.settle()
    site.book.run("UPDATE attempts SET graded_with = 'an earlier release'")
    at("12:00:00", AFTER)
    assert not sent(site, lms) and "1 not final; 1 with nothing" in lms.prof.get(PAGE).text
    site.room.cli("mark", "hw", BEN, "--score", "0")
    assert sent(site, lms) == [("hw", "u2", 0, 6)]


def test_behind_a_proxy_the_lms_is_given_the_public_address_and_a_cookie_that_comes_back(site, lms):
    with running(site.room, "https://course.invalid/pac") as public:
        client = public.app.test_client()
        response = client.get("/lti/login", query_string={"iss": lms.address, "login_hint": "1"})
        assert "redirect_uri=https%3A%2F%2Fcourse.invalid%2Fpac%2Flti%2Flaunch" in response.location
        assert "Secure; HttpOnly; Path=/pac/lti/launch; SameSite=None" in response.headers["Set-Cookie"]
        assert client.get("/lti/canvas.json").json["public_jwk_url"] == "https://course.invalid/pac/lti/keys"


def test_the_private_key_is_in_backups_and_in_nothing_that_is_handed_out(site, tmp_path):
    published, secret = site.app.test_client().get("/lti/keys"), tool_key(site.book)["d"]
    assert set(published.json["keys"][0]) == {"alg", "e", "kid", "kty", "n", "use"}
    for name, students in [("packet", [ADA]), ("zip", None)]:
        write_subset(site.book, "hw", tmp_path / name, {}, students)
        with Gradebook(tmp_path / name) as subset:
            assert secret not in "".join(subset.db.iterdump())
    site.room.cli("backup", backup := tmp_path / "all.pacgrade-backup")
    zipfile.ZipFile(backup).extractall(tmp_path / "restored")
    with Room(tmp_path / "restored").book() as book:
        assert public_keys(book) == published.json


def test_a_registration_needs_only_an_address_and_a_client_id():
    """Nothing is requested: these are only read."""
    hosted = platform_from({"kind": "canvas", "issuer": "https://school.instructure.com/", "client_id": " 1 "})
    assert hosted[:3] == ("https://canvas.instructure.com", "1", "https://sso.canvaslms.com/api/lti/authorize_redirect")
    for form, cause in [
        ({"kind": "moodle", "issuer": "http://lms.invalid", "client_id": "1"}, "https://"),
        ({"kind": "other", "issuer": "https://lms.invalid", "client_id": "1"}, "other three"),
        ({"kind": "moodle", "issuer": "https://lms.invalid"}, "client id"),
    ]:
        with pytest.raises(PacgradeError, match=cause):
            platform_from(form)


def test_in_another_sites_frame_a_link_is_chosen_and_a_launch_opens_a_tab(site, lms):
    from browsing import PATIENCE, chromium

    # To a browser, localhost and 127.0.0.1 are two sites.
    with chromium("--test-third-party-cookie-phaseout") as browser, threaded(site.app) as address:
        tool = address.replace("127.0.0.1", "localhost")
        site.app.extensions["launches"].url = f"{tool}/lti/launch"
        lms.registration.set_oidc_login_url(f"{tool}/lti/login")
        page = browser.new_page()
        page.context.set_default_timeout(PATIENCE)
        frame = page.frame_locator("iframe")

        lms.visitor = {"who": PROF, "choosing": True}
        page.goto(f"{lms.address}/course")
        frame.get_by_role("button", name="All assignments").click()
        frame.get_by_text("Linked All assignments and practice").wait_for()

        lms.visitor = {"who": OF_ADA, "assignment": "hw"}
        page.goto(f"{lms.address}/course")
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Open in a new tab").click()
        opened.value.wait_for_url(f"{tool}/a/hw")
        assert f"Made Up {ADA}" in opened.value.inner_text("nav")
