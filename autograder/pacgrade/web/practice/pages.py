"""The pages: topics, a problem, and what its buttons ask for."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, cast

from flask import Blueprint, Flask, Response, abort, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...errors import PacgradeError
from ...practice.progress import CLEAN_ROUNDS, GAVE_UP, Record, Round, suggestion
from ...practice.shelf import Shelved
from ...runtime.answers import Plain
from ..answering import equip, texts_from
from ..site import page
from .worker import PracticeRequest

log = logging.getLogger("pacgrade.practice")


class Host(Protocol):
    """Where the pages run. All of it is for the person who made the request."""

    layout: str  # the template that the pages extend

    def offered(self, only: str | None = None) -> Sequence[Shelved]: ...

    def records(self, only: str | None = None) -> Mapping[str, Record]: ...

    def changing(self, id: str) -> AbstractContextManager[Record]:
        """The problem's record, which is saved when the block ends."""

    def seed(self, id: str, round: int) -> str: ...

    def run(self, order: PracticeRequest) -> Plain: ...


def add_practice(pages: Blueprint, host: Host) -> None:
    """`pages` is called "practice", and already decides who gets in."""
    views = _Views(host)
    pages.record_once(lambda state: _equip(cast(Flask, state.app)))
    pages.add_url_rule("/", "home", views.home)
    pages.add_url_rule("/next", "next", views.next)
    pages.add_url_rule("/problem/<path:id>", "problem", views.problem)
    pages.add_url_rule("/again/<path:id>", "again", views.again, methods=["POST"])
    pages.add_url_rule("/<any(read, check, prove):action>/<path:id>", "ask", views.ask, methods=["POST"])
    pages.add_url_rule("/<any(judge, solution):action>/<path:id>", "answer", views.answer, methods=["POST"])


def _equip(app: Flask) -> None:
    equip(app)
    app.register_blueprint(Blueprint("practice_files", __name__, "static", "/-/practice", "templates"))
    app.jinja_env.globals["CLEAN_ROUNDS"] = CLEAN_ROUNDS


def _round(record: Record) -> Round:
    """The one that the form was made for."""
    number = request.form.get("round", type=int)
    if not (found := next((round for round in (record.round, record.coming) if round.number == number), None)):
        raise PacgradeError("You have moved on to new numbers in another tab. Reload this page.")
    return found


class _Views:
    def __init__(self, host: Host) -> None:
        self._host = host

    def _open(self, id: str) -> tuple[Shelved, Record]:
        # The same words whether it is unlisted or withheld, since the latter would tell what an exam holds.
        if not (found := self._host.offered(id)):
            abort(404, "That problem is not on offer for practice.")
        return found[0], self._host.records(id).get(id) or Record()

    def home(self) -> Response:
        problems, records = self._host.offered(), self._host.records()
        topics: dict[str, list[Shelved]] = {}
        for problem in problems:
            topics.setdefault(problem.topic, []).append(problem)
        shown = [(topic, listed, suggestion(listed, records)) for topic, listed in topics.items()]
        values: dict[str, Plain] = {"topics": shown, "records": records, "suggested": suggestion(problems, records)}
        mastered = {id for id, record in records.items() if record.is_mastered}
        return page("practice/home.html", layout=self._host.layout, mastered=mastered, **values)

    def next(self) -> ResponseReturnValue:
        problem = suggestion(self._host.offered(), self._host.records(), request.args.get("after", ""))
        return redirect(url_for(".problem", id=problem.id) if problem else url_for(".home"))

    def problem(self, id: str) -> Response:
        problem, record = self._open(id)
        seed = self._host.seed(id, record.coming.number)
        form = self._host.run(PracticeRequest("form", problem, seed))
        values = {"problem": problem, "form": form, "record": record, "round": record.coming}
        return page("practice/problem.html", layout=self._host.layout, **values)

    def again(self, id: str) -> ResponseReturnValue:
        self._open(id)
        with self._host.changing(id) as record:
            record.round = Round(number=_round(record).number + 1)
        return redirect(url_for(".problem", id=id), 303)

    def _run(self, action: str, id: str, texts: Mapping[str, str]) -> Plain:
        problem, record = self._open(id)
        seed = self._host.seed(id, _round(record).number)
        return self._host.run(PracticeRequest(action, problem, seed, request.form.get("part", ""), texts))

    def ask(self, action: str, id: str) -> Response:
        typed = {request.form.get("part", ""): request.form.get("text", "")}
        return jsonify(self._run(action, id, typed if action == "read" else texts_from(request.form)))

    def answer(self, action: str, id: str) -> Response:
        texts = texts_from(request.form)
        feedback, result, parts = self._run(action, id, texts)
        if result and result.detail:
            log.error("%s could not be judged: %s", id, result.detail)
        with self._host.changing(id) as record:
            record.round = _round(record)
            record.round.texts = {name: texts[name] for name in parts if name in texts}
            record.note(feedback.name, result.verdict if result else GAVE_UP, result.mistakes if result else (), parts)
        return jsonify(
            html=render_template("practice/feedback.html", part=feedback),
            progress=render_template("practice/progress.html", record=record, round=record.round),
            over=record.round.is_over,
        )
