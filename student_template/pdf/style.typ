// What every PDF shares. Problems' text calls `fit`, `boxed` and `data-table`, so an override must keep them.

#let grey = luma(90)
#let margin = (x: 20mm, top: 25mm, bottom: 20mm)

// Shrinks what is too wide for its place, so that nothing runs off the page. If that would make it hard to read and
// it has a form that can be `wrapped`, that is used instead.
#let fit(body, wrapped: none) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else if wrapped != none and width > 1.25 * room.width { wrapped } else {
    scale(room.width / width * 99.9%, reflow: true, box(width: width, body))
  }
})

#let boxed(body) = box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.3em), $#body$)

// A table of short entries cannot wrap, so it shrinks.
#let data-table(aligns, wraps, head, cells) = {
  let body = table(
    columns: aligns.len(),
    align: aligns.map(side => side + horizon),
    stroke: 0.4pt + luma(130),
    inset: (x: 0.6em, y: 0.5em),
    ..if head != () { (table.header(..head.map(strong)),) },
    ..cells,
  )
  if wraps { body } else { block(breakable: cells.len() > 8 * aligns.len(), fit(body)) }
}

#let figures(pictures, zoom: 100%) = for picture in pictures {
  let drawing = image(bytes(picture.svg), format: "svg", alt: picture.alt)
  align(center, fit(scale(zoom, reflow: true, drawing)))
}

#let points(amount) = amount + if amount.contains(regex("(^| )1( bonus)?$")) { " point" } else { " points" }

#let base(title, paper, size: 11pt, body) = {
  set document(title: title)
  set page(paper: paper, margin: margin)
  set text(font: "New Computer Modern", size: size, lang: "en")
  set par(leading: 0.6em, spacing: 0.95em)
  set list(indent: 0.4em, spacing: 0.75em)
  set enum(indent: 0.4em, spacing: 0.75em)
  show heading: set text(size: size * 1.1)
  show heading.where(level: 1): set text(size: size * 1.25)
  show heading: set block(above: 1.4em, below: 0.9em)
  show raw: set text(size: 1.05em)
  show raw.where(block: true): set block(fill: luma(244), inset: 0.7em, width: 100%)
  // Tall inline maths takes the room that it needs instead of touching the next line.
  show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
  body
}
