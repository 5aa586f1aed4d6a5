import type { Messages } from '../../i18n/en.ts'
import { clip, grouped } from '../../lib/text.ts'
import { linesOfTable, type ReportTable } from '../cells.ts'
import type { Section } from '../draft.ts'
import { isWebAddress } from '../links.ts'
import type { Chart, Line, NumberedSource, Report } from '../report.ts'
import { dateTextOf, formatDate, isExact, labelOf } from '../text/wording.ts'
import {
  bullets,
  type DocumentSection,
  joined,
  labelSpans,
  type Part,
  type Sentence,
  type Span,
} from './document.ts'
import { type Citing, marks } from './marks.ts'
import { type Piece, shownTable } from './shown-table.ts'
import { type Workings, workingsOf } from './workings.ts'

/** What every part of one report is written with. */
interface Context extends Citing {
  charts: Chart[]
  workings: Workings
}

const MAX_TITLE_CHARACTERS = 200

/** A report's answer, then `inset`, its sections, what is disputed or missing, and its sources. */
export function reportSections(report: Report, inset: Part[], words: Messages): DocumentSection[] {
  const { sources, charts = [], changes } = report
  const context = { words, sources, charts, workings: workingsOf(report, { words, sources }) }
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
      parts: [...listOf(body, false, context), ...context.workings.below(body)],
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
    { role: 'workings', heading: words.exported.workings, parts: context.workings.last },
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
      : [...listOf(body, form !== 'bullets', context), ...context.workings.below(body)]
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
    return [{ type: 'paragraph', sentences }, ...context.workings.below(run)]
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

function labelled(line: Line, context: Context): Sentence {
  const sentence = cited(line, context)
  // A reference to its working says as much as "Calculation".
  if (sentence.reference && isExact(line) && !line.isOfficial) return sentence
  return { ...sentence, spans: joined([labelSpans(labelOf(line, context.words)), sentence.spans]) }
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
  return {
    spans: joined([[{ text }], marks(line, context), ...old]),
    line,
    reference: context.workings.referenceOf(line),
  }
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
    ...context.workings.below(linesOfTable(table)),
  ]
}

function sourceSpans(source: NumberedSource, words: Messages): Span[] {
  const { location } = source
  const title = clip(source.title, MAX_TITLE_CHARACTERS)
  const details = [
    source.publisher && clip(source.publisher, MAX_TITLE_CHARACTERS),
    source.asked && words.report.asked(source.asked),
    source.isOfficial && words.report.official,
    dateTextOf(source, words),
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
