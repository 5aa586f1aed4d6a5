import type { CheckedFigure } from './check.ts'
import type { Bound } from './clauses.ts'
import { isMoney, isShare, writtenValue } from './mention.ts'
import { isExact } from './nearest.ts'
import { isInTable } from './outcome.ts'
import { around } from './stated-sign.ts'
import { tokenize } from './tokens.ts'
import { shared, telling } from './words.ts'

const MOST_SPELT_OUT = 12

/**
 * Whether the editor is asked about a figure. It judges every statement's meaning anyway, and a
 * question that adds nothing to that only invites a wrong answer. The figure stays open.
 */
export function needsQuestion(figure: CheckedFigure): boolean {
  if (figure.status !== 'open') return false
  const { doubt, onlyAddsWords, found, bound, text } = figure
  const { units, scale } = bound.mention
  if (doubt !== 'words' && doubt !== 'period') return true
  if (onlyAddsWords) return false
  if (doubt === 'period' && !found) return true
  if (units.some((one) => isMoney(one) || isShare(one))) return true
  if (!/\d/.test(text) && !scale && writtenValue(bound.mention) <= MOST_SPELT_OUT) return false
  if (!found || isInTable(found) || found.text !== text || !isExact(bound, found)) return true
  if (isOfSameName(bound, found)) return false
  const isOfSameThing = shared(telling(bound.sentence.words), found.sentence.words) > 0
  return doubt === 'period' || !isOfSameThing
}

/** "Flight 88" and "320 Neo". */
function isOfSameName(one: Bound, other: Bound): boolean {
  const [own = [], its = []] = [one, other]
    .map(around)
    .map(({ before, after }) => [tokenize(before).at(-1)?.text, tokenize(after)[0]?.text])
  return own.some((word = '', side) => /^\p{Lu}/u.test(word) && word === its[side])
}
