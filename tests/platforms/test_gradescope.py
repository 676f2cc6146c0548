"""The Gradescope layout: identity, lateness, what is shown when, and what import reads back."""

import io
import json
import sqlite3
import sys
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

from gradescope_layout import DUE, Layout, by_name, metadata, scores, seen_at_once, text_seen_at_once, user
from helpers import DATA, SUMS_SOLUTION, Classroom
from pacgrade.gradebook.policy import adjust
from pacgrade.gradebook.releases import load_release
from pacgrade.platforms.autograder import assess
from pacgrade.platforms.autograder.frozen import FILE_NAME, open_frozen
from pacgrade.platforms.results import read_results

LATE = "due: 2027-02-05 23:59 -08:00\nlate: {percent_per_day: 10}\n"
TWO_DAYS_LATE = "2027-02-07T09:00:00.000000-08:00"
EXTENDED = "2027-02-08T23:59:00.000000-08:00"


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course")).sums(LATE)
    room.release("hw", "ab12", "cd34")
    return Layout(room, tmp_path_factory.mktemp("autograder"))


def key(layout, student="ab12", extra=""):
    return {"hw.py": layout.room.key("hw", student) + extra}


def adjusted(room, folder, *changes):
    with room.book() as book:
        for change in changes:
            adjust(book, load_release(book, "hw"), *change, "")
    room.release("hw")
    return Layout(room, folder)


def test_the_zip_grades_with_its_own_script_and_package(layout):
    results = layout.grade(key(layout), metadata(user("ab12")), script=True)
    assert (results["score"], scores(results)) == (6, {"q1_total": 2, "q1_share": 1, "q1_line": 3})
    assert by_name(results)["Public Tests"]["status"] == "passed"
    imported = layout.imported(results)
    assert (imported.result.score, imported.held, imported.stale, imported.students) == (6, "", False, ["ab12"])


def test_the_zip_holds_one_assignment_and_no_secret(room, tmp_path):
    room.sums().problem(
        "other", "title: T\nparts: {x: {kind: integer}}", "def x():\n    return 424242 # OF ANOTHER HOMEWORK\n"
    )
    room.write("problems/assignments/next.yaml", "title: Next\nproblems: {q1: other}")
    room.release("next", "ab12", "zz99")
    room.release("hw", "ab12", only=True)  # zz99 is enrolled, and has no kit for it
    with zipfile.ZipFile(Layout(room, tmp_path / "a").zip) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        assert not [name for name in archive.namelist() if "/solutions/" in name or "/problems/" in name]
        pins = archive.read("requirements.txt").decode().splitlines()
    with room.book() as book:
        fingerprint = book.value("SELECT value FROM meta WHERE key = 'secret'").encode()
    assert b"Did you subtract?" in content
    for private in (
        (room.course.state / "secret").read_bytes().strip(),
        fingerprint,
        b"OF ANOTHER HOMEWORK",
        b"zz99",
        b"Made Up",
    ):
        assert private not in content
    assert all("==" in pin.partition(";")[0] and "://" not in pin for pin in pins)


def test_an_unchanged_release_gives_the_same_zip_without_importing_otter(layout, monkeypatch):
    before = layout.zip.read_bytes()
    monkeypatch.setitem(sys.modules, "otter.generate", None)
    layout.room.release("hw")
    with zipfile.ZipFile(layout.zip) as again, zipfile.ZipFile(io.BytesIO(before)) as first:
        assert all(again.read(name) == first.read(name) for name in ("assignment.sqlite", "otter_config.json"))


def test_the_zip_lists_or_carries_further_packages(room, tmp_path, monkeypatch):
    room.write("lib/coursetools/__init__.py", "TWO = 2\n")
    monkeypatch.syspath_prepend(room.root / "lib")
    room.sums("packages: [coursetools, openpyxl]").release("hw", "ab12")
    layout = Layout(room, tmp_path / "a")
    assert "\nopenpyxl==" in (layout.root / "source" / "requirements.txt").read_text()
    files = key(layout, extra="from coursetools import TWO\nq1_total = q1_total * TWO // 2\n")
    results = layout.grade(files, metadata(user("ab12")), script=True)
    assert results["score"] == 6 and "coursetools" not in text_seen_at_once(results)


@pytest.mark.parametrize(
    "about",
    [
        metadata(user("AB12")),
        metadata(user("changed") | {"sid": "ab12"}),
        metadata(user("cd34"), user("ab12")),
        metadata(),
        "{}",
        "",
    ],
    ids=["email", "sid", "group", "no users", "otter run", "otter grade"],
)
def test_who_submitted(layout, about):
    results = layout.grade(key(layout), about)
    assert results["score"] == 6 and "NOT GRADED" not in json.dumps(results)


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        (user("cd34"), "names another student"),
        (user("nobody"), "does not know nobody@example.edu"),
        (user("ab12") | {"sid": "cd34"}, "different students"),
    ],
)
def test_a_doubtful_identity_is_not_graded_and_imports_as_held(layout, who, cause):
    results = layout.grade(key(layout), metadata(who))
    assert "NOT GRADED" in text_seen_at_once(results) and cause in text_seen_at_once(results)
    assert not scores(results) and cause in layout.imported(results).held
    assert any(test["visibility"] == "hidden" for test in results["tests"])  # so Gradescope shows no total


def test_a_late_add_with_a_spare_kit_is_graded_and_flagged(layout):
    spare = next((layout.zip.parent / "spares" / "keys").iterdir())
    results = layout.grade({"hw.py": (spare / "hw.py").read_bytes()}, metadata(user("newcomer")))
    assert results["score"] == 6 and "spare" in results["output"]
    assert layout.imported(results).result.variant == spare.name


def test_lateness_and_gradescopes_extensions(layout):
    late = layout.grade(key(layout), metadata(user("ab12"), at=TWO_DAYS_LATE))
    assert late["score"] == 4.8 == sum(scores(late).values())
    assert layout.imported(late).result.score == 6
    for users in ([user("ab12", due_date=EXTENDED)], [user("ab12"), user("cd34", due_date=EXTENDED)]):
        extended = layout.grade(key(layout), metadata(*users, at=TWO_DAYS_LATE))
        assert extended["score"] == 6
        assert layout.imported(extended).due == datetime.fromisoformat(EXTENDED)


@pytest.mark.parametrize("about", [metadata(user("ab12")), {"users": [{"email": "ab12@example.edu"}]}])
def test_no_score_shows_by_the_date_alone_since_an_extension_may_follow(layout, about):
    results = layout.grade(key(layout), about)
    assert {test["visibility"] for test in results["tests"] if "score" in test} == {"after_published"}


def test_the_gradebooks_adjustments_apply(room, tmp_path):
    room.sums(LATE).release("hw", "ab12")
    wrong = "q1_total = 1\nq1_share = 5\n"
    before = Layout(room, tmp_path / "a")
    a, b = (room.params("hw", "ab12")[name] for name in "ab")
    unpublished = json.dumps(before.grade(key(before, extra=wrong), metadata(user("ab12"))))
    assert not any(text in unpublished for text in (f"It is {a}", f"= {a + b}.", "Solution to"))
    changes = [("extension", "ab12", EXTENDED), ("given", "q1_total", ""), ("dropped", "q1_share", "")]
    layout = adjusted(room, tmp_path / "a", *changes, ("published", "", "2027-02-09T00:00:00+00:00"))
    results = layout.grade(key(layout, extra=wrong), metadata(user("ab12"), at=TWO_DAYS_LATE))
    assert (results["score"], scores(results)) == (5, {"q1_total": 2, "q1_share": 0, "q1_line": 3})
    solution = by_name(results)["Solution to q1_total"]
    assert f"It is {a} + {b} = {a + b}." in solution["output"] and solution["visibility"] == "hidden"
    results = layout.grade(key(layout), metadata(user("ab12"), at="2027-06-01T00:00:00+00:00"))
    assert by_name(results)["Solution to q1_total"]["visibility"] == "after_published"


def test_right_and_wrong_look_alike_before_the_deadline(layout):
    a, b = (layout.room.params("hw", "ab12")[name] for name in "ab")
    right = layout.grade(key(layout), metadata(user("ab12")))
    wrong = layout.grade(key(layout, extra=f"q1_total = {a + b - 1}\nq1_line = lambda x: x"), metadata(user("ab12")))
    assert (right["score"], wrong["score"]) == (6, 1)
    assert seen_at_once(right) == seen_at_once(wrong)
    assert len(json.dumps(right["extra_data"])) == len(json.dumps(wrong["extra_data"]))


# It behaves on its first call, which is all that the public check makes, and then tries to carry an input out.
SMUGGLER = """
calls = []
def q1_line(x):
    calls.append(x)
    if len(calls) > 1:
        raise ValueError(f"smuggled {calls}")
    return 0
"""


@pytest.mark.parametrize("level", ["public", "verdicts"])
def test_no_message_of_the_hidden_run_is_shown_early(room, tmp_path, level):
    room.sums(f"feedback: {level}").release("hw", "ab12")
    a, b = (room.params("hw", "ab12")[name] for name in "ab")
    layout = Layout(room, tmp_path / "a")
    extra = f"q1_total = {a - b}\n" + SMUGGLER.replace("return 0", f"return {a} * x + {b}")
    results = layout.grade(key(layout, extra=extra), metadata(user("ab12")))
    assert "smuggled" in by_name(results)["q1_line"]["output"]
    assert "smuggled" not in text_seen_at_once(results) + json.dumps(results["extra_data"])
    assert ("q1_total: Partly correct. Did you subtract?" in text_seen_at_once(results)) == (level == "verdicts")


def test_choices_stay_hidden_and_written_parts_await_a_mark(room, tmp_path):
    parts = "parts:\n  pick: {kind: choice, options: {p: P, q: Q}}\n  why: {kind: written}"
    room.problem("two", f"title: T\n{parts}", "def pick():\n    return 'p'\ndef why():\n    return {'Sound': 1}\n")
    room.write("problems/assignments/hw.yaml", "title: <b>T\nfeedback: verdicts\nproblems: {q1: two}")
    room.release("hw", "ab12")
    layout = Layout(room, tmp_path / "a")
    tries = [layout.grade(key(layout, extra=f"q1_pick = '{letter}'"), metadata(user("ab12"))) for letter in "AB"]
    assert {results["score"] for results in tries} == {0, 1}
    assert seen_at_once(tries[0]) == seen_at_once(tries[1])
    assert by_name(tries[0])["q1_why"]["output"] == "Awaiting a mark."
    assert {tries[0][name] for name in ("output_format", "test_output_format", "test_name_format")} == {"text"}


@pytest.mark.parametrize("files", [{"hello.txt": "hi"}, {"hw.py": ""}, {}], ids=["text", "empty script", "nothing"])
def test_an_upload_without_answers_returns_the_stub(layout, files):
    results = layout.grade(files, metadata(user("cd34")), script=not files)
    stub = next(test for test in seen_at_once(results)[1:] if "hw.py, fill it in" in test["name"])["output"]
    assert stub == layout.room.stub("hw", "cd34").replace("Made Up cd34 (cd34)", "cd34")
    assert "WARNING" not in results["output"]
    assert layout.imported(results)[3:5] == ("", False)


def test_a_blank_after_work_warns_and_is_held_whatever_the_work_scored(layout):
    blank = {"hw.py": layout.room.stub("hw", "ab12")}

    def after(files):
        earlier = layout.grade(files, metadata(user("ab12")))
        previous = {"submission_time": DUE, "score": str(earlier["score"]), "results": earlier}
        return layout.grade(blank, metadata(user("ab12"), previous=[previous]))

    after_right, after_wrong = after(key(layout)), after({"hw.py": "q1_total = 1"})
    assert "WARNING" in after_right["output"] and seen_at_once(after_right) == seen_at_once(after_wrong)
    assert "no answers" in layout.imported(after_right).held
    assert "WARNING" not in after(blank)["output"]
    # Only the latest of the previous submissions comes with its results.
    for second, warns in [(after(blank), False), (after_right, True)]:
        previous = [{"submission_time": "2000-01-01T00:00:00Z"}, {"submission_time": DUE, "results": second}]
        third = layout.grade(blank, metadata(user("ab12"), previous=previous))
        assert ("WARNING" in third["output"], bool(layout.imported(third).held)) == (warns, warns)


def test_an_authors_error_is_held_and_quotes_nothing(room, tmp_path, capsys):
    room.sums().release("hw", "ab12")
    layout = Layout(room, tmp_path / "a")
    broken = SUMS_SOLUTION.replace("return a / total", "raise ValueError('MARKER-7731')")
    with sqlite3.connect(layout.root / "source" / "assignment.sqlite") as frozen:
        frozen.execute(
            "UPDATE releases SET release = replace(release, ?, ?)", [json.dumps(SUMS_SOLUTION), json.dumps(broken)]
        )
    frozen.close()
    for files in (key(layout), {"hello.txt": ""}):
        results = layout.grade(files, metadata(user("ab12")))
        assert "MARKER" not in json.dumps(results)
    results = layout.grade(key(layout), metadata(user("ab12")))
    assert "NOT GRADED" in text_seen_at_once(results) and scores(results)["q1_line"] == 3
    assert layout.imported(results).result.parts["q1_share"].verdict == "grader_error"
    assert "MARKER-7731" in capsys.readouterr().out and results["stdout_visibility"] == "hidden"


def test_results_from_an_older_or_foreign_zip(tmp_path, layout):
    room = Classroom(tmp_path / "another-term")
    room.sums().release("hw", "ab12")
    old = Layout(room, tmp_path / "a")
    results = old.grade(key(old), metadata(user("ab12")))
    assert "not written by this term's" in layout.imported(results).held
    room.edit("solutions/sums.py", "Did you subtract?", "Check the sign.")
    room.release("hw", accept=True)
    assert old.imported(results).stale
    with room.book() as book:
        assert read_results(book, load_release(book, "hw"), {"tests": [], "extra_data": None}) is None


def test_running_out_of_time_gives_results_and_a_held_import(layout, monkeypatch):
    monkeypatch.setattr(assess, "HIDDEN_SECONDS", 0.2)
    monkeypatch.setattr(assess, "PUBLIC_SECONDS", 0.2)
    results = layout.grade(key(layout, extra="while True: pass\n" * 40), metadata(user("ab12")))
    assert "ran out of time" in layout.imported(results).held


@pytest.mark.parametrize(
    ("about", "env"),
    [(metadata(), {"PACGRADE_PYTHON": "false"}), (metadata(), {"PACGRADE_SANDBOX": "portable"}), ("{", {})],
    ids=["Python dies", "no confinement", "damaged metadata"],
)
def test_our_own_failures_leave_valid_results(layout, about, env):
    results = layout.grade(key(layout), about, script=True, env=env)
    assert "NOT GRADED" in text_seen_at_once(results) and layout.imported(results).held


def test_a_zip_of_format_1_opens_under_the_installed_pacgrade(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.executescript((DATA / "format-1/gradebook.sql").read_text(encoding="utf-8") + "PRAGMA user_version = 1;")
    with open_frozen(tmp_path) as book:
        assert load_release(book, "hw").settings.due_time == datetime.fromisoformat("2027-02-05T23:59+00:00")
