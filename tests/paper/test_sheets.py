"""Answer sheets, from the template to the gradebook."""

import csv
from datetime import datetime

import openpyxl
import pytest

from pacgrade.errors import PacgradeError
from pacgrade.gradebook.attempts import attempts_of, held_attempts
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.marks import mark_of, set_mark
from pacgrade.gradebook.releases import load_release, spare_variants, variants_of
from pacgrade.marking import queue
from pacgrade.paper.entry import enter_answers, take_sheet
from pacgrade.paper.exam import print_class, print_single

HEADER = ["id", "code", "q1_total", "q1_share", "q1_why score"]


def right_row(hall, student, variant=None):
    with hall.book() as book:
        variant = variant or variants_of(book, "mid", student)[0]
    a, b = (int(variant.draws[0].params[name]) for name in "ab")
    return [student, variant.code, str(a + b), f"{a}/{a + b}", "3"]


def spares(hall):
    with hall.book() as book:
        return list(spare_variants(book, "mid").values())


def take(hall, *rows, header=HEADER):
    with open(hall.root / "typed.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    with hall.book() as book:
        return take_sheet(book, load_release(book, "mid"), hall.root / "typed.csv")


def grades(hall):
    with hall.book() as book:
        return {g.student: (g.status, g.raw_score) for g in class_grades(book, load_release(book, "mid"))}


def dump(hall):
    with hall.book() as book:
        return list(book.db.iterdump())


def test_the_template_comes_back_as_grades(hall):
    hall.run("exam", "mid")
    path = hall.root / "out/mid/staff/answers.xlsx"
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Answers"]
    assert [cell.value for cell in sheet["A"]] == ["id", "ann", "bob", "cy", None, None]
    assert {cell.number_format for row in sheet for cell in row} == {"@"}
    sheet["D2"], sheet["E2"], sheet["F2"] = right_row(hall, "ann")[2:]
    sheet["D3"], sheet["E3"] = int(right_row(hall, "bob")[2]), datetime(2027, 3, 4)
    workbook.save(path)

    said = hall.run("answers", "mid", path).stdout
    assert "Line 3, bob, q1_share" in said and "looks like a date" in said
    assert grades(hall) == {"ann": ("graded", 6), "bob": ("held", 2), "cy": ("missing", 0)}

    sheet["E3"] = right_row(hall, "bob")[3]
    workbook.save(path)
    hall.run("grade", "mid", path)
    assert grades(hall)["bob"] == ("pending", 3)

    typed = path.read_bytes()
    assert path.with_name("answers-2.xlsx") in print_class(hall.course, "mid").files
    assert path.read_bytes() == typed


def test_importing_twice_changes_nothing(hall):
    rows = [right_row(hall, "ann"), ["bob", "NOSUCH", "1"], ["nobody", spares(hall)[0].code, "1"]]
    take(hall, *rows)
    before = dump(hall)
    assert take(hall, *rows).new == 0
    assert dump(hall) == before


def test_two_typists_columns_add_up(hall):
    student, code, total, share, score = right_row(hall, "ann")
    take(hall, [student, code, total, "", ""])
    take(hall, [student.upper(), code.lower(), "", share, score])
    assert grades(hall)["ann"] == ("graded", 6)
    take(hall, [student, code, "-", "", ""])
    assert grades(hall)["ann"] == ("graded", 4)
    assert "q1_total was corrected after" in take(hall, [student, code, total, "", ""]).passed_over[0]
    assert grades(hall)["ann"] == ("graded", 4)


def test_an_old_sheet_does_not_undo_a_correction(hall):
    student, code, total, share, score = right_row(hall, "ann")
    take(hall, [student, code, "7", share, ""])
    with hall.book() as book:
        enter_answers(book, load_release(book, "mid"), student, code, {"q1_total": total})
    take(hall, [student, code, "7", share, score])
    assert grades(hall)["ann"] == ("graded", 6)


def test_a_spare_binds_to_its_student_and_is_regraded(hall):
    spare = spares(hall)[0]
    take(hall, right_row(hall, "ann", spare))
    assert grades(hall)["ann"] == ("graded", 6)
    assert "belongs to ann" in take(hall, right_row(hall, "bob", spare)).problems[0]

    hall.edit("solutions/mixed.py", "a / total", "1 - a / total")
    hall.release("mid", accept=True)
    hall.grade("mid")
    assert grades(hall) == {"ann": ("graded", 5), "bob": ("held", 0), "cy": ("missing", 0)}


def test_a_doubly_used_code_holds_both_until_it_is_corrected(hall):
    first, second = spares(hall)
    report = take(hall, right_row(hall, "ann", first), right_row(hall, "bob", first), right_row(hall, "cy"))
    assert [f"The code {first.code} has answers on 2 rows" in problem for problem in report.problems] == [True, True]
    assert grades(hall) == {"ann": ("held", 0), "bob": ("held", 0), "cy": ("graded", 6)}
    take(hall, right_row(hall, "ann", first), right_row(hall, "bob", second))
    assert set(grades(hall).values()) == {("graded", 6)}


def test_swapped_papers_are_held_and_staff_can_settle_them(hall):
    assert "belongs to bob" in take(hall, ["ann", *right_row(hall, "bob")[1:]]).problems[0]
    with hall.book() as book:
        release, (attempt,) = load_release(book, "mid"), held_attempts(book, "mid")
        assert queue.assign(hall.course, book, release, attempt.id).cause
        queue.assign(hall.course, book, release, attempt.id, variant="bob")
    assert take(hall, ["ann", *right_row(hall, "bob")[1:]]).problems == []
    assert grades(hall)["ann"] == ("graded", 6)


def test_a_mistyped_id_replaces_nobodys_paper_and_leaves_the_queue_once_corrected(hall):
    row = right_row(hall, "bob", spares(hall)[0])
    take(hall, right_row(hall, "ann"))
    assert "already has answers" in take(hall, ["ann", row[1], "1"]).problems[0]
    assert grades(hall)["ann"] == ("graded", 6)
    assert "needs the id" in take(hall, ["", *row[1:]]).problems[0]
    assert "No student has the id" in take(hall, ["bbo", *row[1:]]).problems[0]
    take(hall, row)
    assert grades(hall)["bob"] == ("graded", 6)
    with hall.book() as book:
        assert [attempt.student for attempt in held_attempts(book, "mid")] == ["ann"]


def test_a_make_up_is_not_graded_on_the_first_papers_code(hall):
    seen = [variant.draws for variant in spares(hall)]
    print_single(hall.course, "mid", "ann", make_up=True)
    print_single(hall.course, "mid", "ann", make_up=True)
    with hall.book() as book:
        own, make_up = variants_of(book, "mid", "ann")
    assert make_up.draws not in [own.draws, *seen]
    row = right_row(hall, "ann", make_up)
    assert f"make-up paper {make_up.code}" in take(hall, ["ann", own.code, *row[2:]]).problems[0]
    take(hall, row)
    assert grades(hall)["ann"] == ("graded", 6)


def test_a_column_of_the_staffs_own_is_ignored(hall):
    take(hall, [*right_row(hall, "ann"), "Kim"], header=[*HEADER, "Typed by"])
    assert grades(hall)["ann"] == ("graded", 6)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (["id", "code", "q1_totl", "q1_share", "notes"], "Did you mean 'q1_total'"),
        (["id", "code", "q1_total", "Q1 total", "notes"], "two columns"),
        (["id", "code", "sum", "q1_share", "q1_why score"], "'sum' is no answer"),
        (["id", "name", "q1_total", "q1_share", "notes"], "no column 'code'"),
    ],
)
def test_a_sheet_whose_columns_are_unclear_is_refused_whole(hall, header, cause):
    with pytest.raises(PacgradeError, match=cause):
        take(hall, right_row(hall, "ann"), header=header)
    assert grades(hall)["ann"] == ("missing", 0)


def enter(hall, row, **changes):
    with hall.book() as book:
        enter_answers(book, load_release(book, "mid"), *row[:2], dict(zip(HEADER[2:], row[2:])) | changes)


def rule(hall, command, student, **options):
    """Dismisses or assigns the student's latest attempt."""
    with hall.book() as book:
        latest = attempts_of(book, "mid", student)[0]
        command(hall.course, book, load_release(book, "mid"), latest.id, **options)


def regrade(hall):
    hall.grade("mid", force=True)
    return grades(hall)


def test_a_score_is_a_mark_like_any_other(hall):
    row = right_row(hall, "ann")
    take(hall, row)
    with hall.book() as book:
        assert mark_of(book, "mid", "ann", "q1_why").score == 3
        set_mark(book, load_release(book, "mid"), "ann", "q1_why", 1, "On second thoughts")
    take(hall, row)
    assert regrade(hall)["ann"] == ("graded", 4)
    take(hall, [*row[:4], "2,5"])
    assert regrade(hall)["ann"] == ("graded", 5.5)
    assert "not a decimal" in take(hall, [*row[:4], "25"]).problems[0]
    assert grades(hall)["ann"] == ("pending", 3)
    with hall.book() as book:
        assert mark_of(book, "mid", "ann", "q1_why").comment == "On second thoughts"


def test_a_typed_score_that_staff_remove_stays_removed(hall):
    take(hall, right_row(hall, "ann"))
    with hall.book() as book:
        set_mark(book, load_release(book, "mid"), "ann", "q1_why", None)
    assert regrade(hall)["ann"] == ("pending", 3)


def test_a_sheet_names_the_marks_that_its_scores_replace(hall):
    row = right_row(hall, "ann")
    take(hall, row)
    assert not take(hall, [*row[:4], "2"]).passed_over
    with hall.book() as book:
        set_mark(book, load_release(book, "mid"), "ann", "q1_why", 1)
    assert "q1_why replaced the mark 1 by" in take(hall, [*row[:4], "2.5"]).passed_over[0]


def test_taking_a_score_back_leaves_the_part_to_the_judge(hall):
    row, header = right_row(hall, "ann"), [*HEADER, "q1_total score"]
    take(hall, [*row, "0.5"], header=header)
    assert grades(hall)["ann"] == ("graded", 4.5)
    take(hall, [*row, "-"], header=header)
    assert grades(hall)["ann"] == ("graded", 6)


def test_an_old_sheet_does_not_undo_a_later_sheet(hall):
    row = right_row(hall, "ann")
    typo = [*row[:2], "7", row[3], "1"]
    take(hall, typo)
    take(hall, row)
    assert "q1_total, q1_why score was corrected" in take(hall, typo).passed_over[0]
    assert grades(hall)["ann"] == ("graded", 6)


def test_going_back_on_the_page_counts(hall):
    row = right_row(hall, "ann")
    for total, score in [(row[2], 6), ("7", 4)] * 2:
        enter(hall, row, q1_total=total)
        assert grades(hall)["ann"] == ("graded", score)


def test_dismissing_a_paper_dismisses_its_earlier_versions_until_it_is_typed_again(hall):
    row = right_row(hall, "ann")
    take(hall, [*row[:2], "7", *row[3:]])
    take(hall, row)
    rule(hall, queue.dismiss, "ann")
    assert "was dismissed" in take(hall, row).passed_over[0]
    assert grades(hall)["ann"] == ("missing", 0)
    rule(hall, queue.dismiss, "ann", undo=True)
    assert grades(hall)["ann"] == ("graded", 6)
    for _ in range(2):
        rule(hall, queue.dismiss, "ann")
        assert grades(hall)["ann"] == ("missing", 0)
        enter(hall, row)
        assert grades(hall)["ann"] == ("graded", 6)


@pytest.mark.parametrize("way", ["dismiss", "assign"])
def test_a_spare_under_the_wrong_id_can_be_put_right(hall, way):
    row = right_row(hall, "bob", spares(hall)[0])
    enter(hall, ["ann", *row[1:]], q1_total="7")
    enter(hall, ["ann", *row[1:]])
    if way == "assign":
        rule(hall, queue.assign, "ann", who="bob")
    else:
        rule(hall, queue.dismiss, "ann")
        enter(hall, row)
    assert grades(hall) == {"ann": ("missing", 0), "bob": ("graded", 6), "cy": ("missing", 0)}
    take(hall, right_row(hall, "ann")[:4])
    assert regrade(hall) == {"ann": ("pending", 3), "bob": ("graded", 6), "cy": ("missing", 0)}


def test_a_dismissed_spare_that_another_student_has_since_used_is_held_when_restored(hall):
    row = right_row(hall, "bob", spares(hall)[0])
    enter(hall, ["ann", *row[1:]])
    rule(hall, queue.dismiss, "ann")
    enter(hall, row)
    rule(hall, queue.dismiss, "ann", undo=True)
    assert grades(hall) == {"ann": ("held", 0), "bob": ("graded", 6), "cy": ("missing", 0)}
