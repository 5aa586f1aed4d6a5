import type { Messages } from '../../../i18n/en.ts'
import { PERCENT } from '../../../report/figures/mention.ts'
import { calculate } from '../../../report/figures/operations.ts'
import type { Movement } from './compare.ts'
import { isOneKind, scaleOf, valueIn } from './likeness.ts'
import type { Figure } from './lines.ts'

export interface WorkedMovement {
  text: string
  sum: string
  /** Last time's figure and today's, with their units. */
  figures: [string, string]
}

const DIGITS = /\d(?:[\d.,]*\d)?/g

/** The change since last time. Undefined unless both figures are exact, and in one unit and scale. */
export function workOutMovement(
  { pair, lines }: Movement,
  words: Messages,
): WorkedMovement | undefined {
  const [then, now] = pair
  const isComparable =
    pair.every(isExact) &&
    lines.every(({ excerpt }) => !excerpt.isOcr) &&
    isOneKind(then, now) &&
    scaleOf(then) === scaleOf(now) &&
    then.bound?.mention.units[0]?.factor === now.bound?.mention.units[0]?.factor
  const values = pair.map(valueIn)
  const change = isComparable && calculate('change', values)
  if (!change) return undefined

  const format = (value: number, maximumFractionDigits = 8): string =>
    value.toLocaleString(words.locale, { maximumFractionDigits }).replace('-', '−')
  const signed = (value: number): string =>
    (value < 0 ? '−' : '') + withUnit(now, format(Math.abs(value)), words.locale)
  const [from, to] = [valueIn(then), valueIn(now)]
  const isPercent = now.cell ? now.cell.unit === '%' : now.bound.mention.units.includes(PERCENT)
  const size = format(Math.abs(change))
  const by = isPercent ? words.changes.points(size) : withUnit(now, size, words.locale)
  const growth = !isPercent && from > 0 && to >= 0 ? calculate('growth', values) : undefined
  const percent = growth && `${format(Math.abs(growth), Math.abs(growth) < 1 ? 2 : 1)}%`
  const subject = now.cell
    ? [now.cell.label, now.cell.heading].filter(Boolean).join(', ')
    : lines[1].text
  const difference = `${format(to)} − ${from < 0 ? `(${format(from)})` : format(from)} = ${format(change)}`
  return {
    text: words.changes[change > 0 ? 'rose' : 'fell'](
      subject,
      percent ? `${by} (${percent})` : by,
      signed(from),
      signed(to),
    ),
    sum: percent ? `${difference}; ${size} ÷ ${format(from)} ≈ ${percent}` : difference,
    figures: [signed(from), signed(to)],
  }
}

/** "Fell 2%" is itself a change, and "about 2" has no exact difference from anything. */
function isExact({ cell, bound, text }: Figure): boolean {
  if (cell) return !cell.isAmbiguous
  const { amounts, bound: roughly, sign } = bound.mention
  return !roughly && sign !== 'either' && amounts.length === 1 && text.match(DIGITS)?.length === 1
}

function withUnit({ cell, text }: Figure, digits: string, locale: string): string {
  if (!cell) return text.replace(/[-−–()]/g, '').replace(DIGITS, digits)
  const { currency, scale = 1, unit } = cell
  const compact = scale.toLocaleString(locale, { notation: 'compact', compactDisplay: 'long' })
  const parts = [currency, digits, scale > 1 && compact.replace(/^1\s/, ''), unit]
  return parts.filter(Boolean).join(' ').replace(' %', '%')
}
