"""Builds many papers from one frame and small pieces, which is several times faster than typesetting each."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pikepdf

# The margin around a piece, in pt, so that nothing that overhangs its text is cut off.
BLEED = 50


class Stamp(NamedTuple):
    form: pikepdf.Object
    height: float  # without the bleed
    owner: pikepdf.Pdf  # which must stay open while its form is in use


class Placement(NamedTuple):
    """Where a piece goes, in pt from the top left of a page."""

    name: str
    page: int  # from 1
    x: float
    y: float


def stamps_in(pdf: bytes) -> list[Stamp]:
    """One for each page."""
    owner = pikepdf.open(io.BytesIO(pdf))
    return [Stamp(_as_form(page), float(page.mediabox[3]) - 2 * BLEED, owner) for page in owner.pages]


def _as_form(page: pikepdf.Page) -> pikepdf.Object:
    """Typst gives a page one stream, which serves as it is, still compressed."""
    form = page.obj.Contents
    form.Type, form.Subtype = pikepdf.Name.XObject, pikepdf.Name.Form
    form.BBox, form.Resources = page.mediabox, page.obj.Resources
    return form


def stamped(
    frame: bytes, slots: Sequence[Placement], papers: Iterable[tuple[Mapping[str, Stamp], Sequence[str]]]
) -> bytes:
    """The frame's pages once for each paper, with that paper's stamp in each slot and its own drawing on each page."""
    result, backgrounds = pikepdf.new(), stamps_in(frame)
    pages = [
        (result.copy_foreign(background.form), [slot for slot in slots if slot.page == number])
        for number, background in enumerate(backgrounds, 1)
    ]
    size = pikepdf.Array(map(float, backgrounds[0].form.BBox.as_list()))
    top, tree, made = float(size[3]), result.Root.Pages, []
    for stamps, drawings in papers:
        for (background, here), own in zip(pages, drawings, strict=True):
            forms, drawing = {"/Frame": background}, ["/Frame Do", own]
            for index, slot in enumerate(here):
                stamp = stamps[slot.name]
                forms[f"/Piece{index}"] = result.copy_foreign(stamp.form)
                left, bottom = slot.x - BLEED, top - slot.y - stamp.height - BLEED
                drawing.append(f"q 1 0 0 1 {left:.3f} {bottom:.3f} cm /Piece{index} Do Q")
            page = pikepdf.Dictionary(
                Type=pikepdf.Name.Page,
                Parent=tree,
                MediaBox=size,
                Resources=pikepdf.Dictionary(XObject=pikepdf.Dictionary(forms)),
                Contents=result.make_stream("\n".join(drawing).encode()),
            )
            made.append(result.make_indirect(page))
    # All at once, since appending takes longer with every page.
    tree.Kids, tree.Count = pikepdf.Array(made), len(made)
    # Asks the print dialog for both sides and actual size.
    result.Root.ViewerPreferences = pikepdf.Dictionary(
        Duplex=pikepdf.Name.DuplexFlipLongEdge, PrintScaling=pikepdf.Name("/None")
    )
    return _saved(result)


def drawn_on(pdf: bytes, drawings: Sequence[str]) -> bytes:
    with pikepdf.open(io.BytesIO(pdf)) as result:
        for page, drawing in zip(result.pages, drawings, strict=True):
            page.contents_add(b"q\n", prepend=True)
            page.contents_add(f"\nQ\n{drawing}".encode())
        return _saved(result)


def joined(pdfs: Iterable[bytes]) -> bytes:
    result, sources = pikepdf.new(), [pikepdf.open(io.BytesIO(pdf)) for pdf in pdfs]
    for source in sources:
        result.pages.extend(source.pages)
    return _saved(result)


def _saved(pdf: pikepdf.Pdf) -> bytes:
    data = io.BytesIO()
    pdf.save(data, min_version="1.7")
    return data.getvalue()
