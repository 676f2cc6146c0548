import datetime

import openpyxl
import pytest

from lms_helpers import CLASS, LMS
from pacgrade.course import tables
from pacgrade.course.roster import read_roster
from pacgrade.errors import PacgradeError

PEOPLE = [("007", "Zoë Müller", "z@example.edu"), ("AB12", "Wei Chen", "w@example.edu")]
CLEAN = "id,name,email\n007,Zoë Müller,z@example.edu\nAB12,Wei Chen,w@example.edu\n"


def people(path):
    return [(entry.id, entry.name, entry.email) for entry in read_roster(path).entries]


def saved(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def workbook(tmp_path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book, tmp_path / "roster.xlsx"


@pytest.mark.parametrize(
    "name, platform, left_out",
    [
        ("canvas_gradebook.csv", "canvas", "Test Student"),
        ("gradescope_roster.csv", "", "Priya Raman"),
        ("moodle_participants.csv", "", "Priya Raman"),
        ("moodle_worksheet.csv", "moodle", ""),
    ],
)
def test_each_platform_gives_the_same_six_students(name, platform, left_out):
    roster = read_roster(LMS / name)
    assert sorted(entry.id for entry in roster.entries) == sorted(CLASS)
    assert {entry.id: entry.name for entry in roster.entries}["00412876"] == "José Álvarez"
    assert roster.platform == platform
    assert len(roster.left_out) == bool(left_out) and left_out in "".join(roster.left_out)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(",", " , "),
        "STAT 101, autumn\nEmail,prof@example.edu\n\n" + CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("id,name,email", "Student ID,FULL NAME,E-mail address"),
        CLEAN.replace("007", '"=""007"""').replace("ë", "e\u0308"),
        CLEAN + "id,name,email\nab12,Wei Chen,w@example.edu\nTotal,2,\n",
        'email,Surname,First name,id,notes\nz@example.edu,Müller,Zoë,007\nw@example.edu,Chen,Wei,AB12,"a,\nb"',
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    assert people(saved(tmp_path, text)) == PEOPLE


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    rows = [["Class list"], [], ["ID", "Name", "Email"], [7, *PEOPLE[0][1:], "a note"], PEOPLE[1], [20731145.0, "X"]]
    book, path = workbook(tmp_path, [["Read me"]], rows)
    book.worksheets[1]["A4"].number_format = "000"
    book.save(path)
    assert people(path) == [*PEOPLE, ("20731145", "X", "")]


@pytest.mark.parametrize(
    "sheets, cause",
    [
        ([[["id", "name"], [datetime.date(2027, 3, 4), "X"]]], "line 2: a spreadsheet has turned an id"),
        ([[["id", "name"], ["a", "X"]], [["id", "name"], ["b", "Y"]]], "both look like the table"),
    ],
)
def test_an_unclear_workbook_is_refused(tmp_path, sheets, cause):
    book, path = workbook(tmp_path, *sheets)
    book.save(path)
    with pytest.raises(PacgradeError, match=cause):
        read_roster(path)


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "no header row"),
        ("id,name,email\n", "lists no students"),
        ("name,section\nWei Chen,1\n", "names identify nobody"),
        ("007,Zoë,z@example.edu\n", "no header row"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b"PK\3\4 and no more", "cannot be read as an .xlsx"),
        (CLEAN + "ab12,Someone Else,s@example.edu\n", "lines 3 and 4 have the same id"),
        (CLEAN + ",No Id,n@example.edu\n", "line 4: this student has no id"),
        (CLEAN + "2.07E+07,X,x@example.edu\n", "line 4: a spreadsheet has turned"),
        (CLEAN + "c3,Chen, Wei,c@example.edu\n", "line 4: it has more cells"),
        (CLEAN.replace("Zoë", '"Zoë'), "line 2: a quotation mark"),
        (CLEAN + '"a\nb",X,x@example.edu\n', "line break"),
        (CLEAN + "x" * 200 + ",X,x@example.edu\n", "too long"),
        ("id,name,ID\na,b,c\n", "two columns are called"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(PacgradeError, match=cause):
        read_roster(saved(tmp_path, content))


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 5)
    with pytest.raises(PacgradeError, match="limit of 5 rows"):
        read_roster(saved(tmp_path, "id\n" + "".join(f"s{n}\n" for n in range(50))))


def test_odd_ids_and_names_stay_text(tmp_path):
    text = 'id,name,email\n#x,=1+1,\n../x,<b>x,\n1e5,"""""""",\nNA,None,\n'
    assert people(saved(tmp_path, text)) == [
        ("#x", "=1+1", ""),
        ("../x", "<b>x", ""),
        ("1e5", '"""', ""),
        ("NA", "None", ""),
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\tx"])
def test_a_formula_is_made_inert(text):
    assert tables.inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-", "-2.5", "007", "a=b", "O'Connor"])
def test_other_text_is_left_alone(text):
    assert tables.inert(text) == text
