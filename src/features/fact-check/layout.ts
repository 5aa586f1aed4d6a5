import type { Messages } from '../../i18n/en.ts'
import { clip } from '../../lib/text.ts'
import type { Section } from '../../report/draft.ts'
import { type Citation, gapLine, type Line } from '../../report/report.ts'
import type { Recomputed } from './arithmetic/recompute.ts'
import { type CheckedText, MAX_CHARACTERS } from './checked-text.ts'

// What the reports of a check have in common, with a model and without.

const MAX_LISTED = 20
const MAX_QUOTE_CHARACTERS = 600
const MAX_NAME_CHARACTERS = 70

export function plainLine(kind: Line['kind'], text: string): Line {
  return { kind, text, citations: [] }
}

export function quoted(text: string): string {
  return `“${clip(text.replaceAll('\n', ' '), MAX_QUOTE_CHARACTERS)}”`
}

export function listed(heading: string, lines: Line[], words: Messages): Section<Line>[] {
  if (lines.length === 0) return []
  const more = lines.length - MAX_LISTED
  const rest = more > 0 ? [gapLine(words.caveat.andMore(more))] : []
  const body = [...lines.slice(0, MAX_LISTED), ...rest]
  return [{ heading: plainLine('heading', heading), body, form: 'steps', table: undefined }]
}

export function slipsIn({ sums }: CheckedText): Recomputed[] {
  return sums.filter(({ holds }) => !holds)
}

/** `citations` are of the sources that repeat the wrong figure. */
export function slipLine(slip: Recomputed, citations: Citation[], words: Messages): Line {
  const { check } = words
  const result = slipResult(slip, words)
  const correction = slip.instead
    ? check.opposite[slip.instead](result, slip.working)
    : check.slip(slip.stated.text, result, slip.working)
  const parts = [quoted(slip.quote), correction]
  const text = [...parts, ...(citations.length > 0 ? [check.repeated] : [])].join(' ')
  return {
    kind: 'fact',
    text,
    citations,
    wrongSum: { quote: slip.quote, stated: slip.stated.text },
  }
}

/** What the sum's own figures give. */
export function slipResult(slip: Recomputed, { check, locale }: Messages): string {
  const digits = slip.unit === 'amount' || Math.abs(slip.value) < 10 ? 2 : 1
  const isCoarse = slip.unit === 'percent' && Math.abs(slip.value) >= 100
  const value = slip.instead ? Math.abs(slip.value) : slip.value
  const number = value.toLocaleString(locale, { maximumFractionDigits: isCoarse ? 0 : digits })
  return `${number}${check.units[slip.unit]}`
}

export function frameOf(
  checkedText: CheckedText,
  { check }: Messages,
): { title: Line; scope: Line } {
  return {
    title: plainLine('heading', check.title(clip(checkedText.name, MAX_NAME_CHARACTERS))),
    scope: plainLine('scope', check.scope(checkedText.sums.length)),
  }
}

/** It goes with the tally, so that nobody takes a part for the whole. */
export function cutNotice(
  { unreadCharacters }: CheckedText,
  { check, locale }: Messages,
): string[] {
  if (unreadCharacters === 0) return []
  return [check.cut(MAX_CHARACTERS.toLocaleString(locale), unreadCharacters.toLocaleString(locale))]
}
