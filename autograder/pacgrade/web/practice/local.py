"""Practice on a student's own machine. What they have mastered is kept in one folder, a file for each problem."""

import mimetypes
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from flask import Blueprint, Flask, Response, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from ...course.drawing import keyed
from ...course.folder import Course
from ...errors import PacgradeError
from ...files import folder_name, write_whole
from ...practice.progress import Record
from ...practice.shelf import Shelved, named
from ...runtime.answers import Plain
from ..guard import local_app
from ..site import page, prepare
from .pages import add_practice
from .worker import PracticeRequest, PracticeWorker


class _Local:
    layout = "base.html"

    def __init__(
        self, paths: Mapping[str, Path], folder: Path, work: Callable[[PracticeRequest, float | None], Plain]
    ) -> None:
        self._paths, self._folder, self._work = paths, folder, work
        if not (folder / "seed").is_file():
            write_whole(folder / "seed", secrets.token_hex(16))
        self._secret = (folder / "seed").read_bytes()

    def _file(self, id: str) -> Path:
        return self._folder / f"{folder_name(id)}.json"

    def offered(self, only: str | None = None) -> list[Shelved]:
        return [Shelved.read(id, path) for id, path in self._paths.items() if only in (None, id) and path.is_file()]

    def records(self, only: str | None = None) -> dict[str, Record]:
        found = {}
        for id in [only] if only else self._paths:
            # A damaged file costs one problem's progress, which is not worth stopping for.
            with suppress(FileNotFoundError, ValidationError):
                found[id] = Record.model_validate_json(self._file(id).read_bytes())
        return found

    @contextmanager
    def changing(self, id: str) -> Iterator[Record]:
        yield (record := self.records(id).get(id) or Record())
        write_whole(self._file(id), record.model_dump_json())

    def seed(self, id: str, round: int) -> str:
        return keyed(self._secret, id, round)

    def run(self, order: PracticeRequest) -> Plain:
        return self._work(order, None)


def _refusal(error: Exception) -> Response:
    status, message = (error.code or 500, error.description) if isinstance(error, HTTPException) else (400, str(error))
    if request.accept_mimetypes.best != "application/json":
        return page("error.html", status, message=message)
    response = jsonify(message=message)
    response.status_code = status
    return response


@contextmanager
def practice_app(course: Course, names: Sequence[str], folder: Path) -> Iterator[Flask]:
    """`names` are problems or folders of them; with none, all are offered."""
    # Windows' registry may call scripts plain text, and browsers then refuse to run them.
    mimetypes.add_type("text/javascript", ".js")
    known = course.problems()
    paths = {id: known[id] for id in (named(names, known) if names else sorted(known))}
    with PracticeWorker(course, trusted=True)() as work:
        app, pages = local_app(), Blueprint("practice", __name__)
        prepare(pages)
        for kind in (HTTPException, PacgradeError):
            pages.register_error_handler(kind, _refusal)
        add_practice(pages, _Local(paths, folder, work))
        app.register_blueprint(pages)
        yield app
