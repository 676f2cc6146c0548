"""Each platform from its roster, through its download, to the file that goes back."""

import csv
import io
import json

import pytest
import yaml

from gradescope_layout import Layout, metadata
from importers import gradescope_score
from lms_helpers import JOSE, LMS, SIOBHAN, THAO, WEI4, WEI17, ZOE, as_notebook, released_room

# What each student gets wrong, out of 10 + 4 + 6 points. Zoë is a day late, and José has an extension.
MISTAKES = {
    JOSE: {"share": False},
    WEI4: {},
    WEI17: {"total": False, "share": False},
    ZOE: {},
    SIOBHAN: {"line": False},
}
SCORES = {JOSE: 16, WEI4: 20, WEI17: 6, ZOE: 18, THAO: None, SIOBHAN: 14}
CANVAS_IDS = {"51807": JOSE, "48213": WEI4, "60952": WEI17, "39480": ZOE, "47765": SIOBHAN}
MOODLE_NUMBERS = {"730214": JOSE, "730211": WEI4, "730216": WEI17, "730212": ZOE, "730213": SIOBHAN}


def work(room, student):
    return as_notebook(room.answers(student, **MISTAKES[student]))


def download(room, names, students):
    files = {}
    for name in (LMS / names).read_text(encoding="utf-8").splitlines():
        files[name] = work(room, students[next(n for n in students if f"_{n}_" in name)]) if "ipynb" in name else "%PDF"
    return room.zip("download.zip", files)


def scores(room):
    return {student: record["score"] for student, record in room.records().items()}


def test_canvas(tmp_path):
    room = released_room(tmp_path, "canvas_gradebook.csv")
    room.run("grade", "hw", download(room, "canvas_download_names.txt", CANVAS_IDS))
    assert scores(room) == SCORES | {ZOE: None}
    assert "pacgrade submitted" in room.cli("held", "hw").stdout
    room.cli("submitted", "hw", "zmuller", "Oct 10 2026 2:14am")
    assert room.cli("export", "hw", "--to", "canvas", "--late-penalty", "pacgrade").stdout.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (88121)",
        "    Points Possible,,,,,20",
        '"Chen, Wei",48213,20731145,wchen4,STAT 101-001,20',
        '"Chen, Wei",60952,20738802,wchen17,STAT 101-002,6',
        '"Müller-Brandt, Zoë",39480,20655310,zmuller,STAT 101-002,18',
        '"O\'Connor, Siobhán",47765,20719054,soconnor,STAT 101-002,14',
        '"Álvarez, José",51807,00412876,jalvarez,STAT 101-001,16',
    ]


def test_moodle(tmp_path):
    room = released_room(tmp_path, "moodle_participants.csv")
    worksheet = room.write("Grades-STAT101-Homework 3-77.csv", (LMS / "moodle_worksheet.csv").read_bytes())
    room.run("grade", "hw", download(room, "moodle_download_names.txt", MOODLE_NUMBERS))
    assert scores(room) == SCORES
    header, *rows = csv.reader(io.StringIO(worksheet.read_text(encoding="utf-8-sig")))
    filled = [[*row[:5], str(SCORES[row[2]]), *row[6:]] for row in rows if row[2] != THAO]
    assert room.table("moodle")[0] == header[:-1]
    assert sorted(row[:-2] for row in room.table("moodle", "--comments")[1:]) == sorted(row[:-2] for row in filled)


def gradescope_export(room, layout, uploads):
    """The sample's entries, with results that the course's real autograder.zip gives."""
    entries = yaml.safe_load((LMS / "gradescope_export_submission_metadata.yml").read_text(encoding="utf-8"))
    files = {}
    for folder, entry in entries.items():
        (submitter,) = entry[":submitters"]
        due = "2026-10-12T23:59:00-07:00" if submitter[":sid"] == JOSE else "2026-10-09T23:59:00-07:00"
        user = {"email": submitter[":email"], "name": submitter[":name"], "sid": "", "assignment": {"due_date": due}}
        about = metadata(user, at=entry[":created_at"].isoformat())
        about["assignment"]["due_date"] = "2026-10-09T23:59:00-07:00"
        upload = uploads.get(submitter[":sid"]) or work(room, submitter[":sid"])
        entry[":results"] = layout.grade({"hw.ipynb": upload}, about)
        entry[":score"] = gradescope_score(entry[":results"])
        files[f"assignment_1_export/{folder}/hw.ipynb"] = upload
    text = yaml.safe_dump(json.loads(json.dumps(entries, default=str)), allow_unicode=True)
    return room.zip("export.zip", files | {"assignment_1_export/submission_metadata.yml": text})


@pytest.mark.parametrize("from_results", [False, True])
def test_gradescope_with_a_canvas_roster(tmp_path, from_results):
    room = released_room(tmp_path, "canvas_gradebook.csv", with_zip=True)
    export = gradescope_export(room, Layout(room, tmp_path / "autograder"), {})
    assert room.grade("hw", export, from_results=from_results).ran == (0 if from_results else 5)
    assert scores(room) == SCORES
    assert "differ" not in room.cli("export", "hw", "--to", "csv").stderr

    (room.root / "out/hw/staff/autograder.zip").unlink()
    room.cli("extend", "hw", ZOE, "2026-10-10")
    room.cli("mark", "hw", WEI17, "q1_total", "--score", 5)
    room.grade("hw", export, from_results=from_results)
    done = room.cli("export", "hw", "--to", "canvas")
    assert f"{ZOE}: 20 here, 18 on Gradescope (extension until 2026-10-10 23:59 PDT)" in done.stderr
    assert f"{WEI17}: 11 here, 6 on Gradescope (q1_total marked by staff)" in done.stderr
    cells = {row[2]: row[5] for row in list(csv.reader(io.StringIO(done.stdout)))[2:]}
    assert cells == {JOSE: "16", WEI4: "20", WEI17: "11", ZOE: "20", SIOBHAN: "14"}


def test_gradescope_blank_uploads_and_a_stale_zip(tmp_path):
    room = released_room(tmp_path, with_zip=True)
    # In the sample, José scored on an earlier upload and Zoë has no other.
    blank = {student: as_notebook(room.stub("hw", student)) for student in (JOSE, ZOE)}
    export = gradescope_export(room, Layout(room, tmp_path / "autograder"), blank)
    room.edit("solutions/sums.py", "return a * x + b", "return a * x + b + 5000")
    room.release("hw", accept=True)
    for from_results, siobhan in [(True, 14), (False, 20)]:
        room.grade("hw", export, from_results=from_results)
        records = room.records()
        assert [records[student]["status"] for student in (JOSE, ZOE)] == ["held", "missing"]
        assert records[SIOBHAN]["score"] == siobhan
        assert any("out-of-date" in flag for flag in records[SIOBHAN]["flags"]) == from_results
    assert (
        "20 here, 14 on Gradescope (graded on Gradescope by an out-of" in room.cli("export", "hw", "--to", "csv").stderr
    )
