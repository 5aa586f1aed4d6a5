import { wordSet } from '../../i18n/word-set.ts'
import type { Bound } from './clauses.ts'
import { isEarlier } from './derived/from-prose.ts'
import { isSameKind } from './in-prose.ts'
import { sizeOf } from './match.ts'
import { telling } from './words.ts'

const EARLIER = wordSet('earlier before previous prior last ago sebelumnya lalu')

/** "Fell from 5 to 7" and "7, down from 5" are wrong whatever the sources say. `others` are of the same sentence. */
export function goesOtherWay(figure: Bound, others: Bound[]): boolean {
  const alike = others.filter((one) => isSameKind(one.mention, figure.mention))
  const [from, to] =
    figure.role === 'to' ? [startOf(figure, alike), figure] : [figure, endOf(figure, alike)]
  if (!figure.direction || !from || !to || !isEarlier(from, to)) return false
  const [before, after] = [sizeOf(from.mention), sizeOf(to.mention)]
  if (before <= 0 || after <= 0) return false
  return figure.direction === 'up' ? after < before : after > before
}

/** The 5 of "fell from 5 to 7". */
function startOf({ direction }: Bound, alike: Bound[]): Bound | undefined {
  const [only, another] = alike.filter(({ role }) => role)
  return only?.role === 'from' && only.direction === direction && !another ? only : undefined
}

/** The 7 of "7, down from 5", unless the 5 has a subject of its own. */
function endOf({ role, start, clause, sentence }: Bound, alike: Bound[]): Bound | undefined {
  const end = alike.findLast((one) => one.start < start)
  if (role !== 'from' || !end || end.direction || sentence.figures.some((one) => one.role === 'to'))
    return undefined
  return [...telling(clause)].every((word) => EARLIER.has(word) || end.clause.has(word))
    ? end
    : undefined
}
