import type { Language } from '../../i18n/language.ts'
import type { CellValue } from '../../report/cells.ts'
import type { Checked, Checks } from '../../report/checks.ts'
import { BARE_NUMBER, readOut } from '../../report/draft-table.ts'
import type { CheckedFigure } from '../../report/figures/check.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import type { Statement } from '../../report/statement.ts'
import { type SourceFigure, sourceFigureOf } from './source-figures.ts'

/** Gives each cell that is one figure the value, the unit and the period that its source has. */
export function withCellValues(checks: Checks, language: Language): Checks {
  return new Map(
    [...checks].map(([statement, checked]) => [
      statement,
      { ...checked, cell: cellOf(statement, checked, language) },
    ]),
  )
}

/** A unit that only the claim has does not hide where its figure is from. */
export function inSource(figure: CheckedFigure, measure: string): SourceFigure | undefined {
  const isAssumed = isInTable(figure.found) && figure.found.cell.isAssumed
  const isUnitOpen = figure.status === 'open' && figure.doubt === 'unit' && !isAssumed
  return sourceFigureOf(isUnitOpen ? { ...figure, status: 'matched' } : figure, measure)
}

export function withUnit(figure: string, unit: string): string {
  if (/^[A-Z]{3}$/.test(unit) && Intl.supportedValuesOf('currency').includes(unit))
    return figure.replace(/^-?/, `$&${unit} `)
  return unit === '%' ? `${figure}%` : `${figure} ${unit}`.trim()
}

function cellOf(
  { text, cell }: Statement,
  { figures }: Checked,
  language: Language,
): CellValue | undefined {
  if (!cell) return undefined
  const [lead, read] = readOut(text, cell, language)
  const [figure, another] = figures.filter(
    ({ bound }) => bound.start >= lead.length && !isPeriod(bound.mention),
  )
  const source = figure && !another && inSource(figure, cell.measure)
  if (!source) return cell
  const { value, unit, bound, period } = source
  const shown = BARE_NUMBER.test(read) ? withUnit(cell.text, unit) : cell.text
  return { ...cell, text: shown, value, unit, bound, period: cell.period ?? period }
}
