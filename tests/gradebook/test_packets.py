import shutil
import zipfile
from pathlib import Path

import pytest

from lms_helpers import CLASS, JOSE, LMS, THAO, WEI4, WEI17, ZOE, Room, released_room
from pacgrade.errors import PacgradeError


@pytest.fixture
def room(tmp_path):
    room = released_room(tmp_path)
    for student in (JOSE, WEI4, ZOE):
        room.plant(student, (10, None, 0))
    return room


def laptops(room, *tas, options=()):
    room.cli("packet", "hw", *tas, *options)
    for ta in tas:
        shutil.unpack_archive(room.root / f"out/hw/staff/packets/hw-{ta}.zip", room.root.parent)
    return [Room(room.root.parent / f"hw-{ta}") for ta in tas]


def mark(room, student, score):
    room.cli("mark", "hw", student, "q1_share", *(["--undo"] if score is None else ["--score", score]))


def marks(room, *students):
    return [room.grade_of(student).score and room.grade_of(student).score - 10 for student in students]


def sent_back(laptop, name):
    return shutil.make_archive(laptop.root.parent / name, "zip", laptop.root.parent, laptop.root.name)


def test_a_packet_has_no_secret_and_only_its_share(room):
    ann, bo = laptops(room, "ann", "bo", options=["--split"])
    assert (list(ann.records()), list(bo.records())) == (list(CLASS[::2]), list(CLASS[1::2]))
    everything = b"".join(path.read_bytes() for path in ann.root.rglob("*") if path.is_file())
    assert (room.root / ".pacgrade/secret").read_bytes().strip() not in everything
    assert f"# {JOSE}".encode() in everything and f"# {WEI4}".encode() not in everything
    assert list(laptops(room, "cy", options=["--section", "001"])[0].records()) == [JOSE, WEI4, THAO]
    with pytest.raises(PacgradeError, match="may hold marks"):
        room.cli("packet", "hw", "ann")


def test_merging_is_repeatable(room):
    ann, bo = laptops(room, "ann", "bo")
    mark(ann, JOSE, 1)
    early = sent_back(ann, "early")
    mark(ann, JOSE, 2)
    mark(bo, WEI4, 3)
    room.cli("merge", sent_back(ann, "late"), bo.root, early)
    assert marks(room, JOSE, WEI4, ZOE) == [2, 3, None]
    mark(room, JOSE, 4)
    assert "took 0 changes" in room.cli("merge", ann.root).stdout
    mark(bo, WEI4, None)
    room.cli("merge", ann.root, bo.root / ".pacgrade/gradebook.sqlite")
    assert marks(room, JOSE, WEI4) == [4, None]
    assert "in bo's packet" in room.cli("log", "hw", WEI4).stdout


def test_two_copies_of_one_packet_do_not_undo_each_other(room):
    (ann,) = laptops(room, "ann")
    twin = Room(shutil.copytree(ann.root, ann.root.with_name("twin")))
    mark(ann, JOSE, 1)
    mark(twin, WEI4, 2)
    room.cli("merge", ann.root, twin.root, ann.root)
    assert marks(room, JOSE, WEI4) == [1, 2]


@pytest.mark.parametrize("keep, kept", [("ours", 1), ("theirs", 2)])
def test_a_conflict_is_shown_until_it_is_settled(room, keep, kept):
    ann, bo = laptops(room, "ann", "bo")
    for laptop, scores in [(ann, (1, 3)), (bo, (2, 3, 4))]:
        for student, score in zip((JOSE, WEI4, ZOE), scores):
            mark(laptop, student, score)
    for _ in range(2):
        printed = room.cli("merge", ann.root, bo.root, code=1).stdout
        assert printed.count("Conflict") == 1 and f"{JOSE}'s mark on q1_share: 1 by" in printed
        assert marks(room, JOSE, WEI4, ZOE) == [1, 3, 4]
    room.cli("merge", bo.root, "--keep", keep)
    room.cli("merge", ann.root, bo.root)
    assert marks(room, JOSE) == [kept]
    assert room.cli("log", "hw", JOSE).stdout.count("conflict over") == 2


def test_grading_and_rulings_come_back(room):
    room.write("in/stranger/hw.py", room.answers(THAO).encode())
    stranger = room.grade("hw", "in").held[0].id
    (ann,) = laptops(room, "ann")
    room.plant(JOSE, (0, 4, 0))  # takes the number that the packet gives to its next upload
    ann.write(f"new/{WEI17}/hw.py", room.answers(WEI17, share=False).encode())
    assert "differ" not in ann.cli("grade", "hw", "new").output
    ann.cli("assign", "hw", stranger, THAO)
    ann.cli("submitted", "hw", WEI17, "2026-10-10 08:00")
    ann.cli("excuse", "hw", ZOE)
    ann.cli("give", "hw", "q1_share")
    ann.cli("link", THAO, "thao@home.example")
    for _ in range(2):
        room.cli("merge", ann.root)
        assert [record["score"] for record in room.records().values()] == [4, 14, 18, None, 20, None]
    assert THAO in room.cli("show", "hw", "thao@home.example").stdout


def test_a_mark_for_an_answer_that_has_since_changed_is_flagged(room):
    (ann,) = laptops(room, "ann")
    mark(ann, JOSE, 1)
    room.plant(JOSE, (10, None, 0), text="rewritten")
    room.cli("merge", ann.root)
    assert room.grade_of(JOSE).flags == ["q1_share changed after it was marked"]


def test_a_packet_zipped_while_in_use_is_whole(room):
    (ann,) = laptops(room, "ann")
    with ann.book() as still_open:
        still_open.rows("SELECT * FROM marks")
        mark(ann, JOSE, 1)
        room.cli("merge", sent_back(ann, "early"))
    assert marks(room, JOSE) == [1]


def test_what_is_not_this_terms_packet_stops_the_whole_merge(room):
    ann, bo = laptops(room, "ann", "bo")
    mark(ann, JOSE, 1)
    with bo.book() as book:
        book.run("UPDATE meta SET value = 'other' WHERE key = 'secret'")
    with zipfile.ZipFile(room.root / "readme.zip", "w") as archive:
        archive.writestr("README.txt", "")
    room.write("text.txt", "not a database, but long enough to be taken for the start of one" * 5)
    causes = {bo.root: "another course or term", Path("readme.zip"): "hidden", Path("text.txt"): "cannot be read"}
    for path, cause in (causes | {Path("out"): "is not a packet"}).items():
        with pytest.raises(PacgradeError, match=cause):
            room.cli("merge", ann.root, path)
    assert marks(room, JOSE) == [None]


def test_a_packet_cannot_change_the_class_or_publish_early_for_the_rest_of_it(room, monkeypatch):
    room.cli("extend", "hw", WEI4, "2026-11-05")
    ann, _ = laptops(room, "ann", "bo", options=["--split"])
    worksheet = ann.write("sheet.csv", (LMS / "moodle_worksheet.csv").read_bytes() + b"Participant 9,New One,9,n@x.edu")
    for arguments in ([ann.write("late.csv", "id\nnew")], [worksheet, "--for", "hw", "--drop"]):
        with pytest.raises(PacgradeError, match="nobody can be added, dropped or renamed"):
            ann.cli("roster", *arguments)
    assert "New One (not on the roster)" in ann.cli("roster", worksheet, "--for", "hw", "--timezone", "UTC").stdout
    assert list(ann.records()) == list(CLASS[::2])
    monkeypatch.setenv("PACGRADE_NOW", "2026-11-01T00:00+00:00")
    with pytest.raises(PacgradeError, match=WEI4):
        ann.cli("publish", "hw")
    assert "Not taken" not in room.cli("merge", ann.root).stdout
    assert room.grade_of(JOSE).due.isoformat() == "2026-10-12T23:59:00+00:00"

    with ann.book() as book:  # as version 0.1.0 allowed
        book.run("INSERT INTO students VALUES ('new', '', '', '', '', 9, 1)")
        book.log("dropped from the roster", "", ZOE)
    assert f"new added; {ZOE} dropped" in room.cli("merge", ann.root).stdout
