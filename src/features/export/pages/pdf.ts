import { messages } from '../../../i18n/messages.ts'
import { FAMILIES, missingFontsNote } from '../fonts.ts'
import { COLOUR, footerSpans, type Layout, PAGE } from './layout.ts'
import { contentsOf, inlinesOf } from './pdf-parts.ts'
import { type Content, pdfmake } from './pdfmake.ts'

const FONT_FILES = new Set(Object.values(FAMILIES).flatMap((family) => Object.values(family)))

pdfmake.setFonts(FAMILIES)
pdfmake.setUrlAccessPolicy(() => false)
pdfmake.setLocalAccessPolicy((path) => FONT_FILES.has(path))

export function toPdf(layout: Layout): Promise<Uint8Array> {
  const { title, dateline, language, parts } = layout
  const words = messages[language]
  const content: Content[] = [
    { text: inlinesOf([{ text: title }]), fontSize: 21, bold: true, lineHeight: 1.05 },
    { text: dateline, fontSize: 9, color: COLOUR.muted, margin: [0, 6, 0, 10] },
    ...contentsOf(parts),
  ]
  const note = missingFontsNote(JSON.stringify(content), words)
  if (note) content.push({ text: note, fontSize: 8, color: COLOUR.muted, marginTop: 8 })
  return pdfmake
    .createPdf({
      info: { title, creator: 'Riset' },
      language: words.locale,
      displayTitle: true,
      pageSize: 'A4',
      pageMargins: PAGE.margin,
      defaultStyle: { font: 'Roboto', fontSize: 10, lineHeight: 1.25, color: COLOUR.text },
      footer: (page, pages) => footerOf(title, `${page} / ${pages}`),
      content,
    })
    .getBuffer()
}

function footerOf(title: string, page: string): Content {
  return {
    columns: [
      { text: inlinesOf(footerSpans(title)) },
      { text: page, alignment: 'right', width: 60 },
    ],
    fontSize: 8,
    color: COLOUR.muted,
    margin: [PAGE.margin, 20, PAGE.margin, 0],
  }
}
