"""Times as people write them, late days, and the disclosure rule. Expected instants are worked out by hand."""

import time
from datetime import datetime, timedelta

import pytest

from pacgrade.course.assignment import Late
from pacgrade.course.dates import in_words, parse_time, zone_named
from pacgrade.course.deadlines import Deadline
from pacgrade.course.disclosure import Showing, level_for, spoiled_by
from pacgrade.course.release import Release

at = datetime.fromisoformat
NEW_YORK = zone_named("America/New_York")
DUE, HOUR, DAY = at("2026-10-09T23:59-04:00"), timedelta(hours=1), timedelta(days=1)
TENTH = Late(percent_per_day=10, max_days=3)


@pytest.fixture
def machine_in(monkeypatch):
    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()
        parse_time.cache_clear()

    yield move
    monkeypatch.undo()
    time.tzset()
    parse_time.cache_clear()


@pytest.mark.parametrize("clock", ["11.59pm", "11.59 P.M.", "23.59", "23,59", "23h59", "23.59-04:00", "23:59 EDT"])
def test_spellings_of_one_minute(clock):
    assert parse_time(f"2026-10-09 {clock}", NEW_YORK) == DUE


@pytest.mark.parametrize(
    "text",
    ["27-02-05", "13/02/27", "5 Feb 27", "270205", "2026-10-09 11.5pm", "2026-10-09 23-59", "2026-07-04 23:59 EST"]
    + ["2026-12-04 23:59 CST", "2026-12-04 23:59 IST", "2026-12-04 23:59 EST-5"],
)
def test_a_time_with_two_readings_is_refused(text, machine_in):
    machine_in("UTC")
    with pytest.raises(ValueError, match="2027-02-05 23:59"):
        parse_time(text, None)


@pytest.mark.parametrize("name", ["America/Chicago", "Asia/Shanghai", "America/Sao_Paulo", "Europe/London"])
@pytest.mark.parametrize("moment", ["2026-12-04T12:00+00:00", "2026-11-01T06:30+00:00", "2026-11-01T07:30+00:00"])
def test_a_printed_time_reads_back(name, moment):
    zone = zone_named(name)
    assert parse_time(in_words(at(moment), zone), zone).timestamp() == at(moment).timestamp()


def stored(due):
    """As format 1 kept a release."""
    return {"name": "hw", "yaml": f"title: T\nproblems: {{q1: x}}\ndue: {due}", "slots": [], "editions": {}}


@pytest.mark.parametrize(
    "released_in, due, instant",
    [
        ("America/New_York", "2026-12-04 23:59 EST", "2026-12-05T04:59"),
        ("UTC", "2026-12-04 23:59 EST", "2026-12-05T04:59"),
        ("America/New_York", "2026-07-04 23:59 EST", "2026-07-05T03:59"),
        ("Asia/Shanghai", "2026-12-04 23:59 CST", "2026-12-04T15:59"),
        ("America/Chicago", "2026-12-04 23:59 CST", "2026-12-05T05:59"),
        ("Asia/Manila", "2026-12-04 23:59 PST", "2026-12-04T15:59"),
        ("UTC", "5 Feb 27 12:00 +00:00", "2027-02-05T12:00"),
    ],
)
def test_a_stored_due_date_is_one_instant_on_every_machine(machine_in, released_in, due, instant):
    machine_in(released_in)
    kept = Release.from_stored(stored(due)).to_stored()
    for zone in ("UTC", "Asia/Tokyo"):
        machine_in(zone)
        assert Release.from_stored(kept).settings.due_time == at(f"{instant}+00:00")


@pytest.mark.parametrize(
    "due, handed_in, days",
    [
        ("2026-10-31 23:59", "2026-11-01 23:30", 1),
        ("2026-10-31 23:59", "2026-11-01 23:59:59", 1),
        ("2026-10-31 23:59", "2026-11-02 00:00", 2),
        ("2027-03-13 23:59", "2027-03-14 23:59", 1),
        ("2027-03-13 23:59", "2027-03-15 00:30", 2),
        ("2026-11-01 01:30 EDT", "2026-11-01 01:15 EST", 1),
        ("2026-11-01 01:30 EST", "2026-11-01 01:45 EDT", 0),
    ],
)
def test_a_late_day_ends_on_the_local_clock(due, handed_in, days):
    deadline = Deadline(parse_time(due, NEW_YORK), TENTH, NEW_YORK)
    assert deadline.days_late(parse_time(handed_in, NEW_YORK)) == days


@pytest.mark.parametrize(
    "late, free, last_day",
    [
        (None, 0, 0),
        (None, 2, 2),
        (TENTH, 0, 3),
        (TENTH, 2, 5),
        (Late(percent_per_day=10), 0, 9),
        (Late(percent_per_day=30), 0, 3),
        (Late(percent_per_day=100), 0, 0),
        (Late(percent_per_day=0, max_days=2), 0, 2),
        (Late(percent_per_day=0), 0, 0),
        (Late(percent_per_day=0.01), 0, 0),
    ],
)
def test_verdicts_wait_for_the_last_late_day(late, free, last_day):
    deadline, last = Deadline(DUE, late, NEW_YORK, free), DUE + last_day * DAY
    assert deadline.closes == last
    assert [level_for(deadline, None, last + timedelta(seconds=s)) for s in (59, 60)] == ["public", "verdicts"]
    assert level_for(deadline, None, last, hints=True) == "hints"


def test_publishing_ends_only_the_late_days_that_had_begun():
    published, extended = DUE + HOUR, Deadline(DUE + DAY, TENTH)
    assert level_for(Deadline(DUE, TENTH), published, published) == "solutions"
    assert [level_for(extended, published, DUE + days * DAY) for days in (1, 4, 5)] == ["public", "public", "solutions"]
    assert [level_for(Deadline(None), time, DUE) for time in (None, DUE)] == ["verdicts", "solutions"]


@pytest.mark.parametrize(
    "who, level, after, spoils",
    [
        ("ann", "verdicts", 0, True),
        ("mate", "verdicts", 1, True),
        ("ann", "verdicts", -1, False),
        ("ann", "hints", 1, False),
        ("bob", "verdicts", 1, False),
        ("bob", "solutions", 1, True),
    ],
)
def test_which_showings_spoil_an_upload(who, level, after, spoils):
    upload = (["ann", "mate"], DUE + after * HOUR, [Showing(who, level, DUE + timedelta(seconds=30))])
    assert bool(spoiled_by(Deadline(DUE), *upload)) == spoils
    assert not spoiled_by(Deadline(None), *upload)
