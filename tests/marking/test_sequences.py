"""What happens when a week's files and commands come in an order that nobody planned."""

import json
import os
import zipfile
from datetime import datetime, timedelta, timezone

import pytest

from gradescope_layout import Layout, metadata, text_seen_at_once, user
from helpers import Classroom, pacgrade
from lms_helpers import JOSE, LMS, THAO, WEI4, WEI17, ZOE, Room, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.attempts import held_attempts
from pacgrade.gradebook.live import LiveGrades
from pacgrade.gradebook.releases import load_release, spare_variants, variants_of
from pacgrade.paper.entry import enter_answers
from pacgrade.platforms.autograder import assess

WORKSHEET = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")
RESUBMITTED = WORKSHEET.replace("Friday, October 9, 2026, 4:41", "Sunday, October 11, 2026, 4:41")
A_DAY_LATE = datetime.fromisoformat("2026-10-10T12:00:00-07:00")


@pytest.fixture
def room(tmp_path):
    return released_room(tmp_path)


def from_moodle(room, name, **mistakes):
    return room.zip(name, {"Wei Chen_730211_assignsubmission_file/hw.py": room.answers(WEI4, **mistakes)})


def test_a_worksheets_extension_applies_at_once_and_holds_back_solutions(room):
    room.plant(JOSE, (0, 4, 6), submitted_at=A_DAY_LATE)
    with room.book() as book:
        live = LiveGrades(book, "hw")
        live.refresh()
        assert live.grades[JOSE].penalty == 1
        room.enrol(WORKSHEET.replace("Monday, October 12, 2026", "October 12, 2999"))
        live.refresh()
        assert live.grades[JOSE].penalty == 0
    room.cli("publish", "hw", "--anyway")
    room.cli("export", "hw", "--to", "feedback", "-o", "pages.zip")
    page = zipfile.ZipFile(room.root / "pages.zip").read(f"{JOSE}.html").decode()
    assert f"It is {room.params('hw', JOSE)['a']} +" not in page and "About q1_total." not in page
    room.enrol(WORKSHEET.replace("Extension granted until: Monday, October 12, 2026, 11:59 PM", ""))
    assert room.grade_of(JOSE).penalty == 1


def test_an_old_download_keeps_its_time_under_a_newer_worksheet(room):
    room.enrol(WORKSHEET)
    old, new = from_moodle(room, "old.zip", total=False), from_moodle(room, "new.zip")
    room.grade("hw", old)
    room.enrol(RESUBMITTED)
    room.grade("hw", old)
    assert room.grade_of(WEI4).score == 10
    assert (
        WEI4 in room.cli("export", "hw", "--to", "moodle").stderr.partition("newer than the download")[2].split("\n")[0]
    )
    for download in (new, old):
        room.grade("hw", download)
        assert (room.grade_of(WEI4).score, room.grade_of(WEI4).in_doubt) == (16, False)


def test_neither_our_export_nor_an_older_file_replaces_a_worksheet(room):
    room.enrol(WORKSHEET, "first.csv")
    os.utime(room.root / "first.csv", (10**9, 10**9))
    room.grade("hw", from_moodle(room, "old.zip", total=False))
    room.write("fresh.csv", RESUBMITTED)
    room.cli("export", "hw", "--to", "moodle", "-o", "upload.csv")
    room.grade("hw", from_moodle(room, "new.zip"))
    assert room.grade_of(WEI4).score == 16
    assert "pacgrade wrote upload.csv" in room.cli("roster", "upload.csv", "--for", "hw").stdout
    assert "first.csv is older" in room.cli("roster", "first.csv", "--for", "hw").stdout
    assert "Sunday, October 11" in room.cli("export", "hw", "--to", "moodle").stdout


def test_one_members_extension_moves_the_group_as_on_gradescope(room):
    room.plant(JOSE, submitted_at=A_DAY_LATE, team=[ZOE])
    room.plant(ZOE, submitted_at=A_DAY_LATE, team=[JOSE])
    with room.book() as book:
        live = LiveGrades(book, "hw")
        live.refresh()
        assert live.grades[ZOE].score == 18
        room.cli("extend", "hw", JOSE, "2026-10-11")
        live.refresh()
        assert live.grades[ZOE].score == room.grade_of(ZOE).score == 20


def test_solutions_wait_while_late_work_earns_marks(room):
    due = datetime.now(timezone.utc) - timedelta(hours=50)
    room.edit("problems/assignments/hw.yaml", "2026-10-09 23:59", f"{due:%Y-%m-%d %H:%M} +00:00")
    room.edit("problems/assignments/hw.yaml", "percent_per_day: 10", "percent_per_day: 10, max_days: 3")
    room.release("hw", accept=True)
    with pytest.raises(PacgradeError, match="Can still earn marks"):
        room.cli("publish", "hw")
    room.edit("problems/assignments/hw.yaml", "max_days: 3", "max_days: 2")
    room.release("hw", accept=True)
    assert "Published" in room.cli("publish", "hw").stdout


def test_work_under_a_linked_records_header_survives_a_regrade(room):
    room.write(f"in/{WEI17}/hw.py", room.answers(WEI17))
    room.grade("hw", "in")
    room.cli("link", WEI4, WEI17)
    room.cli("grade", "hw", "--force")
    assert room.grade_of(WEI4).score == 20


def test_a_late_add_without_a_variant_does_not_stop_distribution(room):
    room.enrol("id,name\nlate1,Made Up\n")
    room.cli("mark", "hw", "late1", "--comment", "Joined in week 3.")
    assert "no release has given them a kit (1): late1" in room.cli("distribute", "hw").output


def exported(room, layout, name):
    """José's upload, as the zip in `layout` grades it."""
    files, at = {"hw.py": room.answers(JOSE, line=False)}, "2026-10-09T10:00:00-07:00"
    results = layout.grade(files, metadata(user("jalvarez"), at=at))
    entry = {":submitters": [{":sid": JOSE}], ":created_at": at, ":score": results["score"], ":results": results}
    return room.zip(
        name, {"submission_1/hw.py": files["hw.py"], "submission_metadata.yml": json.dumps({"submission_1": entry})}
    )


def test_neither_an_old_export_nor_a_failed_regrade_undoes_imported_results(tmp_path, monkeypatch):
    room = released_room(tmp_path, with_zip=True)
    before = exported(room, Layout(room, tmp_path / "gs"), "before.zip")
    room.edit("solutions/sums.py", "return a * x + b", "return a * x + b + 5000")
    room.release("hw", accept=True)
    after = exported(room, layout := Layout(room, tmp_path / "gs"), "after.zip")
    monkeypatch.setattr(assess, "HIDDEN_SECONDS", 0)
    failed = exported(room, layout, "failed.zip")
    for export, score in [(before, 14), (after, 20), (before, 20), (failed, 20)]:
        room.grade("hw", export, from_results=True)
        assert room.grade_of(JOSE).score == score
    with room.book() as book:
        assert held_attempts(book, "hw") == []


def test_nothing_hands_out_an_exams_questions(tmp_path):
    room = Room(Classroom(tmp_path / "course").sums().root)
    room.write("problems/assignments/mid.yaml", "title: M\nexam: {}\nproblems: {q1: {use: sums, parts: [total]}}")
    said = room.cli("release", "mid", "--roster", room.write("class.csv", "id,email\nab12,ab12@example.edu\n")).stdout
    assert "pacgrade exam mid" in said and "Kits:" not in said
    with pytest.raises(PacgradeError, match="paper exam"):
        room.cli("distribute", "mid")
    results = Layout(room, tmp_path / "gs", "mid").grade({"empty.txt": ""}, metadata(user("ab12")))
    assert "No answers" in text_seen_at_once(results) and "q1_total" not in text_seen_at_once(results)


def test_a_backup_keeps_earlier_terms_and_names_what_it_lacks(room, tmp_path):
    room.plant(THAO)
    room.cli("new-term", "autumn")
    room.write(".schemas/problem.json", "{}")
    room.write("notes.md", "")
    assert "Not in it: archive/autumn/out/, notes.md" in room.cli("backup", tmp_path / "saved").stdout
    pacgrade("restore", tmp_path / "saved", tmp_path / "new")
    assert Room(tmp_path / "new/archive/autumn").grade_of(THAO).score == 20
    assert (tmp_path / "new/.schemas/problem.json").is_file() and (tmp_path / "new/archive/autumn/.gitignore").is_file()


def test_joining_a_group_whose_upload_is_older_makes_that_count(room):
    def export(**uploads):
        entries = {
            name: {":submitters": [{":sid": sid} for sid in who], ":created_at": f"2026-10-0{day} 10:00:00 Z"}
            for name, (day, *who) in uploads.items()
        }
        files = {f"{name}/hw.py": room.answers(who[1], total=name == "group") for name, who in uploads.items()}
        return room.zip("export.zip", files | {"submission_metadata.yml": json.dumps(entries)})

    room.grade("hw", export(group=(1, JOSE), alone=(2, ZOE)))
    room.cli("mark", "hw", JOSE, "q1_share", "--score", 3)
    room.grade("hw", export(group=(1, JOSE, ZOE), other=(3, THAO)))
    assert room.grade_of(ZOE).score == 19


def test_a_packet_says_why_it_has_no_secret(room, tmp_path):
    room.cli("packet", "hw", "ann")
    zipfile.ZipFile(room.root / "out/hw/staff/packets/hw-ann.zip").extractall(tmp_path)
    with pytest.raises(PacgradeError, match="a TA's packet"):
        Room(tmp_path / "hw-ann").cli("backup")


def test_neither_an_earlier_sheet_nor_a_spare_undoes_a_papers_answers(tmp_path):
    room = Room(Classroom(tmp_path / "course").sums().root)
    room.write("problems/assignments/hw.yaml", "title: M\nexam: {}\nproblems: {q1: {use: sums, parts: [total, share]}}")
    room.release("hw", "ab12")
    with room.book() as book:
        code = variants_of(book, "hw", "ab12")[0].code
    total = sum(int(room.params("hw", "ab12")[name]) for name in "ab")
    for name, typed in [("ann.csv", total + 1), ("bo.csv", total)]:
        room.write(name, f"id,code,q1_total\nab12,{code},{typed}\n")
    for name, score in [("ann.csv", 0), ("bo.csv", 2), ("ann.csv", 2)]:
        room.cli("answers", "hw", name)
        assert room.grade_of("ab12").score == score
    with room.book() as book, pytest.raises(PacgradeError, match="already has answers"):
        enter_answers(book, load_release(book, "hw"), "ab12", min(spare_variants(book, "hw")), {"q1_total": "0"})
    assert "Nobody has an answer to q1_share." in room.cli("export", "hw", "--to", "csv").stderr
