"""Who may use the pages, and that users' text stays text in them."""

import socket
from html.parser import HTMLParser

import pytest

from pacgrade.authoring.workbench import Workbench
from pacgrade.render.prose import typeset
from pacgrade.web.preview import preview_app
from web_helpers import ADA, BEN, EVE, HOSTILE, PROOF, upload_number


@pytest.fixture(params=["review", "preview"])
def app(request, ta, graded):
    return ta.app if request.param == "review" else preview_app(Workbench(graded.course, "sums"))


def test_every_route_needs_the_token(app):
    values = {"name": "hw", "number": 1, "part": PROOF, "filename": "app.js"}
    for rule in app.url_map.iter_rules():
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        for query in ("", "?token=", "?token=wröng"):
            assert app.test_client().get(path + query).status_code == 403, path


def test_the_token_becomes_a_strict_cookie(app):
    client = app.test_client()
    response = client.get(f"/?token={app.config['TOKEN']}")
    assert "SameSite=Strict" in response.headers["Set-Cookie"] and "HttpOnly" in response.headers["Set-Cookie"]
    assert app.config["TOKEN"] not in response.text + response.headers["Set-Cookie"]
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert client.get("/").status_code == 200


@pytest.mark.parametrize("host, status", [("localhost:81", 200), ("a.example", 403), ("127.0.0.1.example", 403)])
def test_only_loopback_names_are_served(app, host, status):
    assert app.test_client().get(f"/?token={app.config['TOKEN']}", headers={"Host": host}).status_code == status


def test_a_form_from_elsewhere_saves_nothing(ta, graded):
    send = ta.form(f"/hw/student?id={BEN}", "excusal")
    assert send(reason="ill", csrf="").status_code == send(reason="ill", csrf="guess").status_code == 403
    ta.client.environ_base["HTTP_ORIGIN"] = "http://localhost:81"
    assert send(reason="ill").status_code == 403
    assert graded.grade_of(BEN).status == "pending"
    ta.client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    send(reason="ill")
    assert graded.grade_of(BEN).status == "excused"


def test_a_port_that_is_taken_is_named(graded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in graded.run("review", "--port", port, "--no-browser", ok=False).stderr


class Page(HTMLParser):
    """What a browser would run or fetch, and what it would show."""

    def __init__(self, text):
        super().__init__()
        self.active, self.shown = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        address = attributes.get("src") or attributes.get("href") or "/"
        if (
            tag == "img"
            or (tag == "script" and "src" not in attributes)
            or not address.startswith(("/", "#", "data:,"))
        ):
            self.active.append((tag, attributes))
        self.active += [name for name in attributes if name.startswith("on")]

    def handle_data(self, data):
        self.shown += data


def test_names_code_answers_and_comments_stay_text(ta, graded):
    student, upload = f"/hw/student?id={EVE}", f"/hw/upload/{upload_number(graded, EVE)}"
    ta.form(student, "mark q1_total")(part="q1_total", score="1", comment=HOSTILE, reason=HOSTILE)
    pages = [ta.form(f"/hw/mark/{PROOF}", "mark")(add="1", criterion=HOSTILE, points="1", comment=HOSTILE)]
    for _ in (ADA, BEN):
        marking = ta.form(f"/hw/mark/{PROOF}", "mark")(score="1")
    pages += [marking, ta.form(upload, "settle")(action="assign", student=HOSTILE)]
    pages += map(ta.get, ["/hw/", f"/hw/?q={HOSTILE}", student, upload, f"{upload}?file=page.html"])
    pages.append(ta.client.get(f"/hw/student?id={HOSTILE}"))
    for response in pages:
        page = Page(response.text)
        assert not page.active and HOSTILE in page.shown, response.request.url
    download = ta.get(f"{upload}/file?file=page.html")
    assert download.text == HOSTILE and download.mimetype == "application/octet-stream"
    assert download.headers["Content-Disposition"].startswith("attachment")


@pytest.mark.parametrize(
    "formula",
    [
        r"\text{<img src=x>}",
        r"\text{&lt;script&gt;}",
        r'\color{" onclick="x}{y}',
        r"\style{color:red}{y} \href{javascript:x}{y}",
        "{" * 290 + "x" + "}" * 290,
    ],
)
def test_a_students_formula_adds_nothing_active(formula):
    assert not Page(typeset(f"$${formula}$$")).active


def test_only_formulas_without_macros_are_typeset():
    assert typeset("*a* $x^2$").startswith("*a* <math>")
    assert typeset(r"It cost $5 and $6, or \$7 and \$x.") == "It cost $5 and $6, or $7 and $x."
    assert typeset(r"$2x$, $1 + y$ 2, \(z^2\) and \[w\]").count("</math>") == 4
    assert typeset(r"$\def\a{\a\a}\a$") == r"$\def\a{\a\a}\a$"
