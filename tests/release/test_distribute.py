import csv
import io
import re
import zipfile

import pytest

from helpers import DATA, Classroom
from pacgrade.gradebook.releases import load_release
from pacgrade.release.distribute import distribute_links

URL = "https://example.edu/ml"


def links(room, feedback=False):
    with room.book() as book:
        site, table = distribute_links(room.course, book, load_release(book, "hw"), URL + "/", feedback).paths
    assert site not in table.parents
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    return site, {row["id"]: row["link"].removeprefix(URL + "/").partition("/")[0] for row in rows}, rows


def test_each_link_is_stable_and_leads_to_that_students_clean_kit(room):
    room.sums().release("hw", "ann", "bob")
    stub = room.stub("hw", "ann")
    room.write("out/hw/students/ann/hw.py", room.key("hw", "ann").encode())
    site, tokens, _ = links(room)
    assert all(re.fullmatch("[0-9a-f]{32}", token) for token in tokens.values())
    assert zipfile.ZipFile(site / tokens["ann"] / "hw.zip").read("hw/hw.py").decode() == stub
    page = (site / tokens["bob"] / "index.html").read_text(encoding="utf-8")
    assert "Made Up bob" in page and "Made Up ann" not in page and 'href="hw.zip"' in page
    everything = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.html"))
    assert (site / "index.html").exists() and not any(token in everything for token in tokens.values())

    room.release("hw", "ann", "cy", drop=True)
    site, later, _ = links(room)
    assert later["ann"] == tokens["ann"] and set(later) == {"ann", "cy"}
    assert {path.name for path in site.iterdir()} == {*later.values(), "index.html", "robots.txt"}


def test_links_depend_on_the_secret(room, tmp_path):
    rooms = [room, Classroom(tmp_path / "other")]
    for each in rooms:
        each.sums().release("hw", "ann")
    assert links(rooms[0])[1] != links(rooms[1])[1]


def test_feedback_has_other_links_and_names_stay_text(room):
    room.sums().write("roster.csv", "id,name,email\nann,=1+1,ann@example.edu\nbob,Made Up,\n")
    room.run("release", "hw", "--roster", "roster.csv")
    room.write("in/ann/hw.py", room.key("hw", "ann").encode())
    room.grade("hw", "in")
    site, tokens, rows = links(room, feedback=True)
    assert [row["name"] for row in rows] == ["'=1+1"]
    assert "6 of 6 points" in (site / tokens["ann"] / "index.html").read_text(encoding="utf-8")
    assert tokens["ann"] != links(room)[1]["ann"]
    assert "No email address (1): bob" in room.run("distribute", "hw").stderr
    assert "not the address" in room.run("distribute", "hw", "--url", "=cmd", ok=False).stderr


def test_moodles_zip_tells_namesakes_apart_by_number(room):
    room.sums().run("release", "hw", "--roster", DATA / "lms" / "moodle_participants.csv")
    assert "worksheet" in room.run("distribute", "hw", "--to", "moodle", ok=False).stderr
    room.run("roster", DATA / "lms" / "moodle_worksheet.csv", "--for", "hw")
    room.run("distribute", "hw", "--to", "moodle", "--max-mb", "1")
    kits = {}
    for path in (room.root / "out/hw/staff").glob("moodle-kits*.zip"):
        assert path.stat().st_size <= 10**6
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                # As Moodle's importer reads a name.
                _, number, kind, plugin, rest = name.split("_", 4)
                assert (kind, plugin, rest) == ("assignsubmission", "file", "/hw.zip")
                kits[number] = zipfile.ZipFile(io.BytesIO(archive.read(name))).read("hw/hw.py").decode()
    assert len(kits) == 6
    assert "student=20731145 " in kits["730211"] and "student=20738802 " in kits["730216"]


@pytest.mark.parametrize("route", ["links", "moodle"])
def test_nothing_goes_out_before_release(room, route):
    assert "has not been released" in room.sums().run("distribute", "hw", "--to", route, ok=False).stderr
