"""The preview: a problem as its files stand now, on the variants that `verify` numbers."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from flask import Flask, Response, request
from markupsafe import Markup

from ..course.folder import Course, read_text
from ..course.loader import load_assignment, load_problem, release_of
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import PacgradeError, did_you_mean
from ..feedback.page import part_feedback, part_html
from ..grading.grader import Grader, Job, open_sandbox
from ..grading.judge import time_limit
from ..kit.handout import question_html
from ..kit.stub import script
from ..release.checking import question_faults, sample, sample_variant
from ..sandbox import Sandbox
from .site import make_app, page

CONTEXT_LINES = 4

_PLACE = re.compile(r"\b((?:problems|solutions|classes)/[\w/-]+\.(?:ya?ml|py)):(\d+)")


class Sample(NamedTuple):
    course: Course
    release: Release
    variant: Variant
    question: Question


class Workbench(ExitStack):
    """The problems being previewed, read again when a file changes, and a sandbox for typed answers."""

    def __init__(self, course: Course, target: str) -> None:
        super().__init__()
        self.course, self.target = course, target
        if target not in (known := {*course.problems(), *course.assignments()}):
            raise PacgradeError(f"There is no problem or assignment '{target}'.{did_you_mean(target, known)}")
        self._releases: tuple[str, dict[str, Release]] = "", {}
        self._sandbox: tuple[object, Sandbox] | None = None

    def stamp(self) -> str:
        """Changes whenever a file that the preview could depend on is saved, added or removed."""
        states = []
        for folder in ("problems", "solutions", "classes"):
            for path in (self.course.root / folder).rglob("[!.]*.*"):
                # An editor may replace the file at this very moment.
                with suppress(FileNotFoundError):
                    states.append((path, (found := path.stat()).st_mtime_ns, found.st_size))
        return str(hash(frozenset(states)))

    def releases(self, stamp: str) -> dict[str, Release]:
        """Each problem as an assignment of its own, by a label."""
        if stamp != self._releases[0]:
            self._releases = stamp, self._load()
        return self._releases[1]

    def _load(self) -> dict[str, Release]:
        if self.target in self.course.problems() or self.target not in self.course.assignments():
            return {self.target: release_of(load_problem(self.course, self.target))}
        whole = load_assignment(self.course, self.target)
        return {
            slot.key + f".{number}" * (len(slot.editions) > 1): release_of(whole.problem(edition), whole.yaml)
            for slot in whole.slots
            for number, edition in enumerate(slot.editions, 1)
        }

    def sandbox(self, release: Release) -> Sandbox:
        """The author's own code is trusted, but it runs apart so that an endless loop is survived."""
        settings = release.settings.limits, release.settings.packages, release.settings.forbidden
        if not self._sandbox or self._sandbox[0] != settings:
            self.close()
            self._sandbox = settings, self.enter_context(open_sandbox(release, True, ()))
        return self._sandbox[1]


def _statement(shown: Sample) -> dict[str, Any]:
    return {"html": Markup(question_html(shown.question, shown.course))}


def _solution(shown: Sample) -> dict[str, Any]:
    parts = [part_feedback(task, None) for task in shown.question.tasks]
    # Not `solution=True`, which keeps an author's error from students.
    worked = [
        part._replace(solution=task.worked_solution, key=task.part.key_text(task))
        for part, task in zip(parts, shown.question.tasks)
    ]
    return {"parts": [Markup(part_html(part, shown.course)) for part in worked]}


def _mistakes(shown: Sample) -> dict[str, Any]:
    tasks = shown.question.tasks
    return {"mistakes": [(task, one, task.part.source(task, one)) for task in tasks for one in task.mistakes]}


def _stub(shown: Sample) -> dict[str, Any]:
    return {"stub": script(shown.release, shown.variant, [shown.question], course=shown.course)}


VIEWS: dict[str, tuple[str, Callable[[Sample], dict[str, Any]]]] = {
    "statement": ("Statement", _statement),
    "solution": ("Worked solution", _solution),
    "mistakes": ("Known mistakes", _mistakes),
    "stub": ("Stub", _stub),
}


def _feedback(bench: Workbench, shown: Sample, code: str) -> dict[str, Any]:
    job = Job({f"{shown.release.name}.py": code.encode()}, [shown.variant], ignore_header=True)
    result = Grader(shown.release, {}, bench.sandbox(shown.release)).grade(job)
    judged = [(task, result.parts[task.name]) for task in shown.question.tasks if task.name in result.parts]
    return {"result": result, "feedback": [(part_feedback(task, part), part) for task, part in judged]}


def _excerpt(course: Course, message: str) -> list[tuple[int, str, bool]]:
    """The lines around the place that an error names, each with its number and whether it is the one."""
    if not (place := _PLACE.search(message)):
        return []
    path = next((root / place[1] for root in course.roots if (root / place[1]).is_file()), None)
    lines, at = read_text(path).split("\n") if path else [], int(place[2])
    return [(number, line, number == at) for number, line in enumerate(lines, 1) if abs(number - at) <= CONTEXT_LINES]


def _fill(bench: Workbench, values: dict[str, Any]) -> Sample:
    """Adds to `values` step by step, so that the page can show all that came before a fault."""
    releases = bench.releases(values["stamp"])
    label = request.args.get("problem", "")
    label = label if label in releases else next(iter(releases))
    release = releases[label]
    problem = release.problem(release.slots[0].editions[0])
    titles = {label: next(iter(one.editions.values())).id for label, one in releases.items()}
    values.update(problems=titles, label=label, problem=problem)
    drawn = sample(problem, values["number"])
    shown = Sample(bench.course, release, sample_variant(drawn, values["number"]), drawn.question)
    tasks = drawn.question.tasks
    values.update(blank="\n\n".join(task.part.stub(task) for task in tasks), question=drawn.question)
    values.update(params={name: tasks[0].render(f"<< {name} >>") for name in drawn.question.params})
    values.update(VIEWS[values["view"]][1](shown))
    values.update(key="\n\n".join(task.part.source(task) for task in tasks))
    values.update(
        faults=question_faults(drawn.question, {task.name for task in drawn.question.tasks if task.part.exhaustive})
    )
    return shown


def preview_app(bench: Workbench) -> Flask:
    app = make_app()
    app.add_url_rule("/-/stamp", "stamp", lambda: Response(bench.stamp(), mimetype="text/plain"))

    @app.route("/", methods=["GET", "POST"])
    def home() -> Response:
        view = request.args.get("view", "")
        values: dict[str, Any] = {
            "target": bench.target,
            "stamp": bench.stamp(),
            "number": max(request.args.get("variant", 1, type=int), 1),
            "views": {name: title for name, (title, _) in VIEWS.items()},
            "view": view if view in VIEWS else "statement",
        }
        try:
            with time_limit():
                shown = _fill(bench, values)
            if code := request.form.get("answer", "").strip():
                values.update(_feedback(bench, shown, code))
        except Exception as error:
            # Whatever an author's file brings about, the page must live to see the next save.
            message = str(error) if isinstance(error, PacgradeError) else f"{type(error).__name__}: {error}"
            values.update(error=message, excerpt=_excerpt(bench.course, message))
        return page("preview.html", **values)

    return app
