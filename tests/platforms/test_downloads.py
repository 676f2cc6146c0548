"""Sorting downloads into students' uploads. No code is run here."""

import os
import shutil

import pytest

from lms_helpers import JOSE, LMS, SIOBHAN, THAO, WEI4, WEI17, ZOE, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook import attempts
from pacgrade.gradebook.releases import load_release
from pacgrade.grading import archives
from pacgrade.platforms.downloads import read_download

METADATA = (LMS / "gradescope_export_submission_metadata.yml").read_text(encoding="utf-8")
WORKSHEET = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")


@pytest.fixture
def room(tmp_path):
    return released_room(tmp_path)


@pytest.fixture(params=["folder", "zip"])
def download(request, room):
    def make(files):
        if request.param == "zip":
            return room.zip("download.zip", files)
        shutil.rmtree(room.root / "download", ignore_errors=True)
        for name, content in files.items():
            room.write(f"download/{name}", content.encode())
        return room.root / "download"

    return make


def read(room, path, **options):
    with room.book() as book:
        arrivals = [arrival for arrival, _ in read_download(book, load_release(book, "hw"), path, **options)]
        with book.transaction():
            for arrival in arrivals:
                attempts.record(book, "hw", arrival)
    return arrivals


def matched(room, path):
    return {arrival.student: sorted(arrival.files) for arrival in read(room, path) if not arrival.hold}


def holds(room, path):
    return {arrival.origin: arrival.hold for arrival in read(room, path) if arrival.hold}


@pytest.mark.parametrize("wrapper", ["", "week 3/", "a/b/"])
def test_the_plain_layout_takes_any_alias(room, download, wrapper):
    names = [f"{JOSE}/hw.py", f"{JOSE}/lib/x.py", "WChen4@example.edu/hw.py", f"{ZOE}.zip", f"hw_{THAO} (1).py"]
    names += [f"{THAO}-notes.pdf", "soconnor@example.edu.ipynb", "roster.csv", "__MACOSX/x/._hw.py", ".DS_Store"]
    path = download({wrapper + name: name for name in names})
    assert holds(room, path) == {}
    assert matched(room, path) == {
        JOSE: ["hw.py", "lib/x.py"],
        WEI4: ["hw.py"],
        ZOE: [f"{ZOE}.zip"],
        THAO: [f"{THAO}-notes.pdf", f"hw_{THAO} (1).py"],
        SIOBHAN: ["soconnor@example.edu.ipynb"],
    }


def test_one_students_folder_zip_or_file_alone(room):
    file = room.write(f"in/{JOSE}/hw.py", "x")
    room.write(f"in/{JOSE}/more/notes.py", "y")
    assert matched(room, file.parent) == {JOSE: ["hw.py", "more/notes.py"]}
    assert matched(room, file) == {JOSE: ["hw.py"]}
    assert matched(room, room.zip(f"{ZOE}.zip", {"hw.py": "x"})) == {ZOE: [f"{ZOE}.zip"]}
    with pytest.raises(PacgradeError, match="says whose it is"):
        read(room, room.write("hw.py", "x"))


def test_a_class_folder_may_share_a_students_name(room):
    room.write(f"{JOSE}/{ZOE}/hw.py", "x")
    assert matched(room, room.root / JOSE) == {ZOE: ["hw.py"]}


def test_odd_ids_have_folders(room, download):
    room.enrol("id,name\n../x,A\n50%,B\nann,C\nann-lee,D\n1,E\n")
    files = {"%2E.%2Fx/a.py": "", "50%25/b.py": "", "hw_ann-lee.py": "", "hw (1).py": ""}
    assert matched(room, download(files)) == {"../x": ["a.py"], "50%": ["b.py"], "ann-lee": ["hw_ann-lee.py"]}


def test_what_matches_nobody_or_twice_is_held_with_its_cause(room, download):
    files = {"Wei Chen/hw.py": room.answers(WEI17), f"{JOSE}/hw.py": "1", "jalvarez@example.edu/hw.py": "2"}
    files |= {f"{ZOE}_{THAO}.py": "", f"{WEI4}/hw.py": "same", "wchen4@example.edu/hw.py": "same"}
    assert holds(room, download(files)) == {
        "Wei Chen": f"No student on the roster has the id, email or login 'Wei Chen'. Its header names {WEI17}.",
        JOSE: f"It and jalvarez@example.edu both match {JOSE}. Assign the one that counts.",
        "jalvarez@example.edu": f"It and {JOSE} both match {JOSE}. Assign the one that counts.",
        f"{ZOE}_{THAO}.py": f"It matches more than one student: {ZOE}, {THAO}.",
    }


def test_a_lone_unknown_folder_is_held_under_its_own_name(room, download):
    assert list(holds(room, download({"ghost/hw.py": "x"}))) == ["ghost"]


def test_an_oversized_upload_holds_only_itself(room, download, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UPLOAD_BYTES", 1000)
    path = download({f"{JOSE}/hw.py": "x" * 1001, f"{ZOE}/hw.py": "x" * 1000, f"{THAO}.py": "x" * 1001})
    assert matched(room, path) == {ZOE: ["hw.py"]}
    assert ["more than the limit" in hold for hold in holds(room, path).values()] == [True, True]


def test_a_damaged_or_escaping_member_holds_only_itself(room):
    path = room.zip("class.zip", {f"{JOSE}/hw.py": "damaged " * 50, f"{WEI4}/../../x.py": "", f"{ZOE}/hw.py": "x"})
    data = bytearray(path.read_bytes())
    data[50] ^= 0xFF
    path.write_bytes(data)
    assert matched(room, path) == {ZOE: ["hw.py"]}
    assert "cannot be read" in holds(room, path)[JOSE] and "outside" in holds(room, path)[WEI4]


def test_links_are_not_followed(room):
    room.write(f"in/{ZOE}/hw.py", "x")
    (room.root / "in" / JOSE).symlink_to(room.root / "out/hw/staff/keys" / JOSE)
    assert holds(room, room.root / "in") == {JOSE: f"{JOSE} is a link, and links are not followed."}


@pytest.mark.parametrize(
    "name, cause", [("none", "There is no"), ("empty", "holds no uploads"), ("x.zip", "not a read")]
)
def test_a_path_that_is_no_download(room, name, cause):
    room.write("empty/roster.csv", "")
    room.write("x.zip", "not a zip")
    with pytest.raises(PacgradeError, match=cause):
        read(room, room.root / name)


def test_from_results_needs_gradescope(room, download):
    with pytest.raises(PacgradeError, match="needs a Gradescope export"):
        read(room, download({f"{JOSE}/hw.py": ""}), from_results=True)


def test_canvas_names_are_read_from_the_left(room, download):
    names = ["chen_2_wei_48213_901_hw_1_2_3.py", "x_late_39480_902_hw.py", "x_51807_text.html", "x_999_903_hw.py"]
    path = download(dict.fromkeys([*names, "LATE_anon_a7Zq_904_hw.py"], ""))
    assert all("gradebook" in hold or "anonymous" in hold for hold in holds(room, path).values())
    assert matched(room, path) == {}
    shutil.copy(LMS / "canvas_gradebook.csv", room.root)
    assert matched(room, path) == {WEI4: ["hw_1_2_3.py"], ZOE: ["hw.py"], JOSE: ["text.html"]}
    assert [arrival.student for arrival in read(room, path) if arrival.marked_late] == [None, ZOE]
    with room.book() as book:
        assert len(attempts.held_attempts(book, "hw")) == 2


def test_moodle_names_in_each_form(room, download):
    room.enrol(WORKSHEET)
    names = ["José Álvarez_730214_assignsubmission_file_/a/hw.py", "Wei Chen_730211_assignsubmission_file_hw_1.py"]
    names += ["Participant_730216_assignsubmission_onlinetext/text.html", "Wei Chen_5_assignsubmission_file/hw.py"]
    path = download(dict.fromkeys(names, ""))
    assert matched(room, path) == {JOSE: ["a/hw.py"], WEI4: ["hw_1.py"], WEI17: ["text.html"]}
    assert "participant 5" in holds(room, path)["Wei Chen_5"]


def test_a_moodle_teams_number_is_not_a_participants(room):
    header = "Identifier,ID number,Group,Grade,Last modified (submission)"
    rows = [f"Participant {n},{id},{team},,1 October 2026 10:00" for n, id, team in [(1, JOSE, "Red"), (2, ZOE, "Red")]]
    room.enrol("\n".join([header, *rows, f"Participant 3,{THAO},Blue,,-"]))
    arrivals = read(room, room.zip("teams.zip", {"Red_3_assignsubmission_file/hw.py": ""}))
    assert [(a.student, a.team, a.hold) for a in arrivals] == [(JOSE, [ZOE], ""), (ZOE, [JOSE], "")]


def test_a_worksheet_that_predates_an_upload_holds_it_until_a_fresh_one_comes(room):
    room.enrol(
        WORKSHEET.replace('Yes,"Friday, October 9, 2026, 7:58 PM"', "Yes,-").replace(
            '"Submitted for grading - 2', '"Draft - 2'
        )
    )
    os.remove(room.root / "class.csv")
    files = {f"X_{number}_assignsubmission_file/hw.py": "first" for number in (730211, 730212, 730213)}
    held = holds(room, room.zip("one.zip", files))
    assert "draft" in held.pop("X_730212") and "worksheet is older" in held.pop("X_730213") and not held
    path = room.zip("two.zip", files | {"X_730211_assignsubmission_file/hw.py": "second"})
    assert "worksheet is older" in holds(room, path)["X_730211"]
    fresh = room.write(
        "fresh.csv", WORKSHEET.replace("Friday, October 9, 2026, 4:41", "Sunday, October 11, 2026, 4:41")
    )
    os.utime(fresh, (2**32, 2**32))
    assert holds(room, path) == {}
    with room.book() as book:
        assert attempts.held_attempts(book, "hw") == []
        assert attempts.attempts_of(book, "hw", WEI4)[0].submitted_at == "2026-10-11T16:41:00-07:00"


def export(metadata):
    folders = [line.rstrip(":") for line in metadata.splitlines() if line.startswith("submission_")]
    return {"x_export/submission_metadata.yml": metadata} | {f"x_export/{name}/hw.py": name for name in folders}


def test_gradescope_metadata_as_it_really_comes(room, download):
    metadata = METADATA.replace("submission_412170233:", "...\nsubmission_412170233:").replace("'00412876'", "00412876")
    metadata = metadata.replace(":email: jalvarez@example.edu", ":email:").replace(":sid: '20655310'", ":sid:")
    metadata = metadata.replace("wchen4@example.edu", "!binary |-\n      d2NoZW40QGV4YW1wbGUuZWR1").replace(
        "'20731145'", "''"
    )
    metadata = metadata.replace("output: q1 checked", "output: |-\n        ...\n        q1", 1)
    assert set(matched(room, download(export(metadata)))) == {JOSE, WEI4, WEI17, ZOE, SIOBHAN}


def test_gradescope_groups_strangers_and_contradictions(room):
    mates = "".join(f"  - :name: X\n    :email: {name}@example.edu\n" for name in ("tnguyen", "praman"))
    metadata = METADATA.replace("  :created_at: 2026-10-09 23:41", f"{mates}  :created_at: 2026-10-09 23:41")
    metadata = metadata.replace("'20655310'", f"'{JOSE}'").replace("2026-10-10 02:58:33.774019000 Z", "soon")
    path = room.zip("export.zip", export(metadata) | {"x_export/submission_9/hw.py": ""})
    teams = {arrival.student: arrival.team for arrival in read(room, path) if not arrival.hold}
    assert teams == {JOSE: [], WEI17: [], WEI4: [THAO], THAO: [WEI4]}
    held = holds(room, path)
    assert "is not on the roster" in held.pop("submission_412170233 (praman@example.edu)")
    assert "more than one student" in held.pop("submission_412240907")
    assert "damaged" in held.pop("submission_412183346")
    assert list(held) == ["submission_9"]


def test_an_old_gradescope_export_does_not_undo_a_new_one(room):
    old = room.zip("old.zip", export(METADATA))
    new = METADATA.replace("submission_412170233", "submission_5").replace("2026-10-09 23:41", "2026-10-10 01:00")
    for path in (old, room.zip("new.zip", export(new)), old):
        read(room, path)
    assert room.grade_of(WEI4).attempt.origin == "submission_5"


def test_broken_gradescope_metadata_is_refused(room):
    with pytest.raises(PacgradeError, match="submission_metadata.yml cannot be read"):
        read(room, room.zip("export.zip", export(METADATA + "x: [" * 100)))
