"""LaTeX formulas as they would be typed. ASCII, because Otter reads a script in the system's own encoding."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from .maths import CLOSING, OPENING, SCRIPTED, head, is_operator, is_word, parse

_SPACED = {
    "=": "=", "<": "<", ">": ">", "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≠": "!=", "≈": "~=", "∼": "~",
    "≡": "==", "≪": "<<", "≫": ">>", "+": "+", "−": "-", "±": "+/-", "×": "x", "·": "*", "⋅": "*", "∗": "*",
    "∈": "in", "∉": "not in", "⊂": "subset of", "⊆": "subset of", "∪": "union", "∩": "intersect", "∖": "minus",
    "⧵": "minus", "→": "->", "↦": "->", "←": "<-", "⇒": "=>", "⟹": "=>", "⇔": "<=>", "⟺": "<=>", "∣": "|",
    "∝": "proportional to", "∧": "and", "∨": "or", "⊕": "xor", ":": ":",
}  # fmt: skip
_SYMBOLS = {
    "∞": "infinity", "∑": "sum", "∏": "prod", "∫": "integral", "∂": "d", "∇": "grad", "∅": "{}", "∀": "for all",
    "∃": "exists", "¬": "not", "…": "...", "⋯": "...", "⋮": "...", "‖": "||", "∥": "||", "⌈": "ceil(", "⌉": ")",
    "⌊": "floor(", "⌋": ")", "⟨": "<", "⟩": ">", "′": "'", "″": "''", "⊤": "T", "⋆": "*", "∘": "o", "ℓ": "l",
    "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "\xa0": " ",
    "∬": "integral integral", "≔": ":=",
}  # fmt: skip
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "―": "bar", "‾": "bar", "~": "tilde", "˜": "tilde", "→": "vec"}
_GAP = "\t"  # a \quad, which parts two formulas
_PRODUCT = re.compile(r"[\w.^]+(?:\([^()]*\))?|\([^()]*\)|\|[^|]*\|")
_ATOM = re.compile(r"[A-Za-z]+|[\d.]+|\*|\([^()]*\)|\|[^|]*\|")
# Only a function keeps its brackets with it, since 1/x(1 - x) would have two readings.
_FACTOR = re.compile(
    r"(?:[A-Za-z][\w]*|[\d.]+|\|[^|]*\|)(?:\^\w+)?|(?:ln|log\w*|exp|sqrt|min|max|Gamma|ceil|floor)?\([^()]*\)"
)


def plain_formula(tex: str) -> str:
    tree = parse(tex).tree
    return tex if tree is None else re.sub(f" *{_GAP}[ {_GAP}]*", "   ", re.sub(" +", " ", _text(tree))).strip()


def spelt_out(text: str) -> str:
    """Symbols and Greek letters in ASCII. Other alphabets stay."""
    return text if text.isascii() else "".join(map(_spelling, text))


def _spelling(character: str) -> str:
    if spelling := _SYMBOLS.get(character) or _SPACED.get(character):
        return spelling
    if character in "²³":
        return f"^{unicodedata.digit(character)}"
    character = unicodedata.normalize("NFKC", character)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character[0], "")):
        name = greek[2].lower().replace("lamda", "lambda")
        return name if greek[1] == "SMALL" else name.capitalize()
    return character


def _grouped(node: Element, whole: re.Pattern[str] = _FACTOR) -> str:
    text = _text(node).strip()
    return text if whole.fullmatch(text) else f"({text})"


def _text(node: Element) -> str:
    if node.tag == "mfrac":
        if node.get("linethickness") == "0":
            return f"{_grouped(node[0])} choose {_grouped(node[1])}"
        return f"{_grouped(node[0], _PRODUCT)}/{_grouped(node[1])}"
    if node.tag == "msqrt":
        return f"sqrt({_row(list(node)).strip()})"
    if node.tag == "mroot":
        return f"{_grouped(node[0])}^(1/{_grouped(node[1])})"
    if node.tag in SCRIPTED:
        return _scripted(node)
    if node.tag == "mtable":
        return _table(node)
    if node.tag == "mspace":
        width = node.get("width", "")
        return "" if width.startswith(("negative", "-")) else _GAP if width in ("1em", "2em") else " "
    return "" if node.tag == "mphantom" else _row(list(node)) if len(node) else spelt_out(node.text or "")


def _scripted(node: Element) -> str:
    base, *indices = node
    if node.tag == "mover" and indices[0].text in _ACCENTS:
        return f"{_grouped(base)}_{_ACCENTS[indices[0].text or '']}"
    text = _grouped(base, _ATOM) if head(base).tag == "mfrac" else _text(base)
    for mark, index in zip("^" if node.tag in ("msup", "mover") else "_^", indices):
        text += _text(index) if head(index).text in ("′", "″") else mark + _grouped(index, _ATOM)
    return text


def _table(node: Element) -> str:
    """Cases and aligned equations read across; a matrix's entries take commas."""
    joint = " " if any(cell.get("columnalign") in ("left", "right") for cell in node.iter("mtd")) else ", "
    return "; ".join(joint.join(filter(None, (_text(cell).strip() for cell in row))) for row in node)


def _is_upright(node: Element) -> bool:
    return node.tag == "mi" and node.get("mathvariant") == "normal" and (node.text or "").isascii()


def _row(nodes: Sequence[Element]) -> str:
    text = ""
    nodes = [node for node in nodes if node.tag != "mspace" or _text(node)]
    for before, node, after in zip([None, *nodes], nodes, [*nodes[1:], None]):
        piece = _text(node)
        if node.tag == "mo" and node.text in _SPACED:
            unary = node.text in ("−", "+", "±") and (is_operator(before) or after is None)
            piece = piece if unary else f" {piece} "
        elif node.tag == "mo" and node.text in (",", ";") and len(nodes) > 1:
            piece += " "
        elif _is_fraction(node) and (_binds(before, OPENING) or _binds(after, CLOSING)):
            piece = f"({piece})"
        if before is not None and text and piece and _needs_space(before, text, node, piece):
            text += " "
        text += piece
    is_cases = len(nodes) == 2 and nodes[0].text == "{" and nodes[1].tag == "mtable"
    return text + "}" * is_cases


def _is_fraction(node: Element) -> bool:
    while node.tag in ("mrow", "mstyle") and len(node) == 1:
        node = node[0]
    return node.tag == "mfrac" and node.get("linethickness") != "0"


def _binds(neighbour: Element | None, brackets: set[str]) -> bool:
    """Whether a/b beside it could be misread without brackets."""
    if neighbour is None or neighbour.tag == "mtext":
        return False
    if neighbour.tag == "mspace":
        return _text(neighbour) != _GAP
    return not (neighbour.tag == "mo" and neighbour.text in {*_SPACED, *brackets, ",", ";", "."})


def _needs_space(before: Element, text: str, node: Element, piece: str) -> bool:
    if _is_upright(before) and _is_upright(node):
        return False
    if before.tag in SCRIPTED and piece[0] != "(" and (piece[0].isalnum() or head(before).text in ("∑", "∏")):
        return True
    if piece[0] == "(":
        return head(before).text in ("∑", "∏") or (
            before.tag in SCRIPTED and "sup" in before.tag and not is_word(before) and text[-1] != ")"
        )
    if not piece[0].isalnum():
        return False
    if before.tag == "mn":
        return node.tag == "mn" or len(re.split(r"\W|_", piece)[0]) > 1 or piece[0] == "e"
    return text[-1].isalnum() or text[-1] == ")"
