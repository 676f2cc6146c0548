"""`pacgrade report`, from the gradebook to the page."""

import html
import json
import re
import shutil
from unittest import mock

import pytest
from scipy import stats

from helpers import Classroom
from lms_helpers import CLASS, JOSE, WEI4, ZOE, Room, released_room
from pacgrade.demo.run import differences
from pacgrade.demo.simulate import simulate
from pacgrade.errors import PacgradeError
from pacgrade.gradebook import attempts
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.judge import judge_questions
from pacgrade.grading.result import Result
from pacgrade.report.survey import ClassSurvey, PartStatistics
from pacgrade.runtime.answers import Failure

STUDENTS = [f"s{number}" for number in range(28)]
MARKUP = "<script>alert(1)</script>"


def page(room):
    room.cli("report", "hw")
    return (room.root / "out/hw/staff/report.html").read_text(encoding="utf-8")


def section(source, name):
    inner = re.search(rf'<section id="{name}">(.*?)</section>', source, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inner)).split())


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    # Coincidences are rare but real, so the variants are fixed.
    with mock.patch("secrets.token_hex", return_value="made up"):
        room = Classroom(tmp_path_factory.mktemp("report")).sums()
    problems = "".join(f"  q{number}: {{use: sums, parts: [total, share]}}\n" for number in (1, 2, 3))
    room.write("problems/assignments/hw.yaml", f"title: Sums\nspares: 0\nproblems:\n{problems}")
    room.release("hw", *STUDENTS)
    return room


@pytest.fixture
def sums(released, tmp_path):
    shutil.copytree(released.root, tmp_path / "course", ignore=shutil.ignore_patterns("out"))
    return Room(tmp_path / "course")


def keys(room, student):
    found = {}
    for index in range(3):
        a, b = (int(room.params("hw", student, index)[name]) for name in "ab")
        found |= {f"q{index + 1}_total": a + b, f"q{index + 1}_share": a / (a + b)}
    return found


def hand_in(room, student, wrong, team=(), platform="paper"):
    """Stores judged answers without running any code, as imports from paper and Gradescope do."""
    with room.book() as book, book.transaction():
        variant = variants_of(book, "hw", student)[0]
        parts = judge_questions(variant.questions(load_release(book, "hw")), keys(room, student) | wrong)
        for member in (student, *team):
            others = [other for other in (student, *team) if other != member]
            arrival = attempts.Arrival(member, {"answers": student.encode()}, member, others, platform)
            stored = attempts.attempt_by_id(book, "hw", attempts.record(book, "hw", arrival))
            attempts.save_result(book, stored, Result(variant.code, parts), attempts.IMPORTED)


def test_an_ungraded_class_gets_a_page_that_says_so(tmp_path):
    source = page(released_room(tmp_path))
    assert "no graded answers yet" in source and "<section" not in source


def test_a_class_of_one_with_a_part_that_awaits_a_mark(tmp_path):
    (room := released_room(tmp_path)).plant(JOSE, (10, 0, None))
    source = page(room)
    assert "The points so far of 1 student" in section(source, "scores")
    assert "1 not scored yet" in section(source, "parts") and "too few students" in section(source, "fairness")


def test_scores_are_the_grades_of_record(tmp_path):
    room = released_room(tmp_path)
    for student, scores in zip(CLASS, [(10, 4, 6), (10, 4, 0), (0, 4, 0), (0, 0, 0)]):
        room.plant(student, scores)
    room.cli("excuse", "hw", ZOE)
    assert "Mean 12.7 Median 14 Standard deviation 8.1 Lowest 4 Highest 20" in section(page(room), "scores")


def test_it_needs_no_secret_and_no_problems(tmp_path):
    (room := released_room(tmp_path)).plant(WEI4)
    (room.root / ".pacgrade/secret").unlink()
    shutil.rmtree(room.root / "solutions")
    done = room.run("report", "hw", "-o", "elsewhere/r.html", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "scipy.stats" not in done.stderr and "pacgrade.report" in done.stderr
    source = (room.root / "elsewhere/r.html").read_text(encoding="utf-8")
    assert "<svg" in source and not re.search(r'(src|href)="[^#]|url\(|<script', source)


def test_parts_mistakes_and_clusters(sums):
    for number, student in enumerate(STUDENTS):
        key, params = keys(sums, student), sums.params("hw", student)
        wrong = [
            {"q1_total": int(params["a"] - params["b"]), "q2_share": round(1 - key["q2_share"], 5)},
            {"q1_share": key["q1_share"] * 100, "q2_total": key["q2_total"] + 7, "q3_total": 42},
            {"q1_total": int(params["b"]), "q3_share": Failure("error", f"NameError on line {number}")},
            {},
        ][number % 4]
        hand_in(sums, student, wrong)
    source = page(sums)
    assert "q1_total Difference Did you subtract? 7" in section(source, "mistakes")
    clusters = section(source, "clusters")
    for expected in (
        "q2_share 1 − the key",
        "q1_share The key × 100",
        "q2_total The key + 7",
        "q3_total The answer 42",
        "q3_share Raised an error: NameError on line …",
    ):
        assert expected in clusters
    assert re.search("q1_total The (parameter b|key − a)", clusters) and clusters.count("For example") == 6
    with sums.book() as book:
        first = ClassSurvey(book, load_release(book, "hw")).items[0]
    shares, rests = [0.25, 1, 0, 1] * 7, [6, 2, 6, 7] * 7
    assert first.mean == pytest.approx(0.5625)
    assert first.discrimination == pytest.approx(stats.pearsonr(shares, rests).statistic)


def test_a_group_counts_once_and_a_copier_keeps_their_grade(sums):
    def totals(student):
        return {name: value for name, value in keys(sums, student).items() if "total" in name}

    hand_in(sums, "s1", totals("s2"), team=["s2"], platform="gradescope")
    hand_in(sums, "s3", totals("s9"), team=["s4"], platform="gradescope")
    before, source = sums.records(), page(sums)
    assert "2 submissions" in section(source, "parts")
    assert re.findall(r"Made Up (s\d+)", section(source, "matches")) == ["s3", "s4", "s9"]
    assert sums.records() == before


def test_a_harder_variant_is_shown_with_its_scores(sums):
    by_size = sorted(STUDENTS, key=lambda student: sums.params("hw", student)["a"])
    for rank, student in enumerate(by_size):
        hand_in(sums, student, {"q1_total": 1} if rank >= len(STUDENTS) / 2 else {})
    low, high = (sums.params("hw", student)["a"] for student in (by_size[len(STUDENTS) // 2], by_size[-1]))
    expected = f"Where a is {low} to {high} , students earned 33% of the points, against 100% elsewhere."
    assert expected in section(page(sums), "fairness")


def test_a_pool_with_choices_and_a_dropped_part(tmp_path):
    room = Room(tmp_path / "course").sums()
    options = "{kind: choice, few_answers: true, options: {up: It rises, down: It falls, flat: It stays}}"
    room.problem("trend", f"title: Trend\nparts: {{way: {options}}}", "def way():\n    return 'up'\n")
    pool = "{pool: [{use: sums, parts: [share]}, trend], pick: 2}"
    room.write("problems/assignments/hw.yaml", f"title: Pool\nspares: 0\nproblems: {{q1: {pool}}}")
    room.release("hw", *STUDENTS)
    with room.book() as book, book.transaction():
        release = load_release(book, "hw")
        for student in STUDENTS:
            variant, answers = variants_of(book, "hw", student)[0], {}
            for task in variant.tasks(release):
                if task.id == "way":
                    answers[task.name] = next(key for key, name in task.part.lettered(task).items() if name == "flat")
                else:
                    answers[task.name] = float(task.params["a"] / (task.params["a"] + task.params["b"]))
            stored = attempts.record(book, "hw", attempts.Arrival(student, {"hw.py": student.encode()}, student))
            result = Result(variant.code, judge_questions(variant.questions(release), answers))
            attempts.save_result(book, attempts.attempt_by_id(book, "hw", stored), result, release.digest)
    source = page(room)
    assert "q1_way Chose flat For example: flat, where the key is up 28" in section(source, "clusters")
    assert "is Trend (trend) , students earned 0% of the points, against 100%" in section(source, "fairness")
    for part in ("q1a_way", "q1b_way"):
        room.cli("drop", "hw", part)
    assert "does not count" in section(source := page(room), "parts") and "Trend" not in section(source, "fairness")


def test_students_text_stays_text(sums):
    sums.enrol(f"id,name,email\ns0,{MARKUP},s0@example.edu\n")
    copied = {name: value for name, value in keys(sums, "s9").items() if "total" in name}
    for student in STUDENTS[:3]:
        hand_in(sums, student, copied | {"q1_share": MARKUP, "q2_share": Failure("error", MARKUP)})
    source = page(sums)
    assert "<script" not in source
    assert MARKUP in section(source, "matches") and section(source, "clusters").count("<script>alert(") >= 2


def test_absurd_numbers_do_not_stop_it(sums):
    for student, value in zip(STUDENTS, [10**3000, 1e308, 5e-324, 0, "inf", float("nan"), [1], -1e149, None]):
        hand_in(sums, student, {"q1_total": value, "q2_share": value})
    assert "18 answers" in section(page(sums), "clusters")


def test_simulated_copiers_score_as_planted_and_are_listed(sums):
    sums.cli("simulate", "hw", "in", "--copiers", "0.15", "--misbehaving", "0")
    planted = json.loads((sums.root / "in/planted.json").read_text())["students"]
    sums.grade("hw", "in", trusted=True)
    with sums.book() as book:
        assert differences(planted, class_grades(book, load_release(book, "hw"))) == []
    pairs = {(student, one["copied"]["from"]) for student, one in planted.items() if "copied" in one}
    named = re.findall(r"Made Up (s\d+)", section(page(sums), "matches"))
    assert pairs and set(zip(named[::2], named[1::2])) == pairs


def test_copiers_need_somebody_to_copy(sums):
    with pytest.raises(PacgradeError, match="nobody is left to copy"):
        simulate(sums.course, "hw", sums.root / "in", copiers=1)


def test_those_who_await_a_mark_count_with_their_points_so_far(tmp_path):
    room = released_room(tmp_path)
    for student in CLASS[:4]:
        room.plant(student, (10, None, 6))
    room.plant(CLASS[4], (0, 0, 6))
    scores = section(page(room), "scores")
    assert "Mean 14 " in scores and "still to come for 4" in scores


def test_blanks_do_not_make_an_unmarked_part_hard():
    item = PartStatistics("q1", "T", "why", 4, {}, shares=[0] * 15, rests=[1] * 15, waiting=45)
    assert (item.mean, item.is_measured) == (None, False)
    item = PartStatistics("q1", "T", "why", 4, {}, shares=[0] * 15 + [0.8] * 10, marked=[0.8] * 10, waiting=35)
    assert item.mean == pytest.approx(0.8 * 45 / 60)


def test_the_hardest_part_comes_first_and_an_offset_is_no_small_parameter(tmp_path):
    room = Room(tmp_path / "course").sums()
    room.edit("problems/sums.yaml", "params:", "params:\n  delta: 0.05")
    room.write("problems/assignments/hw.yaml", "title: T\nproblems:\n  q1: {use: sums, parts: [share, total]}")
    room.release("hw", *STUDENTS[:4])
    for student in STUDENTS[:4]:
        a, b = (int(room.params("hw", student)[name]) for name in "ab")
        room.write(f"in/{student}/hw.py", f"q1_share = {a / (a + b)}\nq1_total = {a + b + 1}\n")
    room.grade("hw", "in")
    source = page(room)
    assert "The key + 1 " in section(source, "clusters") and "delta" not in section(source, "clusters")
    assert section(source, "hardest") == "The hardest part q1_total in Sums: 0% of its points"
