import type { Messages } from '../../../i18n/en.ts'
import { plainLines, uniqueBy } from '../../../lib/text.ts'
import type { Part } from '../../../report/document/document.ts'
import { coverageLines } from '../../../report/query.ts'
import type { Citation, NumberedSource } from '../../../report/report.ts'
import { type Context, opening, sourcesOf } from './figures-sheet.ts'
import { headerOf, inRows, type Look, type Mention, nextIn, type Row, type Sheet } from './sheet.ts'

const QUERY_WIDTH = 120

export function sourcesSheet(
  items: Extract<Part, { type: 'sources' }>['items'],
  words: Messages,
): Sheet {
  const { sources: name } = words.report
  const { columns } = words.workbook
  const rows = items.map(({ source: { n, title, location }, spans }): Row => {
    const known = (text: string, at: number): boolean =>
      text === ' · ' || text === location || (at === 0 && title !== location)
    const details = spans.map(({ text }) => text).filter((text, at) => !known(text, at))
    return [
      `${n}`,
      title,
      details.join(' · '),
      { text: location, look: 'aside' },
      opening(location, words),
    ]
  })
  return {
    name,
    widths: [7, 45, 36, 55, 9],
    rows: [
      { text: name, look: 'title' },
      headerOf([columns.number, columns.title, columns.details, columns.address, columns.link]),
      ...rows,
    ],
  }
}

/** Each query once, with its sources, what it covered, its SQL and the rows of its result that are cited. */
export function queriesSheet(
  citations: Citation[],
  sources: NumberedSource[],
  words: Messages,
): { sheet: Sheet; queryOf: Context['queryOf'] } {
  const { sheets, columns, coverage, result, dataHash } = words.workbook
  const sheet: Sheet = {
    name: sheets.queries,
    widths: [20, QUERY_WIDTH],
    rows: [{ text: sheets.queries, look: 'title' }],
  }
  const keyOf = ({ query }: Citation): string => (query ? query.dataHash + query.sql : '')
  const labelled = (label: string, text: string, look?: Look): Row[] =>
    inRows(plainLines(text), QUERY_WIDTH - 20).map((piece, at) => [
      { text: at === 0 ? label : '', look: 'result' },
      { text: piece, look },
    ])
  const mentions = new Map<string, Mention>()
  for (const citation of uniqueBy(citations, keyOf)) {
    const { query } = citation
    if (!query) continue
    const parts = citations.filter((one) => keyOf(one) === keyOf(citation))
    const mention = { text: `${words.query.title} ${mentions.size + 1}`, link: nextIn(sheet) }
    mentions.set(keyOf(citation), mention)
    sheet.rows.push(
      { text: mention.text, look: 'heading' },
      ...labelled(columns.source, sourcesOf([{ ...citation, isOfOneTable: undefined }], sources)),
      ...labelled('SQL', query.sql, 'code'),
      ...labelled(coverage, coverageLines(query, words).join('\n')),
      ...uniqueBy(parts, ({ quote }) => quote).flatMap(({ quote }) => labelled(result, quote)),
      ...labelled(dataHash, query.dataHash, 'code'),
      [],
    )
  }
  return { sheet, queryOf: (citation) => mentions.get(keyOf(citation)) }
}
