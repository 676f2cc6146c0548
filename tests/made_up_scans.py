"""Made-up students fill in printed papers, and a made-up scanner or phone spoils them. No real scanner is involved."""

import io
import re
from contextlib import closing
from functools import cache

import cv2
import numpy as np
import pypdfium2 as pdfium

from pacgrade.gradebook import scans

STYLES = ("fill", "tick", "cross")
AMENDMENTS = ("left margin", "right margin", "beside", "below", "arrow", "circle", "strike", "underline", "slash")


class Sheet:
    """One printed page, to write on. Lengths are in mm."""

    def __init__(self, pdf, paper, page, rng, dpi=150):
        self.rng, self.scale = rng, dpi / 25.4
        self.boxes = {box.part: box for box in paper.boxes if box.page == page and box.part}
        printed = pdf[paper.first_page + page - 1]
        self.grey = printed.render(dpi / 72, grayscale=True).to_numpy().squeeze().copy()
        self.options = _options(printed, self.boxes.values())
        printed.close()
        self.shade, self.width, self.has_ink_outside = 40, 0.4, False

    def stroke(self, points, shade=None, width=None, shake=0.15):
        x, y = np.mean(points, axis=0)
        boxes = self.boxes.values()
        self.has_ink_outside |= not any(0 < x - box.x < box.width and 0 < y - box.y < box.height for box in boxes)
        points = (np.array(points, float) + self.rng.normal(0, shake, (len(points), 2))) * self.scale
        left, top = np.maximum(points.min(axis=0) - 10, 0).astype(int)
        right, bottom = (points.max(axis=0) + 10).astype(int)
        under = self.grey[top:bottom, left:right]
        layer, thickness = np.full_like(under, 255), max(1, round((width or self.width) * self.scale))
        path = np.round((points - (left, top)) * 16).astype(np.int32)
        cv2.polylines(layer, [path], False, int(shade or self.shade), thickness, cv2.LINE_AA, 4)
        np.minimum(under, layer, out=under)

    def mark(self, part, letter, style="fill", shade=None):
        box = self.boxes[part]
        x, y, side = box.squares[ord(letter) - ord("A")]
        centre = np.array([box.x + x, box.y + y]) + side / 2 + self.rng.normal(0, 0.25, 2)
        size = self.rng.uniform(0.85, 1.2)
        shapes = {
            "fill": [[(2 * (-1) ** at, height) for at, height in enumerate(np.linspace(-2, 2, 26))]],
            "tick": [[(-1.8, 0), (-0.5, 1.7), (2.6, -2.8)]],
            "cross": [[(-2.1, -2.1), (2.1, 2.1)], [(-2.1, 2.1), (2.1, -2.1)]],
            "line": [[(-3.2, -0.5), (3.2, -0.7)]],
            "upright line": [[(0, -3.6), (0.3, 3.6)]],
            "backslash": [[(-3, -3), (3, 3)]],
            "small cross": [[(-2, -2), (2, 2)], [(-2, 2), (2, -2)]],
            "strike": [[(-4.5, -4), (4.5, 4)], [(-4.5, 4), (4.5, -4)]],
        }
        for points in shapes[style]:
            self.stroke(centre + size * np.array(points), shade)

    def write(self, x, y, length, shade=None):
        """A scrawl that looks like writing from afar."""
        across = np.linspace(0, length, int(2 * length) + 2)
        self.stroke(np.c_[x + across, y + self.rng.uniform(-2, 2, len(across))], shade, shake=0.4)

    def answer(self, part):
        box = self.boxes[part]
        self.write(box.x + 5, box.y + 9, self.rng.uniform(2, box.width / 2))

    def amend(self, part, letter, how):
        """Speaks for or against an option, and leaves the squares alone."""
        box, (left, right, y), vary = self.boxes[part], self.options[part, letter], self.rng.uniform
        end = min(right, left + vary(15, 120))
        turn = np.linspace(0, 2 * np.pi, 16)
        notes = {
            "left margin": (vary(6, 14), y + vary(-2, 2)),
            "right margin": (box.x + box.width + vary(3, 7), box.y + vary(0, box.height)),
            "beside": (min(right + 3, box.x - 6), y),
            "below": (box.x + vary(0, 35), box.y + box.height + vary(3, 12)),
        }
        strokes = {
            "arrow": [(left - 9, y), (left - 2, y), (left - 4, y - 1.5), (left - 2, y), (left - 4, y + 1.5)],
            "circle": np.c_[left + 1.7 + vary(2.2, 3.2) * np.cos(turn), y + vary(2, 3) * np.sin(turn)],
            "strike": [(left + 5, y + 0.4), (end, y + 0.4)],
            "underline": [(left + 5, y + 1.9), (end, y + 1.9)],
            "slash": [(left - 0.5, y + 2), (left + 3.5, y - 2)],
        }
        if how in notes:
            self.write(*notes[how], vary(3, 7))
        else:
            self.stroke(strokes[how])

    def work(self, top, bottom):
        """Some lines of working, if there is room between these heights."""
        for y in np.arange(top + self.rng.uniform(3, 8), bottom - 4, 7)[: self.rng.integers(1, 6)]:
            self.write(self.rng.uniform(15, 60), y, self.rng.uniform(20, 120))


def _options(page, boxes):
    """For each choice and letter, where the option's first line starts and ends, and its height."""
    found, text = {}, page.get_textpage()
    letters = "".join(chr(pdfium.raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars()))
    for line in re.finditer(r"(?m)^([A-Z])\. .*\S", letters):
        first, last = (np.array(text.get_charbox(at)) * 25.4 / 72 for at in (line.start(), line.end() - 1))
        y = page.get_height() * 25.4 / 72 - (first[1] + first[3]) / 2
        found |= {
            (box.part, line[1]): (first[0], last[2], y) for box in boxes if box.band and box.band[0] < y < box.band[1]
        }
    return found


@cache
def _noise():
    return np.random.default_rng(0).normal(128, 4, (3300, 3300)).astype(np.uint8)


def spoiled(grey, rng, phone=False, fold=False, turns=0):
    """Tilt, blur and noise; with `phone`, also perspective, a desk and a shadow."""
    height, width = grey.shape
    if fold:
        corner, reach = rng.integers(0, 2, 2) * (width, height), rng.uniform(0.06, 0.16, 2) * width
        inward = np.where(corner, -1, 1) * reach
        ends = [corner + (inward[0], 0), corner + (0, inward[1])]
        grey = grey.copy()
        cv2.fillPoly(grey, [np.int32([corner, *ends])], 90)
        cv2.fillPoly(grey, [np.int32([corner + inward, *ends])], 235)
    border = 0.09 * width * phone
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    angle = np.radians(rng.uniform(-1, 1) * (5 if phone else 1.5))
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    moved = (corners - corners[2] / 2) @ turn + corners[2] / 2 + border
    moved += rng.uniform(-1, 1, (4, 2)) * 0.04 * width if phone else rng.uniform(-1, 1, 2) * 0.006 * width
    size = int(width + 2 * border), int(height + 2 * border)
    view = cv2.getPerspectiveTransform(corners, np.float32(moved))
    grey = cv2.warpPerspective(grey, view, size, borderValue=int(rng.uniform(40, 190)) if phone else 245)
    if phone:
        light = np.full((48, 36), rng.uniform(200, 250), np.float32) - np.linspace(0, rng.uniform(0, 50), 36)
        shadow = cv2.fillConvexPoly(np.ones((48, 36)), np.int32(rng.uniform(-10, 55, (3, 2))), rng.uniform(0.5, 0.85))
        light = (light * cv2.GaussianBlur(shadow, (0, 0), 1)).astype(np.uint8)
        grey = cv2.multiply(grey, cv2.resize(light, size), scale=1 / 255)
    grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.4, 1.1) * width / 1275)
    top, left = rng.integers(0, 100, 2)
    grey = cv2.addWeighted(grey, 1, _noise()[top : top + size[1], left : left + size[0]], 1, -130)
    return np.ascontiguousarray(np.rot90(grey, turns))


def as_jpeg(grey, quality=70):
    return cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1].tobytes()


def write_pdf(path, jpegs):
    """As a copier does, with one JPEG on each page."""
    pdf = pdfium.PdfDocument.new()
    for data in jpegs:
        image = pdfium.PdfImage.new(pdf)
        image.load_jpeg(io.BytesIO(data), inline=True)
        width, height = (side * 72 / 150 for side in image.get_px_size())
        image.set_matrix(pdfium.PdfMatrix().scale(width, height))
        page = pdf.new_page(width, height)
        page.insert_obj(image)
        page.gen_content()
    pdf.save(path)
    pdf.close()
    return path


def sheet_of(book, name, code, page, rng):
    paper = scans.printed_paper(book, name, code)
    with closing(pdfium.PdfDocument(scans.printed_file(book, paper.file))) as pdf:
        return Sheet(pdf, paper, page, rng)
