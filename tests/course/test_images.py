"""Picture files in a problem's text."""

import base64
import io
import re

import pikepdf
import pytest
from PIL import Image, PngImagePlugin

from gradescope_layout import Layout, by_name, metadata, user
from helpers import Classroom
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.errors import AuthorError
from pacgrade.feedback.page import part_feedback, part_html
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.kit.handout import handout
from pacgrade.kit.pdf import handout_pdf
from pacgrade.release.checking import sample
from pacgrade.release.revise import edited_files
from pacgrade.web.answering import question_form

YAML = """
title: Shapes
params:
  k: {integer: [1, 2]}
prompt: Look at ![A plot](plot-<< k >>.jpg), and not at `![code](none.png)`.
parts:
  which:
    kind: choice
    few_answers: true
    options: {a: "![A shape](correct.png)", b: "![A shape](wrong.svg)"}
  extra: {kind: integer, bonus: true, few_answers: true, prompt: Twice the plot's number.}
"""
SOLUTION = 'def which():\n    """See ![The reason](reason.png)."""\n    return "a"\n\ndef extra(k):\n    return 2 * k\n'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><title>wrong.svg</title><circle r="50"/></svg>'


def pixels(size, kind="png", **options):
    Image.new("RGB", size, "teal").save(saved := io.BytesIO(), kind, **options)
    return saved.getvalue()


def course(folder):
    room, note = Classroom(folder), PngImagePlugin.PngInfo()
    note.add_text("Title", "correct.png")
    room.problem("shapes", YAML, SOLUTION)
    room.write("problems/assignments/hw.yaml", "title: Shapes\nspares: 0\nproblems: {q1: shapes}\n")
    room.write("problems/correct.png", pixels((80, 60), pnginfo=note))
    room.write("problems/reason.png", pixels((7, 7)))
    room.write("problems/wrong.svg", SVG)
    for k in (1, 2):
        room.write(f"problems/plot-{k}.jpg", pixels((900 + k, 200), "jpeg", comment="plot-"))
    return room


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    room = course(tmp_path_factory.mktemp("pictures"))
    room.release("hw", "ada")
    room.write("problems/correct.png", pixels((5, 5)))
    return room


def embedded(text):
    return [base64.b64decode(data) for data in re.findall(r"data:image/[a-z+]+;base64,([\w+/=]+)", text)]


def sizes(text):
    return {"svg" if data.startswith(b"<svg") else Image.open(io.BytesIO(data)).size for data in embedded(text)}


def test_a_kit_shows_the_pictures_and_never_their_names(released):
    kit, plot = released.root / "out/hw/students/ada", (900 + released.params("hw", "ada")["k"], 200)
    page, notebook, script = ((kit / name).read_text("utf-8") for name in ("handout.html", "hw.ipynb", "hw.py"))
    assert sizes(page) == {plot, (80, 60), "svg"}
    assert sizes(notebook) - {plot, (80, 60)} == {(101, 68)}
    assert "[Picture, in the handout: A plot]" in script and "![code](none.png)" in script
    assert "1 point + 1 bonus point" in script and "q1_extra (1 bonus point)" in script
    everything = f"{page}{notebook}{script}{list(kit.rglob('*'))}".encode() + b"".join(embedded(page + notebook))
    assert not re.search(rb"correct\.png|wrong\.svg|plot-[12]|plot-\xff", everything)


def test_a_release_keeps_its_pictures_and_prints_them(released):
    with released.book() as book:
        release, variant = load_release(book, "hw"), variants_of(book, "hw", "ada")[0]
    assert (80, 60) in sizes(handout(release, variant))
    assert edited_files(released.course, release) == ["problems/correct.png"]
    with pikepdf.open(io.BytesIO(handout_pdf(released.course, release, variant, "Ada"))) as pdf:
        assert {each.Height for each in pdf.objects if isinstance(each, pikepdf.Stream) and "/Height" in each} == {
            60,
            200,
        }


def test_the_answer_form_and_the_solutions_show_them(released):
    with released.book() as book:
        (question,) = variants_of(book, "hw", "ada")[0].questions(load_release(book, "hw"))
    which, extra = question_form(question).parts
    assert sizes(str(which)) == {(80, 60), "svg"} and extra.points == "1 bonus point"
    assert (7, 7) in sizes(part_html(part_feedback(question.tasks[0], None, solution=True)))
    assert (7, 7) not in sizes(part_html(part_feedback(question.tasks[0], None)))


def test_gradescope_shows_them_with_the_problems(released, tmp_path):
    results = by_name(Layout(released, tmp_path / "autograder").grade({"hw.py": ""}, metadata(user("ada"))))
    assert sizes(results["Pictures for q1_which"]["output"]) == {(80, 60), "svg"}
    assert re.findall(r"([AB])\. \[Picture", results["Pictures for q1_which"]["output"]) == ["A", "B"]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("correct.png", None, r"shapes.yaml:\d+.*no picture 'correct.png'"),
        ("reason.png", None, "solutions/shapes.py: there is no picture 'reason.png'"),
        ("correct.png", pixels((80, 60))[:60], "'correct.png' cannot be shown: it is damaged"),
        ("correct.png", b"", "damaged"),
        ("correct.png", pixels((9, 9), "gif"), "not a PNG, JPEG or SVG"),
        ("correct.png", pixels((4001, 1)), "over 4,000 pixels"),
        ("correct.png", bytes(1_000_001), "over the limit of 1,000,000"),
        ("wrong.svg", SVG[:-3], "damaged"),
        ("wrong.svg", SVG.replace("<circle", '<image href="a.png"'), "needs another file, a.png"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    room = course(tmp_path)
    (room.root / "problems" / name).unlink() if content is None else room.write(f"problems/{name}", content)
    with pytest.raises(AuthorError, match=message):
        load_problem(room.course, "shapes")


def test_a_name_that_is_wholly_a_parameter(tmp_path):
    room = course(tmp_path)
    room.edit("problems/shapes.yaml", "plot-<< k >>.jpg", "<< file >>")
    room.edit("problems/shapes.yaml", "params:", "params:\n  file: {choice: [gone.png]}")
    room.write("problems/unrelated.png", b"another problem's")
    with pytest.raises(AuthorError, match=r"no picture 'gone\.png'"):
        sample(load_problem(room.course, "shapes"), 1).question.statement  # noqa: B018
    room.write("problems/gone.png", pixels((3, 3)))
    assert "gone" not in sample(load_problem(room.course, "shapes"), 1).question.statement


def test_a_release_without_them_is_stored_as_before(tmp_path):
    (source,) = load_assignment(Classroom(tmp_path).sums().course, "hw").to_stored()["editions"].values()
    assert not {"images", "bonus"} & set(source)
