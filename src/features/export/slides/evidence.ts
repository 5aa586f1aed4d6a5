import type { Messages } from '../../../i18n/en.ts'
import { ascending, clip, oneLine, unique, uniqueBy } from '../../../lib/text.ts'
import { type ReportDocument, type Sentence, textOf } from '../../../report/document/document.ts'
import { isWebAddress } from '../../../report/links.ts'
import type { Citation, Line, NumberedSource } from '../../../report/report.ts'
import type { Position } from '../../../report/source.ts'
import { citationsOf, evidenceFor, type Quote } from '../../../report/text/evidence.ts'
import { placesIn } from '../../../report/text/wording.ts'
import { cutToFit, fits, heightOf, shown } from './measure.ts'
import { LAYOUTS, type Paragraph, SIZE } from './slide.ts'

// What stands behind a slide: its sources in the footer, and all the evidence in its notes.

interface Cited {
  n: number
  places: string[]
}

const FOOTER = LAYOUTS.text.sources
const FONT = { size: SIZE.sources }
const REMARK_HEIGHT = 15
/** Sources are named as fully as there is room for. */
const NAME_CHARACTERS = [110, 70, 40, 24]

export function footerOf(
  sentences: Sentence[],
  remarks: string[],
  { sources }: ReportDocument,
  words: Messages,
): Paragraph[] {
  const remark = shown([{ text: remarks.join(' '), isItalic: true }])
  const spans = cutToFit(remark, FONT, { ...FOOTER, height: REMARK_HEIGHT })
  const above = remarks.length > 0 ? [{ ...FONT, spans }] : []
  const cited = citedIn(sentences.flatMap(citationsIn), words)
  if (cited.length === 0) return above

  const named = (length: number) => (one: Cited) => {
    const source = sources.find(({ n }) => n === one.n)
    return [`[${one.n}] ${source ? nameOf(source, length) : ''}`, ...one.places].join(', ')
  }
  const label = cited.length > 1 ? words.report.sources : words.exported.chart.source
  const numbers = cited.map(({ n }) => `[${n}]`)
  const forms = [...NAME_CHARACTERS.map(named), markOf]
    .map((form) => cited.map(form).join('; '))
    .concat(numbers.join(' '))
    .map((text) => shown([{ text: `${label}: ${text}` }]))
  const room = { ...FOOTER, height: FOOTER.height - heightOf(above, FOOTER.width) }
  const form = forms.find((one) => fits(one, FONT, room)) ?? forms.at(-1) ?? []
  return [...above, { ...FONT, spans: cutToFit(form, FONT, room) }]
}

/** Each sentence in full, with its working and its passages, and then their sources in full. */
export function notesOf(
  sentences: Sentence[],
  document: ReportDocument,
  words: Messages,
): string[] {
  const quoted = new Set<string>()
  // A table's cell shows only the value, and its line says what that is of.
  const said = ({ spans, line }: Sentence): string =>
    line?.cell ? `${line.text} ${marksOf(line.citations, words)}` : textOf(spans)
  const claims = uniqueBy(sentences, said).flatMap((sentence) => {
    const { line } = sentence
    if (!line) return [said(sentence), '']
    const { remarks, quotes } = evidenceFor(line, document, words)
    const passages = citationsOf(line).flatMap((citation, at) => {
      const quote = quotes[at]
      if (!quote || citation.quote === line.text) return []
      return `${passageOf(quote, words)} ${marksOf([citation], words)}`
    })
    const fresh = passages.filter((passage) => !quoted.has(passage))
    for (const passage of fresh) quoted.add(passage)
    return [said(sentence), ...remarks, ...groundsOf(line, words), ...fresh, '']
  })
  const sources = sourceNotes(citedIn(sentences.flatMap(citationsIn), words), document)
  return [...claims, ...(sources.length > 0 ? [`${words.report.sources}:`, ...sources] : [])]
}

export function marksOf(citations: Citation[], words: Messages): string {
  return citedIn(citations, words).map(markOf).join('')
}

function groundsOf({ working, basis = [] }: Line, words: Messages): string[] {
  const inputs = (working?.inputs ?? []).map(
    ({ figure, label, citations }) =>
      `${figure}: ${label} ${marksOf(citations, words) || `(${words.report.assumed})`}`,
  )
  return [...inputs, ...basis.map((text) => `${words.slides.basis}: ${text}`)]
}

function passageOf({ caption, tables, stretches, query }: Quote, words: Messages): string {
  const rows = tables.flatMap(({ rows }) =>
    rows.map((row) => row.map(({ text }) => text).join(' | ')),
  )
  const prose = stretches.length > 0 && `“${textOf(stretches)}”`
  const asked = query ? [`${words.query.title}: ${query.sql}`, query.coverage] : []
  return [...asked, caption, ...rows, prose].filter(Boolean).join('\n')
}

function sourceNotes(cited: Cited[], { sections }: ReportDocument): string[] {
  const listed = sections
    .flatMap(({ parts }) => parts)
    .flatMap((part) => (part.type === 'sources' ? part.items : []))
  return cited.flatMap(({ n, places }) => {
    const item = listed.find(({ source }) => source.n === n)
    if (!item) return []
    const address = isWebAddress(item.source.location) ? [item.source.location] : []
    return [oneLine(`[${n}] ${textOf(item.spans)}`), ...places, ...address].join(' · ')
  })
}

function citationsIn({ line }: Sentence): Citation[] {
  return line ? [...line.citations, ...citationsOf(line)] : []
}

/** A query's result is from all the tables that it read. */
function citedIn(citations: Citation[], words: Messages): Cited[] {
  const positions = citations.flatMap(
    (one): (Position & { source: number })[] =>
      (one.isOfOneTable ? undefined : one.query?.tables) ?? [one],
  )
  return ascending(positions.map(({ source }) => source)).map((n) => ({
    n,
    places: placesIn(
      positions.filter(({ source }) => source === n),
      words,
    ),
  }))
}

function markOf({ n, places }: Cited): string {
  return `[${[n, ...places].join(', ')}]`
}

function nameOf({ publisher, title }: NumberedSource, length: number): string {
  return clip(oneLine(unique([publisher, title]).filter(Boolean).join(', ')), length)
}
