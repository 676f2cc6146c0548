"""Practice on the course site, and the page on which staff see how it is going."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from flask import Flask, Response, g

from ...gradebook.practice import class_records, records_of, save_record
from ...practice.offers import Offers
from ...practice.progress import Record, struggles
from ...practice.shelf import Shelved
from ...runtime.answers import Plain
from ...site.state import Site
from ..course_site.sessions import MenuItem, current_book, current_site, pages_for
from ..site import page
from .pages import add_practice
from .worker import PracticeRequest, PracticeWorker

FEW_TRIES = 5  # a part with fewer is not ranked among the hardest
HARDEST = 8


class _Hosted:
    layout = "site/base.html"

    def __init__(self, site: Site) -> None:
        self._site, self._worker = site, PracticeWorker(site.course, trusted=False)

    def offered(self, only: str | None = None) -> list[Shelved]:
        return Offers(self._site.course, current_book()).offered(only)

    def records(self, only: str | None = None) -> dict[str, Record]:
        stored = records_of(current_book(), g.person.id, only)
        return {id: Record.model_validate_json(record) for id, record in stored.items()}

    @contextmanager
    def changing(self, id: str) -> Iterator[Record]:
        with self._site.writing(book := current_book()):
            yield (record := self.records(id).get(id) or Record())
            save_record(book, g.person.id, id, record.model_dump_json())

    def seed(self, id: str, round: int) -> str:
        return self._site.key_for(repr(("practice", g.person.id, id, round)))

    def run(self, order: PracticeRequest) -> Plain:
        # Typing goes on while the student's code runs.
        owner = (g.person.id, "typing") if order.action == "read" else g.person.id
        return self._site.workers.run(owner, "practice", self._worker, order, slow=order.action == "prove")


def _class_page() -> Response:
    offers = Offers(current_site().course, current_book())
    records: dict[str, list[Record]] = {}
    for id, stored in class_records(current_book()):
        records.setdefault(id, []).append(Record.model_validate_json(stored))
    rows = [(*offers.status(id), records.get(id, []), struggles(records.get(id, []))) for id in offers.ids]
    parts = [(problem, part) for problem, _, _, found in rows for part in found if part.misses]
    parts.sort(key=lambda row: (row[1].tries < FEW_TRIES, -row[1].misses / row[1].tries, -row[1].tries))
    return page("practice/class.html", rows=rows, hardest=parts[:HARDEST], offers=offers)


def mount(app: Flask, site: Site) -> None:
    students, staff = pages_for("practice", "student"), pages_for("practice_class", "ta", "instructor")
    add_practice(students, _Hosted(site))
    staff.add_url_rule("/", "home", _class_page)
    app.register_blueprint(students, url_prefix="/practice")
    app.register_blueprint(staff, url_prefix="/manage/practice")
    menu = cast(list[MenuItem], app.jinja_env.globals["site_menu"])
    menu += [
        MenuItem("Practice", "practice.home", ("student",)),
        MenuItem("Practice", "practice_class.home", ("ta", "instructor")),
    ]
