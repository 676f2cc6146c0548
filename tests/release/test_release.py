import json
import zipfile

import pytest

from helpers import pacgrade
from pacgrade.errors import PacgradeError
from pacgrade.release.revise import edited_files


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def scores(outcome):
    return {grade.student: grade.score for grade in outcome.grades}


def test_release_writes_the_contracts_tree_and_the_keys_earn_full_marks(room):
    room.sums().run("release", "hw", "--roster", room.roster("ab12", "007"))
    out = room.root / "out" / "hw"
    assert {path.name for path in (out / "students" / "007").iterdir()} == {
        *("hw.py", "hw.ipynb", "handout.html", "check.py", "tests")
    }
    secret = (room.root / ".pacgrade" / "secret").read_bytes().strip()
    with zipfile.ZipFile(out / "staff" / "autograder.zip") as archive:
        assert not any(secret in archive.read(name) for name in archive.namelist())
    room.run("grade", "hw", out / "staff" / "keys")
    assert [(row["status"], row["score"]) for row in room.results("hw").values()] == [("graded", 6)] * 2


def test_a_second_release_adds_late_students_and_changes_nobody_else(room):
    room.sums().release("hw", "a", "b")
    before = snapshot(room.root / "out" / "hw" / "students")
    room.edit("problems/sums.yaml", "1000, 9999", "1, 5")
    done = room.run("release", "hw", "--roster", room.roster("late"), env={"PYTHONHASHSEED": "7"})
    assert "Added 1 student (late)" in done.stdout
    assert "--reissue q1" in done.stderr
    assert before.items() <= snapshot(room.root / "out" / "hw" / "students").items()
    assert room.params("hw", "late")["a"] >= 1000
    assert list(room.results("hw")) == ["a", "b", "late"]


def test_two_copies_of_a_problem_are_independent_and_a_pool_varies(room):
    room.sums().problem("other", "title: O\nparts: {n: {kind: integer, points: 6}}", "def n(): return 5")
    text = "title: T\nproblems: {q1: sums, q2: sums, q3: {pool: [sums, other]}, q4: {pool: [sums, other], pick: 2}}"
    room.write("problems/assignments/hw.yaml", text)
    students = [f"s{number}" for number in range(24)]
    room.release("hw", *students)
    assert room.params("hw", "s0", 0) != room.params("hw", "s0", 1)
    assert {"q3_n" in room.stub("hw", student) for student in students} == {True, False}
    assert all(("q4a_n" in room.stub("hw", student)) != ("q4b_n" in room.stub("hw", student)) for student in students)
    assert set(scores(room.grade("hw", "out/hw/staff/keys")).values()) == {30}


def test_a_fix_applies_only_when_accepted_and_changes_no_numbers(room):
    room.sums().edit("solutions/sums.py", "return a * x + b", "return a * x - b")
    room.release("hw", "a")
    params = room.params("hw", "a")
    room.write("in/a/hw.py", room.key("hw", "a").replace("x - b", "x + b"))
    assert scores(room.grade("hw", "in")) == {"a": 3}

    room.edit("solutions/sums.py", "x - b", "x + b")
    room.edit("problems/sums.yaml", "prompt: Take", "  c: {expr: a + 100000}\nprompt: Beside << c >> take")
    unaccepted = room.grade("hw")
    assert (unaccepted.ran, scores(unaccepted), len(edited_files(room.course, unaccepted.release))) == (0, {"a": 3}, 2)
    assert "a        3    6         +3      q1_line" in room.run("grade", "hw", "--dry-run").stdout
    assert room.results("hw")["a"]["score"] == 3

    assert "pacgrade grade hw" in room.run("release", "hw", "--accept").stdout
    assert params.items() <= room.params("hw", "a").items()
    assert f"Beside {params['a'] + 100000}" in room.stub("hw", "a")
    assert scores(room.grade("hw")) == {"a": 6}


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("problems/sums.yaml", "1000, 9999", "1, 5", "'a' changed.*--reissue q1"),
        ("problems/sums.yaml", "parts:", "require: [a > b]\nparts:", "new rule"),
        ("problems/sums.yaml", "kind: integer", "kind: number", "'total' asks for something else"),
        ("problems/assignments/hw.yaml", "  q1:", "  q0: sums\n  q1:", "q0: it is new"),
        ("problems/assignments/hw.yaml", "  q1:", "  q2:", "q1 was issued"),
    ],
)
def test_a_change_that_would_alter_variants_is_refused(room, file, old, new, words):
    room.sums().release("hw", "a")
    before = snapshot(room.root / "out")
    room.edit(file, old, new)
    with pytest.raises(PacgradeError, match=words):
        room.release("hw", accept=True)
    assert snapshot(room.root / "out") == before


def test_reordered_parameters_are_accepted_and_move_nothing(room):
    room.sums().release("hw", "a")
    stub = room.stub("hw", "a")
    room.edit("problems/sums.yaml", "  a: {integer: [1000, 9999]}\n  b:", "  b: {integer: [1000, 9999]}\n  a:")
    room.release("hw", accept=True)
    assert room.stub("hw", "a") == stub


def test_a_reissue_redraws_one_problem_and_earlier_work_stays_valid(room):
    room.sums().write("problems/assignments/hw.yaml", "title: T\nproblems: {q1: sums, q2: sums}")
    room.release("hw", "early", "later", "mixed")
    early, mixed, second = room.key("hw", "early"), room.key("hw", "mixed"), room.params("hw", "later", 1)
    room.edit("problems/assignments/hw.yaml", "q1: sums", "q1: {use: sums, params: {a: 77}}")
    room.release("hw", reissue=["q1"])
    assert (room.params("hw", "later", 0)["a"], room.params("hw", "later", 1)) == (77, second)
    room.write("in/early/hw.py", early)
    room.write("in/later/hw.py", room.key("hw", "later"))
    old_header = next(line for line in mixed.splitlines() if line.startswith("# pacgrade:"))
    room.write("in/mixed/hw.py", f"{old_header}\n{room.key('hw', 'mixed').replace('# pacgrade:', '#')}")
    assert scores(room.grade("hw", "in")) == {"early": 12, "later": 12, "mixed": 12}


def test_a_problem_added_after_release_joins_every_variant(room):
    room.sums().release("hw", "a")
    room.write("in/a/hw.py", room.key("hw", "a"))
    first = room.params("hw", "a")
    room.edit("problems/assignments/hw.yaml", "  q1:", "  q0: sums\n  q1:")
    room.release("hw", reissue=["q0"])
    assert room.params("hw", "a", 1) == first
    (grade,) = room.grade("hw", "in").grades
    assert (grade.score, grade.max_score) == (6, 12)


def test_a_fault_on_any_issued_variant_stops_the_release(room):
    room.sums().edit("solutions/sums.py", "return a / total", "return a / total if a % 8 else None")
    with pytest.raises(PacgradeError, match="'share' returned"):
        room.release("hw", *(f"s{number}" for number in range(200)))
    assert not list((room.root / "out").rglob("*.py"))
    assert "has not been released" in room.run("export", "hw", "--to", "json", ok=False).stderr


def test_few_distinct_answers_only_warn(room):
    room.sums().edit("problems/sums.yaml", "1000, 9999", "1, 2")
    outcome = room.release("hw", *(f"s{number}" for number in range(30)))
    assert any("'total' has few distinct answers" in warning for warning in outcome.warnings)
    assert len(outcome.added) == 30


def test_odd_ids_stay_inside_their_folder_and_are_graded(room):
    room.sums().write("roster.csv", 'id,name,email\n../x,"""""""",a@example.edu\nCON,=1+1,b@example.edu\n')
    room.run("release", "hw", "--roster", "roster.csv")
    assert sorted(path.name for path in (room.root / "out/hw/students").iterdir()) == ["%2E.%2Fx", "%43ON"]
    assert scores(room.grade("hw", "out/hw/staff/keys")) == {"../x": 6, "CON": 6}


def test_data_files_are_frozen_and_reach_kit_student_and_reference(room):
    yaml = "title: D\nfiles: [xs.txt]\nparts: {f: {kind: function, inputs: {k: {integer: [1, 99]}}}}"
    room.problem("data", yaml, "def f(k):\n    return k * sum(map(int, open('xs.txt')))")
    room.write("problems/xs.txt", "3\n4\n")
    room.write("problems/assignments/hw.yaml", "title: T\nproblems: {q1: data}")
    room.release("hw", "a", "b")
    assert (room.root / "out/hw/students/a/xs.txt").read_text() == "3\n4\n"
    room.write("problems/xs.txt", "9\n")
    room.write("in/a/hw.py", room.key("hw", "a"))
    room.write("in/b/hw.py", "def q1_f(k): return 7 * k")
    assert scores(room.grade("hw", "in")) == {"a": 1, "b": 1}


def test_list_works_inside_and_outside_a_course(room, tmp_path):

    inside = json.loads(pacgrade("list", "--json", cwd=room.sums().root / "problems").stdout)
    assert {"id": "sums", "title": "Sums", "kinds": ["integer", "number", "function"]} in inside
    assert len(json.loads(pacgrade("list", "--json", cwd=tmp_path).stdout)) == len(inside) - 1 >= 60


def test_variant_codes_never_collide(room, monkeypatch):
    monkeypatch.setattr("pacgrade.course.drawing._CODE_LETTERS", "AAAAAAAAB")
    room.sums().release("hw", *"abcdefgh")
    assert len({room.stub("hw", student).splitlines()[0].split("variant=")[1] for student in "abcdefgh"}) == 8
