"""Picture files that a problem's Markdown shows, as in ![alt](file.png).

A file's name could give an answer away, so filled-in text names a picture by a hash of its content instead."""

import base64
import hashlib
import io
import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from ..errors import AuthorError, PacgradeError, did_you_mean
from ..files import as_bytes
from .folder import read_data

MAX_BYTES, MAX_TOTAL_BYTES, MAX_SIDE = 1_000_000, 10_000_000, 4000
SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")
# What stands for a picture in filled-in text. It has no digits, which render/markup.py would take for numbers.
ADDRESS = re.compile(r"picture-[a-p]{24}")

_TEMPLATE = r"<<.*?>>|<%.*?%>.*<%.*?%>|\{\w+\}"
_VERBATIM_OR_IMAGE = re.compile(
    r"\\.|(`+)[\s\S]*?\1|\$\$[^$]*\$\$|\$(?:[^$\n]|\n(?!\n))*\$|!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"\( *(?P<name>(?:<<.*?>>|[^()\n]|\([^()\n]*\))+?)(?: +\"[^\"\n]*\")? *\)"
)
_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_by_address: dict[str, str | bytes] = {}


class Image(NamedTuple):
    format: str  # png, jpeg or svg
    data: bytes
    size: tuple[int, int] = (0, 0)  # in pixels, unless it is an SVG

    @property
    def uri(self) -> str:
        return f"data:image/{self.format.replace('svg', 'svg+xml')};base64,{base64.b64encode(self.data).decode()}"

    @property
    def as_svg(self) -> bytes:
        """For Typst, which takes only text from memory."""
        size = 'width="{}" height="{}"'.format(*self.size)
        wrapped = f'<svg xmlns="{_SVG[1:-1]}" {size}><image {size} href="{self.uri}"/></svg>'
        return self.data if self.format == "svg" else wrapped.encode()


def _file_name(written: str) -> str:
    """Empty for a web address, or for data that the text holds itself."""
    name = written[1:-1] if re.fullmatch("<[^<%].*>", written) else written
    return "" if re.match(r"[A-Za-z][\w+.-]+:|//", name) else unquote(name).removeprefix("./")


def named_in(text: str) -> Iterator[str]:
    """The names of the picture files that a template shows, with * for whatever is filled in."""
    for found in _VERBATIM_OR_IMAGE.finditer(text) if "![" in text else ():
        name = re.sub(_TEMPLATE, "*", _file_name(found["name"] or ""))
        if name.lower().endswith((*SUFFIXES, "*")):
            yield name


def read_images(folder: Path, name: str, words: Collection[str]) -> dict[str, str | bytes]:
    """The files that a name from `named_in` may come to mean. `words` are those that the problem's files hold."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise AuthorError(f"the picture '{name}' must lie beside this file, or in a folder there.")
    pattern = re.compile(".*".join(map(re.escape, name.split("*"))))
    below = folder.rglob("*") if "*" in str(path.parent) or name[0] == "*" else (folder / path.parent).glob("*")
    there = {file.relative_to(folder).as_posix(): file for file in below if file.suffix.lower() in SUFFIXES}
    files = {each: file for each, file in sorted(there.items()) if pattern.fullmatch(each) and file.is_file()}
    if not path.stem.strip("*"):  # it would match every other problem's pictures too
        files = {each: file for each, file in files.items() if set(re.findall(r"[^\W\d_]+", file.stem)) <= set(words)}
    if not files:
        raise AuthorError(f"there is no picture '{name}' beside this file.{did_you_mean(name, there)}")
    return {each: _read(each, file) for each, file in files.items()}


def _read(name: str, file: Path) -> str | bytes:
    if (size := file.stat().st_size) > MAX_BYTES:
        raise AuthorError(f"the picture '{name}' has {size:,} bytes, over the limit of {MAX_BYTES:,}. Scale it down.")
    try:
        _cleaned(content := read_data(file))
    except (ValueError, OSError, SyntaxError, PacgradeError) as error:
        raise AuthorError(f"the picture '{name}' cannot be shown: {error}") from None
    return content


def with_addresses(text: str, template: str, images: Mapping[str, str | bytes]) -> str:
    """`text` is `template` filled in. The names that the template spells out were checked when it was loaded."""

    def addressed(found: re.Match[str]) -> str:
        name = _file_name(found["name"] or "")
        if name in images:
            return f"![{found['alt']}]({_address(images[name])})"
        if name and found["name"] not in template:
            raise AuthorError(f"there is no picture '{name}' beside the problem's file.{did_you_mean(name, images)}")
        return found[0]

    return _VERBATIM_OR_IMAGE.sub(addressed, text) if images and "![" in text else text


@lru_cache(maxsize=256)
def _address(content: str | bytes) -> str:
    digest = hashlib.blake2s(as_bytes(content), digest_size=12).hexdigest()
    _by_address[address := f"picture-{digest.translate(_LETTERS)}"] = content
    return address


def image_at(address: str) -> Image | None:
    """The picture behind an address that `with_addresses` gave out in this process."""
    return _cleaned(_by_address[address]) if address in _by_address else None


@lru_cache(maxsize=256)
def _cleaned(content: str | bytes) -> Image:
    """Without the titles and notes that editors store in a file, which often hold its name."""
    return _cleaned_svg(content) if isinstance(content, str) else _cleaned_pixels(content)


def _cleaned_pixels(content: bytes) -> Image:
    from PIL import Image as Pillow
    from PIL import ImageOps

    too_large = ValueError(f"it is over {MAX_SIDE:,} pixels wide or high. Scale it down.")
    try:
        opened = Pillow.open(io.BytesIO(content), formats=("PNG", "JPEG"))
        if max(opened.size) > MAX_SIDE:
            raise too_large
        upright = ImageOps.exif_transpose(opened) or opened
        pixels = upright.copy() if opened.format == "PNG" else upright.convert("RGB")
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):
        raise ValueError("it is damaged, or is not a PNG, JPEG or SVG file.") from None
    kind, saved = "png" if opened.format == "PNG" else "jpeg", io.BytesIO()
    pixels.info = {key: value for key, value in pixels.info.items() if key == "transparency"}
    pixels.save(saved, kind, quality=90)
    return Image(kind, saved.getvalue(), pixels.size)


def _cleaned_svg(content: str) -> Image:
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(content.strip())
    except ElementTree.ParseError as error:
        raise ValueError(f"it is damaged, or is not a PNG, JPEG or SVG file ({error}).") from None
    if root.tag != f"{_SVG}svg":
        raise ValueError(f'an SVG file starts with <svg xmlns="{_SVG[1:-1]}">.')
    sides = " ".join(root.get(side) or root.get("viewBox", "") for side in ("width", "height"))
    if any(float(number) > MAX_SIDE for number in re.findall(r"\d+(?:\.\d+)?", sides)):
        raise ValueError(f"it is over {MAX_SIDE:,} pixels wide or high. Give it a smaller `width` and `height`.")
    unseen = {_SVG + tag for tag in ("title", "desc", "metadata", "script")}
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag.startswith(_SVG) and child.tag not in unseen]
        for key in list(element.attrib):
            if key.startswith(("{", "data-", "aria-")) and not key.startswith("{http://www.w3.org/"):
                del element.attrib[key]
        source = element.get("href") or element.get(f"{_XLINK}href") or "#"
        if element.tag != f"{_SVG}a" and not source.startswith(("#", "data:")):
            raise ValueError(f"it needs another file, {source[:60]}. Embed that in it.")
    ElementTree.register_namespace("", _SVG[1:-1])
    ElementTree.register_namespace("xlink", _XLINK[1:-1])
    return Image("svg", ElementTree.tostring(root, encoding="unicode").encode())
