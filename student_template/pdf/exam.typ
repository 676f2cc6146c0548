// Exam papers. paper/printing.py supplies data.typ, whose `job` is one of:
//   pieces  each text that differs between papers, on a page of its own, which also measures it
//   frame   a paper with a gap for each piece, as tall as the tallest variant; the class's papers are stamped from these
//   whole   one paper with its text in place
// So whatever depends on the student or the variant must be drawn by one of `pieces`, inside a `slot`.
// For scanning, pacgrade adds marks in the side margins, and codes at the header's right and the footer's middle.
#import "style.typ": *
#import "data.typ": data

#let zoom = if data.large { 18 / 11 } else { 1 }
#let gutter = 6mm
#let label-width = 2em

#let statement(question) = [
  #block(below: 1em, grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    text(1.25em, strong[Problem #question.number#if question.title != "" [: #question.title]]),
    points(question.points),
  ))
  #question.statement

  #figures(question.pictures, zoom: zoom * 100%)
]

#let prompt(part) = pad(left: label-width)[
  #h(-label-width)#box(width: label-width, strong[(#part.letter)])#if part.points != "" [\[#points(part.points)\]] #part.prompt

  #part.instructions
]

// A narrow box stands beside its prompt, and a wide one below it.
#let is-wide(space) = space.wide or data.large
#let narrow-width = 48mm

#let slot(name, body, height: none, ..options) = block(
  width: 100%,
  height: if data.large or height == none { auto } else { height * 1pt },
  breakable: data.large,
  ..options,
  if data.job == "frame" {
    place(top + left, [#metadata(name) <slot>])
    hide(body)
  } else { body },
)

#let box-inset = 3pt

// The squares must stay where the data puts them, in mm from the box's corner.
#let box-label(part) = if part.unused { text(9pt * zoom)[Leave this box empty.] } else {
  block(height: if part.squares == () { auto } else { (part.squares.last().at(1) + 5) * 1mm }, {
    text(7pt * if part.squares == () { zoom } else { 1 }, grey, font: "DejaVu Sans Mono", part.name)
    for (index, (x, y, side)) in part.squares.enumerate() {
      let at(rise, body) = place(top + left, dx: x * 1mm - box-inset, dy: y * 1mm - rise - box-inset, body)
      let letter = text(if data.large { 13pt } else { 9pt }, strong(numbering("A", index + 1)))
      at(5mm, box(width: side * 1mm, height: 4mm, align(center + bottom, letter)))
      at(0mm, rect(width: side * 1mm, height: side * 1mm, stroke: 0.6pt))
    }
  })
}

#let in-mm(value) = if type(value) == length { calc.round(value.mm(), digits: 2) } else { value }

#let answer-box(name, part, space) = block(
  width: 100%,
  height: space.box * 1mm * calc.min(zoom, 1.3),
  stroke: 0.9pt,
  inset: box-inset,
  breakable: false,
  {
    place(top + left, layout(room => [#metadata((name, room.width, room.height).map(in-mm)) <box>]))
    slot(name + " box", box-label(part))
  },
)

// A choice stands between two lines. Ink there may change the answer, so it is no place for working.
#let band(name, body) = layout(room => {
  let too-tall = data.large and measure(body, width: room.width).height + 15mm > room.height
  block(width: 100%, inset: (top: 1.6em, bottom: 4mm), stroke: (y: 0.4pt), breakable: too-tall, {
    place(top + left, dy: -1.6em, [#metadata(name) <band>])
    place(top + left, dy: 1mm - 1.6em, text(8pt * zoom)[
      Only the box counts, so make any change in it. Do no working between these lines.
    ])
    body
    place(bottom + left, dy: 4mm, [#metadata(name) <band>])
  })
})

// It stands by every box, since an answer that is elsewhere is looked for only on its own problem's pages.
// It keeps clear of the box, because ink on top of print is hard to find.
#let box-rule = place(top + left, dy: -1.1em, text(8pt * zoom)[
  Only the box counts. If your answer is elsewhere, say where in the box.
])

#let problem(question, spaces, boxes) = {
  slot(str(question.number), statement(question), height: spaces.height)
  if spaces.parts.first().options > 0 { v(2mm) }
  for (part, space, inside) in question.parts.zip(spaces.parts, boxes) {
    let name = str(question.number) + part.letter
    let words = slot(name, prompt(part), height: space.height, sticky: true)
    let body = if is-wide(space) {
      words
      pad(left: label-width, answer-box(name, inside, space))
    } else {
      grid(columns: (1fr, narrow-width), column-gutter: gutter, words, answer-box(name, inside, space))
    }
    let part-block = block.with(above: 0pt, breakable: data.large)
    if space.options > 0 { part-block(below: 0pt, band(name, body)) } else {
      part-block(inset: (top: 1.6em), { box-rule; body })
      // What is left of the page is shared out as working space.
      v(1fr)
    }
  }
}

// One line whatever the length or script of its text, or a rule to write on.
#let field(value) = box(width: 100%, height: 0.69em, stroke: if value == "" { (bottom: 0.5pt) }, {
  if value != "" { place(bottom + left, fit(box(value))) }
})

#let identity(person) = block(width: 100%, stroke: 0.9pt, inset: (x: 1em, y: 1.3em), grid(
  columns: (auto, 3fr, auto, 2fr),
  column-gutter: 0.8em,
  row-gutter: 1.8em,
  [Name], strong(field(person.name)), [ID], strong(field(person.student)),
  [Signature], field(""), [Seat], strong(field(person.seat)),
))

#let cover(paper) = {
  align(center, {
    block(below: 0.9em, text(1.8em, strong(data.title)))
    if data.minutes != none [#data.minutes minutes #h(0.4em) · #h(0.4em) ]
    points(data.points)
  })
  slot("identity", identity(paper), above: 1.5em, below: 1.5em)
  [
    - Check that this paper has #data.pages pages and your own name. Each paper has its own numbers.
    - Write each final answer inside its box, or say in the box where it is. All other writing counts as working.
    #if data.layout.any(spaces => spaces.parts.any(space => space.options > 0)) [
      - Fill in the square of an option that you choose. To change it, cross the square out and write the right
        letter in the same box. Do no working between the two lines that enclose such a question.
    ]

    #data.instructions
  ]
  if data.formulas != none [
    #line(length: 100%, stroke: 0.6pt)
    = Formula sheet
    #data.formulas
  ]
}

#let header(person) = {
  set text(if data.large { 14pt } else { 10pt })
  grid(
    columns: (auto, 3fr, auto, 2fr, auto, 5.5em, 14mm),
    column-gutter: 0.6em,
    [Name], strong(field(person.name)), [ID], strong(field(person.student)),
    [Variant], text(font: "DejaVu Sans Mono", strong(field(person.code))),
  )
}

#let footer = context text(9pt * zoom, grey, grid(
  columns: (1fr, 1fr),
  column-gutter: 22mm,
  field(data.title), align(right)[Page #here().page() of #data.pages],
))

#let pieces = (header: header, identity: identity, statement: statement, wide: prompt, narrow: prompt, box: box-label)

#show: base.with(data.title, data.paper, size: 11pt * zoom)

#if data.job == "pieces" {
  let room = (us-letter: 215.9mm, a4: 210mm).at(data.paper) - 2 * margin.x
  for piece in data.pieces {
    let width = if piece.kind == "narrow" { room - narrow-width - gutter } else { room }
    let bleed = data.bleed * 1pt
    page(width: width + 2 * bleed, height: auto, margin: bleed, fill: none, pieces.at(piece.kind)(piece.content))
  }
} else {
  set page(header: slot("header", header(data.copy)), footer: footer)
  cover(data.copy)
  for (question, spaces, boxes) in data.copy.questions.zip(data.layout, data.copy.boxes) {
    pagebreak(weak: true)
    problem(question, spaces, boxes)
  }
  place(context {
    let slots = query(<slot>).map(found => {
      let at = found.location().position()
      (found.value, at.page, at.x.pt(), at.y.pt())
    })
    let room = (page.height - margin.top - margin.bottom).pt()
    let boxes = query(<box>).map(found => {
      let ((name, width, height), at, edge) = (found.value, found.location().position(), box-inset.mm())
      (name, at.page, in-mm(at.x - box-inset), in-mm(at.y - box-inset), ..(width, height).map(side => calc.round(side + 2 * edge, digits: 2)))
    })
    let bands = query(<band>).map(found => (found.value, found.location().page(), in-mm(found.location().position().y)))
    let size = (page.width, page.height).map(in-mm)
    [#metadata((pages: here().page(), room: room, slots: slots, bands: bands, boxes: boxes, size: size)) <report>]
  })
  // An even number of pages, so that no sheet holds two students' papers.
  if data.pad { page(align(center, text(grey)[This page is for working.])) }
}
