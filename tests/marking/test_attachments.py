"""Written work as documents, photos and notebook cells waits for a mark on every route, and is shown to the marker."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pillow_heif
import pytest
from PIL import Image

from gradescope_layout import Layout, by_name, metadata, user
from lms_helpers import Room
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.grader import Grader, Job, open_sandbox
from pacgrade.marking import attached
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from site_helpers import running
from submission_cases import zipped
from web_helpers import PROOF_SOLUTION, PROOF_YAML, Visitor

RED, BLUE = (220, 0, 0), (0, 0, 220)
HEIC = b"\0\0\0\x18ftypheic" + bytes(40)
PROOF = "It is $n(n+1)$, so even."


def picture(form, *colours, **options):
    first, *rest = (Image.new("RGB", (60, 80), colour) for colour in colours or [RED])
    first.save(saved := io.BytesIO(), form, **options, **({"save_all": True, "append_images": rest} if rest else {}))
    return saved.getvalue()


PDF, PNG = picture("PDF", RED, BLUE), picture("PNG", BLUE)
PNG_TEXT = base64.b64encode(PNG).decode()


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("attached") / "course").sums("  q2: proof\n  q3: proof\ntimezone: UTC\n")
    room.problem("proof", PROOF_YAML, PROOF_SOLUTION)
    room.release("hw", "ann")
    return room


@pytest.fixture
def room(released, tmp_path):
    shutil.copytree(released.root, tmp_path / "course")
    return Room(tmp_path / "course")


@pytest.fixture(scope="module")
def attached_by(released):
    """Grades files, and gives what is attached to each part that waits for a mark."""
    with released.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "ann")
    with open_sandbox(release, True, []) as sandbox:

        def grade(files):
            result = Grader(release, {}, sandbox).grade(Job(files, variants))
            assert not result.held
            return {name: list(part.attached) for name, part in result.parts.items() if part.verdict == "pending"}

        yield grade


def script(room, more=""):
    return f"{room.answers('ann')}\n{more}\n".encode()


def test_files_go_to_the_parts_that_they_name_or_that_have_nothing_else(released, attached_by):
    blank, typed = script(released), script(released, f"q2_why = q3_why = {PROOF!r}")
    for name, data in {"a.pdf": PDF, "IMG_1.HEIC": HEIC, "scan": PDF, "a.docx": b"PK", "a.md": b"Even."}.items():
        assert attached_by({"hw.py": blank, name: data}) == {"q2_why": [name], "q3_why": [name]}
    both = {"Q2 why.pdf": PDF, "hw-q3.png": PNG}
    assert attached_by({"hw.py": blank, **both}) == {"q2_why": ["Q2 why.pdf"], "q3_why": ["hw-q3.png"]}
    assert attached_by({"hw.py": blank, "q2.pdf": PDF}) == {"q2_why": ["q2.pdf"], "q3_why": ["q2.pdf"]}
    assert attached_by({"hw.py": typed, "q2.pdf": PDF}) == {"q2_why": ["q2.pdf"], "q3_why": []}
    assert attached_by({"hw.py": script(released, "q2_why = 1/0"), "q2.pdf": PDF})["q2_why"] == ["q2.pdf"]
    assert attached_by({"hw.zip": zipped({"hw.py": blank, "a.pdf": PDF})})["q2_why"] == ["hw.zip/a.pdf"]


def test_nothing_of_a_kit_is_taken_for_written_work(room, attached_by):
    room.release("hw", pdf=True)
    kit = room.root / "out/hw/students/ann"
    files = {path.relative_to(kit).as_posix(): path.read_bytes() for path in kit.rglob("*") if path.is_file()}
    assert attached_by(files) == {}
    with pikepdf.open(kit / "handout.pdf") as handout:
        handout.pages[0].Annots = [pikepdf.Dictionary(Subtype=pikepdf.Name.Ink)]
        handout.save(inked := io.BytesIO())
    assert attached_by(files | {"handout.pdf": inked.getvalue()})["q2_why"] == ["handout.pdf"]


def test_the_kit_packs_documents_with_the_code(room, attached_by):
    kit = room.root / "out/hw/students/ann"
    for name, data in {"hw.py": script(room), "q2.pdf": PDF, "handout.pdf": PDF}.items():
        (kit / name).write_bytes(data)
    done = subprocess.run([sys.executable, "check.py", "--pack"], cwd=kit, capture_output=True, text=True)
    assert done.returncode == 0 and "It holds hw.py, q2.pdf." in done.stdout, done.stdout + done.stderr
    assert attached_by({"hw.zip": (kit / "hw-submission.zip").read_bytes()})["q2_why"] == ["hw.zip/q2.pdf"]


def notebook(room, under, cell=None, **changes):
    """The kit's, with a cell added after the one that starts with `under`, or with that one changed."""
    document = json.loads((room.root / "out/hw/students/ann/hw.ipynb").read_text())
    cells = document["cells"]
    at = next(index for index, old in enumerate(cells) if old["source"].startswith(under))
    cells[at] |= changes | {"source": cells[at]["source"] + changes.get("source", "")}
    cells[at + 1 : at + 1] = [dict(cell)] if cell else []
    for each in cells:  # as an editor may save it
        each.update(id="x", metadata={}, source=each["source"].splitlines(keepends=True))
    return {"hw.ipynb": json.dumps(document).encode()}


def markdown(text, **fields):
    return {"cell_type": "markdown", "source": text, **fields}


def test_notebook_cells_and_pictures_count_where_they_stand(released, attached_by):
    plot = {"cell_type": "code", "source": "", "outputs": [{"data": {"image/png": PNG_TEXT}}]}
    pasted = {"a.png": {"image/png": PNG_TEXT}}
    for files in (
        notebook(released, "q2_why", markdown(PROOF)),
        notebook(released, "## q2", markdown("Even.")),
        notebook(released, "### q2_why", source=f"\n\n{PROOF}"),
        notebook(released, "### q2_why", attachments=pasted),
        notebook(released, "q2_why", markdown(f"![](data:image/png;base64,{PNG_TEXT})")),
        notebook(released, "q2_why", plot),
        notebook(released, "q1_total", markdown("q2_why: even.")),
    ):
        assert attached_by(files)["q2_why"][0].startswith("hw.ipynb, cell ")
    assert attached_by(notebook(released, "q1_total", plot)) == {}
    assert attached_by(notebook(released, "# Sums", markdown("Collaborators: none"))) == {}


def hand_in(room, files):
    shutil.rmtree(room.root / "in", ignore_errors=True)
    for name, data in files.items():
        room.write(f"in/ann/{name}", data)
    room.grade("hw", "in", trusted=True)
    return room.grade_of("ann")


def test_a_pdf_alone_waits_for_marks_but_never_replaces_work_that_scored(room):
    alone = hand_in(room, {"all.pdf": PDF})
    assert alone.status == "pending" and alone.has("no_code")
    assert hand_in(room, {"hw.py": script(room)}).score == 6
    for files in ({"again.pdf": PDF}, {"hw.py": room.stub("hw", "ann").encode(), "again.pdf": PDF}):
        after = hand_in(room, files)
        assert after.raw_score == 6 and after.in_doubt and "only written work" in after.flags[0]


def test_a_mark_is_in_doubt_when_its_attachment_changes_and_only_then(room):
    hand_in(room, {"hw.py": script(room), "q2.pdf": PDF, "q3.png": PNG})
    for part in ("q2_why", "q3_why"):
        room.cli("mark", "hw", "ann", part, "--score", 4)
    grade = hand_in(room, {"hw.py": script(room), "q2-final.pdf": PDF, "q3.png": picture("PNG", RED)})
    assert [(flag.code, flag.part) for flag in grade.flags] == [("answer_changed", "q3_why")]


def colours(page):
    pictures = (Image.open(io.BytesIO(base64.b64decode(text))) for text in re.findall('jpeg;base64,(.*?)"', page))
    return [tuple(round(level / 220) * 220 for level in one.getpixel((20, 20))) for one in pictures]


def test_a_packet_shows_the_pages_and_names_what_it_cannot_show(room, monkeypatch):
    monkeypatch.setattr(attached, "MAX_PAGES", 2)
    with pikepdf.open(io.BytesIO(PDF)) as plain:
        plain.save(locked := io.BytesIO(), encryption=pikepdf.Encryption(user="x", owner="x"))
    files = {"1.pdf": picture("PDF", RED, BLUE, RED), "2.jpg": picture("JPEG", RED), "3.heic": HEIC}
    files |= {"4.pdf": locked.getvalue(), "5.png": PNG[:50], "6.md": b"<script>$x^2$"}
    pillow_heif.from_pillow(Image.new("RGB", (64, 80), RED)).save(photo := io.BytesIO())
    files["7.HEIC"] = photo.getvalue()
    hand_in(room, files | notebook(room, "q2_why", markdown("See:", attachments={"a": {"image/png": PNG_TEXT}})))
    room.cli("packet", "hw", "bo")
    shutil.unpack_archive(room.root / "out/hw/staff/packets/hw-bo.zip", room.root.parent)
    laptop = Room(room.root.parent / "hw-bo")
    with laptop.book() as book:
        ta = Visitor(review_app(ReviewState(laptop.course, book, trusted=True)))
        page = ta.get("/hw/mark/q2_why").text
        assert ta.get(re.search(r'href="([^"]*3\.heic)"', page)[1]).data == HEIC
    assert colours(page) == [RED, BLUE, RED, RED, BLUE]
    for words in ("first 2 of its 3 pages", "cannot show", "needs a password", "damaged to show: page 1", "See:"):
        assert words in page
    assert "&lt;script&gt;" in page and "<msup>" in page


def test_gradescope_says_what_it_found_and_hands_it_on(released, tmp_path):
    layout = Layout(released, tmp_path / "autograder")
    for files in ({"hw.py": script(released), "a.pdf": PDF}, {"a.pdf": PDF}):
        results = layout.grade(files, metadata(user("ann")))
        assert (
            "q2_why: passed. A person will mark what you handed in: a.pdf."
            in by_name(results)["Public Tests"]["output"]
        )
        imported = layout.imported(results)
        assert imported.attempt and not imported.held and imported.result.parts["q3_why"].verdict == "pending"


def test_on_the_site_answers_and_documents_may_come_in_either_order(room):
    with running(room) as site:
        ann = site.student("ann")
        assert "2 of 5 public checks pass" in ann.upload("/a/hw/upload", {"q2.pdf": PDF}).text
        ann.answer("hw", **site.right("hw", "ann"))
        ann.upload("/a/hw/upload", {"q3.png": PNG})
        grade = site.grade("hw", "ann")
        assert (grade.status, grade.raw_score, grade.flags) == ("pending", 6, [])
        assert sorted(site.book.files(grade.attempt.upload)) == ["hw.py", "q2.pdf", "q3.png"]


def test_other_pages_are_answered_while_a_file_is_drawn(room, monkeypatch):
    monkeypatch.setattr(attached, "_kept", {})
    with running(room) as site, ThreadPoolExecutor(1) as others:
        ann, bo, cy = site.student("ann"), site.staff("bo", "ta"), site.staff("cy", "ta")
        ann.upload("/a/hw/upload", {"q2.pdf": PDF, "q3.png": PNG})
        site.settle()
        meanwhile = {PDF: lambda: [ann.get("/a/hw"), cy.get("/staff/hw/mark/q3_why")]}

        def draw(sandbox, content, deadline):
            pages = others.submit(meanwhile[content]).result(60) if content in meanwhile else []
            return attached.DrawnPages(note=f"Meanwhile: {[page.status_code for page in pages]}")

        monkeypatch.setattr(attached, "_draw", draw)
        assert "Meanwhile: [200, 200]" in bo.get("/staff/hw/mark/q2_why").text
