"""A worksheet in one zone for an assignment in another, when the clocks change in only one of them."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from lms_helpers import CLASS, JOSE, ZOE, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.attempts import files_of, held_attempts
from pacgrade.gradebook.policy import load_policy
from pacgrade.gradebook.releases import load_release, save_release
from pacgrade.gradebook.sheets import sheet_rows
from pacgrade.gradebook.shown import Disclosure, record_shown
from pacgrade.platforms.downloads import read_download
from pacgrade.release.revise import revise

# Europe's clocks go back on 25 October 2026, and those of Los Angeles on 1 November.
DUE = datetime.fromisoformat("2026-10-23T23:59-07:00")
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
ZONES = ["America/Los_Angeles", "Europe/Berlin", "UTC", "Pacific/Honolulu", "Asia/Kolkata"]


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", "2026-11-20T12:00+00:00")
    room = released_room(tmp_path)
    room.edit("problems/assignments/hw.yaml", "2026-10-09", "2026-10-23")
    with room.book() as book, book.transaction():
        save_release(book, revise(room.course, load_release(book, "hw")).release)
    return room


def written(moment, zone):
    return f"{moment.astimezone(ZoneInfo(zone)):%A, %d %B %Y, %I:%M %p}"


def row(zone, student, at, extension=None, due=DUE):
    """As Moodle would write it for these instants."""
    late = (at or DUE + 20 * DAY) - (extension or due)
    hours, minutes = divmod(late.seconds // 60, 60)
    amount = f"{late.days} days {hours} hours" if late.days else f"{hours} hours {minutes} mins"
    status = "Submitted for grading" if at else "No submission"
    if late > timedelta():
        status += f" - {amount} late" if at else f" - Assignment is overdue by: {amount}"
    status += f" - Extension granted until: {written(extension, zone)}" if extension else ""
    return f'Participant {CLASS.index(student) + 1},X,{student},"{status}",,"{written(at, zone) if at else "-"}"'


def sheet_of(rows):
    return "\n".join(["Identifier,Full name,ID number,Status,Grade,Last modified (submission)", *rows])


def worksheet(zone, at, extension=None, clue=True, due=DUE):
    """The clue is Zoë's upload, two hours late."""
    return sheet_of([row(zone, JOSE, at, extension, due), *[row(zone, ZOE, DUE + 2 * HOUR, None, due)] * clue])


def take_in(room, text):
    room.enrol(text, "sheets/grades.csv")
    with room.book() as book:
        path = room.zip("download.zip", {"X_1_assignsubmission_file/hw.py": ""})
        ((arrival, _),) = read_download(book, load_release(book, "hw"), path)
    room.plant(JOSE, files=arrival.files, platform="moodle", submitted_at=arrival.submitted_at, hold=arrival.hold)
    return arrival


def name_zone(room, zone):
    return room.cli("roster", "sheets/grades.csv", "--for", "hw", "--timezone", zone).stdout


def feedback_due(room):
    with room.book() as book:
        return Disclosure(book, load_release(book, "hw")).deadline(JOSE).due


@pytest.mark.parametrize("zone", ZONES)
def test_feedback_never_opens_before_an_extension_ends(room, zone):
    for days in (4, 12):
        room.enrol(worksheet(zone, DUE, DUE + days * DAY), "sheets/grades.csv")
        assert feedback_due(room) >= DUE + days * DAY
    name_zone(room, zone)
    assert feedback_due(room) == DUE + 12 * DAY


@pytest.mark.parametrize("zone", ZONES[:4])
def test_an_extension_that_follows_the_upload_covers_it(room, zone):
    assert take_in(room, worksheet(zone, DUE + DAY / 2)).submitted_at == DUE + DAY / 2
    room.enrol(worksheet(zone, DUE + DAY / 2, DUE + DAY / 2 + HOUR / 2))
    assert room.grade_of(JOSE).score == 20
    room.enrol(worksheet(zone, DUE + DAY / 2, DUE + DAY / 2 - HOUR / 2))
    assert room.grade_of(JOSE).score == 18


@pytest.mark.parametrize("zone, hours, score", [("UTC", 2, 20), ("Pacific/Honolulu", -2, 18)])
def test_our_own_extension_is_compared_with_the_real_time(room, zone, hours, score):
    take_in(room, worksheet(zone, DUE + 3 * DAY, DUE + DAY))
    room.cli("extend", "hw", JOSE, (DUE + 3 * DAY + hours * HOUR).isoformat())
    assert room.grade_of(JOSE).score == score


def test_late_days_that_depend_on_the_zone_wait_for_it(room):
    # The extension ends at 23:59 on 31 October, so the first late day has 25 hours.
    take_in(room, worksheet("UTC", DUE + 9 * DAY + HOUR / 2, DUE + 8 * DAY, clue=False))
    assert room.grade_of(JOSE).status == "held" and "--timezone ZONE" in room.cli("held", "hw").stdout
    with pytest.raises(PacgradeError, match="unknown time zone"):
        name_zone(room, "Berlin")
    name_zone(room, "UTC")
    assert room.grade_of(JOSE).score == 18


def test_with_no_deadline_in_moodle_work_that_seems_late_waits_for_the_zone(room):
    text = worksheet("UTC", DUE + DAY - HOUR, clue=False, due=DUE + 99 * DAY)
    take_in(room, text)
    assert room.grade_of(JOSE).status == "held"
    name_zone(room, "UTC")
    assert room.grade_of(JOSE).score == 18


def test_work_after_the_keys_is_held_though_its_time_reads_earlier(room, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", (DUE + 2 * DAY).isoformat())
    with room.book() as book:
        record_shown(book, "hw", {ZOE: "solutions"})
    monkeypatch.setenv("PACGRADE_NOW", (DUE + 5 * DAY).isoformat())
    assert "after keys" in take_in(room, worksheet("Pacific/Honolulu", DUE + 2 * DAY + HOUR, DUE + 3 * DAY)).hold


def move_due_date(room, text):
    room.edit("problems/assignments/hw.yaml", "2026-10-23 23:59", text)
    room.cli("release", "hw", "--accept")


def test_a_named_zone_stands_against_the_status_and_passes_to_later_worksheets(room):
    # Moodle has no deadline, and nothing shows it: this is also how a punctual upload looks from further east.
    text = worksheet("America/Los_Angeles", DUE + 3 * HOUR, clue=False, due=DUE + 99 * DAY)
    take_in(room, text)
    assert "If Moodle has another due date or none" in room.cli("roster", "sheets/grades.csv", "--for", "hw").stdout
    assert "read as UTC" not in name_zone(room, "America/Los_Angeles")
    take_in(room, f"{text}\n{row('America/Los_Angeles', ZOE, DUE, due=DUE + 99 * DAY)}")
    assert room.grade_of(JOSE).score == 18


@pytest.mark.parametrize("graded_first", [True, False])
def test_a_due_date_moved_here_and_not_in_moodle_is_not_taken_for_another_zone(room, graded_first):
    text = worksheet("America/Los_Angeles", DUE + HOUR)
    assert not graded_first or take_in(room, text)
    move_due_date(room, "2026-10-24 02:59")
    assert take_in(room, text).submitted_at == DUE + HOUR and room.grade_of(JOSE).score == 20


def test_a_mistyped_due_date_that_is_corrected_corrects_the_times(room):
    take_in(room, worksheet("America/Los_Angeles", DUE - HOUR, due=DUE - 2 * HOUR))
    move_due_date(room, "2026-10-23 21:59")
    assert room.grade_of(JOSE).attempt.handed_in == DUE - HOUR and room.grade_of(JOSE).score == 18


def test_the_row_of_a_student_who_comes_back_is_read_in_its_worksheets_zone(room):
    room.enrol("\n".join(["id", *CLASS[1:]]), drop=True)
    room.enrol(worksheet("Europe/Berlin", DUE - DAY, DUE + HOUR))
    room.enrol("\n".join(["id", *CLASS]), rejoin=True)
    with room.book() as book:
        assert load_policy(book, load_release(book, "hw")).due_for(JOSE) == DUE + HOUR


def test_an_extension_without_end_keeps_feedback_back(room):
    text = worksheet("UTC", DUE, DUE + DAY).replace(written(DUE + DAY, "UTC"), "31 December 9999, 11:59 PM")
    room.enrol(text)
    assert feedback_due(room).year > 8000


def test_two_groups_worksheets_keep_their_own_zones(room, monkeypatch):
    for day, (zone, late, extended) in enumerate([("Asia/Tokyo", *CLASS[:2]), ("Pacific/Honolulu", *CLASS[2:4])]):
        monkeypatch.setenv("PACGRADE_NOW", (DUE + (day + 1) * DAY).isoformat())
        room.enrol(sheet_of([row(zone, late, DUE + HOUR), row(zone, extended, None, DUE + DAY)]))
    with room.book() as book:
        policy = Disclosure(book, load_release(book, "hw")).policy
    assert policy.due_for(CLASS[1]) >= DUE + DAY and policy.due_for(CLASS[3]) == DUE + DAY


@pytest.mark.parametrize("longer", [10 * HOUR, 3 * DAY])
def test_an_override_for_most_of_the_class_is_not_taken_for_its_deadline(room, longer):
    zone, dues = ZONES[0], {JOSE: DUE, ZOE: DUE + longer, CLASS[-1]: DUE + longer}
    rows = [f'{row(zone, who, DUE + HOUR, due=due)},"{written(due, zone)}"' for who, due in dues.items()]
    take_in(room, sheet_of(rows).replace("(submission)", "(submission),Due date"))
    assert (room.grade_of(JOSE).status, room.grade_of(JOSE).score) == ("graded", 18)


@pytest.mark.parametrize(
    "zone, minutes, score", [(ZONES[0], -30, 20), (ZONES[0], 30, 18), ("America/Phoenix", -30, 20)]
)
def test_a_status_shows_whether_the_clocks_changed_since_the_rows_due_date(room, zone, minutes, score):
    text = worksheet(zone, DUE + 10 * DAY + timedelta(minutes=minutes), clue=False)
    take_in(room, text.replace("(submission)", "(submission),Due date") + f',"{written(DUE, zone)}"')
    room.cli("extend", "hw", JOSE, (DUE + 10 * DAY).isoformat())
    assert room.grade_of(JOSE).score == score


def test_a_moodle_deadline_of_nine_o_clock_is_not_taken_for_another_zone(room):
    take_in(room, worksheet(ZONES[0], DUE + HOUR, clue=False, due=DUE - timedelta(hours=2, minutes=59)))
    assert room.grade_of(JOSE).status == "held"
    assert "1 grade held, with the flag: its late days depend" in room.cli("grade", "hw").stdout
    name_zone(room, ZONES[0])
    assert room.grade_of(JOSE).score == 18


def test_an_older_worksheet_from_further_east_replaces_nothing(room):
    take_in(room, worksheet(ZONES[0], DUE + HOUR))
    room.enrol(sheet_of([row("Asia/Tokyo", JOSE, DUE - timedelta(minutes=25)), row("Asia/Tokyo", ZOE, None)]))
    assert (room.grade_of(JOSE).status, room.grade_of(JOSE).score) == ("graded", 18)


def test_late_work_that_a_stale_worksheet_called_punctual_is_held_by_a_fresh_one(room):
    take_in(room, worksheet(ZONES[0], DUE - HOUR))
    for _ in range(2):
        assert "earlier time" in take_in(room, worksheet(ZONES[0], DUE + HOUR)).hold
    assert room.grade_of(JOSE).in_doubt
    with room.book() as book:
        (held,) = held_attempts(book, "hw")
    assert held.handed_in == DUE + HOUR


def test_the_same_files_sent_again_after_they_were_graded_keep_their_time_until_staff_choose(room, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", DUE.isoformat())
    take_in(room, worksheet(ZONES[0], DUE - HOUR, clue=False))
    monkeypatch.setenv("PACGRADE_NOW", (DUE + DAY).isoformat())
    assert take_in(room, worksheet(ZONES[0], DUE + HOUR)).hold and room.grade_of(JOSE).score == 20


@pytest.mark.parametrize("zone, is_said", [("America/Phoenix", True), ("America/Los_Angeles", False)])
def test_a_zone_that_differs_only_after_the_clocks_change_is_named(room, zone, is_said):
    # Phoenix keeps the summer time of Los Angeles all year.
    take_in(room, worksheet(zone, DUE + 10 * DAY + HOUR / 2))
    assert room.grade_of(JOSE).attempt.handed_in == DUE + 10 * DAY + HOUR / 2
    assert ("read as UTC-0700" in room.cli("roster", "sheets/grades.csv", "--for", "hw").stdout) == is_said


def test_a_zone_can_be_named_before_release(room):
    room.write("problems/assignments/next.yaml", (room.root / "problems/assignments/hw.yaml").read_text())
    path = room.write("next.csv", worksheet("Asia/Tokyo", None, DUE + DAY, clue=False))
    room.cli("roster", path, "--for", "next", "--timezone", "Asia/Tokyo")
    with room.book() as book:
        assert sheet_rows(book, "moodle", "next")[JOSE][-2:] == ("Asia/Tokyo", "named")


@pytest.mark.parametrize("seed", range(12))
def test_whatever_the_zones_and_moodles_deadline_a_grade_is_right_or_held(room, seed):
    """Students upload and get extensions, and worksheets come from any profile. The last student hands in nothing."""
    draw, uploads, extensions = random.Random(seed), {}, {}
    due = DUE + draw.choice([0, 0, 0, -3, 99]) * DAY
    zones = [*ZONES, "Australia/Adelaide", "Asia/Kathmandu", "Pacific/Auckland"]
    zone = draw.choice(zones)

    def days_late(student):
        clock = [t.astimezone(ZoneInfo(ZONES[0])) for t in (uploads[student], extensions.get(student, DUE))]
        return max(0, -((clock[1].replace(tzinfo=None) - clock[0].replace(tzinfo=None)) // DAY))

    def grades():
        return {student: room.grade_of(student) for student in uploads}

    for changing in [CLASS[:4], draw.sample(CLASS[:5], 2), draw.sample(CLASS[:5], 1)]:
        for student in changing:
            first = DUE + draw.choice([-1, 0, 1, 2]) * DAY + timedelta(minutes=draw.randint(-200, 100))
            uploads[student] = (
                uploads[student] + timedelta(minutes=draw.randint(1, 300)) if student in uploads else first
            )
            if due == DUE and draw.random() < 0.3:
                extensions[student] = max(extensions.get(student, DUE), DUE + draw.choice([2, 24, 48, 240]) * HOUR)
        zone = draw.choice([*zones, *[zone] * len(zones)])
        room.write("grades.csv", sheet_of(row(zone, s, uploads.get(s), extensions.get(s), due) for s in CLASS))
        files = {f"X_{CLASS.index(s) + 1}_assignsubmission_file/hw.py": f"# {at}" for s, at in uploads.items()}
        with room.book() as book:
            found = list(read_download(book, load_release(book, "hw"), room.zip("download.zip", files)))
        for arrival, _ in found:
            room.plant(**arrival._asdict())
        with room.book() as book:
            disclosure = Disclosure(book, load_release(book, "hw"))
            assert all(disclosure.deadline(student).due >= end for student, end in extensions.items())
            for student, grade in grades().items():
                assert files_of(book, grade.attempt) == {"hw.py": f"# {uploads[student]}".encode()}
                assert grade.status == "held" or grade.days_late == days_late(student)
    room.cli("roster", "grades.csv", "--for", "hw", "--timezone", zone)
    assert {s: (g.status, g.attempt.handed_in, g.days_late) for s, g in grades().items()} == {
        s: ("graded", at, days_late(s)) for s, at in uploads.items()
    }
