"""Prose that a student put anywhere but in the answer's string still waits for a mark; the kit's own text does not."""

import json
import textwrap

import pytest

from lms_helpers import Room
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.stray_prose import stray_prose
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import PROOF_SOLUTION, PROOF_YAML, Visitor

PROOF = "One factor of two neighbours must be even."
LONG = "Of two neighbouring whole numbers one must be even, and hence their product is even too."
STUB = "q2_why = ..."


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("stray") / "course").sums("  q2: proof\n  q3: proof\ntimezone: UTC\n")
    room.problem("proof", PROOF_YAML, PROOF_SOLUTION)
    room.release("hw", "ann")
    return room


@pytest.fixture(scope="module")
def found(room):
    """Each passage of a file, with the parts that it is meant for."""
    with room.book() as book:
        release, (variant,) = load_release(book, "hw"), variants_of(book, "hw", "ann")

    def find(text, name="hw.py", blank=("q2_why", "q3_why"), answers=()):
        passages = stray_prose(release, variant, {name: text.encode()}, name, blank, answers)
        return [(one.content.decode(), sorted(one.about)) for one in passages]

    return find


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


@pytest.mark.parametrize(
    "written",
    [
        f"# {PROOF}\n{STUB}",
        f"{STUB}\n\n# {PROOF}\n# So we are done.",
        f"{STUB}  # {PROOF}",
        f'{STUB}\n"""\n{PROOF}\n"""',
        f'def q2_why():\n    """{PROOF}"""\n    pass',
        f'q2_wy = r"""{PROOF}"""',
        f"proof = '{PROOF}'\n{STUB}",
        f"q2_why = '{PROOF}'\n{STUB}",
        f"q2_why = It's so. {PROOF}",
        f"{STUB}\n{PROOF}",
        f'q2_why = ["{PROOF}"]',
        f'q2_why = (\n    "{PROOF}",\n)',
        f'q2_why = "\\xi. {PROOF}',
    ],
)
def test_prose_beside_a_part_is_found(room, found, written):
    script = changed(room.stub("hw", "ann"), STUB, written)
    for text in (script, script.replace("\n", "\r\n")):
        ((passage, about),) = found(text)
        assert PROOF in passage and "triple quotes" not in passage and about == ["q2_why"]


def test_prose_elsewhere_is_found_if_it_is_long_or_says_what_it_is(room, found):
    stub = room.stub("hw", "ann")
    assert found(changed(stub, "# Write your", f"# {PROOF}\n# Write your")) == [(PROOF, ["q2_why"])]
    assert found(changed(stub, "import math", f"# {LONG}\nimport math")) == [(LONG, [])]
    assert found(f"# Proof: {PROOF}\n{stub}") == [(f"Proof: {PROOF}", [])]
    assert found(f"Q3_Why = 'It is even.'\n{stub}") == [("Q3_Why = 'It is even.'", ["q3_why"])]
    assert found(f'{stub}"""{PROOF}')[0][1] == ["q3_why"]
    assert found(changed(stub, STUB, f'text = "{LONG}"\nq2_why = text'), blank=["q3_why"], answers=[LONG]) == []


def test_the_kits_text_and_ordinary_comments_are_not_prose(room, found):
    stub = room.stub("hw", "ann")
    rewrapped = "\n".join(
        textwrap.fill(line, 60, subsequent_indent="# ") if line.startswith("# W") else line for line in stub.split("\n")
    )
    assert found(stub) == found(rewrapped) == []
    assert found(changed(stub, STUB, f"# TODO: come back to this\n{STUB}  # skipped")) == []
    assert found(changed(stub, "q1_total = ...", "# add the two numbers\nq1_total = 3  # checked by hand")) == []
    trial = '# print(q1_total, 1, 2)\n\n# try it out\nif __name__ == "__main__":\n    print("all of it passed")\n'
    assert found(f"{stub}\n{trial}") == []
    assert found(changed(stub, "# Write your answer as text", "# Give your response as text")) == []


def test_typing_into_an_issued_notebook_cell_is_found(room, found):
    issued = (room.root / "out/hw/students/ann/hw.ipynb").read_text()
    assert found(issued, "hw.ipynb") == []
    for old, new in (
        ("Write your answer as", "Neighbours!\\n\\nWrite your answer as"),
        ("Or leave the dots", "Neighbours differ in parity. Or leave the dots"),
        (STUB, f"# Neighbours differ in parity.\\n{STUB}"),
    ):
        ((passage, about),) = found(changed(issued, old, new), "hw.ipynb")
        assert "Neighbours" in passage and about == ["q2_why"]
    cells = json.loads(issued)["cells"]
    for as_text in (lambda text: textwrap.indent(text, "# ", lambda line: True), '"""{}"""'.format):  # Jupyter, Colab
        exported = (cell["source"] if cell["cell_type"] == "code" else as_text(cell["source"]) for cell in cells)
        assert found("\n\n".join(exported)) == []


def test_it_waits_for_a_mark_and_the_marker_reads_it(room):
    room.write("in/ann/hw.py", changed(room.stub("hw", "ann"), STUB, f"# {PROOF}\n{STUB}").encode())
    room.grade("hw", "in", trusted=True)
    assert room.grade_of("ann").parts["q2_why"].verdict == "pending"
    with room.book() as book:
        assert PROOF in Visitor(review_app(ReviewState(room.course, book, trusted=True))).get("/hw/mark/q2_why").text
