"""The version of format 1 kept no record of what it wrote, so its exports are known by their exact layout."""

import csv
import io
import json
import re

from ..course.tables import csv_text
from ..runtime.answers import Invalid
from ..zips import members_of, open_zip

_HEADER = re.compile(
    r"(student,name,email,section,status,score,raw_score,penalty,max_score,.*flags,comment"
    r"|Student,ID,SIS User ID,SIS Login ID,Section,[^\r]*\r\n    Points Possible,,,,,[\d.]*"
    r"|Identifier,.*\bGrade,.*Last modified \(grade\)(,Feedback comments)?)\r\n"
)
_RECORD = ["student", "status", "score", "raw_score", "penalty", "max_score", "flags", "parts"]
_PAGE = re.compile(r'<!DOCTYPE html>\n<html lang="en">\n.*<meta name="robots" content="noindex">.*</html>\s*', re.S)


def is_format_1_output(content: bytes) -> bool:
    try:
        if content.startswith(b"PK"):
            with open_zip(content, "it") as archive:
                return all(re.fullmatch(r"[^/]+\.html", path) for path, _ in members_of(archive))
        text = content.decode()
        if text.startswith(("[", "{")):
            return _is_json_export(text)
        if _HEADER.match(text):
            rows = list(csv.reader(io.StringIO(text, newline="")))
            return csv_text(rows) == text and len({*map(len, rows)}) == 1
        return bool(_PAGE.fullmatch(text))
    except (Invalid, ValueError, LookupError, TypeError, RecursionError, csv.Error):
        return False


def _is_json_export(text: str) -> bool:
    data = json.loads(text)
    if isinstance(data, dict):
        are_results = all(results["extra_data"]["student"] == student for student, results in data.items())
        return are_results and text == json.dumps(data, ensure_ascii=False) + "\n"
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in data)
    return all(list(record) == _RECORD for record in data) and text == f"[\n{lines}\n]\n"
