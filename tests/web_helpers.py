"""A small graded course of made-up students, and ways to visit its pages."""

import html
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache

from flask import Flask, request
from werkzeug.serving import make_server

from lms_helpers import Room
from pacgrade.release.command import ReleaseOptions, release
from pacgrade.web.review import review_pages
from pacgrade.web.review.state import ReviewState, Staff

HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>\"'{{7*7}}"
ADA, BEN, CHO, DEV, EVE = "ada01", "ben02", "cho03", "dev04", "eve05"
NAMES = {ADA: "Adä Madeup", BEN: "Ben Madeup", CHO: "Cho Madeup", DEV: "Dev Madeup", EVE: HOSTILE}
PROOF = "q2_why"

PROOF_YAML = """
title: Evens
params:
  n: {integer: [100, 999]}
parts:
  why: {kind: written, points: 4, prompt: Prove that $<< n >>^2 + << n >>$ is even.}
"""
PROOF_SOLUTION = '''
def why(n):
    """It is a product of two neighbours, one of which is even."""
    return {"Factorises": 1, "Says that one factor is even": 3}
'''


def work(room, student, proof, total=True):
    return f"{room.answers(student, total=total)}\n{PROOF} = {proof!r}\n"


@cache
def _graded(folder):
    """Ada is right, Ben's sum is wrong, Cho hands in Ada's file, Dev's folder has no id, and Eve's text is HTML."""
    room = Room(folder).sums("  q2: proof\ndue: 2099-01-01 12:00\ntimezone: UTC\n")
    room.problem("proof", PROOF_YAML, PROOF_SOLUTION)
    quoted = {student: name.replace('"', '""') for student, name in NAMES.items()}
    rows = [f'{id},"{name}",{id}@example.edu,{"A" if id < CHO else "B"}\n' for id, name in quoted.items()]
    release(room.course, "hw", ReleaseOptions(room.write("roster.csv", "id,name,email,section\n" + "".join(rows))))
    ada = work(room, ADA, "It is $n(n+1)$, and one of those is even. Adä Madeup (ada01)")
    uploads = {
        f"{ADA}/hw.py": ada,
        f"{BEN}/hw.py": work(room, BEN, "It factorises.", total=False),
        f"{CHO}/hw.py": ada,
        "final version/hw.py": work(room, DEV, "Obvious."),
        f"{EVE}/hw.py": work(room, EVE, f"{HOSTILE} $\\text{{<script>}} \\href{{javascript:x}}{{y}}$")
        + f"q1_total = {HOSTILE!r}\n",
        f"{EVE}/page.html": HOSTILE,
    }
    for name, text in uploads.items():
        room.write(f"in/{name}", text.encode())
    room.grade("hw", "in", trusted=True)
    return room


def graded_room(tmp_path):
    shutil.copytree(_graded(tmp_path.parent / "web-course").root, tmp_path / "course")
    return Room(tmp_path / "course")


def upload_number(room, origin):
    with room.book() as book:
        return book.value("SELECT id FROM attempts WHERE origin = ?", origin)


class Visitor:
    """Flask's test client, signed in, which sends forms with the hidden fields that a page gave."""

    def __init__(self, app):
        app.testing = True
        self.app, self.client = app, app.test_client()
        self.client.get(f"/?token={app.config.get('TOKEN')}")

    def get(self, path):
        response = self.client.get(path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response

    def form(self, path, name):
        """Opens the page now, and returns a function that sends its form later."""
        page = self.get(path)
        pattern = r'name="csrf" value="(.*?)">\s*<.*?name="form" value="(.*?)">\s*<.*?name="seen" value="(.*?)"'
        csrf, _, seen = next(found for found in re.findall(pattern, page.text) if found[1] == name)
        hidden = {"csrf": csrf, "form": name, "seen": html.unescape(seen)}
        return lambda **fields: self.client.post(page.request.url, data=hidden | fields, follow_redirects=True)


def site_with_review(room, book):
    """Another app that mounts the review pages under /staff, and whose sign-in is a cookie."""
    people = {"prof": Staff("prof", True), "sam": Staff("sam", False), "kim": Staff("kim", False)}
    app = Flask("site")
    app.secret_key = "made up"
    pages = review_pages(
        ReviewState(room.course, book, trusted=True), lambda: people.get(request.cookies.get("who", "prof"))
    )
    app.register_blueprint(pages, url_prefix="/staff")
    return app


@contextmanager
def threaded(app):
    with make_server("127.0.0.1", 0, app, threaded=True) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()


def resubmit(room, student, **files):
    for name, text in files.items():
        room.write(f"again/{student}/{name}.py", text.encode())
    room.grade("hw", "again", trusted=True)


@contextmanager
def served(folder, *arguments):
    """Runs the real command, and gives the address that it prints."""
    command = [sys.executable, "-m", "pacgrade", *arguments, "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()
