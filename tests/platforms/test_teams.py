"""A team's work counts for all its members, and for nobody else."""

import json
import zipfile

import pytest

from lms_helpers import JOSE, LMS, SIOBHAN, THAO, WEI4, WEI17, ZOE, Room, released_room
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.attempts import held_attempts
from pacgrade.gradebook.teams import team_of

PAIRS = f"id,team\n{JOSE},Red\n{ZOE},red\n{WEI4},Blue 1\n{THAO},Blue  1\n{WEI17},-\n{SIOBHAN},-\n"
# As Canvas exports a group set.
GROUPS = f"""name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Álvarez, José",51807,,jalvarez,STAT 101-001,Q&A,7,
"Müller-Brandt, Zoë",39480,{ZOE},zmuller,STAT 101-002,Q&A,7,
"Chen, Wei",48213,{WEI4},wchen4,STAT 101-001,,,
"Else, Someone",99999,,selse,STAT 101-001,Q&A,7,
"""


@pytest.fixture
def room(tmp_path):
    return released_room(tmp_path)


def set_teams(room, text=PAIRS, *options):
    return room.cli("teams", "hw", room.write("teams.csv", text), *options).stdout


def members(room, student):
    with room.book() as book:
        return sorted(team_of(book, "hw", student).members)


def scores(room):
    return {who: record["score"] for who, record in room.records().items() if record["status"] != "missing"}


def held(room):
    with room.book() as book:
        return held_attempts(book, "hw")


def hand_in(room, student, kit=None, **mistakes):
    room.write(f"in/{student}/hw.py", room.answers(kit or student, **mistakes).encode())


def test_a_roster_column_makes_teams_only_when_asked(room):
    assert "pacgrade teams hw" in str(room.enrol(PAIRS).notes) and members(room, JOSE) == [JOSE]
    assert "Working alone (2)" in set_teams(room)
    assert [members(room, who) for who in (JOSE, WEI4, WEI17)] == [[JOSE, ZOE], [WEI4, THAO], [WEI17]]
    set_teams(room, f"id,Project\n{WEI17},RED\n", "--column", "project")
    assert members(room, JOSE) == [JOSE, ZOE, WEI17]
    assert "Everyone works alone" in room.cli("teams", "hw", "--none").stdout


@pytest.mark.parametrize(
    "text, cause",
    [
        (f"id,name\n{JOSE},X\n", "no column called team"),
        (f"id,team\n{JOSE},A\n{JOSE},B\n", "different teams"),
        (f"id,team\n{JOSE},A\njalvarez@example.edu,B\n", "in two teams"),
        ("id,section,team\na,X,1\nb,X,1\nc,Y,1\nd,Y,1\n", "'1' in several sections"),
        ("id,team\nnobody,A\n", "Nobody in"),
    ],
)
def test_an_unclear_file_of_teams_is_refused(room, text, cause):
    with pytest.raises(PacgradeError, match=cause):
        set_teams(room, text)


@pytest.mark.parametrize("teams_first", [True, False])
def test_one_upload_on_any_members_kit_counts_for_all(room, teams_first):
    hand_in(room, JOSE, kit=ZOE, share=False)
    hand_in(room, WEI17)
    if not teams_first:
        room.grade("hw", "in")
    set_teams(room)
    room.grade("hw", "in" if teams_first else None)
    assert scores(room) == {JOSE: 16, ZOE: 16, WEI17: 20}
    assert room.grade("hw", "in").ran == 0


def test_marks_times_and_dismissals_apply_to_the_team_and_a_total_to_one_member(room):
    set_teams(room)
    hand_in(room, JOSE, share=False)
    room.grade("hw", "in")
    room.cli("mark", "hw", ZOE, "q1_share", "--score", 4)
    room.cli("submitted", "hw", ZOE, "2026-10-10 12:00")
    assert scores(room) == {JOSE: 18, ZOE: 18}
    room.cli("extend", "hw", JOSE, "2026-10-11")
    room.cli("mark", "hw", JOSE, "--score", 5)
    assert scores(room) == {JOSE: 5, ZOE: 20}
    room.cli("dismiss", "hw", room.grade_of(JOSE).attempt.id)
    assert room.grade_of(ZOE).status == "missing"


@pytest.mark.parametrize("teams_first", [True, False])
def test_staff_choose_once_between_two_members_uploads(room, teams_first):
    hand_in(room, JOSE, share=False)
    hand_in(room, ZOE, total=False)
    if not teams_first:
        room.grade("hw", "in")
    set_teams(room)
    room.grade("hw", "in")
    assert scores(room) == ({JOSE: None, ZOE: None} if teams_first else {JOSE: 16, ZOE: 10})
    room.cli("assign", "hw", next(attempt.id for attempt in held(room) if attempt.origin.startswith(JOSE)))
    room.grade("hw", "in")
    assert scores(room) == {JOSE: 16, ZOE: 16} and held(room) == []


def test_a_wrong_team_is_put_right(room):
    set_teams(room)
    hand_in(room, JOSE)
    room.grade("hw", "in")
    set_teams(room, f"id,team\n{ZOE},\n{WEI17},Red\n")
    room.grade("hw", "in")
    assert scores(room) == {JOSE: 20, WEI17: 20, ZOE: None}
    assert [(a.student, "no longer in" in a.hold) for a in held(room)] == [(ZOE, True)]


def test_the_sender_keeps_the_upload_and_a_reunited_team_gets_it_back(room):
    set_teams(room)
    hand_in(room, JOSE)
    room.grade("hw", "in")
    set_teams(room, f"id,team\n{ZOE},\n")
    assert scores(room) == {JOSE: 20, ZOE: None}
    set_teams(room)
    room.cli("teams", "hw", "--none")
    assert scores(room) == {JOSE: None, ZOE: None}
    set_teams(room)
    room.grade("hw")
    assert scores(room) == {JOSE: 20, ZOE: 20} and held(room) == []


def test_another_hold_outlasts_a_change_of_teams(room):
    set_teams(room)
    for student, mate in [(JOSE, ZOE), (ZOE, JOSE)]:
        room.plant(student, text="ours", team=[mate], hold="A draft.")
    room.cli("teams", "hw", "--none")
    set_teams(room)
    assert [attempt.hold for attempt in held(room)] == ["A draft."] * 2


def test_an_unmatched_upload_that_is_assigned_reaches_the_team_until_that_is_undone(room):
    set_teams(room)
    hand_in(room, "red team", kit=JOSE)
    (stray,) = room.grade("hw", "in").held
    room.cli("assign", "hw", stray.id, ZOE)
    assert scores(room) == {JOSE: 20, ZOE: 20}
    room.cli("assign", "hw", stray.id, "--undo")
    assert scores(room) == {}


def test_a_canvas_group_upload_gives_no_teammate_a_zero(room):
    room.enrol((LMS / "canvas_gradebook.csv").read_text(encoding="utf-8"))
    room.grade("hw", room.zip("download.zip", {"qa_51807_901_hw.py": room.answers(JOSE)}))
    with pytest.raises(PacgradeError, match="pacgrade teams hw"):
        room.table("canvas", "--missing-zero")
    term = {row["student"]: row for row in json.loads(room.cli("grades", "--to", "json").stdout)}
    assert (term[JOSE]["percent"], term[ZOE]["status"], term[ZOE]["percent"]) == (100, "held", None)
    assert "Next: pacgrade teams hw FILE" in room.cli("status").stdout
    assert "line 5, Someone Else (not on the roster)" in set_teams(room, GROUPS)
    assert ZOE not in [row[2] for row in room.table("canvas", "--missing-zero")]
    room.grade("hw")
    cells = {row[2]: row[5] for row in room.table("canvas", "--missing-zero")[2:]}
    assert cells == {JOSE: "20", ZOE: "20", WEI4: "0", WEI17: "0", THAO: "0", SIOBHAN: "0"}
    room.enrol("id,name\nlate1,Late Add\n")
    room.release("hw")
    with pytest.raises(PacgradeError, match="late1 enrolled after the teams were set"):
        room.table("canvas", "--missing-zero")
    set_teams(room, "id,team\nlate1,\n")
    assert len(room.table("canvas", "--missing-zero")) == 8


@pytest.mark.parametrize("has_rival", [False, True])
def test_a_mark_given_before_the_teams_reaches_the_team(room, has_rival):
    hand_in(room, JOSE, share=False)
    if has_rival:
        hand_in(room, ZOE, total=False)
    room.grade("hw", "in")
    room.cli("mark", "hw", JOSE, "q1_share", "--score", 3)
    set_teams(room)
    if has_rival:
        room.cli("assign", "hw", room.grade_of(JOSE).attempt.id)
    room.grade("hw")
    assert scores(room) == {JOSE: 19, ZOE: 19}


def packets(room, *tas):
    room.cli("packet", "hw", *tas, "--split")
    for ta in tas:
        with zipfile.ZipFile(room.root / f"out/hw/staff/packets/hw-{ta}.zip") as archive:
            archive.extractall(room.root.parent)
    return [Room(room.root.parent / f"hw-{ta}") for ta in tas]


def test_a_team_goes_to_one_ta(room):
    set_teams(room)
    shares = [{*packet.records()} for packet in packets(room, "ann", "bo")]
    assert shares == [{JOSE, ZOE, WEI17}, {WEI4, THAO, SIOBHAN}]


@pytest.mark.parametrize("teams_in_packet", [True, False])
@pytest.mark.parametrize("upload_in_packet", [True, False])
def test_teams_and_marks_meet_in_a_merge_whichever_side_set_them(room, teams_in_packet, upload_in_packet):
    hand_in(room, JOSE, kit=ZOE if teams_in_packet else JOSE, share=False)
    if not upload_in_packet:
        room.grade("hw", "in")
    (packet,) = packets(room, "ann")
    set_teams(packet if teams_in_packet else room)
    packet.grade("hw", room.root / "in")
    packet.cli("mark", "hw", JOSE, "q1_share", "--score", 3)
    room.cli("merge", packet.root)
    room.grade("hw")
    assert scores(room) == {JOSE: 19, ZOE: 19} and members(room, WEI4) == [WEI4, THAO] and held(room) == []
    assert "took 0 changes from" in room.cli("merge", packet.root).stdout


def test_other_teams_in_a_packet_are_a_conflict_and_outside_scores_are_refused(room):
    (packet,) = packets(room, "ann")
    set_teams(room)
    set_teams(packet, f"id,team\n{JOSE},Blue 1\n")
    assert f"{JOSE}'s team: Red here, Blue 1 in the packet" in room.cli("merge", packet.root, code=1).stdout
    room.cli("merge", packet.root, "--keep", "theirs")
    assert members(room, JOSE) == [JOSE, WEI4, THAO]
    with pytest.raises(PacgradeError, match="course's own folder"):
        packet.cli("scores", "project", "--student", JOSE, "--score", 1, "--out-of", 2)


def test_an_extension_on_a_worksheet_that_a_ta_imported_comes_back(room):
    (packet,) = packets(room, "ann")
    worksheet = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")
    packet.enrol(worksheet)
    packet.grade("hw", packet.zip("in.zip", {"José Álvarez_730214_assignsubmission_file/hw.py": room.answers(JOSE)}))
    room.cli("merge", packet.root)
    assert scores(room) == {JOSE: 20}
    room.enrol(worksheet.replace("Extension granted until: Monday, October 12, 2026, 11:59 PM", ""))
    room.cli("merge", packet.root)
    assert scores(room) == {JOSE: 18}
