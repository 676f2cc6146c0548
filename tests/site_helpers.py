"""The course site of a small made-up class, in this process, with a clock that tests set."""

import io
import re
from contextlib import contextmanager

from pacgrade.gradebook import people
from pacgrade.gradebook.attempts import attempts_of
from pacgrade.gradebook.drafts import awaiting_grades
from pacgrade.gradebook.grades import grade_of
from pacgrade.site.running import BACKGROUND
from pacgrade.site.state import Site
from pacgrade.web.course_site import course_site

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

    def grade(self, name, student):
        self.settle()
        return grade_of(self.book, self.release(name), student)

    def attempts(self, name, student):
        return attempts_of(self.book, name, student)


@contextmanager
def running(room, address="http://127.0.0.1:8000", **options):
    with Site(room.course, address, processes=1, **options) as site, room.book() as book, room.book() as staff_book:
        app = course_site(site, staff_book)
        app.testing = True
        yield Running(room, site, app, book)
