"""Every route of the site, as nobody, a student, another student, a TA and an instructor."""

import csv
import io
import re
import time
import zipfile

import pytest

from pacgrade.errors import AuthorError, PacgradeError
from pacgrade.gradebook import people
from pacgrade.gradebook.jobs import job_for
from pacgrade.gradebook.papers import save_layout
from pacgrade.gradebook.releases import variants_of
from pacgrade.web.course_site import forms
from pacgrade.zips import zipped
from site_helpers import ADA, ASSIGNMENTS, BEN, Browser, running

STAFF = {"ta", "instructor"}
# Who gets in, by endpoint or else by blueprint. A route that is in neither fails the walk.
EVERYONE = {"front", "link", "sign_out", "shared", "answering", "practice_files", "lti"}
ADMITTED = {
    "student": {"student"},
    "practice": {"student"},
    "practice_class": STAFF,
    "review": STAFF,
    "manage": STAFF,
    "lms": {"instructor"},
    **{f"manage.{view}": {"instructor"} for view in ("people", "links", "extra_time", "publish_solutions")},
}


def requests_of(app):
    """Each route with each method, and with each assignment if it takes one."""
    values = {"number": 1, "token": "0" * 40, "part": "q1_total", "filename": "app.css", "ending": "zip", "id": "sums"}
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint == "sign_out"):
        for name in ASSIGNMENTS if "name" in rule.arguments else [""]:
            values["action"] = "solution" if "solution" in rule.rule else "check"
            given = {argument: values.get(argument, name or "1") for argument in rule.arguments}
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield rule.endpoint, method, rule.build(given)[1]


def text_of(response):
    """With a zip's scripts and pages unpacked."""
    if zipfile.is_zipfile(data := io.BytesIO(response.data)):
        archive = zipfile.ZipFile(data)
        return "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith((".py", ".html")))
    return response.text


def test_each_role_reaches_only_its_own_pages_and_no_student_gets_a_secret(site):
    ada, room, book = site.student(ADA), site.room, site.book
    site.staff("sam", "ta"), site.staff("prof", "instructor")
    # Her code tries to carry a hidden case out in its error.
    ada.answer("hw", q1_total="7654321", q1_line="def q1_line(x):\n    raise ValueError(f'case {x}')")
    ada.answer("undated", "draft", q1_total="7654321")
    site.settle()
    release, attempt = site.release("hw"), site.attempts("hw", ADA)[0]
    line = job_for(book, attempt).variants[0].tasks(release)[-1]
    public = {float(call["args"][0]) for call in line.part.public_check(line)["calls"]}
    hidden = {f"case {float(x)}" for (x,) in line.part.ask(line).calls if float(x) not in public}
    assert hidden and "case " in ada.get("/a/hw/receipt/1").text

    def numbers(student, names):
        return {str(value) for name in names for value in room.params(name, student).values()}

    def secrets_from(student, other):
        own = numbers(student, ["hw", "undated"])
        keys = {site.right(name, who)["q1_total"] for name in ASSIGNMENTS for who in (ADA, BEN)}
        theirs = {other, variants_of(book, "hw", other)[0].code, *numbers(other, ASSIGNMENTS)}
        tokens = {person.token for person in (*people.all_staff(book), *people.linked_students(book))}
        unseen = numbers(student, ["later", "paper", "timed"])
        return (keys | theirs | tokens | unseen | hidden | {"Worked solution", "Did you subtract"}) - own

    visitors = [
        ("nobody", Browser(site.app), secrets_from(BEN, ADA) | numbers(BEN, ["hw"]) | {BEN, "7654321"}),
        ("student", site.student(BEN), secrets_from(BEN, ADA) | {"7654321"}),
        ("student", ada, secrets_from(ADA, BEN)),
        (
            "ta",
            site.staff("sam", "ta"),
            {people.student_person(book, ADA).token, people.staff_person(book, "prof").token},
        ),
        ("instructor", site.staff("prof", "instructor"), set()),
    ]
    for role, browser, secrets in visitors:
        pattern = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, secrets)) or '(?!)'})(?!\w)")
        for endpoint, method, path in requests_of(site.app):
            if role == "student" and path == "/a/timed/start":
                continue  # which would rightly show its questions
            response = browser.get(path) if method == "GET" else browser.post(path, {"part": "q1_total", "text": "1"})
            where, group = f"{role}: {method} {path}", endpoint.partition(".")[0]
            assert response.status_code < 500, where
            assert not pattern.findall(text_of(response)), where
            if group not in EVERYONE:
                assert (response.status_code != 403) == (role in (ADMITTED.get(endpoint) or ADMITTED[group])), where
                assert "default-src 'none'" in response.headers["Content-Security-Policy"], where
                assert method == "GET" or browser.client.post(path).status_code == 403, where


def test_a_link_opens_the_home_page_until_it_is_revoked_or_the_student_drops(site):
    ada, old = site.student(ADA), people.student_person(site.book, ADA)
    assert f"Made Up {ADA}" in site.app.test_client(use_cookies=False).get(f"/link/{old.token}").text
    new = re.search(r"/link/\w+", site.room.cli("revoke", f"{ADA}@example.edu").stdout)[0]
    assert ada.get("/a/hw").status_code == ada.get(f"/link/{old.token}").status_code == 403
    assert ada.get(new).status_code == ada.get("/a/hw").status_code == 200
    assert next(csv.DictReader(site.room.cli("links", ADA).stdout.splitlines()))["link"].endswith(new)
    site.room.roster(BEN)
    site.room.cli("roster", "roster.csv", "--drop")
    assert ada.get("/a/hw").status_code == ada.get(new).status_code == 403


def test_a_change_of_staff_tells_at_once(site):
    prof, sam = site.staff("prof", "instructor"), site.staff("sam", "ta")
    prof.post("/manage/people", {"name": "sam", "role": "instructor"})
    assert sam.get("/manage/people").status_code == 200
    assert "Another instructor" in prof.post("/manage/people", {"name": "PROF", "action": "remove"}).text
    site.room.cli("staff", "sam", "--remove")
    assert sam.get("/staff/").status_code == 403


def test_what_has_been_printed_as_an_exam_is_not_shown(site):
    save_layout(site.book, "undated", "[]")
    page = site.student(ADA).get("/a/undated").text
    assert "on paper" in page and str(site.room.params("undated", ADA)["a"]) not in page


def test_an_authors_error_is_not_quoted_to_a_student(site, monkeypatch):
    def fail(question):
        raise AuthorError("the key is 42")

    monkeypatch.setattr(forms, "question_form", fail)
    response = site.student(ADA).get("/a/hw")
    assert response.status_code == 500 and "fault on our side" in response.text and "key is" not in response.text


def test_behind_a_proxy_it_keeps_to_its_own_address(course, at):
    with running(course, "https://ml.example.edu/pac") as site:
        token, client = people.linked_students(site.book)[0].token, site.app.test_client()
        for host, path in [("ml.example.edu", "/pac"), ("127.0.0.1:8000", "")]:
            response = client.get(f"{path}/link/{token}", headers={"Host": host})
            assert 'href="/pac/a/hw"' in response.text
            assert "Secure; HttpOnly; Path=/pac; SameSite=Lax" in response.headers["Set-Cookie"]
        assert client.get("/", headers={"Host": "other.example"}).status_code == 421


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--url", "http://ml.example.edu"], "must use HTTPS"), (["--listen", "127.0.0.2"], "needs that proxy's address")],
)
def test_it_is_not_served_beyond_loopback_without_https(course, options, cause):
    with pytest.raises(PacgradeError, match=cause):
        course.cli("serve", "--port", 0, *options)


def test_it_refuses_to_run_code_unconfined(course, monkeypatch):
    monkeypatch.setenv("PACGRADE_SANDBOX", "portable")
    with pytest.raises(PacgradeError, match="only where that can be confined"):
        course.cli("serve", "--port", 0)


def test_a_ta_grades_a_download_and_settles_what_it_holds(site):
    sam, path = site.staff("sam", "ta"), "/manage/a/hw/download"
    assert "Choose one zip" in sam.upload(path, {"hw.py": "1"}).text
    files = {f"{ADA}/hw.py": site.room.key("hw", ADA), "unnamed/hw.py": site.room.key("hw", BEN).split("\n", 1)[1]}
    sam.upload(path, {"../work.zip": zipped(files)})
    while site.app.extensions["intakes"][0].status is None:
        time.sleep(0.05)
    assert "Read 2 uploads" in sam.get("/manage/a/hw").text and not list(site.room.course.state.glob("download-*"))
    page = sam.get("/staff/hw/upload/2").text
    sam.post(
        "/staff/hw/upload/2", {"action": "assign", "student": BEN, "seen": re.findall('"seen" value="(.*?)"', page)[0]}
    )
    if ticket := site.work.runner.grade(site.book, site.release("hw"), BEN, BEN):
        ticket.tried.wait(300)
    assert [site.grade("hw", student).score for student in (ADA, BEN)] == [6, 6]
    assert site.book.history("hw", BEN)[-1].who == "sam"
