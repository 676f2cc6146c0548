"""LaTeX formulas as MathML that every browser draws without a script or a download."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

# Chrome knows only MathML Core, where a letter's style is in the character itself.
_ALPHABETS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "italic": "ITALIC",
    "monospace": "MONOSPACE",
    "sans-serif": "SANS-SERIF",
    "script": "SCRIPT",
}
_UNSAFE_ATTRIBUTES = {"href", "style", "class", "id", "src"}
# Common LaTeX that the converter gets wrong, and another way to write it.
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\\(begin|end)\{(?:aligned|split|gathered|gather\*?|multline\*?)\}", r"\\\1{align*}"),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
    (r"\\end\{eqnarray\*?\}", r"\\end{array}"),
    (r"\\label\{[^{}]*\}|\\(?:ensuremath|protect)(?![A-Za-z])", ""),
    (r"\\operatornamewithlimits", r"\\operatorname"),
    (r"\\arg(?:\s*(?:\\,)?\s*\\)?(max|min)(?![A-Za-z])", r"\\operatorname{arg\1}"),
    (r"\\operatorname\*?\{([^{}]*)\}", lambda found: r"\operatorname{" + re.sub(r"\\[,;: ]", "", found[1]) + "}"),
    (r"(?<!\\)&\s*(?=\\end)", "& {}"),
    (r"\\mathrm\{([A-Za-z])\}", r"{\\mathrm \1}"),
    (r"\\text\{[^{}$]*(?:\$[^$]+\$[^{}$]*)+\}", lambda found: _outside_text(found[0])),
]
_ARITY = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "mroot": 2, "msubsup": 3, "munderover": 3}
_FAULTS = {
    "NumeratorNotFoundError": "a fraction lacks a part",
    "DenominatorNotFoundError": "a fraction lacks a part",
    "ExtraLeftOrMissingRightError": r"its \left and \right do not match",
    "MissingSuperScriptOrSubscriptError": "nothing follows a ^ or _",
    "DoubleSubscriptsError": "it has two _ in a row, which need braces",
    "DoubleSuperscriptsError": "it has two ^ in a row, which need braces",
    "NoAvailableTokensError": "a command lacks its argument",
    "MissingEndError": r"a \begin has no \end",
}
_SPACES = "spaces"  # an attribute of ours: the sides on which a function's name needs room
_THIN_SPACE = '<mspace width="0.17em"></mspace>'
_LONG_ROW = 10
_BREAKS = set("=≤≥<>≈,+")
_TALL = ("mfrac", "mtable", "msqrt", "mroot", "munder", "munderover")
_LARGE_OPERATORS = set("∑∏∫∬∮⋃⋂⋁⋀")
SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
OPENING, CLOSING = set("([{⟨⌈⌊"), set(")]}⟩⌉⌋")


class ParsedMaths(NamedTuple):
    tree: Element | None  # None if it could not be read
    fault: str = ""


@lru_cache(maxsize=4096)
def parse(tex: str, display: bool = False) -> ParsedMaths:
    from latex2mathml.converter import convert_to_element

    bare = re.sub(r"\\.", "", tex)
    if bare.count("{") != bare.count("}"):
        return ParsedMaths(None, "its braces do not match")
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    try:
        tree = convert_to_element(tex, display="block" if display else "inline")
    except Exception as error:  # the library's errors share no base class
        return ParsedMaths(None, _FAULTS.get(type(error).__name__, "it cannot be read"))
    for node in tree.iter():
        node.text = html.unescape(node.text or "")
        if node.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+|&", node.text) and r"\&" not in tex:
            return ParsedMaths(None, f"{node.text} is unknown or out of place")
        if node.tag in SCRIPTED and (size := len(node) - _ARITY[node.tag] + 1) > 1:
            # A matrix or a binomial comes with its brackets as separate parts of the base.
            base = Element("mrow")
            base.extend(node[:size])
            node[:size] = [base]
        if len(node) != _ARITY.get(node.tag, len(node)):
            return ParsedMaths(None, "a fraction or an index lacks a part")
    _tidy(tree)
    return ParsedMaths(tree)


def _outside_text(text: str) -> str:
    """Moves the formulas in a \\text{...} out of it."""
    return re.sub(r"\$([^$]+)\$", r"}\1\\text{", text).replace(r"\text{}", "")


def mathml(tex: str, display: bool = False) -> str:
    """A formula that cannot be read is shown as its source."""
    tree = parse(tex, display).tree
    if tree is None:
        return f"<code>{html.escape(tex)}</code>"
    if display:
        return f'<math display="block">{"".join(map(_written, tree))}</math>'
    return "<wbr>".join(f"<math>{''.join(map(_written, piece))}</math>" for piece in _breakable(tree[0]))


def _breakable(row: Element) -> list[list[Element]]:
    """Browsers never wrap a formula, so a long one is cut after its relations, commas and plus signs."""
    if len(row) < _LONG_ROW:
        return [[row]]
    pieces: list[list[Element]] = [[]]
    for node, before in zip(row, [None, *row]):
        if before is not None and before.text in _BREAKS and before.get("form") != "prefix" and len(pieces[-1]) > 3:
            before.set("form", "infix")
            pieces.append([])
        pieces[-1].append(node)
    return pieces


def head(node: Element) -> Element:
    """What carries the indices, if the node has any."""
    while len(node) and (node.tag in SCRIPTED or (node.tag in ("mrow", "mstyle") and len(node) == 1)):
        node = node[0]
    return node


def is_word(node: Element) -> bool:
    """Whether it is the name of a function, such as ln or max."""
    node = head(node)
    return node.tag in ("mi", "mo") and len(node.text or "") > 1 and (node.text or "")[0].isalpha()


def is_operator(node: Element | None) -> bool:
    """Whether a sign that follows it is unary. None stands for the start of a row."""
    if node is None:
        return True
    return node.tag == "mo" and node.text not in CLOSING and node.text not in ("|", "‖", "!", "…", "⋯")


def _is_fenced(node: Element) -> bool:
    """Whether it was written between \\left and \\right."""
    return node.tag == "mrow" and len(node) > 0 and bool(node[0].get("fence"))


def _is_tall(node: Element) -> bool:
    return node.tag in _TALL or "minsize" in node.attrib or node.text in _LARGE_OPERATORS


def _tidy(node: Element) -> None:
    """Gives the spacing that TeX would."""
    for child in node:
        _tidy(child)
    if node.tag == "mo" and node.text in ("argmax", "argmin"):
        node.text = f"arg\N{NO-BREAK SPACE}{node.text[3:]}"
    if node.tag == "mi" and node.text in ("±", "∓", "·", ":", ";", "∗", "/", "*"):
        node.tag = "mo"
    if node.tag == "mo" and (node.text in ("|", "‖", "/", "∞", "∂", "∇", ".", "′") or is_word(node)):
        node.attrib.update(lspace="0", rspace="0")
    if node.tag == "mi" and len(node.text or "") == 1 and "Γ" <= (node.text or "") <= "Ω":
        node.attrib.setdefault("mathvariant", "normal")
    if node.tag == "mover" and node[1].text == "^" and len(node[0]) < 2:
        node[1].text = "ˆ"
    if node.tag in _ARITY:
        return
    children = list(node)
    # Chromium leaves a gap beside brackets that can stretch, so those around nothing tall are made plain.
    if _is_fenced(node) and not any(map(_is_tall, node.iter())):
        for child in children:
            if child.get("fence"):
                child.set("stretchy", "false")
    if len(children) == 1 and children[0].text == ",":
        children[0].set("rspace", "0")
    for before, child, after in zip([None, *children], children, [*children[1:], None]):
        if child.tag == "mo" and child.text in ("−", "+", "±") and (is_operator(before) or after is None):
            child.attrib.update(form="prefix", lspace="0", rspace="0")
        elif is_word(child):
            left = before is not None and not is_operator(before) and not is_word(before)
            right = after is not None and (after.tag != "mo" or is_word(after) or after.text in ("|", "‖"))
            right = right and not (after is not None and _is_fenced(after) and after[0].text in OPENING)
            child.set(_SPACES, "<" * left + ">" * right)


def _styled(character: str, alphabet: str) -> str:
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    # A few letters were in Unicode before the rest of their alphabet.
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character


def _written(node: Element) -> str:
    text = node.text or ""
    attributes = {name: value for name, value in node.items() if name not in _UNSAFE_ATTRIBUTES}
    spaces = attributes.pop(_SPACES, "")
    if node.tag != "mtext" and (alphabet := _ALPHABETS.get(attributes.get("mathvariant", ""))):
        text = "".join(_styled(character, alphabet) for character in text)
        del attributes["mathvariant"]
    listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    element = f"<{node.tag}{listed}>{html.escape(text)}{''.join(map(_written, node))}</{node.tag}>"
    return _THIN_SPACE * ("<" in spaces) + element + _THIN_SPACE * (">" in spaces)
