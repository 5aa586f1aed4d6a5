import { oneLine, unique } from '../../../lib/text.ts'
import {
  type DocumentSection,
  headingOf,
  type Part,
  type ReportDocument,
  type Sentence,
  spansOf,
  textOf,
} from '../../../report/document/document.ts'
import type { Line } from '../../../report/report.ts'
import { citationsOf } from '../../../report/text/evidence.ts'
import { chartTitleOf } from '../chart/labels.ts'
import type { Worked } from './calculations-sheet.ts'
import { type Figures, linesIn } from './figures.ts'
import { type Context, numbersOf, sourcesOf } from './figures-sheet.ts'
import { type Cell, headerOf, inRows, type Look, type Row, type Sheet } from './sheet.ts'

/** What the first sheet leads to. */
export interface Contents {
  figures: Figures
  worked: Map<Line, Worked>
  /** The names of the sheets of tables and charts. */
  sheets: Map<Part, string>
}

const TEXT_WIDTH = 95

/** The report, a claim to a row, each beside its sources and its way to the cells behind it. */
export function reportSheet(document: ReportDocument, contents: Contents, context: Context): Sheet {
  const { columns, sheets } = context.words.workbook
  const opening: Row[] = [
    { text: document.title, look: 'title' },
    { text: document.dateline, look: 'note' },
  ]
  const header = headerOf([
    columns.claim,
    context.words.report.sources,
    columns.figures,
    columns.see,
  ])
  const rows = document.sections
    // These have sheets of their own.
    .filter(({ role }) => role !== 'sources' && role !== 'workings')
    .flatMap((section) => sectionRows(section, contents, context))
  if (document.sources.length > 0)
    return {
      name: sheets.report,
      widths: [TEXT_WIDTH, 36, 17, 17],
      rows: [...opening, header, ...rows],
    }
  const bare = rows.map((row) => (Array.isArray(row) ? row.slice(0, 1) : row))
  return { name: sheets.report, widths: [TEXT_WIDTH], rows: [...opening, ...bare] }
}

function sectionRows(section: DocumentSection, contents: Contents, context: Context): Row[] {
  const heading = headingOf(section, context.words)
  return [
    ...(heading ? [{ text: oneLine(heading), look: 'heading' as const }] : []),
    ...section.parts.flatMap((part) => partRows(part, contents, context)),
  ]
}

function partRows(part: Part, contents: Contents, context: Context): Row[] {
  const rowsOf = ({ spans, line }: Sentence, lead = '', look?: Look): Row[] => {
    const isRemark = spans.every(({ isItalic }) => isItalic)
    const beside = line ? besideOf(line, contents, context) : []
    return textRows(lead + textOf(spans), beside, isRemark ? 'note' : look)
  }
  switch (part.type) {
    case 'paragraph':
      return part.sentences.some(({ line }) => line)
        ? part.sentences.flatMap((sentence) => rowsOf(sentence))
        : rowsOf({ spans: spansOf(part.sentences) })
    case 'quote':
      return rowsOf(part.sentence)
    case 'list':
      return [
        ...(part.lead ? rowsOf({ spans: part.lead }) : []),
        ...part.items.flatMap((item, at) => rowsOf(item, part.isNumbered ? `${at + 1}. ` : '• ')),
      ]
    case 'code':
      return textRows(part.lines.join('\n'), [], 'code')
    case 'table':
    case 'chart': {
      const sheet = contents.sheets.get(part) ?? ''
      const about =
        part.type === 'chart'
          ? chartTitleOf(part.chart, context.words)
          : part.headings.filter(Boolean).join(' · ')
      const points = part.type === 'chart' ? part.chart.points : []
      const lines = linesIn(part)
      const citations = [...points.flatMap((one) => one.citations), ...lines.flatMap(citationsOf)]
      const figures = [
        ...points.flatMap((point) => contents.figures.behind(point) ?? []),
        ...lines.flatMap(contents.figures.of),
      ]
      return textRows(`${sheet}: ${about}`, [
        { text: sourcesOf(citations, context.sources), look: 'aside' },
        numbersOf(figures, context.words),
        { text: sheet, link: { sheet, address: 'A1' } },
      ])
    }
    default:
      return []
  }
}

function besideOf(line: Line, { figures, worked }: Contents, context: Context): Cell[] {
  const citations = citationsOf(line)
  const workings = unique([
    ...[line, ...figures.workedFor(line)].map((one) => worked.get(one)?.mention),
    ...citations.map(context.queryOf),
  ]).filter((one) => one !== undefined)
  return [
    { text: sourcesOf(citations, context.sources), look: 'aside' },
    numbersOf(figures.of(line), context.words),
    { text: workings.map(({ text }) => text).join('\n'), link: workings[0]?.link },
  ]
}

function textRows(text: string, beside: Cell[], look?: Look): Row[] {
  return inRows(text, TEXT_WIDTH - 10).map((piece, at) => [
    { text: piece, look },
    ...(at === 0 && beside.length > 0 ? beside : ['', '', '']),
  ])
}
