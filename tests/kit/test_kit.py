import ast
import io
import json
import re
import zipfile

import pytest

from kits import ANSWERS, Homework
from pacgrade.course.drawing import draw_variant
from pacgrade.course.loader import load_assignment
from pacgrade.errors import AuthorError
from pacgrade.kit.folder import KitMaker
from pacgrade.runtime.header import find_headers

AWKWARD = ['"""', "<b>x", "a\nb = 1", "a\rb = 1", "a\x0cb\u2028c\x00", "$x$ coding: utf-16", "%% cell", "a\\"]


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path / "course")


def test_what_a_kit_holds(homework):
    files = homework.files()
    top = {"hw.py", "hw.ipynb", "handout.html", "check.py", "tests", "rows.csv"}
    assert {name.partition("/")[0] for name in files} == top
    assert files == homework.files()
    params = homework.questions[0].params
    assert f"# Take a = {params['a']} and b = {params['b']}.\n" in files["hw.py"]
    assert "# %% q1_line (3 points)\n" in files["hw.py"] and "\ndef q1_line(x):\n    ...\n" in files["hw.py"]
    assert f"<mn>{params['a']}</mn>" in files["handout.html"] and 'aria-label="A rising line"' in files["handout.html"]
    assert not re.search(r'<script|<link|(src|href)="[^#]|url\(', files["handout.html"])


def test_the_handout_states_the_deadline_and_the_late_policy(tmp_path):
    settings = "due: 2031-02-07 17:00\ntimezone: Europe/Paris\nlate: {percent_per_day: 10, max_days: 3}\n"
    page = Homework(tmp_path, settings).files()["handout.html"]
    assert "2031-02-07 17:00 CET" in page and "loses 10%" in page and "more than 3 days late" in page


def test_a_kit_has_only_the_runtime_that_it_uses(room):
    release = load_assignment(room.sums().course, "hw")
    files = KitMaker(room.course, release).files(draw_variant(release, b"secret", "a"), "")
    names = " ".join(zipfile.ZipFile(io.BytesIO(files["tests/support/runtime.zip"])).namelist())
    assert "forms.py" in names and not re.search("hypotheses|grammar|plotting", names)


def test_no_text_escapes_its_comment_or_becomes_markup(homework):
    expected = ast.dump(ast.parse(homework.files()["hw.py"]))
    cells = homework.files()["hw.py"].count("\n# %%")
    header = "# pacgrade: assignment=hw student=other variant=X2345678"
    for text in [*AWKWARD, header]:
        quoted = json.dumps(text)
        homework.room.write(
            "problems/rows.yaml", f"title: {quoted}\nprompt: {quoted}\nparts: {{count: {{kind: integer}}}}"
        )
        homework.room.write("solutions/rows.py", "def count():\n    return 1\n")
        homework.release = load_assignment(homework.course, "hw")
        homework.variant = draw_variant(homework.release, b"secret", text)
        files = homework.files(text)
        assert ast.dump(ast.parse(files["hw.py"].encode())) == expected
        assert files["hw.py"].count("\n# %%") == cells
        assert find_headers(files["hw.py"]) == {homework.variant.header(homework.release)}
        notebook = [cell["source"] for cell in json.loads(files["hw.ipynb"])["cells"]]
        assert "<b>" not in files["handout.html"] + "".join(notebook)
        assert all(name in files["hw.py"] for name in ANSWERS)


def test_a_course_overrides_templates_and_adds_files(homework):
    homework.room.write("student_template/script.md", "Hand in << assignment >>.py at the made-up desk.")
    homework.room.write("student_template/style.css", "body { color: teal }")
    homework.room.write("student_template/extra/notes/policy.txt", "Work alone.")
    files = homework.files()
    assert "# Hand in hw.py at the made-up desk." in files["hw.py"]
    assert "color: teal" in files["handout.html"] and files["notes/policy.txt"] == b"Work alone."
    homework.room.write("student_template/extra/Check.py", "")
    with pytest.raises(AuthorError, match="has its own Check.py"):
        homework.files()


def test_kits_share_no_file(homework, tmp_path):
    for name in "ab":
        homework.write(tmp_path / name)
    paths = [path for path in (tmp_path / "a").rglob("*") if path.is_file()]
    assert paths and all(path.stat().st_nlink == 1 and not path.is_symlink() for path in paths)
