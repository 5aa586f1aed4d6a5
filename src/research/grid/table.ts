import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { grouped, unique } from '../../lib/text.ts'
import type { Draft, WrittenDraft } from '../../report/draft.ts'
import type { CitedValue } from '../../report/draft-table.ts'
import {
  type CellName,
  cellsIn,
  type Fill,
  type Grid,
  isAmong,
  joinAxes,
  type SourceAmount,
  without,
} from '../../report/grid.ts'
import { paragraphs, tag } from '../agents/prompt.ts'
import { withUnit } from '../data/cell-values.ts'
import type { Run } from '../run.ts'
import { changeGrid, isTooLarge } from './cells.ts'

// Code builds the table of subjects by measures from the findings, so a writer can drop or move no cell.

const BOUNDS = { about: '~', above: '>', below: '<' }

const ADDED =
  'Code adds this table after "answer", with its citations, and marks its empty cells as not found. ' +
  'Write no table of these, and list no gap for them. Say what stands out in it.'
const MAY_LEAVE_OUT =
  'Only if people ask for fewer rows or columns, or for no table, add "leaveOut": ["each such subject or measure"].'
const TRANSLATE =
  'Add "translations": { "as written here": "in the report’s language" } for its subjects, its measures and any cells of words.'

/** A rewrite, or a goal's next round, adds to the table of the report that it replaces, if both fit in one. */
export async function keepGrid(run: Run): Promise<void> {
  const { grid } = run.history
  const joined = joinAxes(grid, run.checkpoint.grid)
  if (grid && replacesReport(run) && !isTooLarge(joined))
    await changeGrid(run, { ...joined, language: grid.language })
}

/** What the writer is told of the table, if the run has one. */
export function showTable(run: Run): string | undefined {
  const grid = gridOf(run)
  if (!grid) return undefined
  const { language } = run.verifyContext
  const fills = fillsIn(run)
  const rows = grid.subjects.map((subject) => [
    subject,
    ...grid.measures.map((measure) =>
      valuesFor({ subject, measure }, fills, language)
        .map(({ text }) => text)
        .join('; '),
    ),
  ])
  const text = [['', ...grid.measures], ...rows].map((row) => row.join(' | ')).join('\n')
  return paragraphs(
    tag('table', text),
    ADDED,
    run.checkpoint.writeRequest?.isRewrite && MAY_LEAVE_OUT,
    grid.language !== language && TRANSLATE,
  )
}

/** Puts the table first among a draft's sections, and its empty cells among the gaps. */
export function withTable(run: Run, draft: WrittenDraft): Draft {
  const grid = gridOf(run)
  if (!grid) return draft
  const { language } = run.verifyContext
  const { subjects, measures } = without(grid, leftOutBy(run, draft))
  if (subjects.length === 0 || measures.length === 0) return draft
  const translations = new Map(
    Object.entries((grid.language !== language && draft.translations) || {}),
  )
  const worded = (text: string): string => translations.get(text) || text
  const fills = fillsIn(run).map((fill) => ({ ...fill, text: worded(fill.text) }))
  const sought = soughtIn(run, grid)
  const cellOf = (cell: CellName): CitedValue[] | null =>
    isAmong(sought, cell) || isAmong(fills, cell) ? valuesFor(cell, fills, language) : null
  const rows = subjects.map((subject) => ({
    cells: [worded(subject), ...measures.map((measure) => cellOf({ subject, measure }))],
    cites: [],
  }))
  const gaps = measures.flatMap((measure) => {
    const unfound = subjects.filter((subject) => cellOf({ subject, measure })?.length === 0)
    return unfound.length > 0 ? `${worded(measure)}: ${unfound.map(worded).join(', ')}.` : []
  })
  const table = { columns: ['', ...measures.map(worded)], rows }
  return {
    ...draft,
    sections: [{ body: [], table }, ...draft.sections],
    gaps: [...gaps, ...draft.gaps],
  }
}

/** Whether this run's researchers left a cell empty. */
export function hasEmptyCells(run: Run): boolean {
  const fills = fillsIn(run)
  const assigned = Object.values(run.checkpoint.grid?.slices ?? {}).flatMap(cellsIn)
  return assigned.some((cell) => !isAmong(fills, cell))
}

/** Rows and columns that were named apart may cross in a cell that nobody looked for. */
function soughtIn(run: Run, { slices, secondLooks }: Grid): CellName[] {
  const earlier = replacesReport(run) ? run.history.grid : undefined
  const assigned = [...Object.values(slices), ...(earlier ? [earlier] : [])].flatMap(cellsIn)
  return [...assigned, ...Object.values(secondLooks).flat()]
}

/** One cell makes no table. */
function gridOf({ checkpoint: { grid } }: Run): Grid | undefined {
  return grid && cellsIn(grid).length > 1 ? grid : undefined
}

function leftOutBy({ checkpoint }: Run, { leaveOut }: WrittenDraft): string[] | undefined {
  return checkpoint.writeRequest?.isRewrite ? leaveOut : undefined
}

function replacesReport({ checkpoint, request }: Run): boolean {
  return checkpoint.writeRequest?.isRewrite === true || request.goal !== undefined
}

function fillsIn(run: Run): Fill[] {
  const earlier = replacesReport(run) ? run.usable(run.history.cellFindings) : []
  return [...earlier, ...run.findings()].flatMap(({ fills = [] }) => fills)
}

/** All that was found for a cell, the latest first. Sources that agree share one value. */
function valuesFor(cell: CellName, fills: Fill[], language: Language): CitedValue[] {
  const values = fills
    .filter((fill) => isAmong([cell], fill))
    .map(({ text, amount, period, cites }) => ({
      text: amount ? written(amount, language) : text,
      period,
      cites,
    }))
  return grouped(values, ({ text, period }) => `${period} ${text}`)
    .flatMap(([first, ...others]) =>
      first ? { ...first, cites: unique([first, ...others].flatMap(({ cites }) => cites)) } : [],
    )
    .sort((a, b) => (b.period ?? '').localeCompare(a.period ?? ''))
}

function written(amount: SourceAmount, language: Language): string {
  const { number, decimals, scale, unit, bound } = amount
  const { locale, figures } = messages[language]
  const word = figures.scales[Math.log10(scale) / 3]
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
  // A scale that has no word, such as a crore, is multiplied out.
  const figure =
    word === undefined
      ? (number * scale).toLocaleString(locale)
      : `${number.toLocaleString(locale, digits)} ${word}`.trim()
  return `${bound ? BOUNDS[bound] : ''}${withUnit(figure, unit)}`
}
