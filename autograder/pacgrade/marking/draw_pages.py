"""Turns the file `work` into JPEG pictures. It runs as a submission does, confined, and is never imported."""

import base64
import io
from typing import Any

from PIL import Image, ImageOps

SIDE = 1600
MAX_PIXELS = 60_000_000
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF")


def opened() -> Any:
    with open("work", "rb") as file:
        data = file.read()
    if data[4:8] == b"ftyp":
        import pillow_heif

        pillow_heif.register_heif_opener(decode_threads=0)
        return Image.open(io.BytesIO(data), formats=["HEIF"])
    if b"%PDF-" not in data[:1024]:
        return Image.open(io.BytesIO(data), formats=FORMATS)
    import pypdfium2

    return pypdfium2.PdfDocument(data)


def page_count(work: Any) -> int:
    if not isinstance(work, Image.Image):
        return len(work)
    # A phone's JPEG may hold further frames, which are previews and depth maps.
    return getattr(work, "n_frames", 1) if work.format == "TIFF" else 1


def upright(image: Image.Image, index: int) -> Image.Image:
    image.seek(index)
    image.draft("RGB", (SIDE // 2, SIDE // 2))
    if image.width * image.height > MAX_PIXELS:
        raise MemoryError
    picture = ImageOps.exif_transpose(image)
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda level: level / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((SIDE, SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def page(work: Any, index: int) -> list[str]:
    """In base 64, in pieces that are short enough to be an answer. Empty past the last page."""
    if index >= page_count(work):
        return []
    if isinstance(work, Image.Image):
        picture = upright(work, index)
    else:
        picture = work[index].render(SIDE / max(work[index].get_size())).to_pil()
    picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=75)
    text = base64.b64encode(saved.getvalue()).decode()
    return [text[start : start + 90_000] for start in range(0, len(text), 90_000)]
