"""Markdown with LaTeX, as HTML and as plain text. Raw HTML in it stays text.

Students' texts differ mostly in their numbers, so each is rendered with marks in place of those, once for the class.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import count
from typing import TYPE_CHECKING

from ..course.images import ADDRESS, image_at
from . import maths
from .plain_maths import plain_formula, spelt_out

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.renderer import RendererHTML
    from markdown_it.token import Token

WIDTH = 98

_MARK = "73915"
_MARKED = re.compile(rf"{_MARK}(\d{{4}})")
# The first group is digits whose value or length changes the layout: list items, x^2, \frac12, entities.
_NUMBER = re.compile(
    r"(^[-*+> ]*[\d.]+[.)](?!\S)|(?:[\^_}#%]|frac|binom|sqrt) *[\d. ]+|[A-Za-z]\d+)|\d+(?:\.\d+)?", re.M
)
# Browsers would break a line between a formula and its bracket or comma.
_PUNCTUATED = re.compile(r"(\(?)<math>.*?</math>([).,;:?]*)")
_VERBATIM_OR_TAG = re.compile(r"(\\.|(`+).*?\2|\$\$.*?\$\$|\$.*?\$)|<(?=[A-Za-z/!?])", re.S)
_VERBATIM_OR_BRACKETED = re.compile(
    r"\\\((?P<inline>.{1,1000}?)\\\)|\\\[(?P<display>.{1,2000}?)\\\]"
    r"|\\begin\{(?P<environment>(?:equation|align|eqnarray|gather|multline)\*?)\}.{1,2000}?\\end\{(?P=environment)\}"
    r"|\\.|(?P<ticks>`+).*?(?P=ticks)|\$\$.*?\$\$|\$.*?\$",
    re.S,
)
_TABLE = re.compile(r"^[^|\n]*\|.*\n(?=.*\|)(?P<rule>[ >|]*:?-[-:| ]*)$(\n *[^ \n].*)*", re.M)
_BLANK_HEADER = re.compile(r"<th\b[^>]*>\s*</th>")
_SPAN = re.compile(r"`[^`]+`|(?<!\\)\$[^$]+\$")
_BAR = re.compile(r"(?<!\\)\|")
# From `_blocks` to `plain`: the ends of a block, its prefix, a table's row and a cell, and a space that never wraps.
_BLOCK, _PREFIX, _ROW, _CELL, _TIE = "\x1c", "\x1d", "\x1e", "\x1f", "\x01"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """A name or title with nothing that breaks a line or steers a terminal."""
    return " ".join(_CONTROL.sub(" ", text).split())


def literal(text: str) -> str:
    """Markdown that shows this one line as it is."""
    return re.sub(r"[\\`*_$\[\]<>&#|~!]", lambda found: f"&#{ord(found[0])};", one_line(text))


def html(markdown: str) -> str:
    """Pictures go in last, so that no cache holds a copy for each student."""
    return ADDRESS.sub(lambda found: image.uri if (image := image_at(found[0])) else found[0], _bare_html(markdown))


@lru_cache(maxsize=4096)
def _bare_html(markdown: str) -> str:
    return _by_shape(_html, markdown)


@lru_cache(maxsize=4096)
def plain(markdown: str) -> str:
    """Wrapped lines with formulas spelt out, for a comment or a terminal."""
    blocks = (block.split(_PREFIX) for block in _by_shape(_blocks, markdown).split(_BLOCK) if block)
    return "\n".join(line.rstrip() for block in blocks for line in _laid_out(*block)).replace(_TIE, " ").strip("\n")


def without_tags(markdown: str) -> str:
    """For a renderer that would obey raw HTML, as Jupyter's does."""
    markdown = _with_dollars(markdown)
    return _VERBATIM_OR_TAG.sub(lambda found: found[1] or "&lt;", markdown) if "<" in markdown else markdown


def _with_dollars(markdown: str) -> str:
    """LaTeX's other brackets for a formula. Square ones with no sign of maths in them are Markdown's escapes."""

    def dollars(found: re.Match[str]) -> str:
        if found["environment"]:
            return f"$${found[0]}$$"
        if found["inline"]:
            return f"${found['inline'].strip()}$"
        return f"$${found['display']}$$" if re.search(r"[\\^_=]", found["display"] or "") else found[0]

    return _VERBATIM_OR_BRACKETED.sub(dollars, markdown) if re.search(r"\\(?:[(\[]|begin)", markdown) else markdown


def _cell_count(row: str) -> int:
    return len(_BAR.findall(row.strip(" >").removeprefix("|").removesuffix("|"))) + 1


def _with_whole_cells(table: re.Match[str]) -> str:
    """A table splits its rows at each bar, even inside a formula or code, and takes the backslash off any other."""

    def protected(span: str, splits: bool) -> str:
        is_norm = span.startswith("$") and span.count("\\|") % 2 == 0
        span = span.replace("\\|", "\\\\|") if is_norm else span
        return _BAR.sub(r"\\|", span) if splits else span

    def whole(row: str) -> str:
        splits = _cell_count(row) > _cell_count(table["rule"])
        return _SPAN.sub(lambda span: protected(span[0], splits), row)

    return "\n".join(map(whole, table[0].split("\n")))


def _prepared(markdown: str) -> str:
    markdown = _with_dollars(_CONTROL.sub("", markdown))
    return _TABLE.sub(_with_whole_cells, markdown) if "|" in markdown else markdown


def math_faults(markdown: str) -> list[str]:
    """A sentence for each formula that will not render."""
    return _faults(markdown) if _faults(_shape(markdown)[0]) else []


@lru_cache(maxsize=4096)
def _faults(markdown: str) -> list[str]:
    faults = []
    for token in (child for block in parsed(markdown) for child in block.children or [block]):
        if token.type.startswith("math") and (fault := maths.parse(token.content).fault):
            faults.append(f"The formula ${one_line(token.content)}$ does not render: {fault}.")
        elif token.type == "text" and (stray := re.search(r"\\[A-Za-z]{2,}|\$\S*[\\^_]", token.content)):
            faults.append(f"{stray[0]} is outside any formula; is a $ missing near {token.content[:60]!r}?")
    for table in _TABLE.finditer(_prepared(markdown)):
        long = (row for row in table[0].split("\n") if _cell_count(row) > _cell_count(table["rule"]))
        faults += [f"The row {row[:60]!r} has more cells than its table, so its last is lost." for row in long]
    return faults


def _by_shape(render: Callable[[str], str], markdown: str) -> str:
    shape, numbers = _shape(markdown)
    pieces = _pieces(render, shape, len(numbers)) if numbers and _MARK not in markdown else None
    if pieces is None:
        return render(markdown)
    return "".join([numbers[piece] if isinstance(piece, int) else piece for piece in pieces])


@lru_cache(maxsize=256)
def _shape(markdown: str) -> tuple[str, list[str]]:
    numbers: list[str] = []

    def mark(found: re.Match[str]) -> str:
        if found[1] or len(numbers) > 9999:
            return found[0]
        numbers.append(found[0])
        return f"{_MARK}{len(numbers) - 1:04}"

    return _NUMBER.sub(mark, markdown), numbers


@lru_cache(maxsize=4096)
def _pieces(render: Callable[[str], str], shape: str, marks: int) -> list[str | int] | None:
    """Rendered text alternating with the places of numbers; None unless every mark came through whole."""
    pieces = _MARKED.split(render(shape))
    if set(map(int, pieces[1::2])) != set(range(marks)):
        return None
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(_: object, tokens: Sequence["Token"], index: int, *rest: object) -> str:
        if tokens[index].type == "math_inline":
            return maths.mathml(tokens[index].content)
        return f'<span class="scroll">{maths.mathml(tokens[index].content, display=True)}</span>'

    def image(_: object, tokens: Sequence["Token"], index: int, *rest: object) -> str:
        """A page loads nothing from elsewhere, so an image that is not embedded becomes a link."""
        source, alt = escape(str(tokens[index].attrs["src"])), escape(tokens[index].content)
        embedded = source.startswith("data:") or ADDRESS.fullmatch(source)
        return f'<img src="{source}" alt="{alt}">' if embedded else f'<a href="{source}">{alt}</a>'

    def header(renderer: "RendererHTML", tokens: Sequence["Token"], index: int, *rest: object) -> str:
        """MathML gives a cell no accessible name, so a header that is only a formula is also spelt out."""
        content = tokens[index + 1].children or []
        opening = f'<th scope="col"{renderer.renderAttrs(tokens[index])}>'
        if {token.type for token in content if token.content.strip()} != {"math_inline"}:
            return opening
        name = _inline(content).replace(_TIE, " ")
        return f'{opening}<span role="img" aria-label="{escape(name)}"></span>'

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, formula)
    parser.add_render_rule("image", image)
    parser.add_render_rule("th_open", header)
    return parser


@lru_cache(maxsize=256)
def parsed(markdown: str) -> list["Token"]:
    return _parser().parse(_prepared(markdown))


def _html(markdown: str) -> str:
    text = _parser().renderer.render(parsed(markdown), _parser().options, {})
    text = _PUNCTUATED.sub(
        lambda found: f'<span class="tied">{found[0]}</span>' if any(found.groups()) else found[0], text
    )
    # A blank cell, such as a table's corner, heads nothing.
    return _BLANK_HEADER.sub("<td></td>", text)


def _inline(tokens: Sequence["Token"]) -> str:
    text, link = "", ""
    for token in tokens:
        if token.type == "math_inline_double":
            text += f"{_ROW}{_TIE * 4}{plain_formula(token.content)}{_ROW}"
        elif token.type.startswith("math"):
            formula = plain_formula(token.content)
            text += formula.replace(" ", _TIE) if len(formula) < WIDTH // 2 else formula
        elif token.type == "code_inline":
            text += f"`{token.content.replace(' ', _TIE)}`"
        elif token.type == "image":
            text += f"[Picture, in the handout{': ' * bool(token.content)}{_inline(token.children or [])}]"
        elif token.type == "link_open":
            link = str(token.attrs["href"])
        elif token.type == "link_close":
            text += f" ({link})"
        else:
            text += " " if token.type.endswith("break") else _CONTROL.sub(" ", spelt_out(token.content))
    return text.replace("\n", " ")


def _blocks(markdown: str) -> str:
    """Each block as its layout, its first line's prefix and its text, not yet wrapped."""
    blocks: list[tuple[str, str, str]] = []
    lists: list[Iterator[int] | None] = []
    bullet = ""
    rows: list[list[str]] | None = None
    for token in parsed(markdown):
        indent = "   " * len(lists)
        if token.level == 0 and token.nesting >= 0:
            blocks.append(("verbatim", "", ""))
        if token.type.endswith("list_open"):
            lists.append(count(int(token.attrs.get("start", 1))) if token.type.startswith("ordered") else None)
        elif token.type.endswith("list_close"):
            lists.pop()
        elif token.type == "list_item_open":
            bullet = indent[3:] + (f"{next(lists[-1])}. " if lists[-1] else " - ")
        elif token.type == "table_open":
            rows = []
        elif token.type == "tr_open" and rows is not None:
            rows.append([])
        elif token.type == "table_close":
            blocks.append(("table", indent + "  ", _ROW.join(map(_CELL.join, rows or []))))
            rows = None
        elif token.type == "inline" and rows:
            # A displayed formula has lines of its own, which here would end the row.
            rows[-1].append(_inline(token.children or []).replace(_ROW + _TIE * 4, "").replace(_ROW, ""))
        elif token.type == "inline":
            blocks.append(("wrapped", bullet or indent, _inline(token.children or [])))
            bullet = ""
        elif token.type == "math_block":
            blocks.append(("wrapped", indent + "    ", plain_formula(token.content).replace("\n", " ")))
        elif token.type in ("fence", "code_block"):
            blocks.append(("verbatim", indent + "    ", token.content.rstrip("\n")))
    return _BLOCK.join(map(_PREFIX.join, blocks))


def _laid_out(layout: str, prefix: str, text: str) -> list[str]:
    if layout == "verbatim":
        return [prefix + line for line in text.split("\n")]
    if layout == "table":
        rows = [row.split(_CELL) for row in text.split(_ROW)]
        widths = [max(map(len, column)) for column in zip(*rows)]
        rows.insert(1, ["-" * width for width in widths])
        return [prefix + "  ".join(map(str.ljust, row, widths)) for row in rows]
    lines = re.findall(rf"(?m)\S.{{0,{max(WIDTH - len(prefix), 20) - 1}}}(?= |$)|\S+", text.replace(_ROW, "\n"))
    return [(" " * len(prefix) if number else prefix) + line for number, line in enumerate(lines)]
