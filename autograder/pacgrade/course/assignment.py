"""The schema of an assignment file."""

import re
from collections.abc import Mapping
from datetime import datetime, tzinfo
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .dates import parse_time, zone_named
from .samplers import AnySampler
from .schema import Amount, Model, Share, Text, fault_at


def _problem_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", key):
        raise ValueError(f"'{key}' starts each answer's name, so it takes a letter, then letters or digits, and no _")
    return key


def _id_is_use(data: object) -> Any:
    return {"use": data} if isinstance(data, str) else data


class Use(Model):
    """A problem as this assignment sets it. A bare id stands for `{use: id}`."""

    use: str = Field(description="The problem's id.")
    params: dict[str, AnySampler] = Field({}, description="Samplers or constants that replace the problem's own.")
    parts: list[str] | None = Field(None, min_length=1, description="The parts to ask; by default, all.")
    points: dict[str, Amount] = Field({}, description="New points for parts.")
    bonus: bool = Field(False, description="Whether all its points add to the score and not to the total.")


class Entry(Use):
    """One problem, or `pick` problems drawn for each student from a `pool` of equal points."""

    use: str = Field("", description="The problem's id.")
    pool: list[Annotated[Use, BeforeValidator(_id_is_use)]] = Field([], description="Problems to draw from.")
    pick: int = Field(1, ge=1, le=26, description="How many to draw. With two, the key q3 becomes q3a and q3b.")

    @model_validator(mode="after")
    def _one_problem_or_a_pool(self) -> "Entry":
        if bool(self.use) == bool(self.pool):
            raise ValueError("give either `use` or `pool`")
        if self.pool and (self.params or self.parts or self.points):
            raise fault_at("pool", "put `params`, `parts` and `points` on the pool's entries.")
        if self.pick > max(len(self.pool), 1):
            raise fault_at("pick", f"cannot pick {self.pick} from a pool of {len(self.pool)}.")
        return self


class Late(Model):
    """The penalty for late work. Lateness counts whole minutes, so 23:59:30 meets a deadline of 23:59."""

    percent_per_day: Amount = Field(le=100, description="Taken from the earned score for each day or part of one.")
    grace_minutes: int = Field(0, ge=0, description="Added to every due date.")
    max_days: int | None = Field(None, ge=0, description="Work that is later than this earns nothing.")


class Limits(Model):
    """What student code may use."""

    seconds: Amount = Field(3, gt=0, le=300, description="CPU time for each part.")
    memory_mb: int = Field(512, ge=64, le=65536, description="Memory, beyond Python and the libraries loaded.")


class Exam(Model):
    """Marks an assignment as a paper exam, which cannot ask for code."""

    minutes: int | None = Field(None, gt=0, description="The time allowed, printed on the cover.")
    formulas: Text = Field("", description="The formula sheet, in Markdown and LaTeX.")


class Timed(Model):
    """Makes an assignment a timed exam on the course site. Its window runs from `opens` to `due`."""

    minutes: int = Field(gt=0, le=10_080, description="The time allowed, from when each student starts.")


class AssignmentFile(Model):
    """`problems/assignments/<name>.yaml`."""

    format: Literal[1] = 1
    title: Text
    instructions: Text = Field("", description="Shown before the first problem, in Markdown and LaTeX.")
    problems: dict[Annotated[str, AfterValidator(_problem_key)], Annotated[Entry, BeforeValidator(_id_is_use)]] = Field(
        min_length=1, description="Each key, such as q1, and its problem."
    )
    timezone: str | None = Field(None, description="The zone of times that have no offset; by default, course.yaml's.")
    opens: Text | None = Field(None, description="When the course site shows it. A date alone means its first minute.")
    due: Text | None = Field(None, description="Such as 2027-02-05 23:59. A date alone means its last minute.")
    late: Late | None = Field(None, description="Without it, late work is flagged and loses nothing.")
    feedback: Literal["public", "verdicts"] = Field(
        "public", description="What students see before the deadline: public checks, or verdicts and hints too."
    )
    close_credit: Share = Field(
        0, lt=1, description="The credit for a number that is close, in the parts that do not set their own."
    )
    limits: Limits = Field(Limits.model_construct(), description="What student code may use.")
    packages: list[str] = Field([], description="Further packages that student code may import.")
    forbidden: list[str] = Field([], description="Packages or modules that it may not.")
    spares: int = Field(5, ge=0, le=1000, description="Variants for nobody yet: late adds and spare exam copies.")
    paper: Literal["letter", "a4"] = Field("letter", description="The page size of handouts and exam papers.")
    exam: Exam | None = Field(None, description="Settings for printing it as an exam.")
    timed: Timed | None = Field(None, description="Settings for sitting it on the course site, against the clock.")

    @model_validator(mode="after")
    def _times_are_clear(self) -> "AssignmentFile":
        for key, read in (
            ("timezone", lambda: self.timezone and zone_named(self.timezone)),
            ("due", lambda: self.due_time),
            ("opens", lambda: self.opens_time),
        ):
            try:
                read()
            except ValueError as error:
                raise fault_at(key, str(error)) from None
        if self.late and not self.due:
            raise fault_at("late", "a late policy needs `due`.")
        if self.opens_time and self.due_time and self.opens_time >= self.due_time:
            raise fault_at("opens", "it must open before it is due.")
        if self.timed and not (self.opens and self.due):
            raise fault_at("timed", "a timed exam needs `opens` and `due`, between which students sit it.")
        if self.timed and (self.late or self.exam or self.feedback != "public"):
            raise fault_at(
                "timed", "a timed exam has one attempt in the page, so leave out `late`, `exam` and `feedback`."
            )
        return self

    @property
    def opens_time(self) -> datetime | None:
        if not self.opens:
            return None
        moment = parse_time(self.opens, self.zone)
        date_alone = (moment.hour, moment.minute) == (23, 59) and "59" not in self.opens
        return moment.replace(hour=0, minute=0) if date_alone else moment

    @property
    def due_time(self) -> datetime | None:
        return parse_time(self.due, zone_named(self.timezone) if self.timezone else None) if self.due else None

    @property
    def zone(self) -> tzinfo | None:
        """`timezone`, or else the zone of the due date."""
        return zone_named(self.timezone) if self.timezone else due.tzinfo if (due := self.due_time) else None


def fixed_times(data: Mapping[str, object]) -> dict[str, str]:
    """A file's `due` and `timezone` in a form that every machine reads alike, which is how a release keeps them."""
    if not data.get("due"):
        return {}
    name = str(data.get("timezone") or "")
    due = parse_time(str(data["due"]), zone_named(name) if name else None, issued=True)
    name = name or getattr(due.tzinfo, "key", "")
    return {"due": due.isoformat()} | ({"timezone": name} if name else {})
