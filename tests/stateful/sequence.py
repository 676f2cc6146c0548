"""A random run of real commands on a made-up course, with the model told the same things."""

import io
import json
import os
import re
import zipfile
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from datetime import timedelta
from functools import cache, lru_cache
from itertools import count
from random import Random
from unittest import mock
from zoneinfo import ZoneInfo

import typer.main

from helpers import Classroom
from pacgrade.cli import build_app
from pacgrade.course.release import Release
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import load_release
from pacgrade.platforms.export import export
from pacgrade.sandbox import Sandbox
from stateful.model import DUE, ESSAY, MAX_DAYS, NUMBERS, PERCENT_PER_DAY, Model, Upload

NUMBER = """title: Add
params: {{a: {{integer: [100000, 999999]}}}}
prompt: Take a = << a >>.
parts: {{n: {{kind: integer, points: {points}, prompt: Its triple.}}}}
"""
SOLUTION = '''from pacgrade import mistake
def n(a):
    """WORKED-SOLUTION"""
    return 3 * a + {offset}
@mistake(of=n, hint="TELLING-HINT")
def slip(a):
    return 3 * a + 7
'''
SLIP = 7
ALIASES = ["x@example.edu", "y@example.edu"]
STEPS = {}


def step(weight, repeatable=True):
    """A step updates the model, and returns the commands that should do the same, or None if it cannot be taken."""

    def register(function):
        STEPS[function] = (weight, repeatable)
        return function

    return register


@cache
def command_line():
    return typer.main.get_command(build_app())


@contextmanager
def quick_commands():
    """Leaves out what takes most of the time and decides no grade here.

    One sandbox is shared, a stored release is parsed once, autograder.zip is empty, and no notice names edited files.
    """
    start, from_stored = os.getcwd(), Release.from_stored
    parsed = lru_cache(8)(lambda text: from_stored(json.loads(text)))
    with ExitStack() as stack:
        stack.callback(os.chdir, start)
        stack.enter_context(mock.patch.dict(os.environ))
        stack.enter_context(mock.patch("pacgrade.platforms.autograder_zip.build_zip", return_value=b""))
        stack.enter_context(mock.patch("pacgrade.release.revise.edited_files", lambda *_: []))
        stack.enter_context(mock.patch.object(Release, "from_stored", lambda data: parsed(json.dumps(data))))
        shared = cache(lambda limits: stack.enter_context(Sandbox(limits)))
        stack.enter_context(
            mock.patch("pacgrade.grading.grader.Sandbox", lambda limits, **_: nullcontext(shared(limits)))
        )
        yield


class Sequence:
    def __init__(self, folder, seed):
        self.folder, self.random, self.history, self.ticks = folder, Random(seed), [], count()
        self.model = Model(self.random.random() < 0.7, DUE - timedelta(days=2), ["ann", "bo", "cy"])
        self.room = Classroom(folder / "course")
        self.book = self.room.book()
        self.edited_points, self.edited_offset = 2, 0
        self.issues, self.params, self.downloads, self.packets = dict.fromkeys(NUMBERS, 0), {}, [], []
        self.write_problems()
        essay = "title: Why\nparts: {why: {kind: written, points: 4, prompt: Why.}}"
        self.room.problem("why", essay, "def why(): return {'Gives a reason': 4}")
        late = f"late: {{percent_per_day: {PERCENT_PER_DAY}, max_days: {MAX_DAYS}}}\n" * self.model.late_policy
        self.room.write(
            "problems/assignments/hw.yaml",
            f"title: Work\ntimezone: America/New_York\ndue: {DUE:%Y-%m-%d %H:%M}\n{late}spares: 0\n"
            "problems: {q1: first, q2: second, q3: why}\n",
        )
        self.run("release", "hw", "--roster", self.room.roster(*self.model.students))

    def write_problems(self):
        solution = SOLUTION.format(offset=self.edited_offset)
        self.room.problem("first", NUMBER.format(points=self.edited_points), solution)
        self.room.problem("second", NUMBER.format(points=3), solution)

    def tick(self):
        now = self.model.now + timedelta(microseconds=next(self.ticks))
        os.environ["PACGRADE_NOW"] = now.replace(tzinfo=ZoneInfo("America/New_York")).isoformat()

    def run(self, *arguments, cwd=None, may_refuse=False):
        os.chdir(cwd or self.room.root)
        self.tick()
        output, notices = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
        with redirect_stdout(output), redirect_stderr(notices):
            try:
                command_line().main(list(map(str, arguments)), "pacgrade", standalone_mode=False)
            except PacgradeError:
                if not may_refuse:
                    raise
        output.flush()
        return output.buffer.getvalue()

    def take_steps(self, steps):
        """Returns how often each step was taken."""
        taken, weights = [], [weight for weight, _ in STEPS.values()]
        while len(taken) < steps:
            (function,) = self.random.choices(list(STEPS), weights)
            if (commands := function(self)) is None:
                continue
            taken.append(function.__name__)
            self.history.append(f"{self.model.now} {function.__name__}: {commands}")
            for command in commands:
                self.run(*command)
            exported = self.check_grades()
            if commands and STEPS[function][1]:
                for command in commands:
                    self.run(*command, may_refuse=True)
                assert self.check_grades() == exported, "repeating the step changed something"
        return taken

    def check_grades(self):
        """As `export --to json` gives them, over a connection that stays open."""
        self.tick()
        rows = json.loads(export(self.room.course, self.book, load_release(self.book, "hw"), "json").content)
        found = {row["student"]: (row["status"], row["score"] and round(row["score"], 4)) for row in rows}
        expected = {student: self.model.grade(student) for student in self.model.students}
        assert found == expected, f"pacgrade has {found}, and the model {expected}"
        assert {row["max_score"] for row in rows} == {self.model.out_of}
        return rows

    def read_kits(self):
        """Students keep every kit that they were sent."""
        for student in self.model.students:
            for part, a in zip(NUMBERS, re.findall(r"Take a = (\d+)", self.room.stub("hw", student)), strict=True):
                assert self.params.setdefault((student, part, self.issues[part]), int(a)) == int(a)

    def student(self):
        return self.random.choice(self.model.students)

    def marked_part(self):
        """A part that can take a mark now, with its student."""
        student, part = self.student(), self.random.choice([*NUMBERS, ESSAY, ESSAY])
        free = self.model.counting(student) and student not in self.model.totals and part not in self.model.adjusted
        return (student, part) if free else None

    def some_time(self):
        """Often within a minute of the end of a day, where an error shows."""
        minutes = self.random.choice([-29, -1, 0, 1, 31, self.random.randrange(4 * 60, 20 * 60)])
        return DUE + timedelta(days=self.random.randrange(6), minutes=minutes)

    def new_path(self, name):
        return self.folder / f"{len(self.history)}-{name}"

    @step(6)
    def clock_moves(self):
        if not self.model.now < (time := self.some_time()) < self.model.now + timedelta(days=2, hours=12):
            return None
        self.model.now = time
        return []

    @step(0.3)
    def late_add(self):
        if "di" in self.model.students:
            return None
        self.model.students.append("di")
        return [("release", "hw", "--roster", self.room.roster("di"))]

    @step(3)
    def edit(self):
        self.edited_points, self.edited_offset = self.random.choice([2, 6]), self.random.choice([0, 1])
        self.write_problems()
        return []

    def _accepted(self, *options):
        self.model.points["q1_n"], self.model.offset = self.edited_points, self.edited_offset
        return [("release", "hw", *options), ("grade", "hw")]

    @step(1)
    def accept(self):
        return self._accepted("--accept")

    @step(1, repeatable=False)  # each reissue is meant to draw afresh
    def reissue(self):
        if self.edited_points != self.model.points["q1_n"]:
            return None
        self.read_kits()
        part, retire = self.random.choice(NUMBERS), self.random.random() < 0.3
        self.issues[part] += 1
        self.model.valid_issues[part] = [*self.model.valid_issues[part] * (not retire), self.issues[part]]
        return self._accepted("--reissue", part[:2], *["--retire"] * retire)

    @step(7)
    def upload(self):
        self.read_kits()
        student = self.student()
        alias = dict(zip(self.model.students, ALIASES)).get(student)
        folder = alias if alias and self.random.random() < 0.3 else student
        essay = self.random.choice(["", "Because.", "Because."])
        lines, answers = [self.room.stub("hw", student).splitlines()[0], f"# step {len(self.history)}"], {}
        for part in NUMBERS:
            issue = self.random.choice([issue for *whose, issue in self.params if whose == [student, part]])
            answers[part] = issue, self.random.choice([self.model.offset, self.model.offset, 0, 1, SLIP])
            lines.append(f"{part} = {3 * self.params[student, part, issue] + answers[part][1]}")
        path = self.new_path("download")
        self.room.write(path / folder / "hw.py", "\n".join([*lines, f"{ESSAY} = {essay!r}" * bool(essay), ""]))
        self.downloads.append((path, Upload(folder, answers, essay)))
        self.model.take_in(self.downloads[-1][1])
        return [("grade", "hw", path)]

    @step(4)
    def import_again(self):
        if not self.downloads:
            return None
        path, upload = self.random.choice(self.downloads)
        self.model.take_in(upload)
        return [("grade", "hw", path)]

    @step(14)
    def mark(self):
        if not (target := self.marked_part()):
            return None
        if target in self.model.marks and self.random.random() < 0.4:
            del self.model.marks[target]
            return [("mark", "hw", *target, "--undo")]
        self.model.marks[target] = share = self.random.choice([0, 0.25, 0.5, 1])
        return [("mark", "hw", *target, "--score", share * self.model.points[target[1]])]

    @step(5)
    def set_total(self):
        student = self.student()
        if student in self.model.totals and self.random.random() < 0.8:
            del self.model.totals[student]
            return [("mark", "hw", student, "--undo")]
        if self.random.random() < 0.7:
            return None
        self.model.totals[student] = self.model.out_of / 2, self.model.terms, bool(self.model.counting(student))
        return [("mark", "hw", student, "--score", self.model.out_of / 2)]

    @step(4)
    def drop_or_give(self):
        part, how = self.random.choice(list(self.model.points)), self.random.choice(["drop", "give"])
        if part in self.model.adjusted and self.random.random() < 0.8:
            return [(self.model.adjusted.pop(part), "hw", part, "--undo")]
        if self.model.adjusted.keys() - {part}:
            return None
        self.model.adjusted[part] = how
        return [(how, "hw", part)]

    @step(4)
    def extend(self):
        student = self.student()
        if self.model.extensions.pop(student, None):
            return [("extend", "hw", student, "--undo")]
        self.model.extensions[student] = until = DUE + timedelta(days=self.random.choice([1, 2, 4]))
        return [("extend", "hw", student, f"{until:%Y-%m-%d %H:%M}")]

    @step(8)
    def give_time(self):
        student, time = self.student(), self.some_time()
        if not (upload := self.model.counting(student)) or time > self.model.now:
            return None
        upload.at = time
        return [("submitted", "hw", student, f"{time:%Y-%m-%d %H:%M}")]

    @step(4)
    def excuse(self):
        student = self.student()
        if student not in self.model.excused and self.random.random() < 0.8:
            return None
        self.model.excused ^= {student}
        return [("excuse", "hw", student, *["--undo"] * (student not in self.model.excused))]

    @step(4)
    def link(self):
        student, alias = self.random.choice(list(zip(self.model.students, ALIASES)))
        if self.model.aliases.pop(alias, None):
            return [("link", student, alias, "--undo")]
        self.model.aliases[alias] = student
        return [("link", student, alias)]

    @step(1.5)
    def write_packet(self):
        folder = self.new_path("packet")
        self.run("packet", "hw", "ta", "-o", folder)
        zipfile.ZipFile(folder / "hw-ta.zip").extractall(folder)
        root, marks = next(folder.rglob(".pacgrade")).parent, {}
        for target in filter(None, {self.marked_part(): None for _ in range(2)}):
            before = self.model.marks.get(target)
            share = self.random.choice([share for share in (0, 0.25, 0.5, 1) if share != before])
            self.run("mark", "hw", *target, "--score", share * self.model.points[target[1]], cwd=root)
            marks[target] = share
        self.packets.append((root, marks))
        return []

    @step(3)
    def merge(self):
        if not self.packets:
            return None
        root, marks = self.random.choice(self.packets)
        self.model.marks |= marks
        marks.clear()  # a decision is applied once
        return [("merge", root, "--keep", "theirs")]

    @step(1)
    def publish(self):
        if self.model.published:
            self.model.published = None
            return [("publish", "hw", "--undo")]
        if self.model.now < DUE:
            return None
        self.model.published = self.model.now
        return [("publish", "hw", "--anyway")]

    @step(2)
    def send_feedback(self):
        pages = zipfile.ZipFile(io.BytesIO(self.run("export", "hw", "--to", "feedback")))
        for student in filter(self.model.counting, self.model.students):
            page, level = pages.read(f"{student}.html").decode(), self.model.level(student)
            assert ("WORKED-SOLUTION" in page) == (level == "solutions"), f"{student} should see {level}"
            assert level != "public" or not re.search("TELLING-HINT|Not correct|Correct", page), f"{student} saw early"
            self.model.saw_verdicts |= {student} if level != "public" else set()
            self.model.keys_are_out |= level == "solutions"
        return [("export", "hw", "--to", "feedback")]

    @step(0.5)
    def back_up_and_restore(self):
        self.read_kits()
        self.run("backup", backup := self.new_path("backup.zip"))
        self.run("restore", backup, restored := self.new_path("course"))
        self.book.close()
        self.room = Classroom(restored)
        self.book = self.room.book()
        return [("release", "hw")]


def run_sequence(folder, seed, steps):
    """Returns the names of the steps taken. A disagreement is raised with the steps that led to it."""
    sequence = Sequence(folder, seed)
    try:
        return sequence.take_steps(steps)
    except Exception as error:
        raise AssertionError("\n".join([f"Seed {seed}:", *sequence.history, repr(error)])) from error
    finally:
        sequence.book.close()
