"""The PDFs, read back with pypdf and pikepdf."""

import io
from contextlib import closing
from dataclasses import replace

import openpyxl
import pikepdf
import pytest
from PIL import Image
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from pacgrade.course.drawing import draw_question, draw_variant
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import spare_variants, variants_of
from pacgrade.kit.pdf import handout_pdf, name_warnings, pdf_faults
from pacgrade.paper.exam import print_class, print_single, release_for_paper
from pacgrade.paper.printing import Printer, prepare
from pacgrade.release.command import ReleaseOptions, release

BANK = Course(BUNDLED)
LONG = """
title: Long
params:
  lines: {integer: [1, 25]}
prompt: |
  <% for line in range(lines) %>
  - Line << line >> of << lines >>.
  <% endfor %>

  The last line.
parts:
  count: {kind: integer, points: 6, prompt: "How many? << 'Think. ' * 3 * lines >>"}
"""


def texts(pdf):
    reader = PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf)
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def boxes(path):
    """For each page, the edges of the rectangles that its own stream and its forms draw."""

    def walk(owner, matrix):
        saved, corners = [], []
        for operands, operator in pikepdf.parse_content_stream(owner):
            match str(operator):
                case "q":
                    saved.append(matrix)
                case "Q":
                    matrix = saved.pop()
                case "cm":
                    matrix = pikepdf.Matrix(*map(float, operands)) @ matrix
                case "Do":
                    yield from walk(owner.Resources.XObject[operands[0]], matrix)
                case "m" | "l":
                    corners.append(matrix.transform(tuple(map(float, operands))))
                case "S" | "f" | "n" | "B":
                    if len(corners) >= 4 and str(operator) == "S":
                        yield [value for axis in zip(*corners) for value in (min(axis), max(axis))]
                    corners = []

    with pikepdf.open(path) as pdf:
        return [sorted(walk(page, pikepdf.Matrix()), key=lambda box: box[2]) for page in pdf.pages]


def assert_same_boxes(pages, template):
    assert len(pages) % len(template) == 0
    for index, page in enumerate(pages):
        assert page == [pytest.approx(box, abs=0.1) for box in template[index % len(template)]]


def test_every_bank_problem_renders():
    problems = [load_problem(BANK, name) for name in BANK.problems()]
    questions = [draw_question(problem, f"q{index}", "seed").question for index, problem in enumerate(problems)]
    quiz = load_assignment(BANK, "quiz")
    handout = handout_pdf(BANK, quiz, draw_variant(quiz, b"k", "ann"), "Ann", questions)
    with closing(PdfDocument(handout)) as pdf:  # far quicker than pypdf
        printed = " ".join(page.get_textpage().get_text_range() for page in pdf)
    for task in (task for question in questions for task in question.tasks):
        assert task.name in printed
    tasks = [task for question in questions for task in question.tasks if task.part.arguments(task) is None]
    on_paper = (text for task in tasks for text in (task.part.paper_instructions(task), task.part.key_text(task)))
    assert pdf_faults("\n\n".join(on_paper)) == []


@pytest.mark.parametrize("name", ["quiz", "exam"])
def test_the_ready_papers_print(name):
    assignment = load_assignment(BANK, name)
    copies = [prepare(assignment, draw_variant(assignment, b"k", student), None) for student in "ab"]
    printer = Printer(BANK, assignment, "a4", copies)
    pages = texts(printer.papers(copies))
    assert len(pages) == 2 * printer.pages
    assert "Formula sheet" in pages[0]
    assert all(key["name"] in " ".join(pages) for key in copies[0].keys)


@pytest.mark.parametrize("paper", ["letter", "a4"])
def test_variants_share_pages_and_boxes_whatever_their_pool_and_length(hall, paper):
    hall.problem("long", LONG, "def count(lines):\n    return lines\n")
    hall.write("problems/assignments/end.yaml", "title: End\nproblems:\n  q1: {pool: [mixed, long]}\n  q2: long\n")
    hall.release("end", *(f"s{number}" for number in range(9)))
    printed = print_class(hall.course, "end", page_size=paper)
    staff = hall.root / "out/end/staff"
    template = boxes(staff / "template.pdf")
    assert len(template) == printed.pages and printed.pages % 2 == 0
    assert sum(map(len, template)) == 5  # the name box, three for the pool's larger problem, and one
    assert len(boxes(staff / "papers.pdf")) == (9 + 3) * printed.pages  # ann, bob and cy are enrolled too
    print_single(hall.course, "end", "s3")
    for file in ("papers.pdf", "spares.pdf", "single/s3.pdf"):
        assert_same_boxes(boxes(staff / file), template)
    pages = texts(staff / "papers.pdf")
    short = [page for page in pages if "Problem 1: Long" in page]
    assert short and all("q1_count" in page and "Leave this box empty" in page for page in short)
    assert float(PdfReader(staff / "papers.pdf").pages[0].mediabox.height) == pytest.approx(
        {"letter": 792, "a4": 841.89}[paper], abs=0.01
    )


def test_every_page_says_whose_it_is_and_no_key_is_on_it(hall):
    hall.write("seats.csv", "id,name,email,seat\nann,Ann A,a@x.edu,B10\nbob,Bob B,b@x.edu,\ncy,Cy C,c@x.edu,B9\n")
    hall.run("exam", "mid", "--roster", "seats.csv", "--order", "seat")
    staff = hall.root / "out/mid/staff"
    pages, keys = texts(staff / "papers.pdf"), " ".join(texts(staff / "keys.pdf"))
    assert len(pages) == 6
    with hall.book() as book:
        for index, (student, name) in enumerate([("cy", "Cy C"), ("ann", "Ann A"), ("bob", "Bob B")]):
            code, params = variants_of(book, "mid", student)[0].code, hall.params("mid", student)
            own = pages[2 * index : 2 * index + 2]
            assert all(name in page and student in page and code in page for page in own)
            assert str(params["a"]) in own[1] and str(params["a"] + params["b"]) not in own[1]
            assert str(params["a"] + params["b"]) in keys.partition(code)[2].partition("q1_share")[0]
        assert all(
            code in keys and code in " ".join(texts(staff / "spares.pdf")) for code in spare_variants(book, "mid")
        )
    assert "Take" not in " ".join(texts(staff / "template.pdf"))


def test_names_stay_text(hall):
    names = ["=1+1", '#panic("x") $a$ *b* \\ ] <b>', "Zoë Łukasz Nguyễn", "Даша Ελένη", "Very " * 30 + "Long"]
    rows = "".join(
        f's{index},"{name.replace(chr(34), chr(34) * 2)}",s{index}@x.edu\n' for index, name in enumerate(names)
    )
    release(hall.course, "mid", ReleaseOptions(hall.write("odd.csv", f"id,name,email\n{rows}"), drop=True))
    assert print_class(hall.course, "mid").warnings == []
    pages = texts(hall.root / "out/mid/staff/papers.pdf")
    assert [name.replace(" ", "") in page.replace(" ", "") for name, page in zip(names, pages[1::2])] == [True] * 5
    cells = openpyxl.load_workbook(hall.root / "out/mid/staff/answers.xlsx")["Answers"]["B"][1:6]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]


def test_a_name_that_no_font_has_is_reported(hall):
    name = "Ann \U0010abcd"  # a private-use letter
    release(hall.course, "mid", ReleaseOptions(hall.write("odd.csv", f"id,name,email\nann,{name},ann@example.edu\n")))
    (warning,) = print_class(hall.course, "mid").warnings
    assert name in warning and "Made Up bob" not in warning
    assert name_warnings(hall.course, [name, "Zoë"]) == [warning]
    assert any("ann" in page for page in texts(hall.root / "out/mid/staff/papers.pdf"))


def test_text_too_tall_for_a_page_is_refused_but_flows_in_large_print(room):
    room.problem("long", LONG, "def count(lines):\n    return lines\n")
    room.write("problems/assignments/end.yaml", "title: End\nproblems:\n  q1: {use: long, params: {lines: 60}}\n")
    room.release("end", "ann")
    with pytest.raises(PacgradeError, match="In problem 1, the statement takes 1.* pages"):
        print_class(room.course, "end")
    (path,) = print_single(room.course, "end", "ann", large=True).files
    pages = texts(path)
    assert len(pages) % 2 == 0 and all(f"Line {line} of" in " ".join(pages) for line in range(60))


def test_code_parts_are_refused_before_anything_is_released(room):
    roster = room.sums().roster("ann")
    with pytest.raises(PacgradeError, match=r"q1: \{use: sums, parts: \[total, share\]\}"):
        release_for_paper(room.course, "hw", roster)
    room.edit("problems/assignments/hw.yaml", "q1: sums", "q1: {use: sums, parts: [total, share]}")
    assert release_for_paper(room.course, "hw", roster).first


def test_a_problem_that_needs_a_file_is_refused(room):
    room.write("problems/assignments/end.yaml", "title: End\nproblems: {q1: estimation/seedling-classifier}\n")
    with pytest.raises(PacgradeError, match="needs the file seedlings.csv"):
        release_for_paper(room.course, "end", room.roster("ann"))


def test_only_the_parts_that_use_a_data_file_are_refused(room):
    parts = dict.fromkeys(["reads", "follows", "unprinted", "plain"], "") | {"printed": "<< n >>", "names": "rows.csv"}
    yaml = "title: Rows\nfiles: [rows.csv]\nparams: {n: {computed: size}, m: {expr: 2 * k}, k: {computed: size}}\n"
    yaml += "prompt: The file rows.csv has rows.\nparts:\n"
    yaml += "".join(f"  {name}: {{kind: number, prompt: 'Say {text}'}}\n" for name, text in parts.items())
    solution = "with open('rows.csv') as file:\n    ROWS = file.readlines()\n"
    keys = {"size()": "len(ROWS)", "reads()": "size() + 0.1", "follows(reads)": "reads / 3", "unprinted(m)": "m / 7"}
    keys |= {"plain()": "0.123", "printed(n)": "n / 7", "names()": "0.456"}
    room.write("problems/rows.csv", "1\n2\n3\n")
    room.problem("rows", yaml, solution + "".join(f"def {call}:\n    return {key}\n" for call, key in keys.items()))
    room.write("problems/assignments/end.yaml", "title: End\nproblems: {q1: rows}\n")
    with pytest.raises(PacgradeError, match=r"for reads, follows, unprinted, names, .* parts: \[plain, printed\]"):
        release_for_paper(room.course, "end", room.roster("ann"))
    room.edit("problems/assignments/end.yaml", "rows", "{use: rows, parts: [plain, printed]}")
    assert release_for_paper(room.course, "end", room.roster("ann")).first


def test_a_course_overrides_a_template(hall):
    original = (BUNDLED / "student_template/pdf/exam.typ").read_text(encoding="utf-8")
    hall.write("student_template/pdf/exam.typ", original.replace("Check that", "Good luck. Check that"))
    (path,) = print_single(hall.course, "mid", "ann").files
    assert "Good luck" in texts(path)[0]
    hall.write("student_template/pdf/exam.typ", "#nonsense")
    with pytest.raises(PacgradeError, match="exam.typ.*nonsense"):
        print_single(hall.course, "mid", "ann")


def test_a_template_shows_a_logo_that_lies_beside_it(hall):
    original = (BUNDLED / "student_template/pdf/exam.typ").read_text(encoding="utf-8")
    hall.write("student_template/pdf/exam.typ", original.replace("Check that", '#box(image("logo.png")) Check that'))
    folder = hall.course.root / "student_template/pdf"
    Image.new("RGB", (37, 11), "red").save(folder / "logo.png")
    (folder / "._exam.typ").write_bytes(b"\0\5\x16\7\xff")  # macOS leaves these
    (path,) = print_single(hall.course, "mid", "ann").files
    assert (37, 11) in [picture.image.size for picture in PdfReader(path).pages[0].images]
    (folder / "exam.typ").write_bytes("café".encode("latin-1"))
    with pytest.raises(PacgradeError, match="student_template/pdf/.*UTF-8"):
        print_single(hall.course, "mid", "ann")


def test_a_template_that_does_not_report_its_boxes_prints_papers_to_type(hall):
    original = (BUNDLED / "student_template/pdf/exam.typ").read_text(encoding="utf-8")
    hall.write("student_template/pdf/exam.typ", original.replace(", boxes: boxes, size: size", ""))
    assert "typed in but not scanned" in " ".join(print_class(hall.course, "mid").warnings)
    assert "are typed in" in hall.run("scan", "mid", "out/mid/staff/papers.pdf", ok=False).stderr


def test_workers_print_after_this_process_has(room, two_cores):
    assert pdf_faults("Typst has now started its threads.") == []
    room.sums().release("hw", *(f"s{number}" for number in range(12)), pdf=True)
    assert "Made Up s11" in texts(room.root / "out/hw/students/s11/handout.pdf")[0]


def printed(markdown):
    quiz = load_assignment(BANK, "quiz")
    quiz = replace(quiz, yaml=quiz.yaml.replace("No notes", f"START {markdown} END".replace("\n", "\n  ")))
    page = texts(handout_pdf(BANK, quiz, draw_variant(quiz, b"k", "ann"), "Ann"))[0]
    return page.partition("START")[2].partition("END")[0].replace(" ", "").replace("\ufe00", "")


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (r'#read("x") @a <b> // c = d', "#read(“x”)@a<b>//c=d"),
        (r"$\mathbb R \mathcal H \phi \varphi \epsilon \sim 1{,}000$", "ℝℋ𝜙𝜑𝜖∼1,000"),
        (r'$\text{a"#b} [0, 1)$', 'a"#b[0,1)'),
        (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$", "(1324)"),
    ],
)
def test_what_is_written_is_what_prints(markdown, expected):
    assert printed(markdown) == expected


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{cases} 1 & \text{if } x > 0 \\ -1 & \text{otherwise} \end{cases}",
        r"\begin{aligned} a &= b \\ &\le c \end{aligned}",
        r"\left[\begin{array}{c|l} a & b \\ \hline c & \end{array}\right]",
        r"\operatorname*{argmax}_\theta \sum_{\substack{i \\ j}} \prod_{i=1}^n \int_0^1 \lim_{n \to \infty} \Pr",
        r"\hat\phi \bar x \tilde x \vec x \dot x \overline{xy} \widehat{ab} \underbrace{a}_{b} \overset{iid}{\sim}",
        r"\mathbf w \boldsymbol\theta \mathrm{VC} \mathbb 1 \mathfrak g \mathsf T \mathtt x \textbf{a}",
        r"\left. \frac{a}{b} \right| \big( \binom nk \sqrt[3]{x} \boxed{x} \cancel{y} \phantom{x} {}^2 f'' \!\quad",
    ],
)
def test_common_latex_prints(latex):
    assert pdf_faults(f"${latex}$\n\n$${latex}$$") == []


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [(r"$\foo x$", r"\foo"), (r"$\frac{1}{2$", "braces"), ("![a](b.png)", "b.png"), ("\U0010abcd", "10abcd")],
)
def test_what_cannot_print_is_named(markdown, cause):
    (fault,) = pdf_faults(markdown)
    assert cause in fault
