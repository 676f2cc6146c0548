"""MathML to Typst. Every character is written as an escape or in a string, so none can act as Typst code.

The library tylax cannot replace this: it passes the inside of \\text{...} on as code, and ignores unknown commands.
"""

import re
from collections.abc import Callable, Sequence
from xml.etree.ElementTree import Element

from ..errors import AuthorError

# In characters: maths that is kept on one line, and maths that may not fit one.
SHORT, LONG = 10, 40

_OPENERS, _CLOSERS = tuple("([{|‖∥⟨⌈⌊"), tuple(")]}|‖∥⟩⌉⌋")
_ESCAPED_IN_STRINGS = re.compile(r'["\\\x00-\x1f]')
_LOOKALIKES = {"~": "∼", "·": "⋅", "*": "∗", "-": "−", "'": "′"}
_WITH_LIMITS = {"lim", "max", "min", "sup", "inf", "argmax", "argmin"}
_SPACES = {"thin": 0.167, "medium": 0.222, "thick": 0.278}
_FONTS = {
    "normal": "upright({})",
    "bold": "bold(upright({}))",
    "italic": "italic({})",
    "bold-italic": "bold(italic({}))",
    "script": "cal({})",
    "bold-script": "bold(cal({}))",
    "fraktur": "frak({})",
    "double-struck": "bb({})",
    "sans-serif": "sans(upright({}))",
    "sans-serif-italic": "sans(italic({}))",
    "monospace": "mono({})",
}
_OVER = {
    **dict.fromkeys("^ˆ\u0302", "hat"),
    **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("¯\u0304", "macron"),
    **dict.fromkeys("―‾\u0305", "overline"),
    **dict.fromkeys("→\u20d7", "arrow"),
    "←": "arrow.l",
    "˙": "dot",
    "¨": "dot.double",
    "ˇ": "caron",
    "˘": "breve",
    "´": "acute",
    "`": "grave",
    "˚": "circle",
    "⏞": "overbrace",
}
_UNDER = {**dict.fromkeys("―_‾\u0332", "underline"), "⏟": "underbrace"}
_ENCLOSURES = {"box": "boxed", "updiagonalstrike": "cancel", "downdiagonalstrike": "cancel"}


def string(text: str) -> str:
    """A Typst string literal."""
    return '"' + _ESCAPED_IN_STRINGS.sub(lambda match: _symbol(match[0]), text) + '"'


def display_equation(math: Element) -> str:
    if _length(math) <= LONG or math.find(".//mtable") is not None:
        return f"#fit($ {_row(math)} $)"
    return f"#fit($ {_row(math)} $,wrapped:[{inline_equation(math)}])"


def inline_equation(math: Element) -> str:
    """Typst breaks a line only after an operator, so long maths is cut at commas, and shrunk if it cannot be."""
    if _length(math) <= SHORT:
        return f"#box(${_row(math)}$);"
    if _length(math) <= LONG:
        return f"${_row(math)}$"
    while len(math) == 1 and math[0].tag == "mrow" and not _is_fenced(math[0]):
        math = math[0]
    pieces: list[list[Element]] = [[]]
    for child in math:
        pieces[-1].append(child)
        if child.tag == "mo" and child.text == ",":
            pieces.append([])
    return "#h(0.167em)#sym.zws;".join(
        f"#box(fit(${_row(piece)}$));" if max(map(_length, piece)) > LONG else f"${_row(piece)}$"
        for piece in pieces
        if piece
    )


def _length(element: Element) -> int:
    return sum(map(len, element.itertext()))


def _symbol(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"


def _convert(element: Element) -> str:
    if element.tag not in _ELEMENTS:
        raise AuthorError(f"a PDF cannot show maths that needs <{element.tag}>.")
    source = _ELEMENTS[element.tag](element)
    return _FONTS.get(element.get("mathvariant", ""), "{}").format(source) if source else ""


def _argument(*elements: Element) -> str:
    return _row(elements) or '""'


def _row(elements: Sequence[Element] | Element) -> str:
    children = list(elements)
    sources = [_convert(child) for child in children]
    for at in range(1, len(children)):
        before, child, after = children[at - 1], children[at], children[at + 1 : at + 2]
        if not (before.tag == "mo" and before.text in _OPENERS and after and after[0].text in _CLOSERS):
            continue
        # The brackets of a matrix or a binomial coefficient are its neighbours, not its parent.
        if _is_stack(child) and before.text == "(":
            sources[at - 1 : at + 2] = "", f"binom({_argument(child[0])},{_argument(child[1])})", ""
        elif child.tag == "mtable":
            sources[at - 1 : at + 2] = "", f"lr({''.join(sources[at - 1 : at + 2])})", ""
    return "".join(sources)


def _is_stack(element: Element) -> bool:
    return element.tag == "mfrac" and element.get("linethickness") == "0"


def _is_fenced(element: Element) -> bool:
    return len(element) > 1 and element[0].get("fence") == "true"


def _group(element: Element) -> str:
    if len(element) == 1 and element[0].text == ",":
        return f'class("normal",{_symbol(",")})'  # the comma of 1{,}000
    if not _is_fenced(element):
        return _row(element)
    # An invisible end keeps Typst from stretching whatever happens to come first or last.
    opener = "" if element[0].text else '""'
    closer = "" if element[-1].get("fence") == "true" and element[-1].text else '""'
    return f"lr({opener}{_row(element)}{closer})"


def _token(element: Element) -> str:
    text = element.text or ""
    if len(text) > 1 and text.startswith("\\"):
        raise AuthorError(f"unknown LaTeX command {text}.")
    if len(text) > 1 and text[0].isascii() and text[0].isalpha():
        if element.tag == "mi" and element.get("mathvariant"):
            return "".join(map(_symbol, text))
        limits = element.get("movablelimits") == "true" or "".join(text.split()) in _WITH_LIMITS
        return f"op({string(text)},limits:#{str(limits).lower()})"
    source = "".join(_symbol(_LOOKALIKES.get(character, character)) for character in text)
    if size := element.get("minsize"):
        return f"lr({source},size:#{_ems(size)}em)"
    return source


def _ems(length: str) -> float:
    if match := re.fullmatch(r"(negative)?(thin|medium|thick)mathspace", length):
        return _SPACES[match[2]] * (-1 if match[1] else 1)
    if match := re.fullmatch(r"\s*(-?\d*\.?\d+)\s*(em|ex|mu|pt|px|mm|cm|in|)\s*", length):
        per_unit = {"ex": 0.43, "mu": 1 / 18, "pt": 0.1, "px": 0.075, "mm": 0.285, "cm": 2.85, "in": 7.2}
        return round(float(match[1]) * per_unit.get(match[2], 1), 3)
    raise AuthorError(f"a PDF cannot show the length '{length}'.")


def _space(element: Element) -> str:
    return " \\ " if element.get("linebreak") == "newline" else f"#h({_ems(element.get('width', '0'))}em)"


def _attached(element: Element, *corners: str, limits: bool = False) -> str:
    base, scripts = element[: -len(corners)], element[-len(corners) :]
    source = f"limits({_argument(*base)})" if limits else _argument(*base)
    if corners[-1] == "t" and (primes := "".join(scripts[-1].itertext())) in ("′", "″", "‴") and len(corners) == 1:
        return f"attach({source},tr:primes(#{'′″‴'.index(primes) + 1}))"
    return f"attach({source},{','.join(f'{at}:{_argument(script)}' for at, script in zip(corners, scripts))})"


def _decorated(element: Element, marks: dict[str, str], corner: str) -> str:
    mark = element[-1]
    if mark.tag == "mo" and mark.text in marks:
        return f"{marks[mark.text]}({_argument(*element[:-1])})"
    return _attached(element, corner, limits=True)


def _fraction(element: Element) -> str:
    top, bottom = _argument(element[0]), _argument(*element[1:])
    return f"mat(delim:#none,{top} ;{bottom})" if _is_stack(element) else f"frac({top},{bottom})"


def _styled(element: Element) -> str:
    style = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
    return f"{style}({_argument(*element)})" if style else _row(element)


def _table(element: Element) -> str:
    rows = [row for row in element if _length(row)]
    if not rows:
        return ""
    if element.get("displaystyle") == "true":
        lines = ("&".join(f"display({_argument(*cell)})" for cell in row) for row in rows)
        return f"mat(delim:#none,row-gap:#0.7em,{' ;'.join(lines)})"
    rules = "".join(
        f"{name}:({''.join(f'{at},' for at, line in enumerate(lines, 1) if line != 'none')}),"
        for name, lines in (
            ("hline", element.get("rowlines", "").split()[: len(rows) - 1]),
            ("vline", element.get("columnlines", "").split()[: max(map(len, rows)) - 1]),
        )
    )
    lines = (",".join(map(_cell, row)) for row in rows)
    return f"mat(delim:#none,column-gap:#0.9em,row-gap:#0.35em,augment:#({rules}),{' ;'.join(lines)})"


def _cell(cell: Element) -> str:
    return {"left": "&{}", "right": "{}&"}.get(cell.get("columnalign", ""), "{}").format(_argument(*cell))


def _enclosed(element: Element) -> str:
    notation = element.get("notation", "").partition(" ")[0]
    if notation not in _ENCLOSURES:
        raise AuthorError(f"a PDF cannot show the decoration '{notation}'.")
    return f"{_ENCLOSURES[notation]}({_argument(*element)})"


_ELEMENTS: dict[str, Callable[[Element], str]] = {
    "mi": _token,
    "mn": _token,
    "mo": _token,
    "mtext": lambda element: string(element.text or ""),
    "mspace": _space,
    "mrow": _group,
    "mstyle": _styled,
    "mpadded": _row,
    "mphantom": lambda element: f"std.hide({_argument(*element)})",
    "menclose": _enclosed,
    "mfrac": _fraction,
    "msqrt": lambda element: f"sqrt({_argument(*element)})",
    "mroot": lambda element: f"root({_argument(element[-1])},{_argument(*element[:-1])})",
    "msub": lambda element: _attached(element, "b"),
    "msup": lambda element: _attached(element, "t"),
    "msubsup": lambda element: _attached(element, "b", "t"),
    "munder": lambda element: _decorated(element, _UNDER, "b"),
    "mover": lambda element: _decorated(element, _OVER, "t"),
    "munderover": lambda element: _attached(element, "b", "t", limits=True),
    "mtable": _table,
}
