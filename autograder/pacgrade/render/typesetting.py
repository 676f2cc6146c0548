"""Runs a Typst template on data. Text reaches it only in string literals, so it stays text."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..course.folder import Course
from ..course.images import ADDRESS, image_at
from ..errors import AuthorError
from .typst_math import string

if TYPE_CHECKING:
    import typst

PAGE_SIZES = {"letter": "us-letter", "a4": "a4"}
FONT_ADVICE = "Install a font that has those letters, such as Noto, or put it in student_template/fonts/."


class Markup(str):
    """Typst markup that pacgrade wrote, as opposed to text."""


class _Writer:
    """Python values as Typst code. Markup that repeats is written once."""

    def __init__(self) -> None:
        self._texts: dict[str, int] = {}

    def module(self, data: Mapping[str, object]) -> str:
        code = self._code(data)
        texts = "".join(f"[{text}],\n" for text in self._texts)
        return f'#import "style.typ": *\n#let texts = ({texts})\n#let data = {code}\n'

    def _code(self, value: object) -> str:
        if isinstance(value, Markup):
            return f"texts.at({self._texts.setdefault(value, len(self._texts))})"
        if isinstance(value, str):
            return string(value)
        if hasattr(value, "_asdict"):
            value = value._asdict()
        if isinstance(value, Mapping):
            return "(" + ",".join(f"{name}:{self._code(item)}" for name, item in value.items()) + ")"
        if isinstance(value, list | tuple):
            return "(" + "".join(f"{self._code(item)}," for item in value) + ")"
        return "none" if value is None else json.dumps(value)


@cache
def _fonts(folder: Path | None) -> "typst.Fonts":
    import typst

    return typst.Fonts(font_paths=[folder] if folder and folder.is_dir() else [])


@lru_cache(maxsize=512)
def png(svg: str, scale: float = 1.5) -> bytes:
    """For a viewer that shows no SVG. Typst's own font stands in on a machine that has no other."""
    import typst

    page = b'#set page(width: auto, height: auto, margin: 0pt)\n#image("picture.svg")'
    picture = svg.replace("sans-serif", "'Libertinus Serif'", 1).encode(errors="replace")
    project: Any = {"main.typ": page, "picture.svg": picture}
    image = typst.Compiler(project, font_paths=_fonts(None)).compile(format="png", ppi=72 * scale)
    assert isinstance(image, bytes)
    return image


class Typesetter:
    def __init__(self, course: Course) -> None:
        folders = (root / "student_template" / "pdf" for root in course.roots)
        self._folders = [folder for folder in folders if folder.is_dir()]
        self._fonts = course.root / "student_template" / "fonts"

    def sources(self, template: str) -> dict[str, bytes]:
        """A template, and the files beside it that it may use, such as a logo. The course's own come first."""
        paths = (path for folder in reversed(self._folders) for path in folder.glob("[!.]*.*"))
        files = {path.name: path.read_bytes() for path in paths if path.is_file()}
        return files | {"main.typ": files[template]}

    def _compiler(self, template: str, data: Mapping[str, object]) -> "typst.Compiler":
        import typst

        module = _Writer().module(data)
        images = {address: image.as_svg for address in set(ADDRESS.findall(module)) if (image := image_at(address))}
        # Typst takes only text from memory. It finds any other file, such as a logo, in its root.
        templates = {name: source for name, source in self.sources(template).items() if name.endswith(".typ")}
        project: Any = templates | images | {"data.typ": module.encode(errors="replace")}
        try:
            return typst.Compiler(project, root=self._folders[0], font_paths=_fonts(self._fonts))
        except RuntimeError as error:
            raise AuthorError(f"Typst cannot read a template in student_template/pdf/: {error}.") from None

    def pdf(self, template: str, data: Mapping[str, object], tagged: bool = False) -> bytes:
        """Tags serve screen readers. As PDF/A, a letter that no font has is an error instead of an empty square."""
        with _explained(template):
            pdf = self._compiler(template, data).compile(
                pdf_standards=["a-2b"],
                pdf_tags=tagged,
                timestamp=int(time.time()),
            )
        assert isinstance(pdf, bytes)
        return pdf

    def report(self, template: str, data: Mapping[str, object]) -> Any:
        """The value of the template's metadata labelled <report>."""
        with _explained(template):
            return json.loads(self._compiler(template, data).query("<report>", field="value", one=True))

    def fault(self, texts: Iterable[str]) -> str:
        """Why these texts, or this markup, cannot be printed; empty if they can."""
        try:
            self.pdf("sample.typ", {"texts": list(texts)})
        except AuthorError as error:
            return str(error)
        return ""

    def unprintable(self, texts: Iterable[str]) -> set[str]:
        """The texts with a letter that no font on this machine has."""
        doubtful = sorted({text for text in texts if not (text.isascii() and text.isprintable())})
        if not doubtful or not self.fault(doubtful):
            return set()
        return {text for text in doubtful if self.fault([text])}


@contextmanager
def _explained(template: str) -> Iterator[None]:
    import typst

    try:
        yield
    except typst.TypstError as error:
        if "could not be displayed" in error.message:
            raise AuthorError(f"{error.message.partition('error: ')[2]}. {FONT_ADVICE}") from None
        raise AuthorError(f"Typst cannot set student_template/pdf/{template}: {error.diagnostic.strip()}") from None
