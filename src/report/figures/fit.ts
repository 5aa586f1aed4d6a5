import type { Cell } from '../tables/cell.ts'
import { isSupported } from './match.ts'
import { currency, isMoney, isShare, type Mention, PERCENT, type Unit } from './mention.ts'
import { SCALES } from './scales.ts'
import { unitsIn } from './units.ts'

// How the size of a figure fits a cell's, whatever their signs.

/** `unsure` if the cell leaves out the unit or the scale that the claim has, or the claim the cell's unit. */
export type Fit = 'same' | 'unsure' | 'scale' | 'unit'

const HIDDEN_DIGITS = 9

type Sized = Pick<
  Cell,
  | 'value'
  | 'exact'
  | 'step'
  | 'unit'
  | 'currency'
  | 'scale'
  | 'isAssumed'
  | 'isAmbiguous'
  | 'mayBeFraction'
>

/** Undefined if the cell's digits are not the figure's. `isUnderScale` if its table states a scale. */
export function fitOf(mention: Mention, cell: Sized, isUnderScale: boolean): Fit | undefined {
  const claimed = { ...mention, sign: undefined }
  const size = Math.abs(cell.value)
  const readings = cell.isAmbiguous ? [size, size / 1000] : [size]
  const amounts = readings.map((value) => ({ value, step: cell.step }))
  // A workbook holds more digits than it shows, and a query gives them.
  if (cell.exact)
    amounts.push({ value: Math.abs(cell.exact), step: cell.step / 10 ** HIDDEN_DIGITS })
  const fitsAs = (units: readonly Unit[], scale = cell.scale): boolean =>
    isSupported(claimed, { first: 0, next: 0, amounts, units, scale })

  const own = unitsOf(cell)
  const isOfShares = own.some(isShare) || claimed.units.some(isShare)
  const hasNoScale = cell.scale === undefined && !isOfShares
  const isExcepted = hasNoScale && isUnderScale
  if (cell.mayBeFraction && (fitsAs(own) || fitsAs(own, 100))) return 'unsure'
  if (fitsAs(own)) return isExcepted ? 'unsure' : 'same'

  const assumed = isUnitLeftOut(claimed.units, cell) ? claimed.units : own
  if (fitsAs(assumed)) {
    if (isOfShares && (cell.scale ?? 1) > 1) return undefined
    const lacksOnlyCurrency = claimed.units.length === 0 && cell.currency && !isExcepted
    return lacksOnlyCurrency ? 'same' : 'unsure'
  }
  if (isOfShares) return undefined
  if (!SCALES.some((scale) => fitsAs(assumed, scale)))
    return fitsAs(claimed.units) ? 'unit' : undefined
  if (!hasNoScale) return 'scale'
  return claimed.scale ? 'unsure' : undefined
}

/** Whether a figure counts the kind of thing that a cell does, as far as both say. */
export function isOfKind({ units, scale }: Mention, cell: Sized): boolean {
  const own = unitsOf(cell)
  if (own.length === 0) return !units.some(isShare) || (cell.scale ?? 1) === 1
  if (units.length === 0) return scale !== undefined && !own.some(isShare)
  return units.some(({ dimension }) => own.some((unit) => unit.dimension === dimension))
}

/** A unit that is only assumed is held against no figure but one that claims it too. */
export function disownsUnit(mention: Mention, cell: Sized): boolean {
  if (!cell.isAssumed) return false
  if (unitsOf(cell).length === 0) return mention.scale === undefined
  return mention.units.length === 0 || !isOfKind(mention, cell)
}

/** A cell in percent does not say whether it means points. */
function isUnitLeftOut(claimed: readonly Unit[], cell: Sized): boolean {
  if (claimed.length === 0 || unitsOf(cell).length === 0) return true
  return cell.unit === '%' && !claimed.some(isMoney)
}

function unitsOf({ unit, currency: code }: Sized): readonly Unit[] {
  if (code) return [currency(code)]
  if (unit === '%') return [PERCENT]
  return unit ? unitsIn(unit) : []
}
