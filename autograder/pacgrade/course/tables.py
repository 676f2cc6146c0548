"""CSV and xlsx tables as people save them, and CSV that a spreadsheet opens safely."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Sequence
from datetime import date, time
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PacgradeError
from ..zips import open_zip

MAX_BYTES = 50_000_000
MAX_XLSX_BYTES = 200_000_000  # once expanded
MAX_ROWS = 200_000
MAX_COLUMNS = 2000
MAX_TITLE_ROWS = 30

_SEPARATORS = ",;\t|"
_END = "end of the table"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_PLAIN_NUMBER_OR_DASH = re.compile(r"-|[-+]?\d+(\.\d+)?")


class DateCell(str):
    """A cell that a workbook holds as a date or time, in ISO form. Whoever typed it may have meant 3/4."""


class PercentCell(str):
    """A number that a workbook shows as a percent, so 0.85 for 85%."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    as_saved: Sequence[str] = ()  # a CSV row before it was tidied


class Table(NamedTuple):
    """Every row is as wide as the header. Cells have no surrounding space, and empty rows are gone."""

    path: Path
    header: list[str]
    rows: list[Row]
    titles: Sequence[str] = ()  # the lines above the header

    def column(self, *keys: str) -> int | None:
        """The column with the first of these `column_key`s that the header has."""
        have = list(map(column_key, self.header))
        for key in keys:
            if have.count(key) > 1:
                raise PacgradeError(f"{self.path}: two columns are called '{self.header[have.index(key)]}'. Keep one.")
            if key in have:
                return have.index(key)
        return None

    def fault(self, row: Row, cause: str) -> PacgradeError:
        return PacgradeError(f"{self.path}, line {row.line}: {cause}")


@lru_cache(maxsize=MAX_COLUMNS)
def column_key(title: str) -> str:
    """'E-mail address' and 'EMAIL_ADDRESS' are one column."""
    return "".join(filter(str.isalnum, title.casefold()))


def read_table(path: Path, expected: Collection[str], advice: str) -> Table:
    """The header is the row with the most `expected` column keys; `advice` says what it should look like."""
    if not path.is_file():
        raise PacgradeError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise PacgradeError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    data = path.read_bytes()
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise PacgradeError(f"{path}: save it as .xlsx or as CSV UTF-8.")
    rows = _workbook_rows(path, data, expected) if data.startswith(b"PK\3\4") else _csv_rows(path, data, expected)
    if len(rows) > MAX_ROWS:
        raise PacgradeError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    known, start = _find_header(rows, expected)
    if not known:
        raise PacgradeError(f"{path} has no header row that pacgrade knows. {advice}")
    table = Table(path, rows[start].cells, [], [" ".join(row.cells) for row in rows[:start]])
    width = len(table.header)
    if width > MAX_COLUMNS:
        raise PacgradeError(f"{path} has more than the limit of {MAX_COLUMNS:,} columns.")
    for row in rows[start + 1 :]:
        if any(row.cells[width:]):
            raise table.fault(row, "it has more cells than the header. Put quotes around text that holds a separator.")
        cells = (row.cells + [""] * width)[:width]
        if any(cells) and cells != table.header:
            table.rows.append(row._replace(cells=cells))
    return table


def _find_header(rows: Iterable[Row], expected: Collection[str]) -> tuple[int, int]:
    """How many expected columns the best row has, and its index."""
    counts = [len({*map(column_key, row.cells)}.intersection(expected)) for row in islice(rows, MAX_TITLE_ROWS)]
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def _tidy(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFC", text.translate(_INVISIBLE))).strip()


def _csv_rows(path: Path, data: bytes, expected: Collection[str]) -> list[Row]:
    try:
        # A quote that is never closed swallows the added last line, which gives it away.
        text = f"{data.decode('utf-8-sig')}\n{_END}"
    except UnicodeDecodeError:
        raise PacgradeError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from None

    def split(separator: str) -> Iterable[Row]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        line = 1
        for cells in reader:
            if any(cells):
                yield Row(line, list(map(_tidy, cells)), cells)
            line = reader.line_num + 1

    try:
        best = max(_SEPARATORS, key=lambda separator: _find_header(split(separator), expected)[0])
        *rows, last = islice(split(best), MAX_ROWS + 2)
    except csv.Error as error:
        raise PacgradeError(f"{path} cannot be read as CSV: {error}.") from None
    if last.cells != [_END] and len(rows) <= MAX_ROWS:
        raise PacgradeError(f"{path}, line {last.line}: a quotation mark is opened and never closed.")
    return rows


def _workbook_rows(path: Path, data: bytes, expected: Collection[str]) -> list[Row]:
    import openpyxl

    try:
        if sum(member.file_size for member in open_zip(data, "it").infolist()) > MAX_XLSX_BYTES:
            raise ValueError(f"it expands past the limit of {MAX_XLSX_BYTES:,} bytes")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {
                sheet.title: list(islice(_sheet_rows(sheet), MAX_ROWS + 1))
                for sheet in workbook.worksheets
                if sheet.sheet_state == "visible"
            }
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise PacgradeError(f"{path} cannot be read as an .xlsx workbook: {str(error).rstrip('.')}.") from None
    known = {title: _find_header(rows, expected)[0] for title, rows in sheets.items()}
    best = [title for title, count in known.items() if count and count == max(known.values())]
    if len(best) > 1:
        raise PacgradeError(f"{path}: the sheets '{best[0]}' and '{best[1]}' both look like the table. Keep one.")
    rows = sheets[best[0]] if best else []
    # A workbook has no separators to misplace, so a note beside the table is only an unnamed column.
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _sheet_rows(sheet: Any) -> Iterable[Row]:
    sheet.reset_dimensions()  # some programs state the size wrongly
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells = list(map(_cell_text, row[: MAX_COLUMNS + 1]))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date | time):
        return DateCell(value.isoformat())
    if type(value) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or ""):
        return PercentCell(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # the leading zeros that the sheet shows
    return "" if value is None else _tidy(str(value))


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky and not _PLAIN_NUMBER_OR_DASH.fullmatch(text) else text


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Cells go out as they are, so pass users' text through `inert`."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def for_excel(text: str) -> bytes:
    """Without a byte-order mark, Excel reads CSV in the system's own encoding. ASCII needs none."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
