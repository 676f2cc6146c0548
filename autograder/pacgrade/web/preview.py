"""The preview: a problem as its files stand now, on the variants that `verify` numbers."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Response, request
from markupsafe import Markup

from ..authoring.workbench import Sample, Workbench, excerpt
from ..course.loader import ALONE
from ..errors import cause_of
from ..feedback.page import part_feedback, part_html
from ..grading.judge import time_limit
from ..kit.handout import question_html
from ..kit.stub import script
from ..release.checking import question_faults, sample, sample_variant
from .guard import local_app
from .site import page, prepare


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
    result = bench.grade(shown, code)
    judged = [(task, result.parts[task.name]) for task in shown.question.tasks if task.name in result.parts]
    return {"result": result, "feedback": [(part_feedback(task, part), part) for task, part in judged]}


def _fill(bench: Workbench, values: dict[str, Any]) -> Sample:
    """Adds to `values` step by step, so that the page can show all that came before a fault."""
    releases = bench.releases(values["stamp"])
    label = request.args.get("problem", "")
    label = label if label in releases else next(iter(releases))
    release = releases[label]
    problem = release.problem(ALONE)
    titles = {label: next(iter(one.editions.values())).id for label, one in releases.items()}
    values.update(problems=titles, label=label, problem=problem)
    drawn = sample(problem, values["number"])
    shown = Sample(bench.course, release, sample_variant(drawn, values["number"]), drawn.question)
    tasks = drawn.question.tasks
    values.update(blank="\n\n".join(task.part.stub(task) for task in tasks), question=drawn.question)
    values.update(params={name: tasks[0].render(f"<< {name} >>") for name in drawn.question.params})
    values.update(VIEWS[values["view"]][1](shown))
    values.update(key="\n\n".join(task.part.source(task) for task in tasks))
    faults = question_faults(drawn.question, {task.name for task in tasks if task.part.exhaustive})
    values["faults"] = [(fault, excerpt(bench.course, fault)) for fault in faults]
    return shown


def preview_app(bench: Workbench) -> Flask:
    app = local_app()
    prepare(app)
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
            if request.method == "POST":
                values.update(_feedback(bench, shown, request.form.get("answer", "").strip() or values["blank"]))
        except Exception as error:
            # Whatever an author's file brings about, the page must live to see the next save.
            message = cause_of(error)
            values.update(error=True, faults=[(message, excerpt(bench.course, message)), *values.get("faults", ())])
        return page("preview.html", **values)

    return app
