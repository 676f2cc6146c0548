"""The files of student_template/, a course's own first, and the HTML pages that are made from them."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ..course.folder import BUNDLED, Course, read_text
from ..errors import AuthorError
from . import markup
from .pictures import svg

if TYPE_CHECKING:
    import jinja2

BUILT_IN = Course(BUNDLED)


@lru_cache(maxsize=64)
def template_text(course: Course, name: str) -> str:
    return read_text(course.template(name))


def python_template(course: Course, name: str, values: Mapping[str, object]) -> str:
    """A Python file in which each "<< name >>", quotes included, becomes that value's literal."""
    text = template_text(course, name)
    for key, value in values.items():
        text = text.replace(f'"<< {key} >>"', ascii(value))
    return text


def stylesheet(course: Course = BUILT_IN) -> str:
    """The CSS that all pages share."""
    return template_text(course, "style.css")


@cache
def _environment(course: Course) -> "jinja2.Environment":
    import jinja2
    from markupsafe import Markup

    from .prose import typeset

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([root / "student_template" for root in course.roots], encoding="utf-8-sig"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(markdown=lambda text: Markup(markup.html(text)), svg=lambda data: Markup(svg(data)))
    environment.filters["typeset"] = typeset
    environment.globals["stylesheet"] = Markup(stylesheet(course))
    return environment


def render_page(course: Course, name: str, **values: object) -> str:
    """Every value is escaped, unless the template passes it through `markdown` or `svg`."""
    import jinja2

    try:
        return _environment(course).get_template(name).render(values)
    except jinja2.TemplateError as error:
        raise AuthorError(f"student_template/{name}: {error}") from error
