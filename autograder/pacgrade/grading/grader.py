"""Variant + upload -> result."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..course.release import Edition, Release
from ..course.variant import Draw, Variant
from ..errors import AuthorError
from ..runtime import exports, wire
from ..runtime.answers import Invalid, Program
from ..runtime.checks import Outcome, ask_for, run_check
from ..runtime.programs import read_program
from ..sandbox import Limits, Sandbox
from .archives import Files, expand
from .attachments import (
    Attached,
    Attachment,
    attached_outcome,
    attachments_in,
    shared_out,
    staff_marked,
    with_attachments,
)
from .judge import OUR_FAULT, asks_for, judge_questions
from .result import NO_CODE_FLAG, SPARE_FLAG, Flag, Hold, PartResult, Result
from .upload import Candidate, find_candidates, listing, with_helpers

NO_ANSWERS = Hold("The upload has no answers: its file is empty, or names none of them.", "no_code")

_NO_PROGRAM = Program("nothing.py", [""])


class Job(NamedTuple):
    files: Files
    variants: Sequence[Variant]  # all that were issued to the submitters, newest first
    file: str = ""  # the file that staff chose to grade
    ignore_header: bool = False  # staff chose `variants`


class PublicReport(NamedTuple):
    outcomes: Sequence[Outcome]
    notes: Sequence[str]


class Grader:
    def __init__(self, release: Release, spares: Mapping[str, Variant], sandbox: Sandbox) -> None:
        self.release, self._spares, self._sandbox = release, spares, sandbox

    def grade(self, job: Job, deadline: float | None = None) -> Result:
        """Raises SandboxError for a fault of the sandbox; any other reason not to grade is in `held`."""
        try:
            return self._grade(job, deadline)
        except Invalid as cause:
            return Result(held=Hold(str(cause)))

    def _grade(self, job: Job, deadline: float | None) -> Result:
        files = expand(job.files)
        result = self._from_code(job, files, deadline)
        found = attachments_in(self.release, files)
        if not (found or self._written):
            return result
        # A lone text file or web page is more likely to be the code, saved wrongly.
        is_work = any(not one.label.lower().endswith((".txt", ".html", ".htm")) for one in found)
        if result.held.code == "no_code" and is_work and job.variants:
            result = self._best_issues(_NO_PROGRAM, _of_one_student(job.variants), deadline)
            result = result._replace(flags=[*result.flags, NO_CODE_FLAG])
        return result if result.held else self._with_written_work(job, files, result, found)

    @cached_property
    def _written(self) -> list[str]:
        return staff_marked(self.release)

    def _with_written_work(self, job: Job, files: Files, result: Result, found: Sequence[Attachment]) -> Result:
        if not found and all(result.parts[n].verdict == "pending" for n in self._written if n in result.parts):
            return result
        variant = (
            next((one for one in job.variants if one.code == result.variant), None) or self._spares[result.variant]
        )
        problems = {draw.key: self.release.problem(draw.edition) for draw in variant.draws}
        written = [f"{key}_{id}" for key, one in problems.items() for id in one.asked if one.parts[id].marked_by_staff]
        judged = {name: result.parts[name] for name in written if name in result.parts}
        texts = {name: _typed_text(part) for name, part in judged.items()}
        shares = self._shared_out(found, texts, variant, files, result.file)
        parts = {name: with_attachments(judged[name], own) for name, own in shares.items()}
        return result._replace(parts={**result.parts, **parts})

    def _shared_out(
        self, found: Sequence[Attachment], texts: Mapping[str, str], variant: Variant, files: Files, graded: str
    ) -> Attached:
        """`texts` has each written part's typed answer. Only if one is empty is the rest of the code searched."""
        if blank := [name for name, text in texts.items() if not text]:
            from .stray_prose import stray_prose

            with suppress(AuthorError):  # judging has reported it
                found = [*found, *stray_prose(self.release, variant, files, graded, blank, texts.values())]
        return shared_out(found, {name: bool(text) for name, text in texts.items()})

    def _from_code(self, job: Job, files: Files, deadline: float | None) -> Result:
        tiers, foreign, unreadable = find_candidates(self.release, files, job.file)
        blank = None
        # A file without a header is taken to belong with one that has it.
        usable = {candidate.path: self._variants_for(candidate, job) for tier in tiers for candidate in tier}
        default = next(filter(None, usable.values()), job.variants)
        for tier in tiers:
            results = [self._best(candidate, files, usable[candidate.path] or default, deadline) for candidate in tier]
            for candidate, result in zip(tier, () if job.file else results):
                self._refuse_two_readings(candidate, files, usable[candidate.path] or default, result, deadline)
            answered = [result for result in results if not result.blank]
            if answered:
                return _agreed(answered)
            # An untouched stub is an attempt, but a file that names no answer may be the wrong one, or cut short.
            code = "".join(cell for candidate in tier for cell in candidate.program.cells)
            blank = blank or (results[0] if any(name in code for name in self.release.part_points) else None)
        if unreadable:
            raise Invalid(unreadable)
        if foreign:
            other = min(foreign[0].headers).assignment
            raise Invalid(f"{foreign[0].path} is for the assignment {other}, not {self.release.name}.")
        no_code = f"The upload has no Python script or notebook{': it holds ' + listing(files) if files else ''}."
        return blank or Result(held=NO_ANSWERS if tiers else Hold(no_code, "no_code"))

    def _refuse_two_readings(
        self, candidate: Candidate, files: Files, variants: Sequence[Variant], result: Result, deadline: float | None
    ) -> None:
        """Raises Invalid if the answers turn on whether an export or the student commented out a magic."""
        path, program = candidate.path, candidate.program
        if program.notebook or not (lines := exports.read(program.cells[0]).in_doubt):
            return
        text = (program.cells[0] + exports.ALL_RAN).encode()
        other = candidate._replace(program=read_program(program.name, text))
        if _differing([result, self._best(other, {**files, path: text}, variants, deadline)]):
            numbers = " or ".join(str(line + 1) for line in lines[:5])
            raise Invalid(f"The answers in {path} depend on line {numbers}: {exports.IN_DOUBT}.")

    def _variants_for(self, candidate: Candidate, job: Job) -> Sequence[Variant]:
        """The variant in the file's header, then its owner's other issues. Empty if the file has no header."""
        headers = [header for header in candidate.headers if header.assignment == self.release.name]
        if job.ignore_header or not headers:
            return ()
        issued = {variant.code: variant for variant in job.variants}
        owners = {who.casefold() for variant in job.variants for who in (variant.student, variant.owner)}
        for header in headers:
            if header.student and header.student.casefold() not in owners:
                raise Invalid(f"The header of {candidate.path} names another student, {header.student}.")
            if header.variant not in issued and header.variant not in self._spares:
                raise Invalid(f"{candidate.path} is variant {header.variant}, which was not issued to this student.")
        named = [issued.get(header.variant) or self._spares[header.variant] for header in sorted(headers)]
        if len({variant.student or variant.owner or variant.code for variant in named}) > 1:
            raise Invalid(f"{candidate.path} has the headers of two kits. Keep the one whose numbers it uses.")
        first = named[0]
        if first.student:
            return [first, *(other for other in job.variants if other.student == first.student and other != first)]
        return [first, *(other for other in self._spares.values() if other.owner == first.owner and other != first)]

    def _best(self, candidate: Candidate, files: Files, variants: Sequence[Variant], deadline: float | None) -> Result:
        """A group may use any member's numbers, but one member's throughout. The first wins ties."""
        if not variants:
            raise Invalid(f"{candidate.path} has no header, so nothing says whose it is.")
        program = with_helpers(self.release, candidate, files)
        kits: dict[tuple[str, str], list[Variant]] = {}
        for variant in variants:
            kits.setdefault((variant.student, variant.owner), []).append(variant)
        results = [self._best_issues(program, issues, deadline) for issues in kits.values()]
        return (results[0] if len(results) == 1 else max(results, key=_merit))._replace(file=candidate.path)

    def _best_issues(self, program: Program, issues: Sequence[Variant], deadline: float | None) -> Result:
        """Work on an earlier issue stays valid unless it is retired, so each problem takes its best issue."""
        first, release = issues[0], self.release
        flags = [] if first.student else [SPARE_FLAG]
        if all(slot.issue == 1 for slot in release.slots):
            return self._run(program, first.draws, deadline)._replace(variant=first.code, flags=flags)
        best: dict[str, Result] = {}
        tried: set[tuple[str, str]] = set()
        notes = dict.fromkeys(_withdrawn_notes(release, first))
        for variant in issues:
            draws = [d for d in variant.draws if (d.key, d.edition) not in tried and not release.is_retired(d.edition)]
            tried |= {(draw.key, draw.edition) for draw in draws}
            run = self._run(program, draws, deadline) if draws else Result()
            notes |= dict.fromkeys(run.notes)
            for key in {draw.slot for draw in draws}:
                judged = self._of_problem(program, [draw for draw in draws if draw.slot == key], run, deadline)
                if key not in best or _merit(judged) > _merit(best[key]):
                    best[key] = judged._replace(variant=variant.code)
        chosen = {slot.key: best[slot.key] for slot in release.slots if slot.key in best}
        flags += [
            Flag(f"used a kit with the withdrawn issue of {key}", "retired_issue") for key in first.retired(release)
        ]
        return Result(
            first.code,
            {name: part for judged in chosen.values() for name, part in judged.parts.items()},
            notes=list(notes),
            flags=flags + [flag for judged in chosen.values() for flag in judged.flags],
            issues={key: judged.variant for key, judged in chosen.items() if judged.variant != first.code},
        )

    def _of_problem(self, program: Program, draws: Sequence[Draw], run: Result, deadline: float | None) -> Result:
        """One problem's share of a run."""
        release, (key, issue, _) = self.release, Edition.parse(draws[0].edition)
        judged = Result(parts={name: run.parts[name] for name in release.points_of({d.key: d.edition for d in draws})})
        if issue == release.slot(key).issue or judged.blank:
            return judged
        flag = f"{key} was judged on its earlier issue {issue}"
        # An earlier issue that was reworded keeps its own solution file. Where that fails, the current one judges.
        current = {release.editions[edition].id: edition for edition in release.slot(key).editions}
        fixed = [d._replace(edition=current[id]) for d in draws if (id := release.editions[d.edition].id) in current]
        if judged.faults and fixed:
            again = self._run(program, fixed, deadline).parts
            mended = {n: again[n] for n in judged.faults if n in again and again[n].max_score == run.parts[n].max_score}
            judged = Result(parts={**judged.parts, **mended})
            flag += f", {', '.join(mended)} by the current solution file" * bool(mended)
        return judged._replace(flags=[Flag(flag, "earlier_issue")])

    def _run(self, program: Program, draws: Sequence[Draw], deadline: float | None) -> Result:
        try:
            questions = Variant("", "", list(draws)).questions(self.release)
        except AuthorError as error:
            points = self.release.points_of({draw.key: draw.edition for draw in draws})
            fault = PartResult(0, 0, "grader_error", OUR_FAULT, detail=str(error))
            return Result(parts={name: fault._replace(max_score=most) for name, most in points.items()})
        run = self._sandbox.run(program, asks_for(questions), deadline)
        return Result(parts=judge_questions(questions, run.answers), notes=run.notes)

    def only_file(self, job: Job) -> str:
        """The file that will be graded. Raises Invalid if it takes grading to tell."""
        tiers = find_candidates(self.release, expand(job.files), job.file).tiers
        if sum(map(len, tiers)) != 1:
            raise Invalid("The upload does not hold exactly one file that could be the answer.")
        return tiers[0][0].path

    def public_report(self, job: Job, result: Result, deadline: float | None = None) -> PublicReport:
        """The kit's checks, in a process that never holds a hidden case, so no message can carry one out."""
        files = expand(job.files)
        candidates = [found for tier in find_candidates(self.release, files, job.file).tiers for found in tier]
        candidate = next((found for found in candidates if found.path == result.file), None)
        attachments = attachments_in(self.release, files)
        if not candidate and (result.file or not attachments):
            raise Invalid("The file that was graded is not stored, as can happen with an imported result.")
        # Not `result.variant`: after a reissue, that would tell the student which key they hit.
        named = (self._variants_for(found, job) for found in (candidate, *candidates) if found)
        variant, *others = next(filter(None, named), job.variants)
        notes = _withdrawn_notes(self.release, variant)
        for other in others:
            for key in variant.retired(self.release) if other.owner == variant.owner else ():
                variant = variant.taking(key, other)
        tasks = variant.tasks(self.release)
        checks = [task.part.public_check(task) for task in tasks]
        program = with_helpers(self.release, candidate, files) if candidate else _NO_PROGRAM
        run = self._sandbox.run(program, list(map(ask_for, checks)), deadline)
        outcomes = {check["name"]: run_check(check, run.answers[check["name"]]) for check in checks}
        written = [task.name for task in tasks if task.part.marked_by_staff]
        texts = {name: str(run.answers[name]).strip() if outcomes[name].passed else "" for name in written}
        shares = self._shared_out(attachments, texts, variant, files, result.file)
        outcomes |= {name: attached_outcome(name, own) for name, own in shares.items()}
        return PublicReport(list(outcomes.values()), [*notes, *run.notes])


def _typed_text(part: PartResult) -> str:
    if part.verdict != "pending":
        return ""
    return str(wire.decode(part.answer.encode())) if part.answer else "too long to have been kept"


def _of_one_student(variants: Sequence[Variant]) -> list[Variant]:
    return [variant for variant in variants if variant.student == variants[0].student]


def _merit(result: Result) -> tuple[bool, bool, float, int]:
    """A fault outranks any score but full marks, since it may hide a better one. Unmarked work may earn its points."""
    parts = result.parts.values()
    within_reach = sum(part.max_score if part.verdict == "pending" else part.score for part in parts)
    full = all(part.verdict == "correct" for part in parts)
    return full, bool(result.faults), round(within_reach, 6), sum(part.verdict != "unanswered" for part in parts)


def _withdrawn_notes(release: Release, variant: Variant) -> list[str]:
    text = "Your file comes from a kit whose {0} was withdrawn, so {0} is judged on the numbers in your newest kit."
    return [text.format(key) for key in variant.retired(release)]


def _agreed(results: Sequence[Result]) -> Result:
    """The result of one or more files that hold answers, which must be the same ones."""
    first, *others = results
    differing = _differing(results) if others else []
    if differing or any(other.variant != first.variant for other in others):
        text = f"{listing(result.file for result in results)} give different answers. Only one file can count."
        return Result(held=Hold(text, "files_differ", differing))
    return first


def _differing(results: Sequence[Result]) -> list[str]:
    digests = [{(name, part.digest) for name, part in result.parts.items()} for result in results]
    return sorted({name for own in digests for name, _ in own ^ digests[0]})


def open_sandbox(release: Release, trusted: bool, protect: Sequence[Path], least_seconds: float = 0) -> Sandbox:
    """A sandbox with the assignment's limits."""
    settings = release.settings
    seconds = max(settings.limits.seconds, least_seconds)
    imports = tuple(settings.packages), tuple(settings.forbidden)
    later_syntax = any(source.rules == 1 for source in release.editions.values())
    limits = Limits(seconds, settings.limits.memory_mb, *imports, later_syntax)
    return Sandbox(limits, trusted=trusted, protect=protect)
