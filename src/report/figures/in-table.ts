import { cellAt } from '../tables/cell.ts'
import type { Bound } from './clauses.ts'
import { datingOf } from './dating.ts'
import type { InTable } from './evidence.ts'
import { disownsUnit, fitOf } from './fit.ts'
import { isMoney, isShare } from './mention.ts'
import { isSameMeasure, isWhollyOwn, namingOf } from './naming.ts'
import { isExact } from './nearest.ts'
import type { Doubt, Fault, Outcome } from './outcome.ts'
import { contraryBase, signingOf } from './signs.ts'
import { around } from './stated-sign.ts'
import { tokenize } from './tokens.ts'
import { isForecast, isNegated, telling, wordsOf } from './words.ts'

/** One figure of a claim against one cell. Undefined if the cell's digits are not the figure's. */
export function againstCell(figure: Bound, found: InTable): Outcome | undefined {
  let fit =
    fitOf(figure.mention, found.cell, found.table.measure.scale !== undefined) ??
    (mayBePercentage(figure, found) ? 'unsure' : undefined)
  if (disownsUnit(figure.mention, found.cell) && hasSameDigits(figure, found)) fit = 'unsure'
  if (!fit) return undefined
  if (countsItsName(figure, found)) fit = 'unsure'
  const refused = (fault: Fault, meant?: InTable): Outcome => ({
    status: 'refused',
    fault,
    found,
    meant,
  })
  const open = (doubt: Doubt): Outcome => ({ status: 'open', doubt, found })

  const naming = namingOf(figure, found)
  if (naming.type === 'other') return refused('row', naming.other)
  const dating = datingOf(figure, found, isWhollyOwn(naming))
  if (dating.type === 'other') return refused('period', dating.meant)
  if (fit === 'scale' || fit === 'unit') {
    // Like digits in a row that is not named are chance, and no slip of scale.
    return naming.type === 'own' || hasSameDigits(figure, found) ? refused(fit) : undefined
  }
  const signing = signingOf(figure, found)
  if (signing === 'sign' || signing === 'direction') return refused(signing)
  const base = naming.type === 'own' ? contraryBase(figure, found) : undefined
  if (base) return refused('direction', base)

  if (fit === 'unsure') return open('unit')
  if (found.cell.isAmbiguous) return open('notation')
  if (signing === 'unsure') return open('sign')
  if (naming.type !== 'own' || !isSameMeasure(figure, found)) return open('words')
  if (isForecast(found.heading) && !isForecast(figure.sentence.words)) return open('words')
  if (isExactlyAnother(figure, found)) return open('words')
  if (found.table.columns[found.column]?.isComputed) return open('words')
  if (found.cell.isAssumed) return open('words')
  if (naming.isWhole) return dating.type === 'same' ? { status: 'matched', found } : open('period')
  const isDated = dating.type === 'same' || isDayOf(figure, found)
  const onlyAddsWords =
    found.label.size > 0 && isDated && isExact(figure, found) && !isNegated(figure.clause)
  return { status: 'open', doubt: 'words', found, onlyAddsWords }
}

/** "45 stores" is no money, whatever currency the cell under "Stores" has from its title or its column. */
function countsItsName(figure: Bound, found: InTable): boolean {
  const { cell, label, heading } = found
  if (!cell.currency || /[\p{L}\p{Sc}]/u.test(cell.text) || figure.mention.units.some(isMoney))
    return false
  const [next = ''] = telling(wordsOf(tokenize(around(figure).after).slice(0, 1)))
  return hasSameDigits(figure, found) && (label.has(next) || heading.has(next))
}

/** The "$" in a column's heading, or on its first figure, may not be meant for a bare one below it. */
function mayBePercentage(figure: Bound, found: InTable): boolean {
  const { cell, table, row, column } = found
  const written = table.rows[row]
  if (!written || !cell.currency || !figure.mention.units.some(isShare)) return false
  if (!hasSameDigits(figure, found)) return false
  const isAmongPercentages = found.inColumn.some(
    (one) => one.cell.unit === '%' && one.cell.section === cell.section,
  )
  const columns = table.columns.map((one) => ({
    ...one,
    sign: undefined,
    heading: isAmongPercentages ? '' : one.heading,
  }))
  const bare = cellAt({ ...table, columns }, written, column)
  if (!bare || bare.currency || bare.unit) return false
  // Nor may a caption's scale, where its section has percentages too.
  return (bare.scale ?? 1) === 1 || isAmongPercentages
}

/** A column of accounts is headed by the year of the day that a claim names. */
function isDayOf({ period = '' }: Bound, { cell }: InTable): boolean {
  return /^(\d{4})-\d\d-\d\d$/.exec(period)?.[1] === (cell.period ?? '')
}

/** $120,000 is a rounding of $118,200, but more likely a slip where the next column says $120,000. */
function isExactlyAnother(figure: Bound, found: InTable): boolean {
  const hasValue = (one: InTable): boolean =>
    one.cell.unit === found.cell.unit && isExact(figure, one)
  return !hasValue(found) && [...found.inRow, ...found.inColumn].some(hasValue)
}

export function hasSameDigits({ mention }: Bound, { cell }: InTable): boolean {
  return mention.amounts.some(({ value }) => value === Math.abs(cell.value))
}
