"""What a person enters for a scanned box counts for the paper and the pictures that they saw, and for no others."""

import html
import re

import pytest

from made_up_scans import as_jpeg, spoiled
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.criteria import add_criterion, edit_criterion, remove_criterion
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.marks import mark_of, set_mark
from pacgrade.gradebook.merge import merge
from pacgrade.gradebook.releases import spare_variants, variants_of
from pacgrade.gradebook.store import Gradebook
from pacgrade.marking import adjust, queue
from pacgrade.paper.entry import enter_answers
from pacgrade.paper.exam import print_single
from pacgrade.paper.scanned import claim_spare, move_scan, place_scan, read_box, settle_merged, survey
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import Visitor

PICK, ALL, TOTAL, SHARE, WHY = "q1_pick", "q1_evens", "q1_total", "q1_share", "q1_why"


def mark(exam, student, prose=3, book=None):
    """With the machine's point for the first choice, that makes 3.5 and the prose."""
    book = book or exam.book
    grade = grade_of(book, exam.release, student)
    read_box(book, exam.release, grade, TOTAL, exam.key(grade.variant, TOTAL))
    set_mark(book, exam.release, student, SHARE, 0.5)
    set_mark(book, exam.release, student, WHY, prose)


def waiting(exam, student):
    return {name for name, part in exam.grade(student).parts.items() if part.verdict == "pending"}


def score(exam, student):
    grade = exam.grade(student)
    assert not grade.mark_outdated
    return grade.score


def assign(exam, attempt, *args, **options):
    return queue.assign(exam.room.course, exam.book, exam.release, attempt.id, *args, **options)


def only_the_choice(exam, who):
    sheet = exam.sheet(who)
    sheet.mark(PICK, exam.key(who, PICK))
    return sheet.grey


def without_codes(exam, who):
    exam.scan(exam.written(who)[140:-130])
    return survey(exam.book, exam.release).unreadable[0]


def test_a_scanned_paper_keeps_its_variant_and_counts_once(exam):
    exam.scan(exam.written("ann"), exam.written("bob"))
    enter_answers(exam.book, exam.release, "cy", exam.code("cy"), {TOTAL: "1"})
    before = list(exam.book.db.iterdump())
    with pytest.raises(PacgradeError, match="is printed on it"):
        assign(exam, exam.grade("bob").attempt, variant="ann")
    with pytest.raises(PacgradeError, match="counts for ann"):
        assign(exam, exam.grade("cy").attempt, variant="ann")
    assert list(exam.book.db.iterdump()) == before


def test_a_paper_that_is_held_under_another_student_stays_so_when_scanned_again(exam):
    exam.scan(page := exam.written("ann"))
    assign(exam, exam.grade("ann").attempt, "bob")
    exam.scan(page)
    assert exam.grade("bob").status == "held"


def test_a_spare_takes_its_marks_and_its_flag_along(exam):
    spare = min(spare_variants(exam.book, "mid"))
    exam.scan(page := exam.written(spare))
    claim_spare(exam.book, exam.release, spare, "ann")
    mark(exam, "ann")
    assign(exam, exam.grade("ann").attempt, "cy")
    exam.scan(only_the_choice(exam, "ann"), page)
    assert (score(exam, "cy"), score(exam, "ann")) == (6.5, 1)
    exam.room.grade("mid", force=True)
    assert (score(exam, "cy"), exam.grade("cy").flags, exam.grade("ann").flags) == (6.5, ["used a spare variant"], [])


def test_a_typed_spare_takes_its_marks_along(exam):
    spare = min(spare_variants(exam.book, "mid"))
    enter_answers(exam.book, exam.release, "ann", spare, {TOTAL: "1", f"{WHY} score": "3"})
    set_mark(exam.book, exam.release, "ann", TOTAL, 1.5)
    assign(exam, exam.grade("ann").attempt, "cy")
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {TOTAL: "2", WHY: "-"})
    assert (score(exam, "cy"), score(exam, "ann")) == (4.5, 0)


def test_swapped_papers_keep_their_marks_and_are_listed_under_their_writers(exam):
    exam.scan(page := exam.written("ann"), exam.written("bob"))
    mark(exam, "ann", 3)
    mark(exam, "bob", 1)
    first, second = exam.grade("ann").attempt, exam.grade("bob").attempt
    assign(exam, first, "bob", variant="ann")
    assign(exam, second, "ann", variant="bob")
    assert [row.student for row in exam.scan(page).rows] == ["bob"]
    assert survey(exam.book, exam.release).holders[exam.code("bob")] == "ann"
    assert (score(exam, "ann"), score(exam, "bob")) == (4.5, 6.5)
    with pytest.raises(PacgradeError, match="assigned to bob"):
        enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {TOTAL: "1"})


def test_a_make_up_starts_unmarked_and_the_first_paper_keeps_its_marks(exam):
    exam.scan(exam.written("bob"))
    mark(exam, "bob")
    print_single(exam.room.course, "mid", "bob", make_up=True)
    exam.scan(exam.written(variants_of(exam.book, "mid", "bob")[1].code))
    assert waiting(exam, "bob") == {TOTAL, SHARE, WHY} and not exam.grade("bob").flags
    mark(exam, "bob", 0)
    assert score(exam, "bob") == 3.5
    queue.dismiss(exam.room.course, exam.book, exam.release, exam.grade("bob").attempt.id)
    assert score(exam, "bob") == 6.5


def test_another_copy_reopens_what_lost_marks_until_it_is_set_aside(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann")
    exam.scan(page)
    assert score(exam, "ann") == 6.5
    exam.scan(spoiled(page, exam.rng))
    assert waiting(exam, "ann") == {SHARE}
    copy = exam.scans("ann")[1]
    move_scan(exam.book, exam.release, copy, copy.place._replace(set_aside=True))
    assert score(exam, "ann") == 6.5


@pytest.mark.parametrize("how", ["read", "scored"])
def test_a_box_that_was_hidden_is_read_again_from_its_rescan(exam, how):
    page, box = exam.written("ann"), (sheet := exam.sheet("ann")).boxes[TOTAL]
    hidden = page.copy()
    hidden[int((box.y - 3) * sheet.scale) : int((box.y + 20) * sheet.scale), 800:1150] = 255
    exam.scan(hidden)
    if how == "read":
        read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "-")
    else:
        set_mark(exam.book, exam.release, "ann", TOTAL, 0)
    exam.scan(page)
    assert TOTAL in waiting(exam, "ann")
    mark(exam, "ann")
    bad = exam.scans("ann")[0]
    move_scan(exam.book, exam.release, bad, bad.place._replace(set_aside=True))
    assert score(exam, "ann") == 6.5


def test_the_machine_does_not_undo_a_persons_score_from_a_later_copy(exam):
    exam.scan(page := only_the_choice(exam, "ann"))
    set_mark(exam.book, exam.release, "ann", TOTAL, 1)
    exam.scan(spoiled(page, exam.rng))
    exam.room.grade("mid", force=True)
    assert waiting(exam, "ann") == {TOTAL}


def test_a_continuation_reopens_its_problem_but_not_what_was_typed_from_the_paper(exam):
    exam.scan(exam.written("bob"))
    mark(exam, "bob", 0)
    enter_answers(exam.book, exam.release, "bob", exam.code("bob"), {TOTAL: "1", f"{SHARE} score": "0.5"})
    place_scan(exam.book, exam.release, without_codes(exam, "bob"), "bob", 2, 0)
    assert waiting(exam, "bob") == {PICK, ALL, WHY}


def test_a_mark_is_refused_if_a_page_came_while_its_box_was_open(exam):
    exam.scan(page := exam.written("ann"))
    ta = Visitor(review_app(ReviewState(exam.room.course, exam.book)))
    opened = [ta.get(f"/mid/{path}") for path in (f"mark/{WHY}", f"scans/box/{TOTAL}")]
    exam.scan(spoiled(page, exam.rng))
    for shown in opened:
        fields = dict(re.findall(r'name="(csrf|seen)" value="(.*?)"', shown.text))
        fields = {name: html.unescape(value) for name, value in fields.items()}
        assert (
            "changed after you opened it" in ta.client.post(shown.request.full_path, data=fields | {"score": "0"}).text
        )
    assert {TOTAL, WHY} <= waiting(exam, "ann")


@pytest.mark.parametrize(("keep", "owner", "other"), [("ours", "ann", "bob"), ("theirs", "bob", "ann")])
def test_a_packets_entries_count_only_where_its_placing_does(exam, keep, owner, other):
    scan, packets = without_codes(exam, "ann"), []
    for ta, student in {"kim": "ann", "sam": "bob"}.items():
        packets.append((packet := exam.packet(ta)).root)
        with Gradebook.open(packet) as book:
            place_scan(book, exam.release, scan, student, 2, 0)
            mark(exam, student, book=book)
    merge(exam.room.course, packets, settle=settle_merged)
    assert exam.grade("bob").raw_score == 0
    merge(exam.room.course, packets[1:], keep, settle_merged)
    assert (exam.grade(owner).raw_score, waiting(exam, owner)) == (5.5, {PICK, ALL})
    assert (exam.grade(other).raw_score, len(waiting(exam, other))) == (0, 5)


def test_a_packets_score_does_not_land_on_a_box_whose_page_has_left(exam):
    exam.scan(only_the_choice(exam, "bob"))
    place_scan(exam.book, exam.release, without_codes(exam, "ann"), "bob", 2, 0)
    with Gradebook.open(packet := exam.packet("kim")) as book:
        mark(exam, "bob", book=book)
    place_scan(exam.book, exam.release, exam.scans("bob")[1], "ann", 2, 0)
    merge(exam.room.course, [packet.root], settle=settle_merged)
    assert (exam.grade("bob").raw_score, waiting(exam, "bob")) == (1, {TOTAL, SHARE, WHY})


def test_a_packets_marks_follow_a_spare_that_has_moved_since(exam):
    spare = min(spare_variants(exam.book, "mid"))
    exam.scan(exam.written(spare))
    claim_spare(exam.book, exam.release, spare, "ann")
    with Gradebook.open(packet := exam.packet("kim")) as book:
        mark(exam, "ann", book=book)
    assign(exam, exam.grade("ann").attempt, "cy")
    exam.scan(only_the_choice(exam, "ann"))
    merge(exam.room.course, [packet.root], settle=settle_merged)
    assert (score(exam, "cy"), score(exam, "ann")) == (6.5, 1)


def test_a_packets_marks_follow_a_typed_spare_too(exam):
    enter_answers(exam.book, exam.release, "ann", min(spare_variants(exam.book, "mid")), {TOTAL: "1"})
    with Gradebook.open(packet := exam.packet("kim")) as book:
        set_mark(book, exam.release, "ann", WHY, 3)
    assign(exam, exam.grade("ann").attempt, "cy")
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {TOTAL: "2", WHY: "-"})
    merge(exam.room.course, [packet.root], settle=settle_merged)
    assert (score(exam, "cy"), score(exam, "ann")) == (3, 0)


def test_a_spare_that_two_packets_claim_counts_once_with_the_marks_of_both(exam):
    spare, packets = min(spare_variants(exam.book, "mid")), []
    exam.scan(exam.written(spare))
    for ta, student in {"kim": "ann", "sam": "bob"}.items():
        packets.append((packet := exam.packet(ta)).root)
        with Gradebook.open(packet) as book:
            claim_spare(book, exam.release, spare, student)
            if ta == "sam":
                mark(exam, student, book=book)
    merge(exam.room.course, packets, settle=settle_merged)
    assert (score(exam, "ann"), exam.grade("bob").status) == (6.5, "held")


def test_a_packet_that_reads_the_same_from_a_rescan_settles_the_box(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann")
    read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "1")
    exam.scan(spoiled(page, exam.rng))
    with Gradebook.open(packet := exam.packet("kim")) as book:
        read_box(book, exam.release, grade_of(book, exam.release, "ann"), TOTAL, "1")
        set_mark(book, exam.release, "ann", SHARE, 0.5)
    merge(exam.room.course, [packet.root], settle=settle_merged)
    assert score(exam, "ann") == 4.5


def test_a_paper_printed_since_the_backup_is_refused_with_the_way_to_read_it(exam):
    exam.room.write("ann.jpg", as_jpeg(exam.written("ann")))
    exam.book.run("DELETE FROM printed_papers WHERE code = ?", exam.code("ann"))
    assert "`pacgrade exam mid --student ID`" in exam.room.run("scan", "mid", "ann.jpg", ok=False).stderr
    print_single(exam.room.course, "mid", "ann")
    exam.room.run("scan", "mid", "ann.jpg")
    assert exam.grade("ann").parts[PICK].score == 1


def set_aside(exam, scan):
    move_scan(exam.book, exam.release, scan, scan.place._replace(set_aside=True))


def marked_spare(exam, student):
    spare = min(spare_variants(exam.book, "mid"))
    exam.scan(exam.written(spare))
    claim_spare(exam.book, exam.release, spare, student)
    mark(exam, student)
    return exam.grade(student).attempt


def test_a_rescan_shows_the_earlier_marks_and_the_same_reading_keeps_them(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann")
    read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "1")
    set_mark(exam.book, exam.release, "ann", TOTAL, 1.5, "A slip")
    set_mark(exam.book, exam.release, "ann", SHARE, 0.5, "Half")
    set_mark(exam.book, exam.release, "ann", WHY, 2, "Thin", rubric=["Says why"])
    exam.scan(spoiled(page, exam.rng))
    assert (waiting(exam, "ann"), exam.grade("ann").raw_score) == ({TOTAL, SHARE, WHY}, 1)
    ta = Visitor(review_app(ReviewState(exam.room.course, exam.book)))
    prose, box = (ta.get(f"/mid/{path}").text for path in (f"mark/{WHY}", f"scans/box/{TOTAL}"))
    assert all(text in prose for text in ("Marked 2 by", " checked>", ">Thin</textarea>"))
    assert 'name="score" value="1.5"' in box and "A slip" in box
    read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "1")
    read_box(exam.book, exam.release, exam.grade("ann"), SHARE, "-")
    set_mark(exam.book, exam.release, "ann", WHY, 2)
    exam.room.grade("mid", force=True)
    assert score(exam, "ann") == 4.5
    assert [exam.grade("ann").parts[part].comment for part in (TOTAL, SHARE)] == ["A slip", "Half"]


def test_a_typed_answer_settles_a_reopened_box(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann")
    exam.scan(spoiled(page, exam.rng))
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {SHARE: exam.key("ann", SHARE)})
    assert score(exam, "ann") == 7


def test_full_marks_wait_once_no_picture_that_was_seen_is_left(exam):
    exam.scan(exam.written("ann"))
    mark(exam, "ann")
    exam.scan(exam.written("ann"))
    set_aside(exam, exam.scans("ann")[0])
    assert waiting(exam, "ann") == {TOTAL, SHARE, WHY}


def test_a_reopened_mark_can_be_commented_on_and_undone(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann", 2)
    exam.scan(spoiled(page, exam.rng))
    adjust.mark(exam.book, exam.release, "ann", WHY, None, "New", "")
    adjust.unmark(exam.book, exam.release, "ann", SHARE, "")
    assert waiting(exam, "ann") == {SHARE, WHY}
    set_aside(exam, exam.scans("ann")[1])
    why = exam.grade("ann").parts[WHY]
    assert (waiting(exam, "ann"), why.score, why.comment) == ({SHARE}, 2, "New")


@pytest.mark.parametrize("how", ["reopened", "dismissed"])
def test_a_mark_that_does_not_count_follows_its_criteria(exam, how):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann")
    add_criterion(exam.book, exam.release, WHY, "Slip", -0.5)
    set_mark(exam.book, exam.release, "ann", WHY, None, rubric=["Says why", "Slip"])
    ruling = exam.room.course, exam.book, exam.release, exam.grade("ann").attempt.id
    exam.scan(spoiled(page, exam.rng)) if how == "reopened" else queue.dismiss(*ruling)
    with pytest.raises(PacgradeError, match="ticked in 1 mark"):
        remove_criterion(exam.book, exam.release, WHY, "Slip")
    edit_criterion(exam.book, exam.release, WHY, "Slip", "Careless", -1)
    set_aside(exam, exam.scans("ann")[1]) if how == "reopened" else queue.dismiss(*ruling, undo=True)
    assert score(exam, "ann") == 5.5


@pytest.mark.parametrize("how", ["assigned", "dismissed"])
def test_a_packets_change_to_a_mark_goes_with_the_paper(exam, how):
    attempt = marked_spare(exam, "ann")
    with Gradebook.open(packet := exam.packet("kim")) as book:
        set_mark(book, exam.release, "ann", WHY, 1, "Thin")
    if how == "assigned":
        assign(exam, attempt, "cy")
    else:
        queue.dismiss(exam.room.course, exam.book, exam.release, attempt.id)
    exam.scan(exam.written("ann"))
    mark(exam, "ann", 2)
    assert not merge(exam.room.course, [packet.root], settle=settle_merged)[0].conflicts
    if how == "dismissed":
        assign(exam, attempt, "cy")
    assert (score(exam, "ann"), score(exam, "cy"), exam.grade("cy").parts[WHY].comment) == (5.5, 4.5, "Thin")


def test_a_packet_that_moves_a_paper_moves_its_marks(exam):
    attempt = marked_spare(exam, "ann")
    with Gradebook.open(packet := exam.packet("kim")) as book:
        queue.assign(packet, book, exam.release, attempt.id, "cy")
        set_mark(book, exam.release, "cy", WHY, 1)
    assert not merge(exam.room.course, [packet.root], settle=settle_merged)[0].conflicts
    assert (score(exam, "cy"), exam.grade("ann").status) == (4.5, "missing")


def test_a_packets_comment_is_no_conflict_with_a_rescan(exam):
    exam.scan(page := exam.written("ann"))
    mark(exam, "ann", 2)
    with Gradebook.open(packet := exam.packet("kim")) as book:
        adjust.mark(book, exam.release, "ann", WHY, None, "Thin", "")
    exam.scan(spoiled(page, exam.rng))
    assert not merge(exam.room.course, [packet.root], settle=settle_merged)[0].conflicts
    assert (mark_of(exam.book, "mid", "ann", WHY).comment, waiting(exam, "ann")) == ("Thin", {SHARE, WHY})


def test_a_total_is_held_once_its_paper_has_left(exam):
    attempt = marked_spare(exam, "ann")
    set_mark(exam.book, exam.release, "ann", "", 8)
    assign(exam, attempt, "cy")
    assert (exam.grade("ann").status, score(exam, "cy")) == ("held", 6.5)
    set_mark(exam.book, exam.release, "ann", "", 8)
    assert score(exam, "ann") == 8


def test_a_loose_sheet_does_not_change_a_choice_that_was_scored(exam):
    sheet = exam.sheet("ann")
    sheet.mark(PICK, next(letter for letter in "ABC" if letter != exam.key("ann", PICK)))
    exam.scan(sheet.grey)
    set_mark(exam.book, exam.release, "ann", PICK, 1)
    scan = exam.scans("ann")[0]
    exam.book.run("UPDATE scans SET tidy = 0 WHERE digest = ?", scan.digest)  # as a loose sheet would
    move_scan(exam.book, exam.release, scan, scan.place)
    assert (exam.grade("ann").parts[PICK].score, exam.grade("ann").flags) == (1, [])


def test_a_regrade_does_not_replace_a_reopened_mark_with_an_older_typed_score(exam):
    exam.scan(page := exam.written("ann"))
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {f"{WHY} score": "1"})
    mark(exam, "ann", 2)
    exam.scan(spoiled(page, exam.rng))
    exam.room.grade("mid", force=True)
    set_aside(exam, exam.scans("ann")[1])
    assert score(exam, "ann") == 5.5
