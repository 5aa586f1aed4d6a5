import type { Messages } from '../../i18n/en.ts'
import { ascending, clip, grouped, plainLines } from '../../lib/text.ts'
import { linesOfTable, type ReportTable } from '../cells.ts'
import type { Section } from '../draft.ts'
import { isWebAddress } from '../links.ts'
import { coverageLines } from '../query.ts'
import type { Line, NumberedSource, Report } from '../report.ts'
import { citationsOf } from './evidence.ts'
import { type Block, fenced, list, type Markup, prose } from './markup.ts'
import { linkTo } from './quotes.ts'
import { type Piece, shownTable } from './shown-table.ts'
import { CONFIRMED, formatDate, labelOf, placesIn } from './wording.ts'

/** What every part of one report is written with. */
interface Pen {
  markup: Markup
  words: Messages
  sources: NumberedSource[]
  /** The queries that have been shown. */
  shown: Set<string>
}

const MAX_TITLE_CHARACTERS = 200

/** A report's answer, then `inset`, its sections, what is disputed or missing, and its sources. */
export function reportBlocks(
  report: Report,
  inset: Block[],
  markup: Markup,
  words: Messages,
): Block[] {
  const pen = { markup, words, sources: report.sources, shown: new Set<string>() }
  const labels = words.report
  const answer =
    report.mode === 'quotes-only'
      ? report.answer.map((quote) => quoteBlock(quote, pen))
      : paragraph(report.answer, pen)
  const changes = (report.changes ?? []).flatMap(({ heading, body }) =>
    titled(heading?.text, list(body.map((line) => `- ${sentence(line, pen)}`))),
  )
  const disputes = grouped(report.disagreements, ({ dispute, text }) => `${dispute ?? text}`)
  return [
    ...changes,
    ...titled(report.changes && words.changes.now, inRole('answer', answer)),
    ...inset,
    ...report.sections.flatMap((section) => sectionBlocks(section, pen)),
    ...titled(
      labels.disagreements,
      disputes.flatMap((sides) => paragraph(sides, pen)),
    ),
    ...titled(
      report.gapsHeading ?? labels.gaps,
      list(report.gaps.map((gap) => `- ${markup.text(gap.text)}`)),
    ),
    ...titled(
      labels.sources,
      inRole('sources', list(report.sources.map((source) => sourceItem(source, pen)))),
    ),
  ]
}

function inRole(role: Block['role'], blocks: Block[]): Block[] {
  return blocks.map((block) => ({ ...block, role }))
}

function titled(heading: string | undefined, blocks: Block[]): Block[] {
  return heading && blocks.length > 0 ? [prose([`### ${heading}`]), ...blocks] : blocks
}

function sectionBlocks({ heading, body, table, form }: Section<Line>, pen: Pen): Block[] {
  const text =
    form === 'steps'
      ? list(body.map((step, index) => `${index + 1}. ${sentence(step, pen)}`))
      : paragraph(body, pen)
  const blocks = [...text, ...(table ? tableBlocks(table, pen) : [])]
  return titled(heading && pen.markup.text(heading.text), blocks)
}

function paragraph(lines: Line[], pen: Pen): Block[] {
  if (lines.length === 0) return []
  const workings = lines.flatMap((line) => workingBlock(line, pen))
  return [prose(lines.map((line) => sentence(line, pen))), ...workings]
}

function sentence(line: Line, pen: Pen): string {
  const label = labelOf(line, pen.words)
  const { was } = line
  const old =
    was &&
    `*${pen.words.changes.was}:* ${pen.markup.text(was.text)} ${marks({ ...line, ...was }, pen)}`
  return [label && `*${label}*`, pen.markup.text(line.text), marks(line, pen), old]
    .filter(Boolean)
    .join(' ')
}

/** A passage keeps its lines, since a heading or a table's row is one. */
function quoteBlock(line: Line, pen: Pen): Block {
  const quote = line.text.split(/\n+/).map(pen.markup.text).join('  \n> ')
  return { ...prose([quote, marks(line, pen)]), head: '> ' }
}

function workingBlock(line: Line, pen: Pen): Block[] {
  return [...calculationBlock(line, pen), ...queryBlocks(line, pen)]
}

/** Each query is shown once, below the first claim that rests on it. */
function queryBlocks(line: Line, { markup, words, shown }: Pen): Block[] {
  return citationsOf(line).flatMap(({ query }) => {
    if (!query || shown.has(query.dataHash + query.sql)) return []
    shown.add(query.dataHash + query.sql)
    const coverage = [`*${words.query.title}:*`, ...coverageLines(query, words).map(markup.text)]
    return [{ ...prose(coverage), head: '> ' }, fenced(plainLines(query.sql).split('\n'), markup)]
  })
}

function calculationBlock({ working }: Line, pen: Pen): Block[] {
  if (!working) return []
  const { markup, words } = pen
  const inputs = working.inputs.map(({ figure, label, citations }) => {
    const citation =
      citations.length > 0
        ? marks({ kind: 'fact', text: `${figure} ${label}`, citations }, pen)
        : `(${words.report.assumed})`
    return `${markup.text(`${figure}: ${label}`)} ${citation}.`
  })
  const sum = `*${words.report.working}:* ${markup.text(working.sum)}.`
  return [{ ...prose([sum, ...inputs]), head: '> ' }]
}

function tableBlocks(table: ReportTable<Line>, pen: Pen): Block[] {
  const { headings, rows, note } = shownTable(table, pen.words)
  const escaped = pen.markup.text
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`
  const cellOf = (pieces: Piece[]): string =>
    pieces.map(({ text, line }) => escaped(text) + (line ? ` ${marks(line, pen)}` : '')).join('; ')
  return [
    {
      head: `${row(headings.map(escaped))}\n${row(headings.map(() => '---'))}\n`,
      parts: rows.map((cells) => row(cells.map(cellOf))),
      joiner: '\n',
    },
    ...(note ? [prose([escaped(note)])] : []),
    ...linesOfTable(table).flatMap((line) => workingBlock(line, pen)),
  ]
}

/** One mark for each source, with the pages, slides or sheets that are cited from it. */
function marks(line: Line, { markup, words, sources }: Pen): string {
  const cited = line.citations.flatMap(
    (citation) =>
      (citation.isOfOneTable ? undefined : citation.query)?.tables.map((table) => ({
        ...citation,
        page: undefined,
        slide: undefined,
        sheet: undefined,
        ...table,
      })) ?? citation,
  )
  const markOf = (source: number): string => {
    const own = cited.filter((citation) => citation.source === source)
    const places = placesIn(own, words)
    const location = sources.find(({ n }) => n === source)?.location ?? ''
    const url = own[0] && linkTo(location, own[0], line)
    const written = url
      ? markup.link(`[${[source, ...places].join(', ')}]`, url)
      : `[${[source, ...places.map(markup.text)].join(', ')}]`
    // No-break spaces keep a mark in one piece when a long paragraph is cut between words.
    return written.replaceAll(' ', '\u00a0')
  }
  const tick = line.support === 'confirmed' ? `\u00a0${CONFIRMED}` : ''
  return (
    ascending(cited.map(({ source }) => source))
      .map(markOf)
      .join('') + tick
  )
}

/** Not a numbered list, which readers renumber: a follow-up may cite only sources 2 and 5. */
function sourceItem(source: NumberedSource, { markup, words }: Pen): string {
  const title = clip(source.title, MAX_TITLE_CHARACTERS)
  const onWeb = isWebAddress(source.location)
  const details = [
    source.publisher && clip(source.publisher, MAX_TITLE_CHARACTERS),
    source.asked && words.report.asked(source.asked),
    source.isOfficial && words.report.official,
    source.date ? formatDate(source.date, words.locale) : words.report.undated,
    source.readOn && words.report.asReadOn(formatDate(source.readOn, words.locale)),
    source.isEarlier && words.comparing.earlier,
    source.isSnippet && words.report.snippet,
    source.hasOcr && words.report.ocr,
  ].flatMap((detail) => (detail ? markup.text(detail) : []))
  const name = title === source.location ? [] : [markup.text(title)]
  const parts = onWeb
    ? [markup.link(title, source.location), ...details]
    : [...name, ...details, markup.path(source.location)]
  return `- [${source.n}] ${parts.join(' · ')}`
}
