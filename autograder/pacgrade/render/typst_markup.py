"""Markdown and LaTeX to Typst, from the same parse and the same MathML as the HTML pages."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from ..course.images import ADDRESS
from ..errors import AuthorError
from . import markup, maths
from .pictures import svg
from .question import QuestionView
from .typesetting import Markup
from .typst_math import display_equation, inline_equation, string

# Code, or an entry of a table, with more characters than this may wrap.
SHORT = 24


@lru_cache(maxsize=4096)
def typst_markup(markdown: str) -> Markup:
    """Raises AuthorError for what cannot be printed."""
    return Markup(_blocks(Node(markup.parsed(markdown))))


class Drawing(NamedTuple):
    svg: str
    alt: str


def bare_points(text: str) -> str:
    """What `points` in style.typ takes, which adds the last word again."""
    return text.rpartition(" ")[0]


def for_typst(question: QuestionView) -> QuestionView:
    """The view as PDF templates take it, with Typst markup, SVG, and points without that word. It is hashable."""

    def converted(view: Any, *texts: str, **rest: Any) -> Any:
        rest |= {name: typst_markup(getattr(view, name)) for name in texts}
        return view._replace(points=bare_points(view.points), **rest)

    parts = tuple(converted(part, "prompt", "instructions") for part in question.parts)
    pictures = tuple(Drawing(svg(picture), picture["alt"]) for picture in question.pictures)
    return converted(question, "statement", parts=parts, pictures=pictures, files=())


def _convert(node: Node) -> str:
    if node.type not in _NODES:
        raise AuthorError(f"a PDF cannot show Markdown's {node.type.replace('_', ' ')}.")
    return _NODES[node.type](node)


def _blocks(node: Node) -> str:
    return "\n\n".join(map(_convert, node.children))


def _inline(node: Node) -> str:
    return "".join(map(_convert, node.children))


def _breakable(text: str) -> str:
    """Lets a line end inside a word that may be longer than a line, such as a long run of coin flips."""
    return re.sub(r"\S{36,}", lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), text)


def _text(node: Node) -> str:
    """Quotation marks stand outside the strings, where Typst curls them."""
    pieces = re.split("(['\"])", _breakable(node.content))
    return "".join(piece if at % 2 else f"#{string(piece)};" for at, piece in enumerate(pieces) if piece)


def _inline_code(node: Node) -> str:
    """Short code stays on one line, and a line never ends inside a labelling such as +-+."""
    if len(node.content) <= SHORT:
        return f"#box(raw({string(node.content)}));"
    pieces = re.split(r"(\S?(?:[-+]{2,24})\S{0,2})", node.content)
    pieces[::2] = map(_breakable, pieces[::2])
    calls = (f"#box(raw({string(piece)}));" if at % 2 else f"#raw({string(piece)});" for at, piece in enumerate(pieces))
    return "".join(calls)


@lru_cache(maxsize=8192)
def _maths(latex: str, display: bool) -> str:
    try:
        math, fault = maths.parse(latex, display)
        if math is None:
            raise AuthorError(f"{fault}.")
        return display_equation(math) if display else inline_equation(math)
    except AuthorError as error:
        raise AuthorError(f"in ${' '.join(latex.split())}$: {error}") from None


def _list(node: Node) -> str:
    items = ",".join(f"[{_blocks(item)}]" for item in node.children)
    if node.type == "bullet_list":
        # Lettered options need no bullet.
        lettered = all(_convert(item).startswith("#strong[") for item in node.children)
        return f"#list(tight:false,{'marker:[],body-indent:0pt,' * lettered}{items})"
    return f"#enum(tight:false,start:{int(node.attrs.get('start', 1))},{items})"


def _table(node: Node) -> str:
    head, *body = [row.children for section in node.children for row in section.children]
    cells = [cell for row in body for cell in row]
    aligns = "".join(f"{str(cell.attrs.get('style', 'left')).rpartition(':')[2]}," for cell in head)
    wraps = len(head) <= 6 and any(len(cell.children[0].content) > SHORT for cell in (*head, *cells))
    head = head if any(cell.children[0].content for cell in head) else []
    top, rest = ("".join(f"[{_inline(cell)}]," for cell in some) for some in (head, cells))
    return f"#data-table(({aligns}),{str(wraps).lower()},({top}),({rest}))"


def _image(node: Node) -> str:
    """At its own size, unless that is wider than its place or higher than a third of a page."""
    if not ADDRESS.fullmatch(address := str(node.attrs["src"])):
        advice = "A problem can show a PNG, JPEG or SVG file that lies beside it"
        raise AuthorError(f"a PDF cannot show the image {address[:80]}. {advice}.")
    picture = f'image.with(read("{address}",encoding:none),format:"svg",alt:{string(node.content)})'
    width = "calc.min(room.width,size.width,size.width*(80mm/size.height))"
    fitted = f"layout(room=>{{let shown={picture};let size=measure(shown());shown(width:{width})}})"
    return f"#box(baseline:50% - 0.3em,{fitted});"  # so that an option's letter stands beside its middle


def _code(node: Node) -> str:
    return f"#raw(block:true,{string(node.content.rstrip())})"


_NODES: dict[str, Callable[[Node], str]] = {
    "paragraph": _inline,
    "inline": _inline,
    "text": _text,
    "softbreak": lambda node: " ",
    "hardbreak": lambda node: "#linebreak();",
    "strong": lambda node: f"#strong[{_inline(node)}];",
    "em": lambda node: f"#emph[{_inline(node)}];",
    "link": lambda node: f"#link({string(str(node.attrs['href']) or '#')})[#underline[{_inline(node)}]];",
    "image": _image,
    "code_inline": _inline_code,
    "code_block": _code,
    "fence": _code,
    "heading": lambda node: f"#heading(level:2,outlined:false)[{_inline(node)}]",
    "blockquote": lambda node: f"#quote(block:true)[{_blocks(node)}]",
    "hr": lambda node: "#line(length:100%,stroke:0.4pt)",
    "bullet_list": _list,
    "ordered_list": _list,
    "list_item": _blocks,
    "table": _table,
    "math_inline": lambda node: _maths(node.content, False),
    "math_inline_double": lambda node: _maths(node.content, True),
    "math_block": lambda node: _maths(node.content, True),
}
