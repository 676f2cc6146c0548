import pytest

from lms_helpers import CLASS, JOSE, LMS, THAO, WEI4, WEI17, Room, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.students import all_students, find_student, match_account


@pytest.fixture
def empty(tmp_path):
    return Room(tmp_path / "course")


def ids(room, active=True):
    with room.book() as book:
        return [student.id for student in all_students(book).values() if student.active == active]


def who(room, text):
    with room.book() as book:
        return find_student(book, text).id


def test_four_platform_files_make_six_students(empty):
    for name in ("canvas_gradebook", "gradescope_roster", "moodle_participants", "moodle_worksheet"):
        empty.enrol((LMS / f"{name}.csv").read_bytes())
    assert sorted(ids(empty)) == sorted(CLASS)
    assert {who(empty, alias) for alias in (JOSE, "JAlvarez", "jalvarez@EXAMPLE.edu", "51807")} == {JOSE}
    with pytest.raises(PacgradeError, match=rf"Names identify nobody; did you mean {WEI4} .* or {WEI17}"):
        who(empty, "Wei Chen")


def test_a_canvas_login_meets_a_gradescope_email(empty):
    empty.enrol('Student,ID,SIS Login ID,Section\n"Chen, Wei",48213,wchen4,1\n"Chen, Wei",60952,wchen17,1\n')
    with empty.book() as book:
        assert match_account(book, ["", "WChen17@example.edu"]) == {"wchen17"}
        assert match_account(book, ["48213", "other@example.edu"]) == set()
    changes = empty.enrol("Name,SID,Email,Role\nWei Chen,2073,wchen4@example.edu,Student\n")
    assert changes.students == ["wchen4"] and not changes.added
    with empty.book() as book:
        assert match_account(book, ["", "wchen4@elsewhere.example"]) == set()


def test_letter_case_is_one_student_and_one_name_is_two(empty):
    empty.enrol("id,name,email\nAB12,Wei Chen,a@example.edu\ncd34,Wei Chen,c@example.edu\n")
    assert empty.enrol("id,name,email\nab12,Wei Chen,a@example.edu\n").students == ["AB12"]
    assert ids(empty) == ["AB12", "cd34"]


def test_a_changed_email_makes_no_second_student(empty):
    empty.enrol("id,name,email\na1,Ann Lee,old@example.edu\n")
    changes = empty.enrol("id,name,email\na1,Ann Park,new@example.edu\n")
    assert "a1 (Ann Lee) now has the email new@example.edu." in changes.lines()
    assert ids(empty) == ["a1"] == [who(empty, "old@example.edu")] == [who(empty, "new@example.edu")]


def test_with_no_id_a_changed_email_waits_for_staff(empty):
    empty.enrol("name,email\nAnn Lee,old@example.edu\nBo Li,bo@example.edu\n")
    renamed = "name,email\nAnn Lee,new@example.edu\nBo Li,bo@example.edu\n"
    assert "Suspected rename: new@example.edu may be old@example.edu" in "".join(
        empty.enrol(renamed, drop=True).lines()
    )
    assert ids(empty) == ["old@example.edu", "bo@example.edu"]
    empty.cli("link", "old@example.edu", "new@example.edu")
    assert empty.enrol(renamed).students == ["old@example.edu", "bo@example.edu"]
    assert len(empty.enrol("name,email\nBo Li,other@example.edu\n", add_suspects=True).added) == 1


def test_lost_leading_zeros_make_no_second_student(empty):
    empty.enrol("id,name\n007,Ann\n")
    assert "Suspected rename: 7 may be 007" in "".join(empty.enrol("id,name\n7,A. Lee\n").lines())
    assert ids(empty) == ["007"]


def test_a_late_namesake_is_added_and_nobody_is_dropped_unasked(empty):
    empty.enrol("id,name,email\na1,Wei Chen,a@example.edu\nb2,Bo Li,b@example.edu\n")
    late = "id,name,email\nc3,Wei Chen,c@example.edu\n"
    printed = empty.cli("roster", empty.write("late.csv", late)).stdout
    assert "Added: c3 (Wei Chen)" in printed and "and kept: a1 (Wei Chen), b2 (Bo Li)" in printed
    empty.cli("roster", "late.csv", "--drop", "--dry-run")
    assert ids(empty) == ["a1", "b2", "c3"]
    empty.cli("roster", "late.csv", "--drop")
    assert ids(empty, active=False) == ["a1", "b2"]
    assert "Bo Li (dropped)" in empty.cli("roster").stdout
    assert "b2 (Bo Li) is back on the roster." in empty.enrol("id\nb2\n").lines()


def test_a_shared_email_identifies_nobody(empty):
    empty.enrol("id,name,email\na1,Ann,none@example.edu\nb2,Bo,none@example.edu\n")
    assert ids(empty) == ["a1", "b2"]
    with pytest.raises(PacgradeError, match="No student"):
        who(empty, "none@example.edu")


@pytest.mark.parametrize(
    "row, cause", [("a1,Ann,b@example.edu", "belong to two students"), ("c3,Cy,a@example.edu", "another id and name")]
)
def test_a_contradiction_changes_nothing(empty, row, cause):
    empty.enrol("id,name,email\na1,Ann,a@example.edu\nb2,Bo,b@example.edu\n")
    with pytest.raises(PacgradeError, match=f"line 3: .*{cause}"):
        empty.enrol(f"id,name,email\nd4,Di,d@example.edu\n{row}\n")
    assert ids(empty) == ["a1", "b2"]


def test_a_worksheet_needs_its_assignment(empty):
    with pytest.raises(PacgradeError, match="--for"):
        empty.cli("roster", LMS / "moodle_worksheet.csv")


def test_linking_two_records_keeps_the_work(tmp_path):
    room = released_room(tmp_path)
    room.plant(WEI17, (10, 0, 0))
    room.plant(JOSE)
    with pytest.raises(PacgradeError, match="both have work"):
        room.cli("link", JOSE, WEI17)
    with pytest.raises(PacgradeError, match=f"belongs to {WEI17}"):
        room.cli("link", THAO, "wchen17@example.edu")
    room.cli("link", WEI4, WEI17)
    records = room.records()
    assert WEI17 not in records and records[WEI4]["score"] == 10
    assert who(room, "wchen17@example.edu") == WEI4
    room.cli("link", WEI4, "wchen17@example.edu", "--undo")
    with pytest.raises(PacgradeError, match="No student"):
        who(room, "wchen17@example.edu")
