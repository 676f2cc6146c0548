"""Which scores may be posted on Canvas or Moodle, and the table that each imports."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from ..course.disclosure import Level
from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.attempts import unmatched_count
from ..gradebook.canvas_groups import unknown_teams
from ..gradebook.grades import Grade, without_kit
from ..gradebook.policy import time_in_words
from ..gradebook.posted import figure, posted_figures
from ..gradebook.restricted import is_restricted
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from ..gradebook.students import naming
from ..gradebook.teams import teams_of
from ..gradebook.unclaimed import unclaimed_scans
from ..gradebook.unseen import named_by_unmatched, newer_on_moodle
from . import canvas, moodle
from .moodle_times import check_dates

PENALTY_TAKER = "late penalty taken by"  # the answer's key in the gradebook


class WhoTakesPenalty(PacgradeError):
    """Staff have not said yet."""


@dataclass(frozen=True)
class PostingOptions:
    column: str = ""  # Canvas's title or id for the assignment
    missing_zero: bool = False
    comments: bool = False  # fill Moodle's feedback comments too
    hidden: bool = False  # the platform keeps these grades from students


def decimal_text(value: float | None, places: int = 6) -> str:
    return "" if value is None else f"{value:.{places}f}".rstrip("0").rstrip(".")


def _with_a_grade(cells: Mapping[str, str]) -> set[str]:
    """The students whose cell on the platform is neither empty nor zero."""
    return {student for student, cell in cells.items() if cell.strip("0.,-")}


class Posting:
    def __init__(self, book: Gradebook, release: Release, grades: Sequence[Grade], options: PostingOptions) -> None:
        self.book, self.release, self.grades, self.options = book, release, grades, options
        self.notices: list[str] = []
        self.steps: list[str] = []  # what to do on the platform, in order
        self.shown: dict[str, Level] = {}
        self.figures: dict[str, str] = {}  # of the grades that this export deals with
        self._teams, self._disclosure = teams_of(book, release.name), Disclosure(book, release)
        self._newer, self._named = newer_on_moodle(book, release), named_by_unmatched(book, release.name)
        excused = self._disclosure.policy.targets("excused")
        self._outsiders = [who for who in without_kit(book, release.name) if who in excused]  # not among `grades`
        self._excused = [*(grade.student for grade in grades if grade.status == "excused"), *self._outsiders]

    def _notice(self, text: str, students: Sequence[str]) -> None:
        self.notices += naming(self.book, text, students)

    def _without(self, grades: Sequence[Grade], cause: str, applies: Callable[[Grade], object]) -> list[Grade]:
        left_out = dict.fromkeys(grade.student for grade in grades if applies(grade))
        self._notice(cause, [*left_out])
        return [grade for grade in grades if grade.student not in left_out]

    def _settled(self) -> list[Grade]:
        """Those whose score, or lack of one, no other upload is about to replace."""
        grades = self._without(
            [grade for grade in self.grades if grade.status != "excused"],
            "Left out, as Moodle has an upload that is newer than the download; download and grade it",
            lambda grade: grade.student in self._newer and not grade.total_set,
        )
        return self._without(
            grades,
            "Left out until a later upload is settled",
            lambda grade: grade.in_doubt or (grade.student in self._named and not grade.total_set),
        )

    def _scored(self, grades: Sequence[Grade]) -> list[Grade]:
        """A score is marks, which no level of feedback shows to a student who can still hand in."""
        final = [grade for grade in grades if grade.status == "graded"]
        lead = "Keep their grades hidden" if self.options.hidden else "Left out, as they can still hand in"
        self.notices += self._disclosure.waiting((grade.student for grade in final), lead)
        return [grade for grade in final if self.options.hidden or not self._disclosure.can_hand_in(grade.student)]

    def _zeros(self, grades: Sequence[Grade], platform: str, no_zero: Collection[str]) -> list[Grade]:
        """The platform has a grade for the `no_zero` students."""
        name, rule = self.release.name, self._disclosure
        missing = [grade for grade in grades if grade.status == "missing"]
        missing = self._without(missing, "Left out, as they can still hand in", lambda g: rule.can_hand_in(g.student))
        cause = f"No zero, as they could hand in after the last download; run `pacgrade grade {name} DOWNLOAD`"
        missing = self._without(missing, cause, lambda grade: rule.awaits_download(grade.student))
        cause = "No zero, as no work has been graded since they got their kit"
        missing = self._without(missing, cause, lambda grade: grade.student in rule.late_kits)
        cause = f"No zero, as {platform} has a grade or work of theirs"
        missing = self._without(missing, cause, lambda grade: grade.student in no_zero)
        if not self.options.missing_zero:
            return self._without(missing, "Left out, as they handed in nothing; --missing-zero gives them 0", bool)
        # Who seems to have handed in nothing may own an upload that matched nobody.
        if unmatched_count(self.book, name):
            raise PacgradeError(
                f"Some uploads match nobody, so a missing student may have handed one in. Settle those in `pacgrade "
                f"held {name}` before giving zeros."
            )
        if missing and (scans := unclaimed_scans(self.book, name)):
            raise PacgradeError(
                f"The scans have {scans}, which may be a missing student's. Settle that in the Scans tab of `pacgrade "
                f"review {name}` before giving zeros."
            )
        if missing and (doubt := unknown_teams(self.book, name)):
            raise PacgradeError(f"{doubt} Until then, nobody can be given a zero.")
        return missing

    def _ready(self, platform: str, on_sheet: Collection[str], no_zero: Collection[str]) -> list[Grade]:
        self.notices += self._disclosure.download_notice()
        settled = self._settled()
        ready = {grade.student for grade in [*self._scored(settled), *self._zeros(settled, platform, no_zero)]}
        grades = [grade for grade in self.grades if grade.student in ready]
        lacking = [grade.student for grade in grades if grade.student not in on_sheet]
        self._notice(f"Left out, as {platform}'s sheet lacks them", lacking)
        return [grade for grade in grades if grade.student in on_sheet]

    def _note_figures(self, platform: str, cells: Collection[str]) -> None:
        """A settled grade with no row has been named, and exporting again would do no more for it."""
        last, known = posted_figures(self.book, self.release.name)
        self.figures |= dict.fromkeys(self._excused, "EX")
        for grade in self.grades:
            who = grade.student
            is_settled = grade.status in ("graded", "missing") and not grade.in_doubt
            is_settled &= grade.total_set or not (who in self._newer or who in self._named)
            if who in cells or (is_settled and not self._disclosure.can_hand_in(who)):
                self.figures[who] = figure(grade.status, grade.score or 0, grade.max_score)
        stuck = [who for who, now in self.figures.items() if who not in cells and known.get(who) not in (None, "", now)]
        if last == platform.lower():
            self._notice(
                f"Their grade has changed since the last export but has no row; correct it in {platform}", stuck
            )

    def _cell(self, platform: str, grade: Grade, most: float, penalised: bool = True) -> str:
        """The score, out of the platform's maximum."""
        score = (grade.score or 0) if penalised else grade.raw_score
        if most != grade.max_score and most and grade.max_score:
            score = score * most / grade.max_score
            scale = f"Scores are scaled from {grade.max_score:g} points to {platform}'s {most:g}."
            self.notices += [scale] * (scale not in self.notices)
        if grade.attempt and not self.options.hidden:
            self.shown[grade.student] = "verdicts"
        return decimal_text(score, 2 if most == round(most, 2) else 6)

    def canvas(self) -> list[list[str]]:
        rows, titles = canvas.canvas_rows(self.book), [self.release.settings.title, self.release.name]
        column = canvas.find_column(self.book, titles, self.options.column)
        points = column.points
        if points is None:
            points = max((grade.max_score for grade in self.grades), default=0)
        if column.is_new:
            self.notices.append(
                f"The imported gradebook has no column '{column.title}', so Canvas will look for that title and may "
                "offer to make a new assignment. To fill another, give --column."
            )
        there = {student: row.cells.get(column.title, "").strip() for student, row in rows.items()}
        ready = self._ready("Canvas", rows, _with_a_grade(there))
        excused = [grade.student for grade in ready if there[grade.student].upper() == "EX"]
        self._notice("Left out, as Canvas has them excused", excused)
        ready = [grade for grade in ready if there[grade.student].upper() != "EX"]
        penalised = self._takes_penalty([grade.student for grade in ready if grade.penalty])
        forgiven = [g.student for g in ready if g.attempt and g.attempt.marked_late and not g.penalty]
        self._notice("Canvas has these as late, so any late policy there will deduct what pacgrade does not", forgiven)
        cells = {grade.student: self._cell("Canvas", grade, points, penalised) for grade in ready}
        # A make-up may go to the column of what it stands in for, whose grades an old sheet does not show.
        is_shared = self.options.column or is_restricted(self.book, self.release.name)
        kept = {who for who in self._outsiders if is_shared or there.get(who, "").upper() not in ("", "EX")}
        self._notice("Excused with no kit, and left out so that any grade of theirs in that column stays", sorted(kept))
        self._notice("Excused, but left out, as Canvas's sheet lacks them", [s for s in self._excused if s not in rows])
        cells |= {who: "EX" for who in self._excused if who in rows and who not in kept}
        self._note_figures("Canvas", cells)
        self.notices += filter(None, [unknown_teams(self.book, self.release.name)])
        if self._teams:
            self.steps.append(
                "if Canvas has it as a group assignment, tick 'Assign Grades to Each Student Individually' in its "
                "settings, or one member's row will be given to the whole group"
            )
        if self.options.hidden:
            self.steps.append("set the assignment's Grade Posting Policy to Manually, so that the grades stay hidden")
        self.steps.append("publish the assignment if you have not, then choose Grades > Import and give it this file")
        return canvas.import_table(column.title, decimal_text(points), rows, cells)

    def _takes_penalty(self, late: Sequence[str]) -> bool:
        """Canvas applies its own late policy to imported scores too."""
        taker = self.book.meta(PENALTY_TAKER)
        if late and not taker:
            raise WhoTakesPenalty(
                f"{naming(self.book, 'These scores have a late penalty', late)[0]}. If the Canvas course has a Late "
                "Submission policy, Canvas would take it a second time. Say who takes it, with `--late-penalty "
                "pacgrade` or `--late-penalty canvas`. The answer is remembered."
            )
        if taker == "canvas":
            self._notice("Sent without the late penalty, which Canvas takes", late)
        elif late:
            self.steps.append("keep the gradebook's Late Submission policy off, as these scores have the penalty")
        return taker != "canvas"

    def moodle(self) -> list[list[str]]:
        rows = moodle.moodle_rows(self.book, self.release.name)
        check_dates(self.book, self.release)
        no_zero = _with_a_grade({student: row.cell("grade") for student, row in rows.items()})
        maxima = {student: moodle.maximum(row) for student, row in rows.items()}
        cells = {g.student: self._cell("Moodle", g, maxima[g.student]) for g in self._ready("Moodle", rows, no_zero)}
        self._note_figures("Moodle", cells)
        over = [student for student, cell in cells.items() if float(cell) > maxima[student]]
        cells |= {student: decimal_text(maxima[student]) for student in over}
        self._notice("Sent as the maximum, since Moodle refuses the higher score that their bonus gives", over)
        self._notice("Moodle will skip these locked grades", [s for s in cells if moodle.is_locked(rows[s])])
        self._notice("Left out, as the worksheet cannot excuse anyone; exclude their grades in Moodle", self._excused)
        comments = {grade.student: grade.comment for grade in self.grades if grade.comment}
        if not self.options.comments:
            self._notice("To post their comments, import a fresh worksheet and add --comments", list(comments))
        saved = time_in_words(self.release, datetime.fromtimestamp(min(r.saved for r in rows.values()), timezone.utc))
        if self.options.hidden:
            self.steps.append("hide the assignment's grade item in the gradebook")
        self.steps += [
            "choose 'Upload grading worksheet' and give it this file, before any zip of feedback",
            f"if a zip or grades went up after the worksheet that was read at {saved}, tick '{moodle.ALLOW_NEWER}' "
            "as you do so, or Moodle will skip those students. That also replaces what staff changed there since",
            *moodle.workflow_steps(rows, "their grades"),
        ]
        return moodle.filled_worksheet(rows, cells, comments if self.options.comments else None)
