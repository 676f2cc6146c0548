"""Prompts, hints and worked solutions: Markdown with << >>, <% %> and <# #>, because LaTeX is full of braces."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from ..errors import AuthorError
from ..runtime.forms import last_place
from ..theory.parameters import number_text, written

if TYPE_CHECKING:
    import jinja2


def show(value: object) -> str:
    """How a value prints in a prompt."""
    if isinstance(value, str | bool) or value is None:
        return str(value)
    if isinstance(value, int | Fraction):
        return number_text(value) if value.denominator < 10**12 else significant(value, 6)
    if hasattr(value, "tolist"):
        return show(value.tolist())
    if isinstance(value, list | tuple):
        inner = ", ".join(map(show, value))
        return f"[{inner}]" if isinstance(value, list) else f"({inner})"
    return significant(value, 6) if hasattr(value, "__float__") else str(value)


def significant(value: Any, digits: int = 4) -> str:
    """Rounded to significant digits, with an exponent only for very small or large numbers."""
    if isinstance(value, list | tuple):
        return "[" + ", ".join(significant(item, digits) for item in value) + "]"
    if not isinstance(value, int | Fraction):
        value = float(value)
    if not 1e-6 <= abs(value) < 1e12:
        return f"{float(value):.{digits}g}"
    place = last_place(Fraction(value), digits)
    return number_text(round(Fraction(value) / place) * place) if place >= 1e-12 else f"{float(value):.{digits}g}"


def tex(value: object) -> str:
    """For use inside $ $: fractions stacked, exponents raised, a list as a row and a table as a matrix."""
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | tuple):
            rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
            return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        return "(" + ", ".join(map(tex, value)) + ")"
    text = show(value)
    sign, size = ("-", text[1:]) if text.startswith("-") else ("", text)
    if size.replace("/", "", 1).isdigit() and "/" in size:
        return sign + r"\frac{{{}}}{{{}}}".format(*size.split("/"))
    mantissa, _, exponent = size.partition("e")
    if mantissa[:1].isdigit() and exponent.lstrip("+-").isdigit():
        return rf"{sign}{mantissa} \times 10^{{{int(exponent)}}}"
    return r"\infty" if text == "inf" else text


def table(rows: Sequence[Sequence[object]], header: Sequence[object] | None = None) -> str:
    """A Markdown table; without `header`, the first row is the header."""
    top, *body = [[show(cell) for cell in row] for row in ([header, *rows] if header else rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [top, ["---"] * len(top), *body])


def signs(labels: Sequence[Any]) -> str:
    return "(" + ", ".join("+" if label > 0 else "-" for label in labels) + ")"


FILTERS = {
    "sig": significant,
    "tex": tex,
    "table": table,
    "signs": signs,
    "frac": lambda value: str(Fraction(value.numerator, value.denominator)),
    "commas": lambda items: ", ".join(map(show, items)),
    "points": lambda rows: ", ".join(show(tuple(row)) for row in rows),
    "exact": written,
}


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    def finalize(value: object) -> Any:
        return value if isinstance(value, jinja2.Undefined) else show(value)

    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, undefined=jinja2.StrictUndefined, finalize=finalize
    )
    environment.filters.update(FILTERS)
    environment.globals.update(zip=zip, len=len, sum=sum, min=min, max=max, sorted=sorted, enumerate=enumerate)
    return environment


@lru_cache(maxsize=2048)
def _compiled(text: str) -> tuple["jinja2.Template", frozenset[str]]:
    from jinja2 import meta, nodes, visitor

    class ExactDecimals(visitor.NodeTransformer):
        def visit_Const(self, node: nodes.Const) -> nodes.Node:
            if not isinstance(node.value, float):
                return node
            return nodes.Filter(nodes.Const(repr(node.value)), "exact", [], [], None, None).set_lineno(node.lineno)

    tree = ExactDecimals().visit(_environment().parse(text)).set_environment(_environment())
    return _environment().from_string(tree), frozenset(meta.find_undeclared_variables(tree))


def _is_template(text: str) -> bool:
    return "<<" in text or "<%" in text or "<#" in text


def names_in(text: str) -> frozenset[str]:
    """The names that a template reads. Raises jinja2.TemplateSyntaxError."""
    return _compiled(text)[1] if _is_template(text) else frozenset()


def first_line_naming(text: str, name: str) -> int:
    from jinja2 import nodes

    return next(node.lineno for node in _environment().parse(text).find_all(nodes.Name) if node.name == name)


def render(text: str, values: Mapping[str, object]) -> str:
    if not _is_template(text):
        return text.strip()
    try:
        return _compiled(text)[0].render(values).strip()
    except Exception as error:
        raise AuthorError(f"cannot fill in the text that starts {text.strip()[:50]!r}: {error}") from error
