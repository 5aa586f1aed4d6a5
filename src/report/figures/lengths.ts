import { readMonth } from './calendar.ts'
import type { Bound } from './clauses.ts'
import type { InProse, InTable } from './evidence.ts'
import { isSameKind } from './in-prose.ts'
import type { Unit } from './mention.ts'
import { isInTable, type Outcome } from './outcome.ts'
import { around } from './stated-sign.ts'
import { tokenize } from './tokens.ts'
import { SECONDS, unitsIn, YEARS } from './units.ts'

// A length of time may say which period is meant, as in "the six months ended June 30". No cell holds that.

const ENDED = /^(?: period)? (?:ended|ending|yang berakhir)\b/i
const WITHIN = /\b(?:the|dalam|selama|periode) $/i
const UNTIL = /^(?: period)? (?:to|through|hingga|sampai) /i
/** "The first six months of 2031" and "enam bulan pertama 2031". */
const FIRST = /\bfirst \| of (?:fiscal |FY ?)?\d{4}\b|\| pertama (?:tahun )?\d{4}\b/i

/** The tables whose cells may give or refute a figure. `stated` is what the evidence makes of it. */
export function tablesFor(figure: Bound, stated: Outcome[], tables: InTable[][]): InTable[][] {
  if (!figure.mention.units.some(isTime)) return tables
  if (namesPeriod(figure)) return []
  const isStated = stated.some(
    ({ status, found }) =>
      status !== 'refused' && found && !isInTable(found) && !found.evidence.isHearsay,
  )
  const mayBeTime = ({ cell: { unit, currency } }: InTable): boolean =>
    unit ? unitsIn(unit).some(isTime) : !currency && !isStated
  return tables.filter((table) => table.some(mayBeTime))
}

/** Where the sources give no period's length, their dates may bear one out. */
export function asLengthOfPeriod(figure: Bound, prose: InProse[]): Outcome | undefined {
  if (!namesPeriod(figure)) return undefined
  const hasAnother = prose.some(
    (one) => !one.evidence.isHearsay && isSameKind(one.mention, figure.mention) && namesPeriod(one),
  )
  return hasAnother ? undefined : { status: 'open', doubt: 'period' }
}

function namesPeriod(figure: Bound): boolean {
  if (!figure.mention.units.some(isTime)) return false
  const { before, after } = around(figure)
  if (ENDED.test(after) || FIRST.test(`${before}|${after}`)) return true
  if (!WITHIN.test(before) || !UNTIL.test(after)) return false
  const end = tokenize(after.replace(UNTIL, ''))
  return (readMonth(end, 0) ?? readMonth(end, 1)) !== undefined
}

export function isTime({ dimension }: Unit): boolean {
  return dimension === YEARS.dimension || dimension === SECONDS.dimension
}
