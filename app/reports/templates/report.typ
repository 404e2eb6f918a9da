// The report as a newsletter. Everything in `report` is data, so none of it is read as markup.
#let report = json("data.json")

#let (ink, faint, accent) = (rgb("#1d2a35"), rgb("#5a6b79"), rgb("#1f4f86"))
#let (tint, rule, gold) = (rgb("#f2eee3"), 0.4pt + rgb("#b9b5a8"), rgb("#c99a3e"))

#set document(title: report.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "en", region: "gb")
#set par(justify: true, leading: 0.55em, spacing: 0.85em)
#set columns(gutter: 7mm)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 20mm, bottom: 22mm),
  footer: context text(8.5pt, faint)[
    #smallcaps(report.title) #h(1fr) #counter(page).display()
  ],
)

#show heading: set par(justify: false)
#show heading: set text(hyphenate: false)
#show heading.where(level: 1): it => block(
  width: 100%, above: 1.5em, below: 0.8em, stroke: (top: 1.2pt + ink), inset: (top: 0.45em),
  sticky: true, text(17pt, weight: "regular", it.body),
)
#show heading.where(level: 2): it => block(above: 1.4em, below: 0.7em, sticky: true, text(13pt, it.body))

// Sentences, and where they come from

#let anchor(name, n) = [#metadata(none)#label(name + str(n))]
#let to(name, n, body) = link(label(name + str(n)), body)
#let words(spans) = spans.map(span => if span.italic { emph(span.text) } else { span.text }).join()
#let quiet(body) = text(8.5pt, faint, body)

// The words lead to their first entry, and the raised number to the list of them all.
#let cited(source, body) = {
  anchor("s", source.number)
  to("e", source.entries.first(), body)
  to("source", source.number, super(typographic: false, size: 5pt, text(faint, str(source.number))))
}
#let told(statements) = statements.map(each => cited(each.source, words(each.words))).join(" ")

#let plate(figure, width) = block(width: width, breakable: false, above: 1em, below: 1.1em, {
  set par(justify: false, spacing: 0.5em, leading: 0.45em)
  image(figure.file, alt: figure.caption, width: 100%)
  set align(left)
  set text(8.5pt, faint)
  if "title" in figure { strong(figure.title) + " " }
  if figure.source != none { cited(figure.source, [At entry #figure.source.label.]) + " " }
  figure.caption
})

// As wide as there is room for, unless it would then be taller than `tallest`.
#let fitted(figure, tallest) = layout(room => {
  let natural = measure(image(figure.file, width: room.width))
  align(center, plate(figure, room.width * calc.min(1, tallest / natural.height)))
})

// A player's own words

// A wider table is set as lines of text, since its cells would be printed over one another.
#let most-columns = 20

#let prose(node) = {
  let pieces = node.children.map(prose)
  let kind = node.kind
  if kind in ("thead", "tbody", "tr") { return pieces }
  let inner = if pieces == () { node.text } else { pieces.join() }
  if kind == "paragraph" { inner + parbreak() }
  else if kind in ("softbreak", "hardbreak") { linebreak() }
  else if kind == "em" { emph(inner) }
  else if kind == "strong" { strong(inner) }
  else if kind == "s" { strike(inner) }
  else if kind == "link" and node.text.len() < 8000 { link(node.text, underline(inner)) }
  else if kind == "link" { inner + " (" + node.text + ")" }
  else if kind == "heading" { block(sticky: true, strong(inner)) }
  else if kind == "blockquote" { pad(left: 1em, emph(inner)) }
  else if kind == "bullet_list" { list(..pieces) }
  else if kind == "ordered_list" { enum(start: int(node.text), ..pieces) }
  else if kind == "code_inline" { raw(node.text) }
  else if kind in ("fence", "code_block") { raw(node.text.trim(at: end), block: true) }
  else if kind == "hr" { line(length: 100%, stroke: rule) }
  else if kind == "th" { strong(inner) }
  else if kind == "table" {
    let rows = pieces.join()
    let width = rows.first().len()
    if width > most-columns { for row in rows { par(row.join(" | ")) } }
    else { table(columns: width, stroke: (x: none, y: rule), inset: 3pt, ..rows.join()) }
  } else { inner }
}

#let passage(it) = {
  if it.title != "" { block(sticky: true, strong(it.title)) }
  if it.own != none {
    let note = it.own.byline != ""
    block(
      width: 100%, inset: (left: 8pt, rest: if note { 7pt } else { 2pt }),
      fill: if note { rgb("#faf2dd") }, stroke: (left: 2pt + gold),
      {
        set par(justify: false)
        prose(it.own.tree)
        for photograph in it.own.photographs { fitted(photograph, 75mm) }
        par(quiet(cited(it.own.source, "— " + if note { it.own.byline } else [In the player’s words])))
      },
    )
  }
  if it.statements != () {
    if it.aside { pad(left: 1em, text(9.5pt, faint, told(it.statements))) } else { par(told(it.statements)) }
  }
}

// The opening

#set page(columns: 2)
#place(top, scope: "parent", float: true, clearance: 7mm, block(width: 100%, {
  set par(justify: false)
  text(9pt, accent, tracking: 0.15em, weight: "bold")[AFTER-ACTION REPORT]
  block(above: 5mm, below: 5mm, text(34pt, hyphenate: false, report.title))
  if report.subtitle != "" { block(below: 4mm, text(16pt, emph(report.subtitle))) }
  block(
    width: 100%, stroke: (top: 1.2pt + ink, bottom: rule), inset: (y: 2.2mm),
    text(9.5pt, faint, report.dateline.join("  ·  ")),
  )
}))

#text(12pt, { set par(justify: false); passage(report.summary) })

#block(width: 100%, fill: tint, inset: 3.5mm, {
  set par(justify: false, spacing: 0.7em)
  for (i, line) in report.result.enumerate() { par(if i == 0 { strong(words(line)) } else { words(line) }) }
  link(<audit>, text(9pt, rgb(if report.audit.ok { "#22663f" } else { "#b5322a" }), report.audit.verdict))
})

#for paragraph in report.description { par(text(9.5pt, faint, words(paragraph))) }

#let chapters = report.parts.map(part => part.chapters.len()).sum(default: 0)
#if chapters > 2 {
  block(width: 100%, breakable: chapters > 20, stroke: (y: rule), inset: (y: 2.5mm), above: 1.2em, {
    set text(9pt)
    set par(justify: false)
    outline(title: none, indent: 1em)
  })
}

// The story

#for part in report.parts {
  if part.title != "" { heading(part.title) }
  for chapter in part.chapters {
    let title = [#text(accent, str(chapter.number))#" "#h(0.3em)#words(chapter.title)]
    if part.title != "" { heading(level: 2, title) } else {
      show heading: it => block(above: 1.4em, below: 0.7em, sticky: true, text(13pt, it.body))
      heading(title)
    }
    anchor("c", chapter.number)
    if chapter.map != none {
      let map = chapter.map + (title: [#chapter.number. #words(chapter.title).])
      place(auto, scope: "parent", float: true, clearance: 5mm, fitted(map, 100mm))
    }
    for each in chapter.passages { passage(each) }
  }
}

// What follows the story, once its last map has found a place

#place.flush()
#if report.chart != none or report.turning_points != () [
  = How it turned
  #if report.chart != none { fitted(report.chart, 80mm) }
  #enum(..report.turning_points.map(told))
]

#set par(justify: false)

#if report.forces != () [
  = Orders of battle
  #if report.forces.any(force => force.units.any(unit => unit.lost)) { quiet[A dagger marks a loss.] }
  #for force in report.forces {
    heading(level: 2, outlined: false, bookmarked: true)[#force.title #h(0.4em) #text(weight: "regular", quiet(force.strength))]
    set text(9pt)
    set par(leading: 0.45em, spacing: 0.65em)
    for unit in force.units {
      let episodes = unit.history.map(episode => {
        if episode.chapter != 0 { to("c", episode.chapter, text(accent)[Ch.~#episode.chapter:~]) }
        told(episode.statements)
      })
      par(hanging-indent: 1em)[
        #strong(words((unit.name,)))#if unit.lost [~†] #text(faint, unit.description) #h(0.3em) #episodes.join(" ")
      ]
    }
    for group in force.others {
      par(hanging-indent: 1em)[#strong(group.description): #group.names.map(name => words((name,))).join(", ").]
    }
  }
]

= Luck
#report.luck.verdict #report.luck.remarks.join(" ")
#text(9pt, list(..report.luck.moments.map(moment => told((moment,)))))

= Audit <audit>
#report.audit.verdict
#text(9pt, list(..report.audit.details))
#if report.audit.receipt != "" [
  #quiet[Whoever keeps this receipt can prove any later change to the log:]
  #block(width: 100%, breakable: false, fill: tint, inset: 2mm, text(font: "DejaVu Sans Mono", 6.5pt, {
    report.audit.receipt.clusters().chunks(54).map(array.join).join(linebreak())
  }))
]
#for line in report.credits { par(quiet(line)) }

// The appendix

#set columns(gutter: 4mm)
#set page(columns: 3)
#set text(6.8pt)
#set par(leading: 0.35em, spacing: 0.4em)

= Sources
#emph[Each raised number in the report, and the entries of the log that it stands for.]

#report.sources.map(source => {
  anchor("source", source.number)
  to("s", source.number, text(accent, strong(str(source.number))))
  sym.space.nobreak
  source.runs.map(run => to("e", run.first, run.label)).join(", ")
}).join("  ")

#if report.luck.details != () [
  #heading(outlined: false, bookmarked: true)[Luck, in full]
  #report.luck.details.join(linebreak())
]

= The log
#emph[The entries that are cited#if not report.brief [, and every roll and card]. A blue number leads back.]

#for stretch in report.appendix {
  block(above: 1em, below: 0.5em, sticky: true, strong(stretch.title))
  for entry in stretch.entries {
    let n = str(entry.n)
    par(hanging-indent: 1em, {
      if entry.cited_by == () { text(faint, n) } else {
        anchor("e", entry.n)
        to("s", entry.cited_by.first(), text(accent, strong(n)))
      }
      " " + if entry.undone { "(undone) " } + entry.text
    })
  }
}
