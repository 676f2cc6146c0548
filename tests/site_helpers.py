"""The course site of a small made-up class, in this process, with a clock that tests set."""

import io
import re
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from pacgrade.gradebook import people
from pacgrade.gradebook.attempts import attempts_of
from pacgrade.gradebook.drafts import awaiting_grades
from pacgrade.gradebook.grades import grade_of
from pacgrade.site.running import BACKGROUND
from pacgrade.site.state import Site
from pacgrade.site.workers import SECONDS, Workers
from pacgrade.web.course_site import course_site

CLASS = ADA, BEN = ("ada01", "ben02")
DURING = "10:00:00"
WINDOW = "timezone: UTC\nopens: 2030-01-10 09:00\ndue: 2030-01-10 12:00\n"
ASSIGNMENTS = {
    "hw": "timezone: UTC\ndue: 2030-01-10 23:59\nlate: {percent_per_day: 10, max_days: 1}\n",
    "undated": "",
    "timed": WINDOW + "timed: {minutes: 30}\n",
    "later": "timezone: UTC\nopens: 2030-02-01\ndue: 2030-02-08\n",
    "paper": "exam: {}\n",
}
JSON = {"Accept": "application/json"}


class Browser:
    """Flask's test client, signed in by a link, which sends its form token as a page would."""

    def __init__(self, app, person=None):
        self.client, self.token = app.test_client(), ""
        if person:
            self.token = re.search(r'name="csrf" value="(\w+)"', self.get(f"/link/{person.token}").text)[1]

    def get(self, path, **options):
        return self.client.get(path, follow_redirects=True, **options)

    def post(self, path, fields={}, **options):  # noqa: B006
        return self.client.post(path, data={"csrf": self.token, **fields}, follow_redirects=True, **options)

    def answer(self, name, action="hand-in", headers=None, **texts):
        return self.post(
            f"/a/{name}/{action}", {f"answer:{part}": text for part, text in texts.items()}, headers=headers
        )

    def upload(self, path, files):
        sent = [(io.BytesIO(text.encode() if isinstance(text, str) else text), name) for name, text in files.items()]
        return self.post(path, {"files": sent})


class Running:
    def __init__(self, room, site, app, book):
        self.room, self.site, self.app, self.book, self.work = room, site, app, book, app.extensions["work"]

    def student(self, id):
        people.linked_students(self.book)
        return Browser(self.app, people.student_person(self.book, id))

    def staff(self, name, role):
        return Browser(self.app, people.set_staff(self.book, name, role))

    def release(self, name):
        return self.site.release(self.book, name)

    def settle(self):
        """Does what the background loops would, and waits for it."""
        self.work.collect(self.book)
        while waiting := awaiting_grades(self.book):
            name, student = waiting[0]
            if not (ticket := self.work.runner.grade(self.book, self.release(name), student, BACKGROUND)):
                break
            ticket.future.result(300)
            ticket.tried.wait(300)

    def grade(self, name, student):
        self.settle()
        return grade_of(self.book, self.release(name), student)

    def right(self, name, student):
        """Texts that earn all six points of the problem `sums`, worked out here."""
        a, b = (int(self.room.params(name, student)[key]) for key in "ab")
        return {
            "q1_total": str(a + b),
            "q1_share": f"{a}/{a + b}",
            "q1_line": f"def q1_line(x):\n    return {a} * x + {b}",
        }

    def attempts(self, name, student):
        return attempts_of(self.book, name, student)


class Here:
    """Stands in for a pool of processes, which take a second each to start. Student code is confined all the same."""

    turn = threading.Lock()

    def __init__(self):
        self.opened, self.stack = {}, ExitStack()

    def run(self, key, worker, item):
        with self.turn:
            if key not in self.opened:
                self.opened[key] = self.stack.enter_context(replace(worker, seconds=600, niceness=0)())
            return self.opened[key](item)

    def close(self):
        with self.turn:
            self.stack.close()


@contextmanager
def running(room, address="http://127.0.0.1:8000", cluster=None):
    with Site(room.course, address, 1, cluster) as site, room.book() as book, room.book() as staff_book:
        if not cluster:
            site.workers.close()
            site.workers = Workers({lane: Here() for lane in SECONDS}, dict.fromkeys(SECONDS, 1))
        app = course_site(site, staff_book)
        app.testing = True
        yield Running(room, site, app, book)
