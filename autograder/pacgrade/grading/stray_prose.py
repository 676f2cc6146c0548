"""Prose that a student added outside any answer: in comments, stray strings or a notebook's issued cells.

It is looked for only when a written part is blank. Nothing here compiles the code, which may well not be Python."""

import keyword
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..course.images import ADDRESS
from ..course.release import Release
from ..course.variant import Variant
from ..kit.stub import opening, question_cells, script_of
from ..render.pages import BUILT_IN
from ..render.question import assignment_view
from ..runtime.answers import Invalid
from ..runtime.header import find_headers
from ..runtime.programs import MAX_LINES, read_program
from .archives import Files
from .attachments import Attachment, mentioned, of_questions
from .notebook_work import LAST_WORDS, WORDS_ELSEWHERE, cells_of
from .upload import from_the_kit

WORDS_BESIDE = 3  # that make a comment an answer, where it stands by the part or names it
MAX_PASSAGES = 40

_START = "start"  # the kit's opening cell
_LABEL = re.compile(r"(.*?)(?:, cell (\d+))?, lines? (\d+)(?:-(\d+))?")
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    |(?P<string>"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:\\.|[^"\n])*"?|(?<![^\Wrfb])'(?:\\.|[^'\n])*'?)
    |[^#"'\n]+|.""",
    re.VERBOSE | re.DOTALL,
)
_HEADING = re.compile(r"#[#% ]+([\w\\]+)(?:\. .{0,200})? \(\d[^()]{0,40}points?\)\s*$")
_OPENING = re.compile(r"Variant:\W+[A-Z0-9]{8}\b")
_SETS = re.compile(r"\s*(?:def +(\w+)|(\w+) *(?:: *\w+ *)?\+?=(?!=))")
_ONLY_TEXT = re.compile(r'\s*(?:\w+ *(?:: *\w+ *)?\+?=|return|pass|\.\.\.)?(?:[rf]{0,2}"|[\s()\[\],+\\])*', re.I)
_CODE = re.compile(r"(def|class|for|while|if|elif|with) .*:$|(import|from|return|assert) |[\w.]+\(.*\)$|[\w.]+ *= ")
_PICTURE = re.compile(rf"<img [^<>]*>|data:image/[\w.+-]+;base64,[\w+/=]+|{ADDRESS.pattern}|&lt;")
_WORD = re.compile(r"\(?[^\W\d_][^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)]*")


class _Line(NamedTuple):
    """A line, with those that its strings run over."""

    first: int
    last: int
    comment: str = ""
    strings: str = ""
    code: str = ""  # with a quotation mark for each string

    @property
    def sets(self) -> str:
        found = _SETS.match(self.code)
        return (found[1] or found[2]) if found else ""

    @property
    def is_comment(self) -> bool:
        return bool(self.comment and not self.code.strip())

    @property
    def unquoted(self) -> str:
        return self.code.rpartition("=")[2] if _reads_as_prose(self.code) else ""

    @property
    def text(self) -> str:
        return f"{self.unquoted} {self.strings} {self.comment}"


def _reads_as_prose(code: str) -> bool:
    """Python never has two names in a row, and here are three."""
    run = 0
    for word in code.split():
        if not keyword.iskeyword(word):
            run = run + 1 if _WORD.fullmatch(word) and not (run == 0 and word[-1] in ",:") else 0
        if run == 3:
            return True
        run *= word[-1] not in ",:"
    return False


def _lines(source: str) -> Iterator[_Line]:
    first = last = 1
    found: dict[str, list[str]] = {"comment": [], "string": [], "code": []}
    for token in _TOKEN.finditer(source + "\n"):
        if token[0] != "\n":
            found[token.lastgroup or "code"].append(token[0])
            found["code"] += ['"'] * (token.lastgroup == "string")
            last += token[0].count("\n")
        if token[0] == "\n" or token.end() > len(source):
            strings = " ".join(string.strip("\"'") for string in found["string"])
            yield _Line(first, last, "".join(found["comment"]), strings, "".join(found["code"]))
            first = last = last + 1
            found = {name: [] for name in found}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _PICTURE.sub(" ", text).lower())


def _runs(words: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(size)))


def _blocks(lines: Iterable[_Line]) -> Iterator[list[_Line]]:
    """Each run of comments, which a heading also starts, and each other line alone."""
    run: list[_Line] = []
    for line in lines:
        if run and not (line.is_comment and run[-1].is_comment and not _HEADING.match(line.comment)):
            yield run
            run = []
        run.append(line)
    yield from [run] if run else ()


def _heads(block: Sequence[_Line]) -> str:
    """The name of the issued cell that this is, if it is one."""
    if heading := _HEADING.match(block[0].comment):
        return heading[1].replace("\\", "") if block[0].is_comment else ""
    return _START if any(_OPENING.search(line.comment) for line in block[:6]) else ""


class _Issued:
    """The text of a student's kit, as script and as notebook. Formatters rewrap it, so it is known by its words."""

    def __init__(self, release: Release, variant: Variant, answers: Iterable[str]) -> None:
        view = assignment_view(release, variant)
        script = script_of(BUILT_IN, view)
        cells = [opening(BUILT_IN, view, "notebook.md")]
        cells += [cell for question in view.questions for cell in question_cells(question, {})]
        texts = [(cell.name, "\n".join([cell.heading, *cell.paragraphs])) for cell in cells]
        words = _words("\n".join([script, *(text for _, text in texts), *answers]))
        self._runs = {run for size in (1, 2, 3) for run in _runs(words, size)}
        texts += [(_heads(block), " ".join(line.comment for line in block)) for block in _blocks(_lines(script))]
        self._cells = [(name, text) for name, text in texts if name]
        self.names = {name for name, _ in self._cells}

    def is_whole(self, name: str, block: Iterable[_Line]) -> bool:
        """If not, the cell may have been reworded since this kit was issued."""
        found = Counter(word for line in block for word in _words(line.comment))
        return any(Counter(_words(text)) <= found for other, text in self._cells if other == name)

    def added(self, line: str) -> str:
        """What is new in a line: nothing, all of it, or the words that were typed into an issued one."""
        words = _words(line)
        size = min(3, len(words))
        old = {at + i for at, run in enumerate(_runs(words, size)) if run in self._runs for i in range(size)}
        if len(old) < min(6, len(words)):
            return line
        return " ".join(word for at, word in enumerate(words) if at not in old)


class _Finder:
    def __init__(self, release: Release, issued: _Issued, blank: Collection[str]) -> None:
        self._issued, self._blank, self._parts = issued, blank, release.part_points
        self._beside = ""  # the part or question whose heading or answer came last, with no other code since

    def passages(self, source: str, is_code: bool) -> Iterator[tuple[int, int, Collection[str]]]:
        """Of a script or a cell: the first and last line of each, and the parts that it is meant for."""
        if not is_code:
            yield from self._in_markdown(source)
            return
        prose: list[_Line] = []
        for block in _blocks(_lines(source)):
            line, name = block[0], _heads(block)
            if name in self._issued.names:
                yield from self._passage(prose, [self._beside])
                yield from self._in_issued(name, block, WORDS_BESIDE)
                prose = []
            elif line.sets not in self._parts and (line.unquoted or _ONLY_TEXT.fullmatch(line.code)):
                prose += block if line.text.strip() else []
            else:
                explains_code = prose and prose[-1].is_comment and prose[-1].last + 1 == line.first
                yield from self._passage(prose, [line.sets, "" if explains_code else self._beside])
                prose, self._beside = [], line.sets
                if line.sets in self._blank:
                    yield from self._passage(block, [line.sets], 1 if line.strings.strip() else WORDS_BESIDE)
                else:
                    yield from self._passage([line._replace(strings="") if line.sets in self._parts else line], [])
        yield from self._passage(prose, [self._beside])

    def _in_markdown(self, source: str) -> Iterator[tuple[int, int, Collection[str]]]:
        """`written_cells` finds the student's own cells, and what follows a written part's last words."""
        lines = "".join(source.partition(LAST_WORDS)[:2]).split("\n", MAX_LINES)
        block = [_Line(number, number, line) for number, line in enumerate(lines, 1)]
        if (name := _heads(block)) in self._issued.names:
            yield from self._in_issued(name, block, 1)

    def _in_issued(self, name: str, block: Sequence[_Line], least: int) -> Iterator[tuple[int, int, Collection[str]]]:
        self._beside = name
        for passage in self._passage(block, [name], least if name in self._blank else WORDS_BESIDE):
            if self._issued.is_whole(name, block):
                yield passage
            elif name in self._blank:
                yield from self._passage(block, [name], WORDS_ELSEWHERE)

    def _passage(
        self, lines: Iterable[_Line], beside: Collection[str], least: int = WORDS_BESIDE
    ) -> Iterator[tuple[int, int, Collection[str]]]:
        """These lines, if enough in them is new."""
        new = [(line, self._issued.added(row).lstrip("# \t")) for line in lines for row in line.text.split("\n")]
        if not (new := [(line, row) for line, row in new if row.strip() and not _is_code(row)]):
            return
        text = " ".join([new[0][0].sets, *(row for _, row in new)])
        opens = next(iter(_words(text)), "")
        about = {*beside, *mentioned(self._blank, text), *of_questions(self._blank, beside)} & {*self._blank}
        is_labelled = opens in ("proof", "explanation") or (
            bool(of_questions(self._blank, [opens])) and not mentioned(self._parts, text)
        )
        words = [word for _, row in new if not row.lower().startswith(("todo", "fixme")) for word in row.split()]
        is_long = sum(bool(_WORD.fullmatch(word)) for word in text.split()) >= WORDS_ELSEWHERE
        if is_long or ((about or is_labelled) and sum(any(map(str.isalnum, word)) for word in words) >= least):
            yield new[0][0].first, new[-1][0].last, about


def _is_code(comment: str) -> bool:
    return bool(_CODE.match(comment.strip())) and not (_reads_as_prose(comment) or re.search(r"[$\\^]", comment))


def _sources(path: str, data: bytes) -> list[tuple[int, str, bool]]:
    """Each cell's number, its text, and whether it is code. A script is cell 0."""
    with suppress(Invalid):  # grading reports a file that it needs and cannot read
        program = read_program(path.rpartition("/")[2], data)
        if not program.notebook:
            return [(0, program.cells[0], True)]
        return [(number, source, is_code) for number, (source, is_code, _) in enumerate(cells_of(data), 1)]
    return []


def _cut(source: str, first: int, last: int) -> bytes:
    lines = source.split("\n", last)[first - 1 : last]
    return "\n".join(re.sub(r"^\s*#+ ?", "", line) for line in lines).encode(errors="replace")


def stray_prose(
    release: Release, variant: Variant, files: Files, graded: str, blank: Collection[str], answers: Iterable[str]
) -> list[Attachment]:
    """`blank` are the written parts that have no text, and `answers` the texts of the others."""
    issued, given, found = _Issued(release, variant, answers), release.data_files().values(), []
    for path, data in sorted(files.items()):
        is_own = path.lower().endswith((".py", ".ipynb")) and not from_the_kit(path) and data not in given
        sources = _sources(path, data) if is_own or path == graded else []
        if any(header.assignment != release.name for _, source, _ in sources for header in find_headers(source)):
            sources = sources if path == graded else []
        finder = _Finder(release, issued, blank)
        for cell, source, is_code in sources:
            for first, last, about in islice(finder.passages(source, is_code), MAX_PASSAGES * 5):
                lines = f"lines {first}-{last}" if last > first else f"line {first}"
                label = f"{path}, cell {cell}, {lines}" if cell else f"{path}, {lines}"
                found.append(Attachment(label, "text", _cut(source, first, last), about))
    return sorted(found, key=lambda one: not one.about)[:MAX_PASSAGES]


def passage_at(files: Files, label: str) -> tuple[str, str] | None:
    """The file and the text that `stray_prose` gave this label."""
    if (place := _LABEL.fullmatch(label)) and place[1] in files:
        for cell, source, _ in _sources(place[1], files[place[1]]):
            if cell == int(place[2] or 0):
                return place[1], _cut(source, int(place[3]), int(place[4] or place[3])).decode()
    return None
