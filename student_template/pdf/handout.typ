// One student's homework. kit/pdf.py supplies data.typ.
#import "style.typ": *
#import "data.typ": data

#show: base.with(data.title, data.paper)
#set page(footer: context text(9pt, grey)[
  #data.student #h(1em) Variant #raw(data.code) #h(1fr) #counter(page).display("1 / 1", both: true)
])

#block(below: 0.9em, text(1.7em, strong(data.title)))
#(data.name, data.student, points(data.points), data.due).filter(item => item != "").join([ #h(0.4em) · #h(0.4em) ])
#line(length: 100%, stroke: 0.6pt)

#data.instructions

#for question in data.questions [
  = #question.key. #question.title #h(1fr) #text(11pt, weight: "regular", points(question.points))

  #question.statement

  #figures(question.pictures)

  #for part in question.parts [
    #block(sticky: true, above: 1.3em, below: 0.7em)[#strong(raw(part.name)) #h(0.5em) (#points(part.points))]
    #block(inset: (left: 1.2em))[
      #block(sticky: true, part.prompt)
      #part.instructions
    ]
  ]
]
