"""Scanning, on papers that made-up students fill in and a made-up scanner spoils."""

import json
import os
import re
import zipfile
from contextlib import nullcontext
from functools import partial

import cv2
import numpy as np
import pikepdf
import pytest
from PIL import Image

from made_up_scans import AMENDMENTS, STYLES, as_jpeg, spoiled, write_pdf
from pacgrade.course.folder import Course
from pacgrade.errors import PacgradeError
from pacgrade.feedback.class_pages import feedback_pages
from pacgrade.feedback.own_pages import marked_pages
from pacgrade.gradebook import scans
from pacgrade.gradebook.backup import write_backup
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.marks import set_mark
from pacgrade.gradebook.merge import merge
from pacgrade.gradebook.releases import load_release, spare_variants
from pacgrade.gradebook.store import Gradebook
from pacgrade.grading.pool import despite_crashes, in_parallel
from pacgrade.marking import queue
from pacgrade.paper.entry import enter_answers
from pacgrade.paper.exam import print_class, print_single
from pacgrade.paper.machine import odd_marks
from pacgrade.paper.scanned import move_scan, read_box, settle_merged, suggestions, survey
from pacgrade.paper.scanning import intake, pictures
from pacgrade.paper.scanning.ink import read_page
from pacgrade.paper.scanning.intake import take_scans
from pacgrade.paper.scanning.watching import STOPPED, Watch
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import Visitor

PICK, ALL, TOTAL, SHARE, WHY = "q1_pick", "q1_evens", "q1_total", "q1_share", "q1_why"


def marks(*given):
    return lambda sheet: [sheet.mark(*one) for one in given]


def beside(part, across, down, length=12, shade=None):
    return lambda sheet: sheet.write(sheet.boxes[part].x + across, sheet.boxes[part].y + down, length, shade)


@pytest.mark.parametrize(
    ("part", "write", "expected"),
    [
        (PICK, marks((PICK, "B")), "B"),
        (PICK, marks((PICK, "C", "tick")), "C"),
        (PICK, marks((PICK, "A", "cross", 140)), "A"),
        (ALL, marks((ALL, "A", "cross"), (ALL, "F", "cross")), "AF"),
        (PICK, marks(), "-"),
        (TOTAL, marks(), "-"),
        (PICK, marks((PICK, "A"), (PICK, "B")), None),
        (PICK, marks((PICK, "A"), (PICK, "A", "strike")), None),
        (PICK, marks((PICK, "A", "tick"), (PICK, "A", "strike")), None),
        (PICK, marks((PICK, "A", "cross"), (PICK, "A", "line")), None),
        (PICK, marks((PICK, "A", "tick"), (PICK, "A", "line")), None),
        (PICK, marks((PICK, "A"), (PICK, "A", "line")), None),
        (PICK, marks((PICK, "A", "fill", 215)), None),
        (PICK, marks((PICK, "A", "backslash")), None),
        (ALL, marks((ALL, "A", "tick"), (ALL, "B", "cross")), None),
        (ALL, marks((ALL, "A", "tick"), (ALL, "B", "fill")), None),
        (PICK, lambda sheet: (sheet.mark(PICK, "A"), beside(PICK, 40, 11, 3)(sheet)), None),
        (PICK, beside(PICK, -115, 14, 3), None),  # on an option's letter in the question
        (TOTAL, beside(TOTAL, -60, 12), None),
        (TOTAL, beside(TOTAL, 10, -2.5, 2), None),
        (TOTAL, beside(TOTAL, 10, 9, shade=200), None),
        (TOTAL, lambda sheet: sheet.answer(TOTAL), None),
    ],
)
def test_the_machine_reads_only_what_has_one_reading(exam, part, write, expected):
    sheet = exam.sheet("ann")
    write(sheet)
    exam.scan(spoiled(sheet.grey, exam.rng))
    (scan,) = exam.scans("ann")
    if expected:
        assert scan.read[part] == expected and scan.tidy
    else:
        assert exam.grade("ann").parts[part].verdict == "pending"


def test_a_clean_choice_waits_if_it_is_amended_anywhere_in_its_band(exam):
    sheet = exam.sheet("ann")
    straight = partial(cv2.resize, dsize=(1080, 1397), interpolation=cv2.INTER_AREA)
    printed, choices = straight(sheet.grey), [sheet.boxes[PICK], sheet.boxes[ALL]]
    sheet.mark(PICK, "A")
    sheet.mark(ALL, "B")
    sheet.work(sheet.boxes[ALL].band[1] + 7, 260)
    filled, sheet.shade, read = sheet.grey, 140, {}
    for how in (None, *AMENDMENTS):
        sheet.grey = filled.copy()
        if how:
            sheet.amend(PICK, "B", how)
        read[how] = read_page(straight(sheet.grey), printed, choices, is_cover=False).read
    assert read == {None: {PICK: "A", ALL: "B"}} | dict.fromkeys(AMENDMENTS, {ALL: "B"})
    assert not read_page(printed, printed, [choices[1]._replace(band=())], is_cover=False).read


def test_a_mark_with_a_short_line_through_it_is_not_read(exam):
    sheet = exam.sheet("ann")
    straight = partial(cv2.resize, dsize=(1080, 1397), interpolation=cv2.INTER_AREA)
    clean, printed, box = sheet.grey, straight(sheet.grey), sheet.boxes[PICK]
    lines = {"fill": ["backslash", "upright line", "small cross"], "tick": ["backslash", "upright line"]}
    for style, line in [(one, line) for one in STYLES for line in (None, *lines.get(one, ["upright line"]))]:
        sheet.grey = clean.copy()
        sheet.mark(PICK, "B", style, 120)
        if line:
            sheet.mark(PICK, "B", line, 40 if line == "small cross" else 120)
        assert read_page(straight(sheet.grey), printed, [box], False).read == ({} if line else {PICK: "B"}), line


def test_a_narrow_shadow_and_a_folded_corner_are_not_ink(exam):
    sheet = exam.sheet("ann")
    printed = cv2.resize(sheet.grey, (1080, 1396), interpolation=cv2.INTER_AREA)
    shadow = 1 - 0.25 * np.exp(-(((np.arange(1080) - 810) / 25) ** 2) / 2)
    picture = cv2.fillPoly((printed * shadow).astype(np.uint8), [np.int32([(0, 1220), (0, 1396), (60, 1396)])], 90)
    reading = read_page(picture, printed, list(sheet.boxes.values()), False)
    assert reading.tidy and reading.read == dict.fromkeys(sheet.boxes, "-")


def test_marks_are_read_by_their_shape_whatever_their_size(exam):
    sheet = exam.sheet("ann")
    straight = partial(cv2.resize, dsize=(1080, 1397), interpolation=cv2.INTER_AREA)
    clean, printed, box = sheet.grey, straight(sheet.grey), sheet.boxes[PICK]
    x, y, side = box.squares[1]
    centre = np.array([box.x + x, box.y + y]) + side / 2

    def at(*offset):
        return np.rint((centre + offset) * sheet.scale).astype(int).tolist()

    def block(half, shade=0):
        return lambda grey: cv2.rectangle(grey, at(-half, -half), at(half, half), shade, -1)

    def disc(grey):
        return cv2.circle(grey, at(0, 0), round(1.4 * sheet.scale), 0, -1)

    def cross(pixels):
        return lambda grey: [cv2.line(grey, at(-2, -up), at(2, up), 0, pixels) for up in (2, -2)]

    cases = {
        "over the sides": ("B", block(3.4)),
        "small disc": ("B", disc),
        "fine pen": ("B", cross(1)),
        "dot": (None, block(0.5)),
        "disc crossed out": (None, disc, cross(2)),
        **{f"faint {shade}": (None, block(2.1, shade)) for shade in (220, 238)},
        **{f"pencil {shade} crossed out": (None, block(2.1, shade), cross(2)) for shade in (170, 185, 210)},
    }
    for name, (expected, *steps) in cases.items():
        grey = clean.copy()
        for step in steps:
            step(grey)
        assert read_page(straight(grey), printed, [box], False).read.get(PICK) == expected, name


@pytest.mark.parametrize(
    ("marked", "odd"),
    [("tf", ""), ("tcf", ""), ("ttf", "2"), ("tttc", "3"), ("cfcc", "1"), ("fft", ""), ("ffc", ""), ("ttff", "")],
)
def test_only_a_mark_that_breaks_a_habit_may_take_one_back(marked, odd):
    names = {style[0]: style for style in scans.STYLES}
    assert "".join(odd_marks({str(at): names[letter] for at, letter in enumerate(marked)})) == odd


def test_a_filling_beside_one_tick_is_read(exam):
    sheet = exam.sheet("ann")
    marks((PICK, exam.key("ann", PICK), "fill"), (ALL, "A", "tick"))(sheet)
    exam.scan(sheet.grey)
    assert exam.grade("ann").parts[PICK].verdict == "correct"


def test_writing_that_could_change_a_lost_choice_is_shown_to_a_person(exam):
    cover, ta = exam.sheet("ann", 1), Visitor(review_app(ReviewState(exam.room.course, exam.book)))
    cover.write(60, 200, 20)
    exam.scan(cover.grey, exam.written("ann"))
    assert [exam.grade("ann").parts[part].verdict for part in (PICK, ALL)] == ["correct", "unanswered"]
    first, second = (ta.get(f"/mid/scans/box/{part}").text for part in (TOTAL, SHARE))
    assert f"{ALL}</a>, which lost marks" in first and f"{PICK}</a>" not in first
    assert "Scan of page 1" in first and "Scan of page 1" not in second


def test_a_lost_choice_waits_for_writing_that_comes_after_marking_began(exam):
    exam.scan(exam.written("ann"))
    read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "1")
    cover = exam.sheet("ann", 1)
    cover.write(60, 200, 20)
    exam.scan(cover.grey)
    assert [exam.grade("ann").parts[part].verdict for part in (PICK, ALL)] == ["correct", "pending"]


@pytest.mark.parametrize("kind", ["tif", "pdf"])
def test_pencil_that_black_and_white_has_lost_is_not_a_zero(exam, kind):
    pencil, pen = exam.sheet("ann"), exam.written("bob")
    pencil.shade = 200
    pencil.answer(TOTAL)
    pencil.write(30, pencil.boxes[SHARE].y + 15, 9, shade=120)  # all that comes through
    first, *rest = (Image.fromarray(grey > 170) for grey in (pencil.grey, pen))
    first.save(path := exam.room.root / f"a.{kind}", save_all=True, append_images=rest)
    take_scans(exam.book, exam.release, [path], run=in_parallel)
    assert [exam.grade(who).parts[ALL].verdict for who in ("ann", "bob")] == ["pending", "unanswered"]


def test_working_holds_up_only_the_empty_boxes_of_its_own_problem(exam):
    exam.room.write("problems/assignments/end.yaml", "title: End\nspares: 0\nproblems: {q1: scanned, q2: scanned}\n")
    exam.room.release("end", "ann")
    release = load_release(exam.book, "end")
    print_class(exam.room.course, "end")
    sheets = [exam.sheet("ann", page, "end") for page in (2, 3)]
    sheets[0].write(60, sheets[0].boxes[SHARE].y + 15, 30)
    path = write_pdf(exam.room.root / "end.pdf", [as_jpeg(sheet.grey) for sheet in sheets])
    take_scans(exam.book, release, [path], run=in_parallel)
    parts = grade_of(exam.book, release, "ann").parts
    assert [parts[part].verdict for part in (TOTAL, PICK, "q2_total")] == ["pending", "unanswered", "unanswered"]


def test_an_iphones_photo_is_read(exam):
    Image.fromarray(exam.written("ann")).save(path := exam.room.root / "a.HEIC", enc_params={"preset": "ultrafast"})
    take_scans(exam.book, exam.release, [path], run=in_parallel)
    assert exam.grade("ann").parts[PICK].verdict == "correct"


@pytest.mark.parametrize(
    ("page", "x", "y", "verdict"),
    [
        (1, 60, 58, "unanswered"),  # a signature
        (2, 60, 14, "unanswered"),  # on the line for the name
        (1, 60, 200, "pending"),
        (2, 150, 29, "pending"),
        (2, 203, 160, "pending"),
        (2, 60, 272, "pending"),
    ],
)
def test_an_empty_box_waits_if_there_is_writing_on_its_page_or_the_cover(exam, page, x, y, verdict):
    sheets = {number: exam.sheet("ann", number) for number in (2, 1)}
    sheets[2].answer(SHARE)
    sheets[page].write(x, y, 4)
    for sheet in sheets.values():
        exam.scan(spoiled(sheet.grey, exam.rng))
    assert exam.grade("ann").parts[TOTAL].verdict == verdict
    ta = Visitor(review_app(ReviewState(exam.room.course, exam.book)))
    shown = ta.get(ta.get(f"/mid/scans/box/{TOTAL}").request.full_path + "&names=hide").text
    assert (f"Scan of page {page}" in shown) == (verdict == "pending")
    assert ("may show the name" in shown) == ((page, verdict) == (1, "pending"))


def test_an_empty_box_waits_for_the_back_of_its_sheet(exam):
    front = exam.written("ann")
    back = cv2.line(np.full_like(front, 250), (400, 400), (402, 422), 120, 2)  # a small 1, in pencil
    path = write_pdf(exam.room.root / "both.pdf", map(as_jpeg, [front, back]))
    take_scans(exam.book, exam.release, [path], run=in_parallel)
    assert exam.grade("ann").parts[ALL].verdict == "pending"
    (scan,) = survey(exam.book, exam.release).unreadable
    move_scan(exam.book, exam.release, scan, scans.Place(set_aside=True))
    assert exam.grade("ann").parts[ALL].verdict == "unanswered"


def test_work_goes_on_after_a_process_dies():
    results = despite_crashes(partial(nullcontext, eval), enumerate(["__import__('os')._exit(1)", "1 + 1"]), 1)
    assert dict(results) == {0: None, 1: 2}


def test_a_decoder_that_hangs_is_stopped(tmp_path):
    os.mkfifo(path := tmp_path / "endless.pdf")
    worker = partial(intake._counting, Watch(tmp_path, 0.05))
    assert dict(despite_crashes(worker, [(0, path)], 1)) == {0: STOPPED}


def test_a_crash_loses_only_its_page(exam):
    def run(worker, items, processes):
        def crashes(item):
            return 1 in item[1] if isinstance(item, tuple) else item.name == "worse.pdf"

        with worker() as work:
            yield from ((tag, None if crashes(item) else work(item)) for tag, item in items)

    pages = [as_jpeg(exam.written(who)) for who in ("ann", "bob", "cy")]
    paths = [write_pdf(exam.room.root / name, pages) for name in ("worse.pdf", "bad.pdf")]
    taken = take_scans(exam.book, exam.release, paths, run=run)
    assert [row.student for row in taken.rows] == ["ann", None, "cy"]
    assert "worse.pdf was not read" in taken.refusals[0] and "bad.pdf, page 2, was not read" in taken.refusals[1]


def shrunk(grey):
    return cv2.copyMakeBorder(cv2.resize(grey, None, fx=0.85, fy=0.85, interpolation=3), 0, 300, 90, 40, 0, value=255)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda grey, rng: spoiled(grey, rng, phone=True, turns=1),
        lambda grey, rng: spoiled(grey, rng, fold=True, turns=2),
        lambda grey, rng: (110 + 0.35 * grey).astype(np.uint8),
        lambda grey, rng: np.where(grey > 150, 255, 0).astype(np.uint8),
        lambda grey, rng: shrunk(grey),
        lambda grey, rng: cv2.resize(grey, None, fx=3, fy=3),
    ],
    ids=["photo", "folded", "grey copy", "black and white", "shrunk", "450 dpi"],
)
def test_a_poor_picture_reads_the_same(exam, spoil):
    sheet = exam.sheet("bob")
    sheet.mark(PICK, exam.key("bob", PICK))
    assert [(row.student, row.paper_page) for row in exam.scan(spoil(sheet.grey, exam.rng)).rows] == [("bob", 2)]
    assert exam.grade("bob").parts[PICK].verdict == "correct"


@pytest.mark.parametrize("showing", [135, 200])
def test_a_sheet_that_peeps_out_from_under_another_gets_none_of_it(exam, showing):
    under, top = exam.sheet("bob").grey, exam.written("ann")
    assert [row.student for row in exam.scan(np.vstack([under[:showing], top])).rows] == ["ann"]
    assert [row.student for row in exam.scan(np.vstack([under[:showing], np.full_like(top, 255)])).rows] == [None]


def test_a_page_whose_marks_are_cut_off_is_matched_and_left_to_a_person(exam):
    assert exam.scan(exam.written("ann")[:, 100:-100]).rows[0].student == "ann"
    assert exam.grade("ann").parts[PICK].verdict == "pending"


def test_a_hidden_box_is_not_taken_for_empty(exam):
    sheet = exam.sheet("ann")
    box = sheet.boxes[TOTAL]
    sheet.grey[int((box.y - 3) * sheet.scale) : int((box.y + 20) * sheet.scale), 900:1150] = 255
    exam.scan(sheet.grey)
    assert exam.grade("ann").parts[TOTAL].verdict == "pending"


def test_pages_come_in_any_file_and_bad_files_are_named(exam, monkeypatch):
    ann, bob = exam.written("ann"), exam.written("bob")
    exam.room.write("problems/assignments/end.yaml", "title: End\nspares: 0\nproblems: {q1: scanned}\n")
    exam.room.release("end", "ann", "bob", "cy")
    print_class(exam.room.course, "end")
    folder = exam.room.root / "in"
    folder.mkdir()
    back, other = np.full_like(ann, 240), exam.sheet("ann", name="end").grey
    write_pdf(folder / "a.pdf", map(as_jpeg, [ann, back, other]))
    first, *rest = map(Image.fromarray, [exam.sheet("ann", 1).grey, np.hstack([exam.sheet("bob", 1).grey, bob])])
    first.save(folder / "b.TIF", save_all=True, append_images=rest)
    (folder / "cut.jpg").write_bytes(as_jpeg(ann)[:9000])
    (folder / "damaged.pdf").write_bytes(b"%PDF-1.7 and no more")
    Image.new("1", (12_000, 12_000)).save(folder / "huge.png")
    with pikepdf.open(folder / "a.pdf") as pdf:
        pdf.save(folder / "locked.pdf", encryption=pikepdf.Encryption(user="made up", owner="made up"))
    done = exam.room.run("scan", "mid", "in", "--json", ok=False)
    rows = {(row["file"][3:], row["page"], row["student"], row["paper_page"]) for row in json.loads(done.stdout)}
    assert {row for row in rows if row[2]} == {
        ("a.pdf", 1, "ann", 2),
        ("b.TIF", 1, "ann", 1),
        ("b.TIF", 2, "bob", 1),
        ("b.TIF", 2, "bob", 2),
    }
    assert {("a.pdf", 2, None, None), ("a.pdf", 3, None, None)} < rows
    for words in ("cut.jpg, page 1, was not read", "damaged.pdf was not read: it is damaged", "million pixels"):
        assert words in done.stderr
    assert "locked.pdf was not read: it is encrypted" in done.stderr and "is a page of end" in done.stderr
    assert "No pages yet: cy" in done.stderr
    monkeypatch.setattr(pictures, "MAX_BYTES", 1000)
    with pytest.raises(pictures.Unreadable, match="split it"):
        pictures.Pictures(folder / "a.pdf")


def test_scanning_again_changes_nothing_and_copies_must_agree(exam):
    sheet = exam.sheet("ann")
    sheet.mark(PICK, "A")
    exam.scan(sheet.grey)
    before = list(exam.book.db.iterdump())
    assert exam.scan(sheet.grey).known == 1 and list(exam.book.db.iterdump()) == before
    assert survey(exam.book, exam.release).missing == {exam.code("ann"): [1]}
    other = exam.sheet("ann")
    other.mark(PICK, "B")
    exam.scan(other.grey)
    assert len(survey(exam.book, exam.release).repeated) == 1 and exam.grade("ann").parts[PICK].verdict == "pending"


def test_an_unused_paper_is_not_a_zero_and_a_spare_waits_for_its_student(exam):
    spare = min(spare_variants(exam.book, "mid"))
    exam.scan(exam.sheet("cy", 1).grey, exam.sheet("cy").grey, exam.written(spare), exam.written("ann"))
    found = survey(exam.book, exam.release)
    assert (found.unused, found.unclaimed, exam.grade("cy").status) == ([exam.code("cy")], [spare], "missing")
    ta = Visitor(review_app(ReviewState(exam.room.course, exam.book)))
    assert "already has answers" in ta.form(f"/mid/scans/pages?code={spare}", "spare")(student="ann").text
    ta.form(f"/mid/scans/pages?code={spare}", "spare")(student="cy")
    assert (exam.grade("cy").variant, exam.grade("cy").parts[PICK].verdict) == (spare, "correct")


def test_a_page_without_codes_is_placed_by_hand_and_read_by_a_person(exam):
    assert exam.scan(exam.written("ann")[140:-130]).rows[0].student is None
    ta, (scan,) = (
        Visitor(review_app(ReviewState(exam.room.course, exam.book))),
        survey(exam.book, exam.release).unreadable,
    )
    assert scan.digest in ta.get("/mid/scans").text
    place = ta.form(f"/mid/scans/pages?scan={scan.digest}", f"scan {scan.digest}")
    assert "has 2 pages" in place(paper="bob", page="3", turns="0").text
    place(paper="bob", page="2", turns="0")
    read_box(exam.book, exam.release, exam.grade("bob"), TOTAL, exam.key("bob", TOTAL))
    set_mark(exam.book, exam.release, "bob", WHY, 3)
    ta.form(f"/mid/scans/pages?scan={scan.digest}", f"scan {scan.digest}")(paper="ann", page="2", turns="2")
    assert {part.verdict for part in exam.grade("ann").parts.values()} == {"pending"}
    assert (exam.grade("bob").status, exam.grade("bob").raw_score) == ("pending", 0) and not exam.scans("bob")
    assert "rotate(180)" in ta.get(f"/mid/scans/pages?code={exam.code('ann')}").text


def test_a_large_print_paper_is_read_by_its_own_boxes(exam):
    print_single(exam.room.course, "mid", "cy", large=True)
    paper = scans.printed_paper(exam.book, "mid", exam.code("cy"))
    sheet = exam.sheet("cy", next(box.page for box in paper.boxes if box.part == PICK))
    sheet.mark(PICK, exam.key("cy", PICK), "tick")
    exam.scan(sheet.grey)
    assert exam.grade("cy").parts[PICK].verdict == "correct"


def test_readings_are_judged_with_carried_errors_and_outlast_a_regrade(exam):
    exam.scan(exam.written("ann"))
    a, b = exam.room.params("mid", "ann").values()
    read_box(exam.book, exam.release, exam.grade("ann"), SHARE, f"{a}/{b - a}")
    assert exam.grade("ann").parts[SHARE].score == 0
    key, mistake = suggestions(exam.task("ann", TOTAL))
    assert (key.text, mistake.text) == (str(a + b), str(b - a))
    read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, mistake.text)
    with pytest.raises(PacgradeError, match="cannot be read"):
        read_box(exam.book, exam.release, exam.grade("ann"), TOTAL, "about ten")
    exam.room.grade("mid", force=True)
    assert [exam.grade("ann").parts[part].score for part in (PICK, TOTAL, SHARE)] == [1, 0.5, 1]
    enter_answers(exam.book, exam.release, "ann", exam.code("ann"), {TOTAL: key.text})
    assert [exam.grade("ann").parts[part].score for part in (PICK, TOTAL, SHARE)] == [1, 2, 0]


def test_two_tas_are_dealt_different_boxes(exam):
    exam.scan(*map(exam.written, ("ann", "bob", "cy")))
    app = review_app(ReviewState(exam.room.course, exam.book))
    kim, sam = (ta.get(f"/mid/scans/box/{TOTAL}") for ta in (Visitor(app), Visitor(app)))
    following = re.search(r'data-next="(.*?)"', kim.text)[1]
    assert len({kim.request.full_path, following, sam.request.full_path}) == 3
    assert len({Visitor(app).get(f"/mid/mark/{WHY}").request.full_path for _ in range(3)}) == 3
    hidden = Visitor(app).get(f"{following}&names=hide").text
    assert "Made Up" not in hidden and 'fill="#ddd"' in hidden and "Made Up" in kim.text


def test_feedback_has_the_students_own_pages_once_marks_may_be_seen(exam):
    exam.scan(exam.written("ann"), exam.written("bob"))
    pages = {page.student: page.html for page in feedback_pages(exam.room.course, exam.book, exam.release, [])}
    own, others = (marked_pages(exam.book, "mid", exam.grade(student), "verdicts")[0] for student in ("ann", "bob"))
    assert own in pages["ann"] and others not in pages["ann"] and ">1 of 1</text>" in own
    assert not marked_pages(exam.book, "mid", exam.grade("ann"), "hints")


def test_a_backup_has_the_pages(exam, tmp_path):
    exam.scan(exam.written("ann"))
    write_backup(exam.room.course, tmp_path / "backup.zip")
    zipfile.ZipFile(tmp_path / "backup.zip").extractall(tmp_path / "restored")
    with Gradebook.open(Course(tmp_path / "restored")) as book:
        assert scans.picture_of(book, exam.scans("ann")[0]).startswith(b"\xff\xd8")


def test_two_packets_read_different_boxes_of_one_paper(exam):
    exam.scan(exam.written("ann"))
    packets = {TOTAL: exam.packet("kim"), SHARE: exam.packet("sam")}
    for part, packet in packets.items():
        with Gradebook.open(packet) as book:
            assert scans.picture_of(book, exam.scans("ann")[0]).startswith(b"\xff\xd8")
            read_box(book, exam.release, grade_of(book, exam.release, "ann"), part, exam.key("ann", part))
    outcomes = merge(exam.room.course, [packet.root for packet in packets.values()], settle=settle_merged)
    assert not any(outcome.conflicts for outcome in outcomes)
    assert [exam.grade("ann").parts[part].verdict for part in (TOTAL, SHARE)] == ["correct"] * 2


def test_a_dismissal_in_a_packet_frees_the_spare(exam):
    spare = min(spare_variants(exam.book, "mid"))
    enter_answers(exam.book, exam.release, "ann", spare, {TOTAL: "1"})
    packet = exam.packet("kim")
    with Gradebook.open(packet) as book:
        queue.dismiss(packet, book, exam.release, grade_of(book, exam.release, "ann").attempt.id, "not hers")
    merge(exam.room.course, [packet.root], settle=settle_merged)
    assert spare in spare_variants(exam.book, "mid")
