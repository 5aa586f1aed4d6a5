import { identityOf } from '../source.ts'
import { bracketsIn, codeOf, measureIn } from '../tables/measure.ts'
import { yearsIn } from '../tables/period.ts'
import type { Bound } from './clauses.ts'
import type { Evidence, InProse } from './evidence.ts'
import { isMoney, isYear, writtenValue } from './mention.ts'
import { isInTable, type Outcome } from './outcome.ts'
import { around } from './stated-sign.ts'

// What a sentence leaves to the rest of its document: its scale, or its year. Neither is ever matched.

const YEAR_BEFORE =
  /\b(?:(?:prior|previous|preceding|last)[ -](?:fiscal )?year|year[ -](?:earlier|ago|before)|tahun (?:lalu|sebelumnya))\b/i
const YEAR_AFTER = /\b(?:(?:next|following|coming) (?:fiscal )?year|tahun (?:depan|berikutnya))\b/i

/** Accounts say "dollars in millions" once, and then write "$200". `read` is all that was read of any source. */
export function underDocumentsScale(
  { mention }: Bound,
  stated: Outcome,
  read: readonly Evidence[],
): Outcome | undefined {
  const { found } = stated
  if (stated.status !== 'refused' || stated.fault !== 'scale' || !found || isInTable(found))
    return undefined
  const { units, scale } = found.mention
  const { source } = found.evidence
  const isRate = /^\s*(?:per\b|\/)/.test(around(found).after)
  if (!source || !mention.scale || scale || !units.some(isMoney) || isRate) return undefined
  const isStated = read.some((one) => {
    if (!one.source || identityOf(one.source) !== identityOf(source)) return false
    const measure = one.table?.measure ?? measureIn(bracketsIn(one.text))
    const { currency = codeOf(units) } = measure
    return measure.scale === mention.scale && !measure.unit && currency === codeOf(units)
  })
  return isStated ? { status: 'open', doubt: 'scale', found } : undefined
}

/** "The prior year" is 2030 in a passage or a document of 2031. `places` are those that the claim may draw on. */
export function asRelativeYear({ mention }: Bound, places: InProse[]): Outcome | undefined {
  if (!isYear(mention)) return undefined
  const year = writtenValue(mention)
  const found = places.find(({ sentence, evidence: { text, source, isHearsay } }) => {
    const isOf = (own: number): boolean =>
      yearsIn([text, source?.title, source?.date].join(' ')).includes(String(own))
    const isBefore = YEAR_BEFORE.test(sentence.text) && isOf(year + 1)
    return !isHearsay && (isBefore || (YEAR_AFTER.test(sentence.text) && isOf(year - 1)))
  })
  return found && { status: 'open', doubt: 'year', found }
}
