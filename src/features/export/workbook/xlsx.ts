import { messages } from '../../../i18n/messages.ts'
import { oneLine } from '../../../lib/text.ts'
import {
  type Part,
  type ReportDocument,
  spansOf,
  textOf,
} from '../../../report/document/document.ts'
import { citationsOf } from '../../../report/text/evidence.ts'
import { calculationsSheet } from './calculations-sheet.ts'
import { chartSheet } from './chart-sheet.ts'
import { figuresIn, linesIn, partsOf } from './figures.ts'
import { figuresSheet } from './figures-sheet.ts'
import { reportSheet } from './report-sheet.ts'
import { type Sheet, writeWorkbook } from './sheet.ts'
import { queriesSheet, sourcesSheet } from './source-sheets.ts'
import { tableSheet } from './table-sheet.ts'
import { valuesOf } from './table-values.ts'

/** Each figure is typed in once, on the sheet of figures. Tables, charts and calculations refer to it there. */
export function toXlsx(document: ReportDocument): Promise<Uint8Array> {
  const { language, sources } = document
  const words = messages[language]
  const parts = partsOf(document)
  const lines = parts.flatMap(linesIn)
  const citations = [
    ...lines.flatMap(citationsOf),
    ...document.data.flatMap((one) => one.citations),
  ]
  const workings = parts.filter((part) => part.type === 'working')
  const queries = queriesSheet(citations, workings, sources, words)
  const context = { words, sources, queryOf: queries.queryOf }
  const figures = figuresIn(document)
  const { sheet: calculations, worked } = calculationsSheet(workings, figures, language, context)

  const names = new Map<Part, string>()
  const nameOf = (part: Part & { type: 'table' | 'chart' }): string => {
    const earlier = [...names.keys()].filter(({ type }) => type === part.type)
    const name = `${words.workbook[part.type]} ${earlier.length + 1}`
    names.set(part, name)
    return name
  }
  const shown = document.sections.flatMap(({ heading, parts: own }) =>
    own.flatMap((part, at): Sheet[] => {
      if (part.type === 'chart') return [chartSheet(nameOf(part), part.chart, figures, context)]
      if (part.type !== 'table') return []
      const name = nameOf(part)
      const next = own[at + 1]
      const table = {
        name,
        title: `${name}: ${oneLine(heading ?? document.title)}`,
        headings: part.headings,
        values: valuesOf(part, language),
        notes: next?.type === 'note' ? [textOf(spansOf(next.sentences))] : [],
      }
      return [tableSheet(table, figures, worked, context)]
    }),
  )
  return writeWorkbook(document.title, [
    reportSheet(document, { figures, worked, sheets: names }, context),
    ...shown,
    ...(worked.size > 0 ? [calculations] : []),
    ...(figures.all.length > 0 ? [figuresSheet(figures.all, context)] : []),
    ...(citations.some(({ query }) => query) ? [queries.sheet] : []),
    ...parts.flatMap((part) => (part.type === 'sources' ? sourcesSheet(part.items, words) : [])),
  ])
}
