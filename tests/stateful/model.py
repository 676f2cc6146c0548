"""What the docs promise about grades and feedback, in a few lines that share no code with pacgrade."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

# All times are New York's wall clock, which goes back an hour during the first late day.
DUE = datetime(2026, 10, 31, 23, 59)
PERCENT_PER_DAY, MAX_DAYS = 10, 3
NUMBERS, ESSAY = ("q1_n", "q2_n"), "q3_why"


@dataclass(eq=False)
class Upload:
    folder: str  # a student's id, or an alias that may not be linked yet
    answers: dict  # for each number, the issue that it was worked on and the offset that it assumed
    essay: str
    owner: str | None = None
    held: bool = False
    at: datetime | None = None


@dataclass
class Model:
    late_policy: bool
    now: datetime
    students: list
    points: dict = field(default_factory=lambda: {"q1_n": 2, "q2_n": 3, ESSAY: 4})
    offset: int = 0  # what the accepted solution file adds to each key
    valid_issues: dict = field(default_factory=lambda: {part: [0] for part in NUMBERS})
    uploads: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)  # (student, part): share of the part's points
    totals: dict = field(
        default_factory=dict
    )  # student: (score, the terms on which it was set, whether it was for work)
    adjusted: dict = field(default_factory=dict)  # part: "drop" or "give"
    extensions: dict = field(default_factory=dict)
    excused: set = field(default_factory=set)
    aliases: dict = field(default_factory=dict)
    published: datetime | None = None
    saw_verdicts: set = field(default_factory=set)
    keys_are_out: bool = False

    def take_in(self, upload):
        if upload.owner:
            return
        upload.owner = upload.folder if upload.folder in self.students else self.aliases.get(upload.folder)
        upload.held = self.keys_are_out or upload.owner in self.saw_verdicts
        if upload not in self.uploads:
            self.uploads.append(upload)  # it keeps this place if it is matched later

    def counting(self, student):
        return next((one for one in reversed(self.uploads) if one.owner == student and not one.held), None)

    def days_late(self, student, at):
        due, days = max(DUE, self.extensions.get(student, DUE)), 0
        while at > due + timedelta(days=days):
            days += 1
        return days

    def can_hand_in(self, student):
        if self.published and self.days_late(student, self.published):
            return False
        return self.days_late(student, self.now) <= MAX_DAYS * self.late_policy

    def level(self, student):
        return "public" if self.can_hand_in(student) else "solutions" if self.published else "verdicts"

    @property
    def out_of(self):
        return sum(points for part, points in self.points.items() if self.adjusted.get(part) != "drop")

    @property
    def terms(self):
        return self.out_of, dict(self.adjusted)

    def share(self, student, upload, part):
        """None while it awaits a mark."""
        if part in self.adjusted:
            return self.adjusted[part] == "give"
        if (student, part) in self.marks:
            return self.marks[student, part]
        if part == ESSAY:
            return None if upload.essay else 0
        issue, offset = upload.answers[part]
        return issue in self.valid_issues[part] and offset == self.offset

    def grade(self, student):
        """The status, and the score if there is one."""
        if student in self.excused:
            return "excused", None
        if student in self.totals:
            score, terms, for_work = self.totals[student]
            has_left = for_work and not any(one.owner == student for one in self.uploads)
            return ("graded", score) if terms == self.terms and not has_left else ("held", None)
        if not (upload := self.counting(student)):
            return "held" if any(one.owner == student for one in self.uploads) else "missing", None
        shares = {part: self.share(student, upload, part) for part in self.points}
        if None in shares.values():
            return "pending", None
        days = self.days_late(student, upload.at) if upload.at and self.late_policy else 0
        kept = 0 if days > MAX_DAYS else 1 - days * PERCENT_PER_DAY / 100
        return "graded", round(kept * sum(self.points[part] * share for part, share in shares.items()), 4)
