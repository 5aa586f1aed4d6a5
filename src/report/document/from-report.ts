import type { Messages } from '../../i18n/en.ts'
import { ascending, clip, grouped, plainLines } from '../../lib/text.ts'
import { linesOfTable, type ReportTable } from '../cells.ts'
import type { Section } from '../draft.ts'
import { isWebAddress } from '../links.ts'
import { coverageLines } from '../query.ts'
import type { Chart, Line, NumberedSource, Report } from '../report.ts'
import { citationsOf } from '../text/evidence.ts'
import { linkTo } from '../text/quotes.ts'
import { CONFIRMED, formatDate, labelOf, placesIn } from '../text/wording.ts'
import {
  bullets,
  type DocumentSection,
  joined,
  type Part,
  type Sentence,
  type Span,
} from './document.ts'
import { type Piece, shownTable } from './shown-table.ts'

/** What every part of one report is written with. */
interface Context {
  words: Messages
  sources: NumberedSource[]
  charts: Chart[]
  /** The queries that have been shown. */
  shown: Set<string>
}

const MAX_TITLE_CHARACTERS = 200

/** A report's answer, then `inset`, its sections, what is disputed or missing, and its sources. */
export function reportSections(report: Report, inset: Part[], words: Messages): DocumentSection[] {
  const { sources, charts = [], changes } = report
  const context = { words, sources, charts, shown: new Set<string>() }
  const labels = words.report
  const answer =
    report.mode === 'quotes-only'
      ? report.answer.map((line): Part => ({ type: 'quote', sentence: cited(line, context) }))
      : paragraphs(report.answer, context)
  const placed = report.sections.flatMap((section) => section.charts ?? [])
  const unplaced = [...charts.keys()].filter((at) => !placed.includes(at))
  const disputes = grouped(report.disagreements, ({ dispute, text }) => `${dispute ?? text}`)
  const items = sources.map((source) => ({ source, spans: sourceSpans(source, words) }))
  const sections: DocumentSection[] = [
    ...(changes ?? []).map(({ heading, body }) => ({
      role: 'changes' as const,
      heading: heading?.text,
      parts: listOf(body, false, context),
    })),
    {
      role: 'answer',
      heading: changes && words.changes.now,
      parts: [...answer, ...inset, ...chartParts(unplaced, context)],
    },
    ...bodySections(report.sections, context),
    {
      role: 'disagreements',
      heading: labels.disagreements,
      parts: disputes.flatMap((sides) => paragraphs(sides, context)),
    },
    {
      role: 'gaps',
      heading: report.gapsHeading ?? labels.gaps,
      parts: bullets(report.gaps.map(({ text }) => text)),
    },
    {
      role: 'sources',
      heading: labels.sources,
      parts: items.length > 0 ? [{ type: 'sources', items }] : [],
    },
  ]
  return sections.filter(({ parts }) => parts.length > 0)
}

function bodySections(sections: Section<Line>[], context: Context): DocumentSection[] {
  return runsOf(sections, (next) => !next.heading).map((run) => ({
    role: 'body',
    heading: run[0]?.heading?.text,
    parts: run.flatMap((section) => sectionParts(section, context)),
  }))
}

function sectionParts(section: Section<Line>, context: Context): Part[] {
  const { body, form = 'paragraph', table, charts = [] } = section
  const text =
    form === 'paragraph'
      ? paragraphs(body, context)
      : [...listOf(body, form !== 'bullets', context), ...workings(body, context)]
  return [...text, ...(table ? tableParts(table, context) : []), ...chartParts(charts, context)]
}

function chartParts(places: number[], { charts }: Context): Part[] {
  return places.flatMap((at) => charts[at] ?? []).map((chart) => ({ type: 'chart', chart }))
}

function isView(line: Line | undefined): boolean {
  return line?.kind === 'judgement'
}

/** Judgements in a row are labelled once, and end their paragraph, so that it is plain where they stop. */
function paragraphs(lines: Line[], context: Context): Part[] {
  const endsView = (next: Line, before: Line[]): boolean =>
    !isView(next) && isView(before.at(-1)) && isView(before.at(-2))
  return runsOf(lines, (next, before) => !endsView(next, before)).flatMap((run) => {
    const sentences = run.map((line, at) =>
      isView(line) && isView(run[at - 1]) ? cited(line, context) : labelled(line, context),
    )
    return [{ type: 'paragraph', sentences }, ...workings(run, context)]
  })
}

function listOf(lines: Line[], isNumbered: boolean, context: Context): Part[] {
  const [first] = lines
  if (!first) return []
  if (!lines.every(isView))
    return [{ type: 'list', isNumbered, items: lines.map((line) => labelled(line, context)) }]
  const items = lines.map((line) => cited(line, context))
  return [{ type: 'list', isNumbered, lead: labelSpans(labelOf(first, context.words)), items }]
}

function runsOf<Item>(items: Item[], continues: (next: Item, run: Item[]) => boolean): Item[][] {
  const runs: Item[][] = []
  for (const item of items) {
    const run = runs.at(-1)
    if (run && continues(item, run)) run.push(item)
    else runs.push([item])
  }
  return runs
}

function labelSpans(text: string | undefined): Span[] {
  return text ? [{ text, isItalic: true, role: 'label' }] : []
}

function labelled(line: Line, context: Context): Sentence {
  const label = labelSpans(labelOf(line, context.words))
  return { spans: joined([label, cited(line, context).spans]), line }
}

function cited(line: Line, context: Context): Sentence {
  const { text, was } = line
  const old = was
    ? [
        labelSpans(`${context.words.changes.was}:`),
        [{ text: was.text }],
        marks({ ...line, ...was }, context),
      ]
    : []
  return { spans: joined([[{ text }], marks(line, context), ...old]), line }
}

function workings(lines: Line[], context: Context): Part[] {
  return lines.flatMap((line) => [...calculationParts(line, context), ...queryParts(line, context)])
}

/** Each query is shown once, below the first claim that rests on it. */
function queryParts(line: Line, { words, shown }: Context): Part[] {
  return citationsOf(line).flatMap(({ query }): Part[] => {
    if (!query || shown.has(query.dataHash + query.sql)) return []
    shown.add(query.dataHash + query.sql)
    const coverage = coverageLines(query, words).map((text) => ({ spans: [{ text }] }))
    return [
      { type: 'working', sentences: [{ spans: labelSpans(`${words.query.title}:`) }, ...coverage] },
      { type: 'code', lines: plainLines(query.sql).split('\n') },
    ]
  })
}

function calculationParts({ working }: Line, context: Context): Part[] {
  if (!working) return []
  const { assumed, working: title } = context.words.report
  const inputs = working.inputs.map(({ figure, label, citations }) => {
    const source =
      citations.length > 0
        ? marks({ kind: 'fact', text: `${figure} ${label}`, citations }, context)
        : [{ text: `(${assumed})` }]
    return { spans: [{ text: `${figure}: ${label} ` }, ...source, { text: '.' }] }
  })
  const sum = { spans: joined([labelSpans(`${title}:`), [{ text: `${working.sum}.` }]]) }
  return [{ type: 'working', sentences: [sum, ...inputs] }]
}

function tableParts(table: ReportTable<Line>, context: Context): Part[] {
  const { headings, rows, note } = shownTable(table, context.words)
  const sentenceOf = ({ text, line }: Piece): Sentence => ({
    spans: joined([[{ text }], line ? marks(line, context) : []]),
    line,
  })
  const notes: Part[] = note ? [{ type: 'note', sentences: [{ spans: [{ text: note }] }] }] : []
  return [
    { type: 'table', headings, rows: rows.map((row) => row.map((cell) => cell.map(sentenceOf))) },
    ...notes,
    ...workings(linesOfTable(table), context),
  ]
}

/** One mark for each source, with the pages, slides or sheets that are cited from it. */
function marks(line: Line, { words, sources }: Context): Span[] {
  const places = line.citations.flatMap(
    (citation) =>
      (citation.isOfOneTable ? undefined : citation.query)?.tables.map((table) => ({
        ...citation,
        page: undefined,
        slide: undefined,
        sheet: undefined,
        ...table,
      })) ?? citation,
  )
  const markOf = (source: number): Span => {
    const own = places.filter((citation) => citation.source === source)
    const location = sources.find(({ n }) => n === source)?.location ?? ''
    const text = `[${[source, ...placesIn(own, words)].join(', ')}]`
    return { text, url: own[0] && linkTo(location, own[0], line), role: 'mark' }
  }
  const tick: Span[] = line.support === 'confirmed' ? [{ text: `\u00a0${CONFIRMED}` }] : []
  return [...ascending(places.map(({ source }) => source)).map(markOf), ...tick]
}

function sourceSpans(source: NumberedSource, words: Messages): Span[] {
  const { location } = source
  const title = clip(source.title, MAX_TITLE_CHARACTERS)
  const details = [
    source.publisher && clip(source.publisher, MAX_TITLE_CHARACTERS),
    source.asked && words.report.asked(source.asked),
    source.isOfficial && words.report.official,
    source.date ? formatDate(source.date, words.locale) : words.report.undated,
    source.readOn && words.report.asReadOn(formatDate(source.readOn, words.locale)),
    source.isEarlier && words.comparing.earlier,
    source.isSnippet && words.report.snippet,
    source.hasOcr && words.report.ocr,
  ].flatMap((text) => (text ? { text } : []))
  const name = title === location ? [] : [{ text: title }]
  const spans: Span[] = isWebAddress(location)
    ? [{ text: title, url: location }, ...details]
    : [...name, ...details, { text: location, role: 'path' }]
  return joined(
    spans.map((span) => [span]),
    ' · ',
  )
}
