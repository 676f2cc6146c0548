// The staff's keys to exam papers. paper/printing.py supplies data.typ.
#import "style.typ": *
#import "data.typ": data

#show: base.with(data.title + ": keys", data.paper, size: 9pt)
#set page(columns: 2, margin: (x: 15mm, top: 20mm, bottom: 15mm), header: [*#data.title: keys* #h(1fr) Staff only])
#set list(indent: 0pt, spacing: 0.6em)
#show raw.where(block: true): set block(inset: 0.3em)

#for paper in data.papers {
  let whose = if paper.student == "" [Spare] else [*#paper.name* #h(0.6em) #paper.student]
  grid(
    columns: (3em, auto, 1fr),
    inset: 0.3em,
    // It repeats where a key runs on into the next column.
    grid.header(grid.cell(colspan: 3, fill: luma(225), inset: 0.5em)[*#raw(paper.code)* #h(0.6em) #whose]),
    ..for key in paper.keys { (key.label, text(grey, key.name), key.text) },
  )
}
