"""How long the real `pacgrade review` and `pacgrade preview` take to answer, over loopback."""

import html
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from harness import BIN, ENVIRONMENT

from pacgrade.course.folder import Course
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.marks import WHOLE, set_mark
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.store import Gradebook

REPEATS = 5


class Visitor:
    def __init__(self, address: str) -> None:
        self.address, self.text = address, ""
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.seconds(address)

    def seconds(self, path: str, form: dict[str, str] | None = None) -> float:
        """A redirect is followed, and counts."""
        data = urlencode({"csrf": self.first('name="csrf" value="(.*?)"'), **form}).encode() if form else None
        start = time.perf_counter()
        with self._opener.open(urljoin(self.address, path), data) as response:
            self.text, self.address = response.read().decode(), response.url
        return time.perf_counter() - start

    def first(self, pattern: str) -> str:
        found = re.search(pattern, self.text)
        return html.unescape(found[1]) if found else ""


@contextmanager
def _visiting(course: Path, *arguments: str) -> Iterator[Visitor]:
    command = [str(BIN / "pacgrade"), *arguments, "--no-browser"]
    with subprocess.Popen(command, cwd=course, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Visitor(server.stdout.readline().split()[1])
        finally:
            server.terminate()


def _median(step: Callable[[int], float]) -> float:
    return statistics.median(map(step, range(REPEATS)))


def page_seconds(course: Path, assignment: str) -> dict[str, float]:
    """The median of a few requests for each page. It saves some marks and removes them again."""
    with Gradebook.open(Course(course)) as book, _visiting(course, "review", assignment) as visitor:
        release, root = load_release(book, assignment), f"/{assignment}"
        graded = [grade for grade in class_grades(book, release) if grade.parts][-REPEATS:]
        part = next(iter(release.part_points))

        def student(index: int) -> str:
            return f"{root}/student?{urlencode({'id': graded[index].student})}"

        def after_comment(index: int) -> float:
            visitor.seconds(student(index))
            form = {"form": "mark", "comment": "Timed.", "seen": visitor.first('name="seen" value="(.*?)"')}
            # The answer to a save is the student's page again, so this is the first page after the write.
            return visitor.seconds(student(index), form)

        def table_after_write(index: int) -> float:
            set_mark(book, release, graded[index].student, WHOLE, None)
            return visitor.seconds(f"{root}/")

        paths = {
            "class table": f"{root}/",
            "search": f"{root}/?q=student+12",
            "filter and sort": f"{root}/?part={part}&verdict=correct&sort=name&page=2",
            "held queue": f"{root}/held",
            "marking overview": f"{root}/mark",
        }
        times = {name: _median(lambda _, path=path: visitor.seconds(path)) for name, path in paths.items()}
        marking = visitor.first(r'href="([^"]*/mark/\w+)">Mark<')
        times["student"] = _median(lambda index: visitor.seconds(student(index)))
        times["upload"] = _median(lambda index: visitor.seconds(f"{root}/upload/{graded[index].attempt.id}"))
        times["paper"] = _median(lambda index: visitor.seconds(f"{root}/paper?code={graded[index].variant}"))
        times["saving a comment, and the page after"] = _median(after_comment)
        times["class table after a write"] = _median(table_after_write)
        if marking:
            visitor.seconds(marking)
            times["marking"] = _median(lambda _: visitor.seconds(visitor.address))
            marked = []

            def mark(_: int) -> float:
                marked.append(visitor.first(r'<bdi class="muted">(.*?)<'))
                return visitor.seconds(visitor.address, {"score": "0", "seen": visitor.first('"seen" value="(.*?)"')})

            times["saving a mark, and the next answer"] = _median(mark)
            for who in marked:
                set_mark(book, release, who, marking.rpartition("/")[2], None)
        return times


def preview_seconds(course: Path, problem: str) -> dict[str, float]:
    """The median of a few requests for each step, each on a new variant."""
    with _visiting(course, "preview", problem) as visitor:
        times = {
            view: _median(lambda index, view=view: visitor.seconds(f"/?view={view}&variant={index + 2}"))
            for view in ("statement", "solution", "mistakes", "stub")
        }
        key = {"answer": visitor.first(r'data-fill="([^"]*)">Fill in the key')}
        times["grading a typed answer"] = _median(lambda _: visitor.seconds(visitor.address, key))
        # The preview watches every file in this folder, so a save here makes it read the problem again.
        saved = course / "problems" / "benchmark.txt"

        def after_save(index: int) -> float:
            saved.write_text("." * index)
            return visitor.seconds("/")

        times["reloading after a save"] = _median(after_save)
        saved.unlink()
        return times
