"""For each topic of a decision: how a merge reads its state, compares two states and applies one."""

from dataclasses import dataclass
from datetime import datetime

from ..course.release import Release
from ..course.roster import fold
from . import linking, rulings, scans
from .attempts import Attempt, attempt_by_id
from .criteria import Weight, save_criterion, weight_of
from .decisions import Fields, Topic
from .marks import Mark, mark_of, save_mark
from .papers import marks_put_by, put_by
from .policy import adjust, adjustment_of
from .store import Gradebook
from .students import student_by_id
from .teams import placing_of


@dataclass
class Replay:
    """One subject in our gradebook. A state is None where there is no such mark, adjustment or the like."""

    book: Gradebook
    release: Release
    subject: Fields

    def state(self) -> Fields | None:
        raise NotImplementedError

    def apply(self, state: Fields | None, reason: str) -> None:
        raise NotImplementedError

    def essence(self, state: Fields) -> object:
        """What was decided, without who decided it or when."""
        return state

    def renews(self, base: Fields | None, ours: Fields | None, theirs: Fields | None) -> bool:
        """Whether a decision of the same essence must be taken all the same."""
        return False

    def papers(self, state: Fields | None) -> set[str]:
        """The codes of the scanned papers that must be judged again once this state is applied."""
        return set()

    def title(self) -> str:
        return " ".join(f"{field} {value}" for field, value in self.subject.items())

    def in_words(self, state: Fields) -> str:
        return " ".join(map(str, state.values())).strip()


class _Mark(Replay):
    def state(self) -> Fields | None:
        mark = mark_of(self.book, self.release.name, self.subject["student"], self.subject["part"])
        return mark._asdict() if mark else None

    def apply(self, state: Fields | None, reason: str) -> None:
        mark = Mark(**state) if state else None
        save_mark(self.book, self.release.name, self.subject["student"], self.subject["part"], mark, reason)

    def essence(self, state: Fields) -> object:
        mark = Mark(**state)
        return mark.scaled(1) if mark.basis == "score" else set(mark.rubric), mark.comment

    def renews(self, base: Fields | None, ours: Fields | None, theirs: Fields | None) -> bool:
        """A mark may be given again for an answer that has changed."""
        return bool(base and ours and base["at"] == ours["at"] and theirs != ours)

    def title(self) -> str:
        return f"{self.subject['student']}'s mark on {self.subject['part'] or self.release.name}"

    def in_words(self, state: Fields) -> str:
        return f"{Mark(**state)} by {state['who']}"


class MarkPutBy(_Mark):
    """Of a paper that counts for nobody here."""

    def state(self) -> Fields | None:
        mark = marks_put_by(self.book, self.release.name, self.subject["paper"]).get(self.subject["part"])
        return mark._asdict() if mark else None

    def apply(self, state: Fields | None, reason: str) -> None:
        name, paper, part = self.release.name, self.subject["paper"], self.subject["part"]
        put_by(self.book, name, paper, part, mark := Mark(**state) if state else None)
        self.book.log(f"mark on the paper {paper}: {mark or 'none'}", name, self.subject["student"], part, reason)


class _Adjustment(Replay):
    @property
    def target(self) -> str:
        return self.subject.get("student") or self.subject.get("part", "")

    def state(self) -> Fields | None:
        return adjustment_of(self.book, self.release.name, self.subject["kind"], self.target)

    def apply(self, state: Fields | None, reason: str) -> None:
        kind = (state or self.state() or self.subject)["kind"]
        adjust(self.book, self.release, kind, self.target, state["value"] if state else None, reason)

    def essence(self, state: Fields) -> object:
        """Two people who publish agree, whenever each did it."""
        return state["kind"] == "published" or state

    def title(self) -> str:
        return f"{self.target} {self.subject['kind']}".strip()


class _OfAttempt(Replay):
    @property
    def attempt(self) -> Attempt:
        return attempt_by_id(self.book, self.release.name, self.subject["attempt"])


class _Ruling(_OfAttempt):
    def state(self) -> Fields:
        return rulings.Ruling.of(self.attempt)._asdict()

    def apply(self, state: Fields | None, reason: str) -> None:
        rulings.save_ruling(self.book, self.attempt, rulings.Ruling(**state or {}), reason)

    def essence(self, state: Fields) -> object:
        return rulings.Ruling(**state)._replace(team="", rank=0, hold="")

    def in_words(self, state: Fields) -> str:
        return str(rulings.Ruling(**state))


class _Time(_OfAttempt):
    def state(self) -> Fields | None:
        return {"at": self.attempt.submitted_at} if self.attempt.submitted_at else None

    def apply(self, state: Fields | None, reason: str) -> None:
        rulings.set_submitted(self.book, self.attempt, datetime.fromisoformat(state["at"]) if state else None, reason)


class _Criterion(Replay):
    def state(self) -> Fields | None:
        weight = weight_of(self.book, self.release.name, self.subject["part"], self.subject["text"])
        return weight._asdict() if weight else None

    def apply(self, state: Fields | None, reason: str) -> None:
        weight = Weight(**state) if state else None
        save_criterion(self.book, self.release.name, self.subject["part"], self.subject["text"], weight, reason)

    def essence(self, state: Fields) -> object:
        return Mark(state["points"], state["out_of"]).scaled(1)

    def title(self) -> str:
        return f'the criterion "{self.subject["text"]}" of {self.subject["part"]}'

    def in_words(self, state: Fields) -> str:
        return f"{state['points']:g}"


class _Alias(Replay):
    def state(self) -> Fields | None:
        return linking.holder_of(self.book, self.subject["alias"])

    def apply(self, state: Fields | None, reason: str) -> None:
        alias, ours = self.subject["alias"], self.state()
        # A permanent id is never unlinked: linking it absorbs its record.
        if ours and not (state and fold(ours["student"]) == alias):
            linking.unlink(self.book, student_by_id(self.book, ours["student"]), alias, reason)
        if state:
            linking.link(self.book, student_by_id(self.book, state["student"]), alias, state["kind"], reason)

    def essence(self, state: Fields) -> object:
        return state["student"]


class _Place(Replay):
    @property
    def scan(self) -> scans.Scan:
        return scans.scan_by_digest(self.book, self.release.name, self.subject["scan"])

    def state(self) -> Fields:
        return self.scan.place._asdict()

    def apply(self, state: Fields | None, reason: str) -> None:
        scans.save_place(self.book, self.release.name, self.scan, scans.Place(**state or {}), reason)

    def papers(self, state: Fields | None) -> set[str]:
        return scans.papers_touched(self.book, self.release.name, self.scan, scans.Place(**state or {}))

    def title(self) -> str:
        return f"the scan of {self.scan.origin}"

    def in_words(self, state: Fields) -> str:
        return str(scans.Place(**state))


class _Reading(Replay):
    def state(self) -> Fields | None:
        reading = scans.readings_of(self.book, self.release.name, self.subject["code"]).get(self.subject["part"])
        return reading._asdict() if reading else None

    def apply(self, state: Fields | None, reason: str) -> None:
        code, part = self.subject["code"], self.subject["part"]
        scans.save_reading(self.book, self.release.name, code, part, scans.Reading(**state or {}), reason)

    def essence(self, state: Fields) -> object:
        return state["text"]

    def renews(self, base: Fields | None, ours: Fields | None, theirs: Fields | None) -> bool:
        """The same may be read again from other scans."""
        return base == ours != theirs

    def papers(self, state: Fields | None) -> set[str]:
        return {self.subject["code"]}

    def title(self) -> str:
        return f"{self.subject['part']} on the paper {self.subject['code']}"

    def in_words(self, state: Fields) -> str:
        return f"{state['text']} by {state['who']}"


class _Team(Replay):
    """A merge applies all of these in one step, since a team that is half moved would lose its work."""

    def state(self) -> Fields | None:
        return placing_of(self.book, self.release.name, self.subject["student"])

    def title(self) -> str:
        return f"{self.subject['student']}'s team"

    def in_words(self, state: Fields) -> str:
        return state["team"] or "alone"


REPLAYS: dict[Topic, type[Replay]] = {
    "mark": _Mark,
    "adjustment": _Adjustment,
    "ruling": _Ruling,
    "time": _Time,
    "criterion": _Criterion,
    "alias": _Alias,
    "place": _Place,
    "reading": _Reading,
    "team": _Team,
}
