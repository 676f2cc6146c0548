"""Gradescope's Export Submissions: a folder for each upload, and one YAML file that says whose it is."""

import base64
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timezone
from typing import IO, Any

import yaml

from ..course.dates import parse_time
from ..course.deadlines import Deadline
from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.attempts import IMPORTED, Arrival, Attempt, attempts_of
from ..gradebook.late_days import free_days_for
from ..gradebook.store import Gradebook
from ..gradebook.students import match_account
from ..grading.result import BLANK_AFTER_WORK, STALE_ZIP, Hold, Result
from .listing import DownloadItem
from .results import NO_ANSWERS, Imported, marker_of, read_results
from .uploads import Upload, strays, whose

METADATA = "submission_metadata.yml"
MAX_DEPTH = 50
# Neither the export nor the autograder is told of Publish Grades, so it is assumed once the class's late days are over.
AFTER_PUBLISHING = (
    "It replaces earlier work after the class's late days had ended, so Publish Grades on Gradescope may have shown "
    "the verdicts on that work. Assign it if grades were not published by then, or if it should count anyway."
)

_NEVER = datetime.fromtimestamp(0, timezone.utc)
_DOCUMENT_MARK = re.compile(rb"(---|\.\.\.)\s*")


class _OneDocument:
    """The file without the document marks that real exports have between entries."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        return b"".join(b"\n" if _DOCUMENT_MARK.fullmatch(line) else line for line in self._file.readlines(size))


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any], depth: int = 0) -> Any:
    """Builds one value from parser events. Ruby's tags are ignored, and an id such as 0042 stays text."""
    value: Any
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    if isinstance(event, yaml.ScalarEvent):
        value = event.value
        if event.tag and event.tag.endswith("binary"):
            value = base64.b64decode(value).decode(errors="replace")
        elif not event.style and value in ("", "~", "null"):
            value = None
        elif not event.style and len(value) == 1 and value in "123456789":
            value = int(value)  # our own format number is the only one that must not be text
    else:
        parts = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            parts.append(_value(inner, events, anchors, depth + 1))
        value = dict(zip(parts[::2], parts[1::2])) if isinstance(event, yaml.MappingStartEvent) else parts
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _entries(metadata: DownloadItem) -> Iterator[tuple[str, Any]]:
    """One submission at a time, since the file holds every test's output of every attempt."""
    anchors: dict[str, Any] = {}
    try:
        with metadata.open() as file:
            events = yaml.parse(_OneDocument(file), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            if not any(isinstance(event, yaml.MappingStartEvent) for event in events):
                raise ValueError("it lists no submissions")
            while isinstance(key := next(events), yaml.ScalarEvent):
                yield key.value, _value(next(events), events, anchors)
    except (yaml.YAMLError, ValueError, TypeError, zipfile.BadZipFile) as error:
        raise PacgradeError(f"{METADATA} cannot be read: {error}. Export the submissions again.") from None


def _time(entry: Mapping[str, object]) -> datetime:
    # Ruby writes a zoned time as a mapping.
    text = entry[":created_at"]["utc"] if isinstance(entry[":created_at"], dict) else entry[":created_at"]
    return parse_time(text, timezone.utc)


def _score(entry: Mapping[str, Any]) -> float | None:
    return None if entry.get(":score") is None else float(entry[":score"])


def gradescope_uploads(
    book: Gradebook, release: Release, items: Sequence[DownloadItem], from_results: bool
) -> list[Upload]:
    folders = {item.name: item for item in items}
    uploads, newest = [], []
    settings = release.settings
    usual = Deadline(settings.due_time, settings.late, settings.zone, free_days_for(book, release)(""))
    for name, entry in _entries(folders.pop(METADATA)):
        files = [(name, folders.pop(name))] if name in folders else []
        try:
            found = list(_submitted(book, release, name, entry, from_results, usual))
            last = max(map(_time, [entry, *(entry.get(":history") or [])]))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            hold = f"Its entry in {METADATA} is damaged ({error})."
            found, last = [(Arrival(name, {}, platform="gradescope", hold=hold), None)], _NEVER
        for arrival, result in found:
            if not (files or from_results or arrival.hold):
                arrival = arrival._replace(hold="The export lists it but lacks its files.")
            uploads.append(Upload(arrival, files, result))
            newest.append(last)
    end = max(newest, default=_NEVER)
    for upload, last in zip(uploads, newest):
        # The active attempt may be an old one; but an export that has not heard of our latest is itself old. A group's
        # history lacks what its members handed in alone, so there the whole export tells.
        arrival = upload.arrival
        known = attempts_of(book, release.name, arrival.student) if arrival.student else []
        times = (a.time_there for a in known if a.time_there)
        upload.arrival = arrival._replace(active=max(times, default=_NEVER) <= (end if arrival.team else last))
    return [*uploads, *strays(list(folders.values()), "gradescope")]


def _submitted(
    book: Gradebook, release: Release, name: str, entry: Mapping[str, Any], from_results: bool, usual: Deadline
) -> Iterator[tuple[Arrival, Result | None]]:
    """An arrival for each member of the group. `usual` is the deadline of a student with no extension."""
    imported = read_results(book, release, entry.get(":results"))
    history = entry.get(":history") or []
    shared = Arrival(
        name,
        {},
        platform="gradescope",
        submitted_at=_time(entry),
        platform_due=imported.due if imported else None,
        platform_score=_score(entry),
        platform_note=STALE_ZIP if imported and imported.stale else "",
        scored_before=any(_had_answers(book, release, earlier) for earlier in history),
    )
    result, doubt = _imported_result(imported) if from_results else (None, "")
    members = [_member(book, submitter) for submitter in entry[":submitters"] or ()]
    students = list(dict.fromkeys(student for student, _, _ in members if student))
    if imported and from_results and students and not {*imported.students} <= {*students}:
        doubt = doubt or f"Gradescope graded it as the work of {', '.join(imported.students)}."
    if imported and not imported.attempt and (imported.held or shared.scored_before):
        doubt = imported.held or BLANK_AFTER_WORK
    if imported and imported.due and any(_was_shown(earlier, _time(entry), imported.due) for earlier in history):
        doubt = doubt or "It came under an extension, after Gradescope had shown the verdicts on an earlier upload."
    is_over = usual.due and not usual.is_open(_time(entry)) and (not imported or imported.attempt)
    spoiled = AFTER_PUBLISHING if is_over and _follows_work(book, release, entry, students) else ""
    for student, hold, account in members or [(None, "Gradescope names nobody as its submitter.", "")]:
        known = attempts_of(book, release.name, student) if student else []
        if imported and not (imported.attempt or doubt or known):
            continue  # it only fetched the student's problems
        origin = f"{name} ({account})" if len(members) > 1 else name
        team = [other for other in students if other != student]
        arrival = shared._replace(origin=origin, student=student, team=team, hold=hold or doubt)
        same = (a for a in known if a.time_there == shared.submitted_at)
        arrival, kept = _undoing_nothing(release, next(same, None), arrival, result)
        yield arrival._replace(hold=arrival.hold or spoiled), kept


def _follows_work(book: Gradebook, release: Release, entry: Mapping[str, Any], students: Sequence[str]) -> bool:
    """Whether these students had other work on Gradescope, whose verdicts Publish Grades would show them."""
    times = []
    for earlier in entry.get(":history") or ():
        marker = marker_of(earlier.get(":results"))
        if marker.get("status") != NO_ANSWERS if marker else _score(earlier):
            times.append(_time(earlier))
    # A group's history lacks what its members handed in alone.
    stored = (a for student in students for a in attempts_of(book, release.name, student) if a.platform == "gradescope")
    times += [a.time_there for a in stored if a.time_there and not a.cause]
    return any(time < _time(entry) for time in times)


def _had_answers(book: Gradebook, release: Release, earlier: Mapping[str, Any]) -> bool:
    """Right or wrong, since a student can see that an upload is held. Written work alone does not count."""
    imported = read_results(book, release, earlier.get(":results"))
    if not (imported and imported.result.parts):
        return bool(_score(earlier))
    return any(part.verdict not in ("unanswered", "pending") for part in imported.result.parts.values())


def _was_shown(earlier: Mapping[str, Any], handed_in: datetime, due: datetime) -> bool:
    """Whether an older zip set an earlier upload's verdicts to show at a due date that has since been extended."""
    marker = marker_of(earlier.get(":results"))
    if not marker or not marker.get("due") or marker.get("status") == NO_ANSWERS:
        return False
    timed = any(test.get("visibility") == "after_due_date" for test in earlier[":results"].get("tests") or ())
    return timed and parse_time(marker["due"], timezone.utc) < min(handed_in, due) and _time(earlier) < handed_in


def _undoing_nothing(
    release: Release, stored: Attempt | None, arrival: Arrival, result: Result | None
) -> tuple[Arrival, Result | None]:
    """A result that counts gives way neither to an export from before the regrade, nor to a regrade that failed."""
    if not (stored and stored.summary) or stored.cause:
        return arrival, result
    if arrival.platform_note and stored.graded_with == IMPORTED + release.digest:
        return arrival._replace(platform_due=None, platform_score=stored.platform_score, platform_note=""), None
    return arrival, None if arrival.hold or (result and result.held) else result


def _member(book: Gradebook, submitter: Mapping[str, object]) -> tuple[str | None, str, str]:
    sid, email = (str(submitter.get(key) or "") for key in (":sid", ":email"))
    account = ", ".join(filter(None, [str(submitter.get(":name") or ""), email, sid]))
    return *whose(match_account(book, [sid, email]), f"Its submitter ({account}) is not on the roster."), email or sid


def _imported_result(imported: Imported | None) -> tuple[Result, str]:
    """The result, and a cause to hold it that staff can overrule without running anything."""
    if imported is None:
        return Result(
            held=Hold("Gradescope has no results from pacgrade for it. Regrade it there, or run it here.")
        ), ""
    result = imported.result
    if not result.parts:
        return result._replace(held=result.held or Hold(imported.held or "The upload has no answers.")), ""
    return result._replace(flags=[*result.flags, *[STALE_ZIP] * imported.stale]), imported.held
