"""What lets a machine read a page: its marks, its code and its squares. Lengths are in mm from the top left.

Papers that have been printed depend on these positions and on the code's format, so neither may change.
"""

import re
from typing import NamedTuple

POINTS_PER_MM = 72 / 25.4
MARK_WIDTH, CODE_WIDTH = 4.5, 13.0
PRINTING_LENGTH = 5

_EDGE = 11.0
_SQUARE, _PITCH, _ROW, _PER_ROW = 5.0, 9.0, 11.0, 5

Point = tuple[float, float]


class PageCode(NamedTuple):
    """Sixteen characters, which fit the smallest QR code even with a quarter of it lost."""

    printing: str  # stands for the assignment, its text and its layout
    code: str  # the variant's
    page: int

    def __str__(self) -> str:
        return f"{self.printing}{self.code}{self.page:03}"

    @classmethod
    def parse(cls, text: str) -> "PageCode | None":
        found = re.fullmatch(rf"([A-Z2-7]{{{PRINTING_LENGTH}}})([A-Z0-9]{{8}})([0-9]{{3}})", text)
        return cls(found[1], found[2], int(found[3])) if found else None


def mark_centres(width: float, height: float) -> list[Point]:
    """The corners, and one more on each side, so that a page can lose a corner and still be checked."""
    return [(x, y) for x in (_EDGE, width - _EDGE) for y in (_EDGE, 0.42 * height, height - _EDGE)]


def code_corners(width: float, height: float) -> list[Point]:
    """The top left corners of the code's two copies. exam.typ keeps these places free."""
    return [(width - 20 - CODE_WIDTH, 8.0), ((width - CODE_WIDTH) / 2, height - 5.5 - CODE_WIDTH)]


def squares(count: int) -> list[tuple[float, float, float]]:
    """Left, top and side of each option's square, from its box's corner."""
    return [(3.5 + _PITCH * (at % _PER_ROW), 8.5 + _ROW * (at // _PER_ROW), _SQUARE) for at in range(count)]


def height_for(count: int) -> int:
    """Of a box with so many squares."""
    return round(squares(count)[-1][1] + _SQUARE + 3.5) if count else 0


def drawing(code: PageCode, width: float, height: float) -> str:
    """PDF operators that draw the marks and both copies of the code."""
    import zxingcpp

    barcode = zxingcpp.create_barcode(str(code), zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    image = memoryview(barcode.to_image(add_quiet_zones=False))  # type: ignore[arg-type]
    size, pixels = (image.shape or (0,))[0], image.tobytes()
    runs = " ".join(
        f"{run.start()} {row} {len(run[0])} 1 re"
        for row in range(size)
        for run in re.finditer(b"\0+", pixels[row * size : (row + 1) * size])
    )
    module, unit = CODE_WIDTH / size, POINTS_PER_MM
    codes = (f"q {module:.5f} 0 0 {module:.5f} {x:.2f} {y:.2f} cm {runs} f Q" for x, y in code_corners(width, height))
    # A very short line with round ends is a disc.
    discs = (f"{x - 0.01:.2f} {y:.2f} m {x + 0.01:.2f} {y:.2f} l S" for x, y in mark_centres(width, height))
    start = f"/Artifact BMC q {unit:.5f} 0 0 {-unit:.5f} 0 {height * unit:.3f} cm 1 J {MARK_WIDTH} w"
    return "\n".join([start, *discs, *codes, "Q EMC"])
