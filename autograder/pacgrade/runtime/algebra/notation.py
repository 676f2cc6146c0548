"""Rewrites pasted characters, superscripts and LaTeX as plain typing, and remembers where each piece came from."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..tokens import ExpressionError

_LOOK_ALIKES = {
    **dict.fromkeys("−–—‐‑‒―➖", "-"), **dict.fromkeys("×∗✕✖⨯⋆", "*"), **dict.fromkeys("·⋅∙•", "@"),
    **dict.fromkeys("÷⁄∕⧸", "/"), **dict.fromkeys("ˆ⌃", "^"), **dict.fromkeys("∣│❘", "|"),
    **dict.fromkeys("‖∥", "||"), **dict.fromkeys("′’", "'"),
    **dict(zip("аеорсухАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧɛɑɸ", "aeopcyxABEKMHOPCTXABEZHIKMNOPTYXεαφ")),
    "⌈": " ceil(", "⌉": ")", "⌊": " floor(", "⌋": ")", "⟨": " dot(", "⟩": ")", "➕": "+", "≧": "≥", "≦": "≤",
    "∑": "Σ", "∏": "Π", **dict.fromkeys("$`“”", " "), "Ɛ": "ε", "∊": "∈",
    "〖": "{", "〗": "}", "▒": " ", "¦": " choose ",  # Word's
    "\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar", "\u2062": " ",
}  # fmt: skip
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_SPACING = "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits nolimits displaystyle"
_FONTS = "mathrm mathit mathbf mathsf mathcal mathbb boldsymbol bm vec text textrm textbf operatorname"
# Each # is an argument. Any other command, such as \ln, is the word without its backslash.
_COMMANDS = {
    **{name: f" {letter}" for name, letter in GREEK.items()},
    **{name.title(): f" {letter.upper()}" for name, letter in GREEK.items()},
    **{f"var{name}": f" {GREEK[name]}" for name in ("epsilon", "phi", "theta", "rho")},
    **dict.fromkeys([*_SPACING.split(), "textstyle", "!"], ""),
    **dict.fromkeys([*",;: ()[]", "quad", "qquad"], " "),
    **dict.fromkeys(_FONTS.split(), " #"),
    **dict.fromkeys(["frac", "dfrac", "tfrac", "cfrac"], "((#)/(#))"),
    **dict.fromkeys(["binom", "dbinom", "tbinom"], " binom(#,#)"),
    **dict.fromkeys(["lvert", "rvert", "vert", "mid"], "|"), **dict.fromkeys(["lVert", "rVert", "Vert", "|"], "||"),
    **dict.fromkeys(["ge", "geq", "geqslant"], "≥"), **dict.fromkeys(["le", "leq", "leqslant"], "≤"),
    **dict.fromkeys(["approx", "propto", "equiv"], "="), "in": " ∈",
    **dict.fromkeys(["bar", "overline"], ""),  # these depend on their argument
    "hat": " #_hat", "widehat": " #_hat", "boxed": "(#)",
    "cdot": "@", "times": "*", "ast": "*", "div": "/", "{": "{", "}": "}", "top": "⊤", "intercal": "⊤",
    "lceil": " ceil(", "rceil": ")", "lfloor": " floor(", "rfloor": ")", "langle": " dot(", "rangle": ")",
    "sum": " Σ", "prod": " Π", "ldots": "..", "dots": "..",
}  # fmt: skip
_COMMAND = re.compile(r"\\+([A-Za-z]+)|\\(.)", re.S)
_ESCAPES = dict(zip("\a\b\f\v\t\n\r", "abfvtnr"))
_ONE_NAME = re.compile(r"[^\W\d]\d*(?:_\w+|_\{\w+\})?")
_SAMPLE_SIZE = re.compile(r"_(?:[nN]|\{[nN]\})")  # after a mean
_ENVIRONMENT = re.compile(r"\\+(?:begin|end)\{(?:equation|align(?:ed)?|(?:display)?math)\*?\}|&(?= *=)")
_WOLFRAM_LETTER = re.compile(r"\\\[(?:Curly)?([A-Z][a-z]+)\]")
_WOLFRAM_SUBSCRIPT = re.compile(r"Subscript\[([^],[]+|\\\[\w+\]), *(\w+)\]")
_BRACED_NAME = re.compile(r"(?<![\w^])\{(\\?[A-Za-z]+)\}(?=_)")  # SymPy's {x}_{i}
_UPPER_FIRST = re.compile(r"(sum|prod|limits|[ΣΠ∑∏|‖]|Vert)(\^(?:[^\W_]|\{[^{}]*\}))(_(?:[^\W_]|\{[^{}]*\}))")
# What would be read as a product or a difference, though nobody means one. The group marks the place.
_LOOK_LIKE_ARITHMETIC = {
    r"\n[ \t]*([-–—_─]+)[ \t]*\r?\n": "write a fraction on one line, with /",
    r"[\w)\]](\\)(?:[A-Za-z](?![A-Za-z])|[0-9])": "write / to divide, or A^-1 b to solve",
    r"(?<![\w^.}/])[0-9]+ *(\\)[dtc]?frac(?:[0-9]{2}|\{[0-9]+\}\{[0-9]+\})": "write + or * before the fraction",
    r"(\.)[⁰¹²³⁴-⁹]": "write a decimal power as in x^0.5",
    r"(?<![\w^.])0([·⋅∙])[0-9]": "write the decimal point as .",
    r"(?:(?<![^\W\d])[^\W\d]|\))(\.)[0-9]": "write * to multiply, or 0 before a decimal point",
    r"(?:\\q?quad *|\t|[\w)}] {3,})(\()[0-9]{1,2}\)\s*$": "leave out the equation's number",
}
_INNER_PRODUCT = re.compile(r"<([^<>=,]+,[^<>=,]+)>")

Piece = tuple[str, int, int]  # plain text, and the span of what was written


class Plain(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # for each character


def with_backslashes(text: str, variables: Collection[str]) -> str:
    """Undoes what Python's quotes do to LaTeX: they make a control character of the start of \\frac or \\theta."""

    def restored(match: re.Match[str]) -> str:
        command = _ESCAPES[match[1]] + match[2]
        is_space = match[1] in "\t\n\r" and (command not in (*_COMMANDS, "nabla") or match[2] in variables)
        return match[0] if is_space else f"\\{command}"

    return re.sub(r"([\a\b\f\v\t\n\r])([A-Za-z]+)", restored, text)


def _refuse_look_alikes(text: str) -> None:
    for pattern, advice in _LOOK_LIKE_ARITHMETIC.items():
        if found := re.search(pattern, text):
            raise ExpressionError(advice, found.start(1))
    # A terminal prints a power on the line above, over a gap in the line below.
    for found in re.finditer(r"(?m)^( +)(\S.*)\n(?=(.*))", text):
        indent, above, below = len(found[1]), found[1] + found[2], found[3]
        runs_on = above.rstrip()[-1] in "+-*/(" or (re.match(r" *[-+*/)]", below) and not below[indent:].strip())
        if below[:indent].strip() and not runs_on and all(a.isspace() or b.isspace() for a, b in zip(above, below)):
            raise ExpressionError("write it on one line, with ^ for a power", found.start(2))


def plain(text: str) -> Plain:
    _refuse_look_alikes(text)
    written = _ENVIRONMENT.sub(lambda found: " " * len(found[0]), _INNER_PRODUCT.sub(r"⟨\1⟩", text))
    written = _UPPER_FIRST.sub(r"\1\3\2", _BRACED_NAME.sub(r"  \1", written))
    written = _WOLFRAM_SUBSCRIPT.sub(lambda found: f"{found[1]}_{{{found[2]}}}".rjust(len(found[0])), written)
    pieces = list(_pieces(written, 0, len(text)))
    spans = [(start, end) for piece, start, end in pieces for _ in piece]
    # The sign for membership is a relation only before big-O and after an index. Elsewhere it stands for epsilon.
    joined = re.sub(r"∈(?= *(?:[OΘΩ]|Theta|Omega)\b)", "=", "".join(piece for piece, _, _ in pieces))
    return Plain(re.sub(r"(_[{(] *\w *∈)|∈", lambda found: found[1] or "ε", joined), spans)


def _pieces(text: str, at: int, end: int) -> Iterator[Piece]:
    while at < end:
        start, character = at, text[at]
        if character == "\\" and (letter := _WOLFRAM_LETTER.match(text, at, end)):
            at = letter.end()
            yield f" {GREEK.get(letter[1].lower(), letter[1])}", start, at
        elif character.isspace() and unicodedata.combining(text[at + 1 : end][:1] or " "):
            at += 1  # Word puts a space between a letter and its bar
        elif character == "\\" and (command := _COMMAND.match(text, at, end)):
            pieces, at = _command(text, command, end)
            yield from pieces
        elif character.isascii():
            at += 1
            yield _LOOK_ALIKES.get(character, character), start, at
        elif (level := _level(character)) in ("<super>", "<sub>"):
            at = _end_of_script(text, at, end, level)
            yield "^(" if level == "<super>" else "_{", start, at
            yield from ((_ordinary(text[place]), place, place + 1) for place in range(start, at))
            yield ")" if level == "<super>" else "}", start, at
        elif level == "<fraction>":
            if text[:at].rstrip()[-1:].isdecimal():
                raise ExpressionError(f"write + or * before {character}", at)
            at += 1
            yield f"({_ordinary(character)})", start, at
        else:
            at += 1
            yield _ordinary(character), start, at


def _level(character: str) -> str:
    return "<super>" if character == "ᐟ" else unicodedata.decomposition(character).partition(" ")[0]


def _end_of_script(text: str, at: int, end: int, level: str) -> int:
    start = last = at
    while at < end and (text[at].isspace() or _level(text[at]) == level):
        last, at = last if text[at].isspace() else at, at + 1
    if level == "<super>" and text.startswith(("^", "**"), at):
        raise ExpressionError("add brackets to show which power comes first", at)
    if level == "<super>" and re.search("⁾ *[⁰¹²³⁴-⁹]", text[start : last + 1]):
        raise ExpressionError("write a power inside a power with ^", start)
    return last + 1


def _ordinary(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if unicodedata.category(character) == "Cf":  # has no width
        return ""
    return "".join(_LOOK_ALIKES.get(part, part) for part in unicodedata.normalize("NFKD", character.replace("ᐟ", "/")))


def _command(text: str, command: re.Match[str], end: int) -> tuple[list[Piece], int]:
    """The plain pieces of a LaTeX command with its arguments, and where it ends."""
    name, (start, at) = command[1] or command[2], command.span()
    if name not in _COMMANDS:
        before = " " * (text[start - 1 : start].isalpha() or text[start - 1 : start] == "}")
        word = before + name + " " * text[at : at + 1].isdigit() if command[1] else command[0]
        return [(word, start, at)], at
    if name in ("bar", "overline"):
        inside, at = _argument(text, at, end, name)
        barred = "".join(piece for piece, _, _ in inside).strip()
        before, after = (" ", "_bar") if barred in GREEK or _ONE_NAME.fullmatch(barred) else (" mean(", ")")
        if size := _SAMPLE_SIZE.match(text, at, end):
            at = size.end()
        return [(before, start, command.end()), *inside, (after, at - 1, at)], at
    first, *rest = _COMMANDS[name].split("#")
    pieces = [(first, start, at)]
    for following in rest:
        inside, at = _argument(text, at, end, name)
        pieces += [*inside, (following, at - 1, at)]
    return pieces, at


def _argument(text: str, at: int, end: int, name: str) -> tuple[list[Piece], int]:
    """What braces hold, or else one command, letter or digit."""
    at = end - len(text[at:end].lstrip())
    if command := _COMMAND.match(text, at, end):
        return _command(text, command, end)
    if at < end and text[at].isalnum():
        return list(_pieces(text, at, at + 1)), at + 1
    depth = 0
    for place in range(at, end):
        depth += (text[place] == "{") - (text[place] == "}")
        if depth <= 0:
            if place > at:
                return list(_pieces(text, at + 1, place)), place + 1
            break
    raise ExpressionError(f"\\{name} needs its argument between {{ and }}", min(at, end - 1))
