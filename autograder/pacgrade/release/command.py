"""Freezes an assignment and its variants, and writes out/<assignment>/.

Kits are staged first, the gradebook commits next, and only then do kits move into place, so a kit that exists is
always one that the gradebook knows. A ledger of finished kits lets a stopped run be completed.
"""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ..course.drawing import variant_code
from ..course.folder import Course
from ..course.loader import load_assignment
from ..course.release import Edition, Release
from ..course.roster import read_roster
from ..course.variant import Variant
from ..errors import AuthorError, PacgradeError
from ..files import write_whole
from ..gradebook import releases
from ..gradebook.attempts import submitter_count
from ..gradebook.grades import kitless_notice, without_kit
from ..gradebook.marks import follow_rubrics
from ..gradebook.moodle_times import times_in_step
from ..gradebook.moves import Move, watching
from ..gradebook.outside import outside_names
from ..gradebook.policy import adjust, load_adjustments
from ..gradebook.restricted import excuse_newcomers, excuse_outsiders, is_restricted, restrict
from ..gradebook.secret import inputs_seed, read_secret
from ..gradebook.status import KITS_SENT
from ..gradebook.store import Gradebook, exclusive
from ..gradebook.students import all_students, enrolled, import_roster, naming
from ..gradebook.unseen import note_late_kits
from ..grading.pool import Report, core_count, in_parallel, no_report
from . import checking
from .issuing import Issued, IssuingWorker, KitOrder, folders_of
from .point_sets import with_frozen_sets
from .revise import Revision, edited_files, revise

LEDGER = "staff/.kits.json"


@dataclass(frozen=True)
class ReleaseOptions:
    roster: Path | None = None
    drop: bool = False
    accept: bool = False
    reissue: Collection[str] = ()
    pdf: bool = False
    retire: bool = False  # withdraw the earlier issues of what is reissued
    only: bool = False  # give new kits only to the roster's students, not to the whole class


@dataclass
class ReleaseOutcome:
    revision: Revision
    first: bool
    roster_lines: Sequence[str] = ()
    added: list[str] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)  # students who already had a variant
    submitted: int = 0  # how many students have an upload stored
    warnings: list[str] = field(default_factory=list)
    unaccepted: list[str] = field(default_factory=list)  # edited files that were left out
    moves: Sequence[Move] = ()  # at once, as when marks follow a rubric; the others come with the regrade
    others: Sequence[Release] = ()  # after accepting edits, the other assignments, which may share the files
    lacking: list[str] = field(default_factory=list)  # lines about students who are still without a kit
    behind: Sequence[str] = ()  # after adding students, the other assignments that some lack


def release(course: Course, name: str, options: ReleaseOptions, report: Report = no_report) -> ReleaseOutcome:
    with Gradebook.open(course) as book, exclusive(course):
        secret = read_secret(course, book)
        outcome = _decide_sources(course, book, name, options)
        current = outcome.revision.release
        newcomers = _take_roster(book, name, options, outcome)
        changed = outcome.first or options.accept or bool(options.reissue)
        out = course.out(name)
        staging = out / ".staging"
        shutil.rmtree(staging, ignore_errors=True)
        ledger = {} if changed else _read_ledger(book, out, name)
        worker = IssuingWorker(course, current, secret, staging, options.pdf)
        orders = _orders(book, worker, newcomers, outcome.revision.redrawn, ledger)
        try:
            if changed:
                outcome.warnings += _check_once(course, worker, orders[0])
            issued = _issue(worker, orders, report)
            with book.transaction(), ExitStack() as stack:
                if outcome.submitted:
                    outcome.moves = stack.enter_context(watching(book, name))
                _freeze(book, outcome, issued, changed)
                if options.only:
                    _excuse_the_rest(book, current, newcomers, outcome.added)
                if outcome.added and not current.settings.due and submitter_count(book, name):
                    note_late_kits(book, name, outcome.added)
                if outcome.added or outcome.revision.redrawn:
                    book.run("DELETE FROM meta WHERE key = ?", KITS_SENT.format(name))
            for order, (variant, _) in issued:
                _move_into_place(staging, out, variant)
                ledger[order.owner] = variant.code
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        write_whole(out / LEDGER, json.dumps({"release": releases.release_number(book, name), "kits": ledger}))
        if changed:
            outcome.warnings += _shared_keys(current, [result for _, result in issued])
        if options.pdf:
            from ..kit.pdf import name_warnings

            outcome.warnings += name_warnings(course, [order.name for order in orders])
        from ..platforms.autograder_zip import build_zip

        write_whole(out / "staff" / "autograder.zip", build_zip(course, book, current))
        outcome.lacking = [*excuse_newcomers(book), *kitless_notice(book, name)]
        if not outcome.first:
            behind = [other for other in releases.released_names(book) if other != name and kitless_notice(book, other)]
            outcome.behind = behind if outcome.added else []
        if options.only and not is_restricted(book, name):
            settled = {*newcomers, *load_adjustments(book, name).get("excused", {})}
            counted = [student for student in enrolled(book) if student not in settled]
            outcome.lacking += naming(book, f"{name} still counts for these, unless you excuse them", counted)
        return outcome


def _decide_sources(course: Course, book: Gradebook, name: str, options: ReleaseOptions) -> ReleaseOutcome:
    frozen = releases.find_release(book, name)
    if options.retire and not options.reissue:
        raise PacgradeError("--retire withdraws the earlier issues of a problem, so it needs --reissue KEY.")
    if options.only and not options.roster:
        raise PacgradeError("--only releases to the students of a roster, so it needs --roster FILE.")
    if not frozen:
        if not (options.roster or enrolled(book)):
            raise PacgradeError(f"Nobody is enrolled yet, so {name} needs --roster FILE, a CSV with id,name,email.")
        if name.casefold() in map(str.casefold, outside_names(book)):
            raise PacgradeError(f"'{name}' names imported scores. Rename the assignment, or remove those scores.")
        for other in releases.released_names(book):
            if other.casefold() == name.casefold():
                raise PacgradeError(f"'{other}' is already released, and names must differ by more than letter case.")
        return ReleaseOutcome(
            Revision(replace(load_assignment(course, name), seed=inputs_seed(book, name)), [], []), True
        )
    if options.accept or options.reissue:
        others = [releases.load_release(book, other) for other in releases.released_names(book) if other != name]
        revision = revise(course, frozen, options.reissue, options.retire, inputs_seed(book, name))
        return ReleaseOutcome(revision, False, submitted=submitter_count(book, name), others=others)
    outcome = ReleaseOutcome(Revision(frozen, [], []), False, unaccepted=edited_files(course, frozen))
    if outcome.unaccepted:
        try:
            revise(course, frozen)
        except PacgradeError as refusal:
            outcome.warnings += [f"refused: {line}" for line in str(refusal).splitlines()]
    return outcome


def _take_roster(book: Gradebook, name: str, options: ReleaseOptions, outcome: ReleaseOutcome) -> Sequence[str]:
    """Who should have a kit. An excused student gets none unless this roster lists them.

    Where the assignment is restricted, that also takes `only`."""
    listed = []
    if options.roster:
        changes = import_roster(book, read_roster(options.roster), name, options.drop)
        changes.absent = [] if options.only and not options.drop else changes.absent
        listed, outcome.roster_lines = changes.students, changes.lines()
    if options.only:
        return listed
    outcome.roster_lines = [*outcome.roster_lines, *excuse_newcomers(book, name)]
    listed, excused = [] if is_restricted(book, name) else listed, load_adjustments(book, name).get("excused", {})
    return [*listed, *(student for student in enrolled(book) if student not in excused)]


def _excuse_the_rest(book: Gradebook, current: Release, listed: Sequence[str], added: Sequence[str]) -> None:
    if {*enrolled(book)} <= {*listed, *without_kit(book, current.name)}:  # and not one late add to the class's work
        restrict(book, current.name)
    excuse_outsiders(book, current.name)
    excused = load_adjustments(book, current.name).get("excused", {})
    for student in (student for student in added if student in excused):
        adjust(book, current, "excused", student, None, "released to them too")


def _read_ledger(book: Gradebook, out: Path, name: str) -> dict[str, str]:
    """For each owner, the variant whose kit is in out/. Empty if the kits are from another state of the release."""
    try:
        ledger = json.loads((out / LEDGER).read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return {}
    return ledger["kits"] if ledger["release"] == releases.release_number(book, name) else {}


def _orders(
    book: Gradebook, worker: IssuingWorker, newcomers: Sequence[str], redrawn: Sequence[str], ledger: dict[str, str]
) -> list[KitOrder]:
    """One for each student or spare who needs a variant, or whose kit is missing or out of date."""
    name, students = worker.release.name, all_students(book)
    current, out = releases.current_codes(book, name), worker.course.out(name)
    taken = set(releases.issued_codes(book, name))
    spares = [releases.SPARE_OWNER.format(number) for number in range(worker.release.settings.spares)]
    orders = []
    for owner in dict.fromkeys([*newcomers, *current, *spares]):
        student, label = (owner, students[owner].name) if owner in students else ("", "")
        code, generation = current.get(owner, ("", 0))
        kit, key = (out / folder for folder in folders_of(student, code))
        wanted = [kit / f"{name}.py", key / f"{name}.py", *([kit / "handout.pdf"] if worker.pdf else [])]
        if ledger.get(owner) == code and all(map(Path.exists, wanted)):
            continue
        variant = releases.variant_by_code(book, name, code) if code else None
        if redrawn or not variant:
            taken.add(code := variant_code(worker.release, worker.secret, owner, generation + 1, taken))
        orders.append(KitOrder(owner, student, label, generation + 1, code, variant, redrawn))
    return orders


def _check_once(course: Course, worker: IssuingWorker, order: KitOrder) -> list[str]:
    """The costly checks, on one variant of each problem. Faults stop the release; weaknesses are returned."""
    current, warnings = worker.release, []
    variant, questions = worker.draw(order)
    faults = checking.hand_in_faults(current, variant, questions)
    if leaks := checking.leak_faults(course, current, variant, questions):
        # One variant's key can equal another number in its kit by chance; a real leak shows in the next one too.
        other = order._replace(owner="leak\ncheck", variant=None)
        faults += sorted(set(leaks) & set(checking.leak_faults(course, current, *worker.draw(other))))
    for slot in current.slots:
        for edition in slot.editions:
            problem = current.problem(edition)
            label = f"{slot.key} ({problem.id})"
            own = [question for question in questions if question.problem is problem]
            question = own[0] if own else checking.sample(problem, 1).question
            faults += [f"{label}: {fault}" for fault in checking.question_faults(question)]
            checking.repeats(question, worker.checked)
            warnings += [f"{label}: {weakness}" for weakness in checking.problem_weaknesses(problem)]
    if faults:
        raise AuthorError("\n".join([*faults, f"Nothing was released. `pacgrade verify {current.name}` says more."]))
    return warnings


def _issue(worker: IssuingWorker, orders: Sequence[KitOrder], report: Report) -> list[tuple[KitOrder, Issued]]:
    results = {}
    for index, result in in_parallel(worker, enumerate(orders), min(core_count(), 1 + len(orders) // 12)):
        results[index] = result
        report(len(results), len(orders))
    return [(order, results[index]) for index, order in enumerate(orders)]


def _freeze(book: Gradebook, outcome: ReleaseOutcome, issued: Sequence[tuple[KitOrder, Issued]], changed: bool) -> None:
    current, edited, redrawn, _ = outcome.revision
    earlier = releases.all_variants(book, current.name) if changed else ()
    with_sets = with_frozen_sets(current, chain((result.variant for _, result in issued), earlier))
    if changed or with_sets is not current:
        with times_in_step(book, current.name):
            releases.save_release(book, with_sets)
    if changed:
        retired = [key for key in redrawn if 0 < current.slot(key).retired == current.slot(key).issue - 1]
        changes = {"edited": edited, "reissued": redrawn, "retired the earlier issues of": retired}
        what = "".join(f"; {change} {', '.join(keys)}" for change, keys in changes.items() if keys)
        book.log("released" if outcome.first else f"accepted edits{what}", current.name)
    for order, (variant, _) in issued:
        if order.variant and order.redraw:
            releases.complete_earlier_variants(book, current.name, order.owner, variant)
        if not order.variant or order.redraw:
            holder = order.variant.student if order.variant else variant.student
            releases.save_variant(book, current.name, variant._replace(student=holder), order.owner, order.generation)
        if order.student:
            (outcome.rewritten if order.variant else outcome.added).append(order.student)
    if changed:
        follow_rubrics(book, current)


def _move_into_place(staging: Path, out: Path, variant: Variant) -> None:
    for folder in folders_of(variant.student, variant.code):
        target = out / folder
        if target.exists():
            # File by file, so that anything else that staff put there stays.
            shutil.copytree(staging / folder, target, dirs_exist_ok=True, copy_function=_replace_file)
            if not (staging / folder / "handout.pdf").exists():
                (target / "handout.pdf").unlink(missing_ok=True)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            (staging / folder).rename(target)


def _replace_file(source: str, target: str) -> None:
    write_whole(Path(target), Path(source).read_bytes())


def _shared_keys(current: Release, issued: Sequence[Issued]) -> list[str]:
    counts: dict[tuple[str, str], Counter[Hashable]] = defaultdict(Counter)
    for _, keys in issued:
        for place, key in keys.items():
            counts[place][key] += 1
    return [
        f"{Edition.parse(edition).key} ({problem.id}): {weakness}"
        for (edition, part), counted in counts.items()
        for problem in [current.problem(edition)]
        for weakness in checking.sharing_weaknesses(part, problem.parts[part], counted)
    ]
