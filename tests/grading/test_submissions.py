import os
import zipfile

import pytest

from helpers import Classroom
from pacgrade.files import write_tree
from pacgrade.gradebook.releases import load_release, spare_variants, variants_of
from pacgrade.grading.grader import Grader, Job, open_sandbox
from submission_cases import cases, zipped


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course")).sums()
    room.edit("problems/assignments/hw.yaml", "seconds: 0.5", "seconds: 1")  # one case draws a figure
    room.release("hw", "ab12", "cd34")
    return room


@pytest.fixture(scope="module")
def grade(released):
    with released.book() as book:
        release, spares = load_release(book, "hw"), spare_variants(book, "hw")
        variants = variants_of(book, "hw", "ab12")
    with open_sandbox(release, False, [released.root]) as sandbox:
        yield lambda files: Grader(release, spares, sandbox).grade(Job(files, variants))


@pytest.mark.parametrize("mode", ["", "portable"])
def test_every_case_gets_its_result(released, mode, monkeypatch):
    monkeypatch.setenv("PACGRADE_SANDBOX", mode)
    with released.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "ab12")
    wrong = {}
    with open_sandbox(release, bool(mode), [released.root]) as sandbox:
        for name, case in cases(released, "ab12", "cd34").items():
            result = Grader(release, {}, sandbox).grade(Job(case.files, variants))
            said = " ".join([result.held, *(part.message for part in result.parts.values())])
            verdicts = tuple(part.verdict for part in result.parts.values())
            if (verdicts, bool(result.held), result.score) != (
                case.verdicts,
                case.held,
                case.score,
            ) or case.says not in said:
                wrong[name] = verdicts, said
    assert not wrong


def nested(depth):
    return {"hw.py": b""} if depth == 0 else {"inner.zip": zipped(nested(depth - 1))}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (lambda: {"hw.zip": zipped({"big.txt": bytes(100 << 20)})}, "limit of 64 MB"),
        (lambda: {"hw.zip": zipped({f"{number}.txt": b"" for number in range(1001)})}, "limit of 1,000 files"),
        (lambda: nested(4), "limit of 3 archives"),
        (lambda: {"hw.zip": zipped({"../hw.py": b""})}, "outside the archive"),
        (lambda: {"hw.zip": b"not a zip"}, "not a readable zip"),
        (lambda: {"hw.ipynb": b"{"}, "not a Jupyter notebook"),
        (lambda: {"hw.pdf": b"%PDF"}, "no Python script or notebook"),
        (lambda: {f"hw{number}.py": b"q1_total = 1" for number in range(7)}, "More than 6 files"),
    ],
)
def test_an_unusable_upload_is_held_with_its_cause(grade, files, words):
    assert words in grade(files()).held


def test_an_archive_that_lies_about_its_size_is_not_expanded(grade):
    data = bytearray(zipped({"hw.py": bytes(200 << 20)}))
    at = data.rindex(b"PK\1\2") + 24
    data[at : at + 4] = (10).to_bytes(4, "little")
    assert "cannot be read" in grade({"hw.zip": bytes(data)}).held


def test_a_header_in_another_letter_case_is_the_same_student(released, grade):
    assert grade({"hw.py": released.key("hw", "ab12").replace("student=ab12", "student=AB12").encode()}).score == 6


def test_links_to_a_key_are_not_followed(room):
    room.sums().release("hw", "a", "b")
    key = room.root / "out/hw/staff/keys/a/hw.py"
    room.write("in/a/notes.txt", "")
    os.symlink(key, room.root / "in/a/hw.py")
    link = zipfile.ZipInfo("hw.py")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(room.write("in/b/hw.zip", b""), "w") as archive:
        archive.writestr(link, str(key))
    assert [grade.status for grade in room.grade("hw", "in").grades] == ["held", "held"]


def test_one_broken_submission_costs_only_itself_and_unchanged_work_is_not_run_again(room):
    students = [f"s{number}" for number in range(20)]
    room.sums().release("hw", *students, "absent")
    write_tree(room.root / "in", {f"{student}/hw.py": room.key("hw", student) for student in students})
    room.write("in/s3/hw.py", room.key("hw", "s3") + "\ndef q1_line(x):\n    while True: pass\n")
    room.write("in/s4/hw.py", room.key("hw", "s5"))
    assert "Graded 20" in room.run("grade", "hw", "in").stdout
    expected = dict.fromkeys(students, ("graded", 6))
    expected |= {"s3": ("graded", 3), "s4": ("held", None), "absent": ("missing", None)}
    assert {student: (row["status"], row["score"]) for student, row in room.results("hw").items()} == expected
    room.write("in/s3/hw.py", room.key("hw", "s3"))
    assert room.grade("hw", "in").ran == 1


def test_a_reference_that_fails_while_grading_holds_the_grade_unseen(room):
    flaky = "import os\n    return a / total if 'BREAK' not in os.environ else int('MARKER')"
    room.sums().edit("solutions/sums.py", "return a / total", flaky)
    room.release("hw", "a")
    assert "MARKER" in room.run("grade", "hw", "out/hw/staff/keys", env={"BREAK": "1"}).stderr
    row = room.results("hw")["a"]
    assert (row["status"], row["score"], row["parts"]["q1_share"]["verdict"]) == ("held", None, "grader_error")
    assert "MARKER" not in str(row)
    assert room.grade("hw").grades[0].score == 6


def test_without_confinement_real_submissions_are_refused_unless_trusted(room):
    room.sums().release("hw", "a")
    portable = {"PACGRADE_SANDBOX": "portable"}
    assert "--trust-submissions" in room.run("grade", "hw", "out/hw/staff/keys", env=portable, ok=False).stderr
    assert "a: 6 of 6" in room.run("grade", "hw", "out/hw/staff/keys", "--trust-submissions", env=portable).stdout
