"""Stand-ins for the platforms' importers, written from their documented rules. They share no code with pacgrade."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass, field
from datetime import timezone

from dateutil import parser


@dataclass
class Canvas:
    """One published assignment in a course's gradebook."""

    assignment: int
    students: set  # Canvas's user ids
    points: float
    groups: list = field(default_factory=list)  # sets of students who are not graded individually
    deductions: dict = field(default_factory=dict)  # what its own late policy takes
    grades: dict = field(default_factory=dict)

    def upload(self, content):
        header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        assert {len(row) for row in rows[:2]} == {len(header)}, "the separator cannot be guessed"
        section = header.index("Section")
        logins = ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"]
        assert header[:2] == ["Student", "ID"]
        assert header[2:section] in ([], ["SIS Login ID"], logins[:2], logins[:3], logins)
        kept = [title for title in header if not re.search("(Current|Final) (Score|Points|Grade)", title)]
        (column,) = (header.index(title) for title in kept if title.endswith(f"({self.assignment})"))
        for row in rows:
            if row[0].strip() == "Points Possible":
                self.points = self._number(row[column])
                continue
            assert row[1] in self.students
            for student in next((group for group in self.groups if row[1] in group), [row[1]]):
                if row[column].upper() in ("", "EX"):
                    self.grades[student] = row[column].upper() or None
                else:
                    self.grades[student] = self._number(row[column]) - self.deductions.get(student, 0)
        return self.grades

    @staticmethod
    def _number(text):
        *whole, last = re.split("[.,]", text)
        return float(f"{''.join(whole)}.{last}" if whole else last)


def php_csv(text):
    """Inside quotation marks, PHP lets a backslash protect the next character, and keeps both."""
    cell = re.compile(r'(?:"((?:\\.|""|[^"\\])*)"?)?([^,\r\n]*)(,|\r?\n|\Z)', re.DOTALL)
    rows, row, at = [], [], 0
    while at < len(text):
        found = cell.match(text, at)
        row.append(re.sub(r'(\\.)|""', lambda pair: pair[1] or '"', found[1] or "") + found[2])
        at = found.end()
        if found[3] != ",":
            rows, row = [*rows, row], []
    return rows


@dataclass
class Moodle:
    """One assignment on Moodle 4.4. Students are known by their participant numbers."""

    participants: set
    maximum: float = 100
    groups: dict | None = None  # in a team assignment, the members by each group's id
    site_zone: object = timezone.utc
    modified: dict = field(default_factory=dict)
    grades: dict = field(default_factory=dict)
    comments: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)

    def upload_worksheet(self, content, allow_newer=False):
        header, *rows = php_csv(content.decode("utf-8-sig"))
        assert all(len(row) == len(header) for row in rows), "the file is refused"
        for row in (dict(zip(header, row)) for row in rows):
            student, written = int(row["Identifier"][len("Participant ") :]), row["Last modified (grade)"]
            known = parser.parse("1970-01-01" if written == "-" else written)
            known = known if known.tzinfo else known.replace(tzinfo=self.site_zone)
            is_stale = student in self.modified and (self.modified[student] - known).total_seconds() > 60
            if student in self.participants and (allow_newer or not is_stale):
                if row["Grade"] and 0 <= float(row["Grade"]) <= self.maximum:
                    self.grades[student] = float(row["Grade"])
                if "Feedback comments" in row:
                    self.comments[student] = row["Feedback comments"]
        return self.grades

    def upload_zip(self, path, at):
        """A folder's number is a group's in a team assignment, and a participant's otherwise."""
        receivers = {number: [number] for number in self.participants} if self.groups is None else self.groups
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, number, kind, plugin, *_ = name.split("/")[0].split("_")
                assert (kind, plugin) == ("assignsubmission", "file")
                for student in receivers.get(int(number), ()):
                    self.files.setdefault(student, []).append(archive.read(name))
                    self.modified[student] = at
        return self.files


_VISIBILITIES = {"visible", "hidden", "after_due_date", "after_published"}
_FORMATS = {"text", "html", "simple_format", "md", "ansi"}
_SHARED_KEYS = {"score", "output", "output_format", "visibility", "extra_data"}
_TOP_KEYS = {"execution_time", "test_output_format", "test_name_format", "stdout_visibility", "tests", "leaderboard"}
_TEST_KEYS = {"max_score", "status", "name", "name_format", "number", "tags"}


def gradescope_score(results):
    """The score that Gradescope takes from a results.json, which must keep to its specification."""
    json.dumps(results, allow_nan=False)
    tests = results.get("tests", [])
    for record, own_keys in [(results, _TOP_KEYS), *((test, _TEST_KEYS) for test in tests)]:
        assert record.keys() <= _SHARED_KEYS | own_keys
        for key, value in record.items():
            assert value in _VISIBILITIES if key.endswith("visibility") else True
            assert value in _FORMATS if key.endswith("format") else True
            assert type(value) in (int, float) if key.endswith("score") else True
        assert record.get("status", "passed") in ("passed", "failed")
    assert "score" in results or any("score" in test for test in tests)
    return results.get("score", sum(test.get("score", 0) for test in tests))
