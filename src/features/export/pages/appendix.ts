import type { Messages } from '../../../i18n/en.ts'
import { oneLine } from '../../../lib/text.ts'
import type { Report } from '../../../report/report.ts'
import { claimsOf, type Evidenced, evidenceFor, type Quote } from '../../../report/text/evidence.ts'
import type { QuotedTable } from '../../../report/text/quoted-table.ts'
import { type Cell, type Grid, heading, type PagePart } from './layout.ts'

const PADDING_CHARACTERS = 3

export function appendixParts(report: Report, words: Messages): PagePart[] {
  const { appendix, claim, passages, reason } = words.exported
  const claims = claimsOf(report).map((line) => claimRow(evidenceFor(line, report, words)))
  const removed = report.removed.map((one) => [plain(one.text), plain(one.reason)])
  return [
    { type: 'heading', spans: [{ text: appendix }], startsPage: true },
    sideBySide([[plain(claim), plain(passages)], ...claims]),
    ...(removed.length > 0
      ? [heading(words.evidence.removed), sideBySide([[plain(claim), plain(reason)], ...removed])]
      : []),
  ]
}

function claimRow({ line, remarks, quotes }: Evidenced): Cell[] {
  const asides = remarks.map((text) => [{ text, isAside: true }])
  return [[...plain(line.text), ...asides], quotes.length > 0 ? quotes.flatMap(quoted) : plain('–')]
}

function quoted({ caption, tables, stretches, source, url, details, query }: Quote): Cell {
  const rest = details.map((detail) => ` · ${detail}`).join('')
  return [
    ...(caption ? plain(caption) : []),
    ...tables.flatMap((table, index) => [...(index > 0 ? plain('') : []), gridOf(table)]),
    ...(stretches.length > 0 ? [stretches] : []),
    ...(query ? [...plain(oneLine(query.sql)), [{ text: query.coverage, isAside: true }]] : []),
    [
      { text: source, url, isAside: true },
      { text: rest, isAside: true },
    ],
  ]
}

function gridOf({ widths, rows }: QuotedTable): Grid {
  const padded = widths.map((width) => width + PADDING_CHARACTERS)
  const whole = padded.reduce((sum, width) => sum + width)
  return {
    type: 'table',
    columns: padded.map((width, index) => ({ share: width / whole, isFlushRight: index > 0 })),
    rows: rows.map((row) => row.map((stretch) => [[stretch]])),
  }
}

function sideBySide(rows: Cell[][]): PagePart {
  return { type: 'table', columns: [{ share: 0.38 }, { share: 0.62 }], rows }
}

function plain(text: string): Cell {
  return [[{ text }]]
}
