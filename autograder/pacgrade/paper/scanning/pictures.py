"""PDFs and images as grey pictures, one page at a time. It knows nothing of exams."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pillow_heif
import pypdfium2 as pdfium
from PIL import Image, ImageOps, UnidentifiedImageError

from ...errors import PacgradeError

MAX_BYTES, MAX_PAGES, MAX_PIXELS = 2_000_000_000, 20_000, 120_000_000
# A picture's longer side is brought down to about this, which is 200 dpi for a sheet that fills it.
SIDE = 2400

pillow_heif.register_heif_opener()
_FORMATS = ("JPEG", "HEIF", "PNG", "TIFF", "WEBP", "BMP", "GIF", "PPM", "JPEG2000")
_TOO_LARGE = f"it has a picture of over {MAX_PIXELS // 10**6} million pixels; scan at 150 to 300 dpi"

Grey = cv2.typing.MatLike  # a byte for each pixel


class Picture(NamedTuple):
    grey: Grey
    is_two_tone: bool  # it was scanned in pure black and white


class Unreadable(PacgradeError):
    """The message is a clause about the file: "it is encrypted"."""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Unreadable:
        raise
    except MemoryError:
        raise Unreadable("it needs too much memory; scan at 150 to 300 dpi") from None
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise Unreadable("it is damaged, or is not a PDF, JPEG, HEIC, PNG or TIFF file") from None
    except Exception as error:  # decoders raise errors of every class
        if isinstance(error, pdfium.PdfiumError) and error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise Unreadable("it is encrypted; save a copy that has no password") from None
        raise Unreadable(getattr(error, "strerror", None) or f"it is damaged ({error})") from None


class Pictures:
    """One open file. Every method raises Unreadable."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: pdfium.PdfDocument | Image.Image
        with _explained():
            if path.stat().st_size > MAX_BYTES:
                raise Unreadable(f"it is over {MAX_BYTES // 10**9} GB; split it")
            with path.open("rb") as file:
                start = file.read(1024)
            if b"%PDF-" in start:
                self._file = pdfium.PdfDocument(path)
                self.count = len(self._file)
            else:
                self._file = Image.open(path, formats=_FORMATS)
                # A phone's JPEG may hold further frames, which are previews and depth maps.
                self.count = getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1
        if self.count > MAX_PAGES:
            raise Unreadable(f"it has over {MAX_PAGES:,} pages; split it")

    def close(self) -> None:
        self._file.close()

    def page(self, index: int) -> Picture:
        file = self._file
        with _explained():
            grey, is_two_tone = _frame(file, index) if isinstance(file, Image.Image) else _drawn(file[index])
        # A photo may have a wide border of desk, so it keeps more pixels than a sheet needs.
        return Picture(reduced(grey, SIDE) if max(grey.shape) > 1.3 * SIDE else grey, is_two_tone)


def _frame(image: Image.Image, index: int) -> Picture:
    # Of a HEIC file's pictures, the main one is open already, and need not be the first.
    if image.format == "TIFF":
        image.seek(index)
    if image.width * image.height > MAX_PIXELS:
        raise Unreadable(_TOO_LARGE)
    _decode_smaller(image)
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):
        return Picture((np.asarray(upright) >> 8).astype(np.uint8), False)
    if upright.has_transparency_data:
        grey, opacity = upright.convert("LA").split()
        upright = Image.composite(grey, Image.new("L", upright.size, "white"), opacity)
    upright = upright.convert("L")
    return Picture(np.asarray(upright), bool(upright.getcolors(2)))


def _decode_smaller(image: Image.Image) -> None:
    """A JPEG is much quicker to read in grey, and at half size if that leaves 150 dpi."""
    scale = 1640 / max(image.size)
    image.draft("L", (max(1, int(image.width * scale)), max(1, int(image.height * scale))))


def _only_jpeg(page: pdfium.PdfPage) -> Image.Image | None:
    """What a copier puts on a page, which is several times quicker to decode than to draw."""
    if pdfium.raw.FPDFPage_CountObjects(page) != 1 or pdfium.raw.FPDFPage_GetAnnotCount(page):
        return None
    only = next(page.get_objects())
    if not isinstance(only, pdfium.PdfImage) or only.get_filters() != ["DCTDecode"]:
        return None
    width, slant, tilt, height, *_ = only.get_matrix().get()
    image = Image.open(io.BytesIO(only.get_data()), formats=["JPEG"])
    return image if min(width, height) > 0 == slant == tilt and image.mode in ("L", "RGB") else None


def _drawn(page: pdfium.PdfPage) -> Picture:
    """At the resolution of its largest picture, since enlarging that would only cost time."""
    images = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    sizes = [image.get_px_size() for image in images]
    if any(width * height > MAX_PIXELS for width, height in sizes):
        raise Unreadable(_TOO_LARGE)
    if (image := _only_jpeg(page)) and image.width * image.height <= MAX_PIXELS:
        _decode_smaller(image)
        upright = np.rot90(np.asarray(image.convert("L")), -page.get_rotation() // 90)
        return Picture(np.ascontiguousarray(upright), False)
    side = min(max(1600, *map(max, sizes)), SIDE) if sizes else SIDE
    is_two_tone = {image.get_metadata().bits_per_pixel for image in images} == {1}
    return Picture(rendered(page, (side - 0.01) / max(page.get_size())), is_two_tone)


def rendered(page: pdfium.PdfPage, pixels_per_point: float) -> Grey:
    grey = page.render(pixels_per_point, grayscale=True).to_numpy().copy()
    page.close()
    return grey.reshape(grey.shape[:2])


def reduced(grey: Grey, side: int) -> Grey:
    """With its longer side at most so long."""
    if (scale := side / max(grey.shape)) >= 1:
        return grey
    size = [max(1, round(length * scale)) for length in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)


def jpeg(grey: Grey) -> bytes:
    return cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()
