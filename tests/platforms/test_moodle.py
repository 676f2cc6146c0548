"""The files that a running Moodle 4.4 wrote, and what goes back to its importers."""

import csv
import io
import re
import shutil
from datetime import datetime, timedelta, timezone
from functools import cache

import pytest

from helpers import DATA, Classroom
from importers import Moodle
from lms_helpers import ASSIGNMENT, Room
from pacgrade.course.roster import read_roster
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import load_release, save_release
from pacgrade.gradebook.students import all_students, strangers_notice
from pacgrade.gradebook.teams import teams_of
from pacgrade.platforms.downloads import read_download
from pacgrade.release.revise import revise

REAL = DATA / "moodle-4.4"
ANN, BOB, ZOE, WEI, EVE, FAY, GUS, HAL = CLASS = [f"s{number}@example.edu" for number in range(1, 9)]
NOW = datetime(2027, 1, 2, 13, tzinfo=timezone.utc)
WRITTEN = re.compile(r"\w+day, \d+ \w+ \d{4}, \d+:\d\d [AP]M")


def sheet(name):
    return (REAL / f"{name}.csv").read_text(encoding="utf-8")


@cache
def _released(folder):
    room = Classroom(folder / "moodle").sums()
    text = ASSIGNMENT.replace("America/Los_Angeles", "America/New_York").replace("2026-10-09", "2026-12-20")
    room.write("problems/assignments/hw.yaml", text)
    room.write("class.csv", "\n".join(["email", *CLASS]))
    Room(room.root).cli("release", "hw", "--roster", "class.csv")
    return room.root


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", NOW.isoformat())
    shutil.copytree(_released(tmp_path.parent), tmp_path / "course", ignore=shutil.ignore_patterns("autograder.zip"))
    return Room(tmp_path / "course")


def arrivals(room, worksheet, names):
    """With the worksheet beside the download."""
    room.write("Grades.csv", worksheet.encode())
    with room.book() as book:
        path = room.zip("download.zip", {name: name for name in names})
        return [arrival for arrival, _ in read_download(book, load_release(book, "hw"), path)]


def test_a_bonus_stops_at_moodles_maximum(room):
    room.edit("problems/sums.yaml", "kind: function", "kind: function\n    bonus: true")
    with room.book() as book, book.transaction():
        save_release(book, revise(room.course, load_release(book, "hw")).release)
    room.enrol(sheet("individual"))
    room.plant(ANN, (10, 4, 6))
    room.plant(BOB, (0, 4, 3))
    done = room.cli("export", "hw", "--to", "moodle")
    rows = {row["Email address"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
    assert [float(rows[who]["Grade"]) / float(rows[who]["Maximum Grade"]) for who in (ANN, BOB)] == [1, 0.5]
    assert "Sent as the maximum" in done.stderr


def listing(name):
    return (REAL / f"{name}-download.txt").read_text(encoding="utf-8").splitlines()


def plant(room, found):
    for arrival in found:
        room.plant(
            arrival.student, text=arrival.origin, **{k: v for k, v in arrival._asdict().items() if k != "student"}
        )


@pytest.mark.parametrize(
    "name, expected",
    [
        ("teams", {"Default group": [ANN, BOB], "Team 1.11_1": [GUS, HAL], "Ramp;D_3": [ZOE, WEI]}),
        ("teams-with-symbols", {"Qamp;A_4": [ANN, BOB], "Team 1.11_1": [GUS, HAL]}),
        ("online-text", {"Ann Abel_20": [ANN], "Bob OBrien_18": [BOB]}),
    ],
)
def test_each_folder_goes_to_its_own_students(room, name, expected):
    room.write("another assignment.csv", sheet("individual").encode())
    found = arrivals(room, sheet(name), listing(name))
    assert sorted((a.origin, a.student, sorted([a.student, *a.team]), a.hold) for a in found) == sorted(
        (origin, student, members, "") for origin, members in expected.items() for student in members
    )
    with room.book() as book:
        assert teams_of(book, "hw").get(EVE) == (("Team 11.1", [EVE, FAY]) if "teams" in name else None)


@pytest.mark.parametrize(
    "first, second, folder, students",
    [
        ("A-1", "A 1", "A-1", [GUS, HAL]),
        ("red", "Red", "red", [GUS, HAL]),
        ("a<b: it's_1/2", "x", "alt;b its 12", [GUS, HAL]),
        ("🚀", "🐢", "🚀", [GUS, HAL]),
        ("A_1", "A 1", "A 1", [GUS, HAL]),  # only the first has handed in
        ("Team 1.11", "Team 11.1", "Renamed", [None]),
    ],
)
def test_names_of_teams_are_matched_as_moodle_spells_them(room, first, second, folder, students):
    room.enrol(sheet("teams").replace("Team 1.11", first).replace("Team 11.1", second), "elsewhere/sheet.csv")
    assert [a.student for a in arrivals(room, "", [f"{folder}_1_assignsubmission_file/hw.py"])] == students


@pytest.mark.parametrize("way", ["late add", "rejoin", "link"])
def test_a_row_that_was_read_before_its_student_was_enrolled_gives_them_their_teams_work(room, way):
    address = HAL if way == "rejoin" else "new@example.edu"
    worksheet = sheet("teams").replace(HAL, address)
    if way == "rejoin":
        room.enrol("\n".join(["email", *CLASS[:-1]]), drop=True)
        room.enrol(worksheet)
    plant(room, arrivals(room, worksheet, ["Team 1.11_1_assignsubmission_file/hw.py"]))
    with room.book() as book:
        assert ("Hal Hunt" in str(strangers_notice(book, "hw"))) == (way != "rejoin")
    if way == "link":
        room.cli("link", HAL, address)
    else:
        room.enrol(f"email\n{address}\n")
    student = address if way == "late add" else HAL
    with room.book() as book:
        assert teams_of(book, "hw")[student] == ("Team 1.11", [GUS, student]) and not strangers_notice(book, "hw")
    assert room.grade_of(student).attempt.upload == room.grade_of(GUS).attempt.upload


def test_two_teams_with_one_folder_name_are_held(room):
    worksheet = sheet("teams").replace("Team 1.11", "A/B").replace("R&D", "AB")
    (found,) = arrivals(room, worksheet, ["AB_3_assignsubmission_file/hw.py"])
    assert found.student is None and "one folder name" in found.hold


def in_another_zone(text, hours):
    form = "%A, %d %B %Y, %I:%M %p"
    return WRITTEN.sub(lambda found: f"{datetime.strptime(found[0], form) + timedelta(hours=hours):{form}}", text)


def without_due_dates(text):
    """As Moodle writes it when nobody has an override."""
    rows = [row[:4] + row[7:] for row in csv.reader(io.StringIO(text)) if WEI not in row]
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


@pytest.mark.parametrize(
    "hours, overrides", [(0, True), (-3, True), (5, True), (-3, False), (10.5, False), (18, False)]
)
def test_lateness_is_right_in_whatever_zone_the_worksheet_is(room, hours, overrides):
    # Eve's upload is moved to the last hour, and Wei's override is replaced by being over two days late.
    text = sheet("individual").replace("Saturday, 19 December 2026, 12:05 PM", "Sunday, 20 December 2026, 11:30 PM")
    if not overrides:
        late = f'Participant 15,Wei,{WEI},Submitted for grading - 2 days late,,100.00,Yes,"{{}}",-,\n'
        text = without_due_dates(text) + late.format("Wednesday, 23 December 2026, 12:10 AM")
    plant(room, arrivals(room, in_another_zone(text, hours), listing("individual")))
    days = {student: room.grade_of(student).days_late for student in CLASS[:5]}
    assert days == {ANN: 0, BOB: 1, ZOE: 0, WEI: 0 if overrides else 3, EVE: 0}


def test_a_status_says_nothing_where_moodle_has_no_deadline(room):
    text = re.sub(r' - (\d+ \w+ late|Assignment is[^"]*)', "", sheet("individual"))
    path = room.write("Grades.csv", without_due_dates(text))
    room.cli("roster", path, "--for", "hw", "--timezone", "America/New_York")
    plant(room, arrivals(room, without_due_dates(text), listing("individual")[:4]))
    assert room.grade_of(BOB).days_late == 1


def test_with_no_deadline_and_no_zone_an_upload_in_the_last_hours_is_not_taken_for_punctual(room):
    text = sheet("individual").replace("Saturday, 19 December 2026, 12:05 PM", "Sunday, 20 December 2026, 11:30 PM")
    text = re.sub(r' - (\d+ \w+ late|Assignment is[^"]*)', "", text).replace(
        "Monday, 21 December", "Friday, 25 December"
    )
    plant(room, arrivals(room, without_due_dates(text), [n for n in listing("individual") if "_15_" not in n]))
    assert room.grade_of(EVE).status == "held" and room.grade_of(ZOE).score == 20


def test_the_list_of_participants_makes_no_teacher_a_student(room, tmp_path):
    assert "Terry Teacher" in room.cli("roster", REAL / "participants.csv").stdout
    with room.book() as book:
        assert list(all_students(book)) == CLASS
    with pytest.raises(PacgradeError, match="does not tell students from staff"):
        Room(tmp_path / "new").cli("roster", REAL / "participants.csv")
    without_groups = room.write("courseid_4_participants.csv", "First name,Surname,Email address\nT,T,t@example.edu\n")
    with pytest.raises(PacgradeError, match="does not tell students from staff"):
        room.cli("roster", without_groups)


@pytest.mark.parametrize(
    "header, word", [("ID,Vollständiger Name,E-Mail-Adresse", "Teilnehmer/in"), ("ID,Nimi,Email", "Osallistuja ")]
)
def test_a_translated_worksheet_is_refused_with_the_cause(room, header, word):
    rows = sheet("teams").replace("Participant ", word).replace("100.00", '"100,00"').splitlines()[1:]
    with pytest.raises(PacgradeError, match="another language"):
        read_roster(room.write("sheet.csv", "\n".join([f"{header},Status,a,b,c,d,e,f,g", *rows])))


def test_a_translated_worksheet_is_known_with_columns_cut_out(room):
    with pytest.raises(PacgradeError, match="another language"):
        read_roster(room.write("sheet.csv", f"ID,Name,Email\nTeilnehmer/in701,Ann,{ANN}"))
    assert (
        read_roster(room.write("plain.csv", f"ID,Name,Email\nparticipant1,Ann,{ANN}")).entries[0].id == "participant1"
    )


def export(room, *options):
    done = room.cli("export", "hw", "--to", "moodle", *options)
    return done.stdout_bytes, done.stderr


def test_grades_import_whatever_students_and_staff_wrote(room):
    plant(room, arrivals(room, sheet("online-text"), listing("online-text")))
    room.cli("mark", "hw", ANN, "--comment", 'Say \\"hi\\", not C:\\')
    site = Moodle(set(range(17, 25)))
    assert site.upload_worksheet(export(room, "--comments")[0]) == {20: 100, 18: 100}
    assert site.comments[20].replace(" ", "") == 'Say\\"hi\\",notC:\\'
    with pytest.raises(AssertionError, match="refused"):
        site.upload_worksheet(sheet("online-text").encode())


def test_grades_import_on_a_site_in_another_zone_and_spare_a_later_change(room):
    plant(room, arrivals(room, sheet("individual"), listing("individual")))
    # The sheet's 7:04 AM is in New York, and the site is in UTC.
    site = Moodle(set(range(9, 17)), modified=dict.fromkeys(range(9, 17), NOW - timedelta(minutes=56)))
    site.modified[11] = NOW + timedelta(minutes=5)
    content, said = export(room)
    assert site.upload_worksheet(content) == {16: 100, 10: 90, 9: 100}  # 15 has late days left
    assert "before any zip" in said and "tick 'Allow updating records" in said and "Released" in said
    assert site.upload_worksheet(content, allow_newer=True)[11] == 100


def test_a_teams_feedback_reaches_that_team_alone(room):
    plant(room, arrivals(room, sheet("teams"), listing("teams")))
    with pytest.raises(PacgradeError, match="by private link"):
        room.cli("distribute", "hw", "--to", "moodle")
    for student in CLASS[:4] + CLASS[6:]:  # planted results lie on each student's own variant
        with room.book() as book:
            first = CLASS[CLASS.index(student) // 2 * 2]
            query = "(SELECT result FROM results JOIN attempts ON id = attempt WHERE student = ?)"
            own = room.grade_of(student).attempt.id
            book.run(f"UPDATE results SET result = {query} WHERE attempt = ?", first, own)
    room.cli("mark", "hw", HAL, "--comment", "For Hal alone.")
    done = room.cli("distribute", "hw", "--to", "moodle", "--feedback")
    site = Moodle(set(range(1, 9)), groups={1: [5, 4], 2: [2, 6], 3: [3, 7]})
    files = site.upload_zip(room.root / "out/hw/staff/moodle-feedback.zip", NOW)
    assert set(files) == {3, 7} and b"R&amp;D" in files[3][0] and ZOE.encode() not in files[7][0]
    assert "send theirs by link (4)" in done.stderr and "upload the grades first" in done.stdout
