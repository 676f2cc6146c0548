"""A scanned page, or one box of it, as SVG. The browser does the cutting, so no picture library is needed."""

import base64
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from ..gradebook import scans
from ..gradebook.scans import PrintedBox, Scan
from ..gradebook.store import Gradebook

_AROUND, _HEADER = 9, 22  # mm: what is shown around a box, and the band that holds the name
_COLOURS = {"correct": "#1a7f37", "partial": "#9a6700", "pending": "#57606a", "dropped": "#57606a"}
_PICTURE = Markup('<image href="data:image/jpeg;base64,{}" width="{:g}" height="{:g}" preserveAspectRatio="none"/>')
_FRAME = Markup('<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" fill="none" stroke="{}" stroke-width="0.5"/>')
_LABEL = Markup(
    '<text x="{:g}" y="{:g}" fill="{}" font-size="4" font-weight="bold" text-anchor="end" stroke="white" '
    'paint-order="stroke">{}</text>'
)


class BoxLabel(NamedTuple):
    text: str
    verdict: str


class ScannedPage(NamedTuple):
    scan: Scan
    jpeg: bytes
    boxes: Sequence[PrintedBox]  # those printed on it
    size: tuple[float, float]  # in mm if the scan is straight; otherwise in pixels

    def _box(self, part: str) -> PrintedBox | None:
        return next((box for box in self.boxes if box.part == part and self.scan.straight), None)

    def whole_view(self) -> str:
        return "0 0 {:g} {:g}".format(*self.size[:: -1 if self.scan.turns % 2 else 1])

    def box_view(self, part: str) -> str:
        """A box in doubt comes with all that is near it, and one whose place is not known with its whole page."""
        if not (box := self._box(part)):
            return self.whole_view()
        if part in self.scan.doubts:
            below = (other.y for other in self.boxes if other.y > box.y)
            top = max([_HEADER, *(other.y + other.height for other in self.boxes if other.y < box.y)])
            bottom = min([box.band[1] + 2 * _AROUND if box.band else self.size[1], *below])
            return f"0 {top:g} {self.size[0]:g} {bottom - top:g}"
        return f"{box.x - _AROUND:g} {box.y - _AROUND:g} {box.width + 2 * _AROUND:g} {box.height + 2 * _AROUND:g}"

    def writing_view(self) -> str:
        """The strip that holds all that is written outside the boxes."""
        if not self.scan.writing:
            return self.whole_view()
        top, bottom = max(self.scan.writing[0] - _AROUND, 0), min(self.scan.writing[1] + _AROUND, self.size[1])
        return f"0 {top:g} {self.size[0]:g} {bottom - top:g}"

    def svg(
        self, part: str = "", labels: Mapping[str, BoxLabel] = {}, nameless: bool = False, view: str = ""
    ) -> Markup:
        """With a `part` or a `view` it shows only that, and `data-whole` holds the view of the whole page."""
        width, height = self.size
        shapes = [_PICTURE.format(base64.b64encode(self.jpeg).decode(), width, height)]
        if nameless and self.scan.straight:
            shapes.append(Markup('<rect width="{:g}" height="{}" fill="#ddd"/>').format(width, _HEADER))
        for name, (text, verdict) in labels.items():
            if box := self._box(name):
                colour = _COLOURS.get(verdict, "#cf222e")
                shapes.append(_FRAME.format(box.x, box.y, box.width, box.height, colour))
                shapes.append(_LABEL.format(box.x + box.width, box.y - 1.2, colour, text))
        left, top = [(0, 0), (height, 0), (width, height), (0, width)][self.scan.turns]
        return Markup(
            '<svg class="scan{}" width="100%" role="img" aria-label="Scan of {}" viewBox="{}" data-whole="{}">'
            '<g transform="translate({:g} {:g}) rotate({})">{}</g></svg>'
        ).format(
            " cut" * bool(self._box(part)),
            part or f"page {self.scan.page or ''}",
            view or self.box_view(part),
            self.whole_view(),
            left,
            top,
            90 * self.scan.turns,
            Markup().join(shapes),
        )


def scanned_page(book: Gradebook, name: str, scan: Scan) -> ScannedPage:
    paper = scans.printed_paper(book, name, scan.code, scan.printing)
    boxes = [box for box in paper.boxes if box.page == scan.page] if paper else []
    size = (paper.width, paper.height) if paper and scan.straight else (scan.width, scan.height)
    return ScannedPage(scan, scans.picture_of(book, scan), boxes, size)
