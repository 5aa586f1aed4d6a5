import { CURRENCY_SIGNS } from './currencies.ts'
import { isYearLike } from './dates.ts'
import { isYear, type Mention, PERCENT } from './mention.ts'
import { readScale } from './scales.ts'
import { keyAt, type Tokens } from './tokens.ts'
import { YEARS } from './units.ts'

const BORDER = /^[;|]$/

/** Whether the token is a figure, other than a year, that stands in a table and not in a sentence. */
function isCell(tokens: Tokens, index: number): boolean {
  const token = tokens[index]
  return token?.kind === 'digits' && !isYearLike(token.key) && endsCell(tokens, index + 1)
}

/** The first row of figures from `start`: its cells other than percentages, and those with a currency sign. */
export function firstRow(tokens: Tokens, start: number): { cells: number; amounts: number } {
  const row = { cells: 0, amounts: 0 }
  let hasSign = false
  for (let index = start; index < tokens.length; index++) {
    if (row.cells > 0 && tokens[index]?.startsLine) break
    if (CURRENCY_SIGNS.from(tokens, index)) hasSign = true
    else if (tokens[index]?.kind === 'digits') {
      const isPercentage = tokens.slice(index + 1, index + 3).some(({ key }) => key === '%')
      if (isCell(tokens, index) && !isPercentage) {
        row.cells += 1
        if (hasSign) row.amounts += 1
      }
      hasSign = false
    }
  }
  return row
}

/** A PDF's rows may be run together, so the capital of the next row's label ends a cell too. */
export function endsCell(tokens: Tokens, index: number): boolean {
  let next = index
  while (/^[)%]$/.test(keyAt(tokens, next)) && !tokens[next]?.startsLine) next += 1
  const token = tokens[next]
  if (!token || isBorder(tokens, next)) return true
  return !token.isJoined && (startsFigure(tokens, next) || /^\p{Lu}/u.test(token.text))
}

/** Also a dash that stands for nothing, as in an empty cell. */
export function startsFigure(tokens: Tokens, index: number): boolean {
  let next = index
  for (let signs = 0; signs < 3; signs++) {
    if (keyAt(tokens, next) === '-') return !tokens[next]?.isJoined || signs > 0
    if (keyAt(tokens, next) === '(') next += 1
    else next = CURRENCY_SIGNS.from(tokens, next)?.next ?? next
  }
  return tokens[next]?.kind === 'digits'
}

/**
 * Reads what accounts write around a number: brackets for a minus, as in `$(20)` and `(0.3)%`, and
 * a currency sign in a cell of its own.
 */
export function asInAccounts(tokens: Tokens, mention: Mention, isUnderScale: boolean): Mention {
  const isBracketed =
    keyAt(tokens, mention.first - 1) === '(' && keyAt(tokens, mention.next) === ')'
  const [first, next] = isBracketed
    ? [mention.first - 1, mention.next + 1]
    : [mention.first, mention.next]
  // A number in brackets was taken for someone's age.
  const isBare = mention.units.length === 0 || (isBracketed && mention.units.includes(YEARS))
  const outside = isBare ? withSignOutside(tokens, { ...mention, first, next }) : undefined
  if (outside) return isBracketed ? { ...outside, sign: 'negative' } : outside
  if (!isBracketed || isYear(mention) || /^0\d/.test(keyAt(tokens, mention.first))) return mention
  const sign = signOfBrackets(tokens, first, next, isUnderScale)
  const isAge = isBare && mention.next === mention.first + 1
  return sign ? { ...mention, first, next, sign, units: isAge ? [] : mention.units } : mention
}

function withSignOutside(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  if (keyAt(tokens, next) === '%' && !tokens[next]?.startsLine) {
    return { ...mention, next: next + 1, units: [PERCENT] }
  }
  const isApart = keyAt(tokens, first - 1) === ';'
  const money = CURRENCY_SIGNS.before(tokens, isApart ? first - 1 : first)
  if (!money || tokens[first]?.startsLine) return undefined
  if (isApart && keyAt(tokens, money.first - 1) !== ';') return undefined
  const scale = readScale(tokens, next, money.value)
  return {
    ...mention,
    first: money.first,
    next: scale?.next ?? next,
    units: money.value,
    scale: scale?.value ?? mention.scale,
  }
}

/** Brackets also hold footnote marks, ages and asides. Only their place tells these from a minus. */
function signOfBrackets(
  tokens: Tokens,
  first: number,
  next: number,
  isUnderScale: boolean,
): Mention['sign'] {
  const before = tokens[first]?.startsLine ? undefined : tokens[first - 1]
  const mayBeMark = next - first === 3 && /^\d$/.test(keyAt(tokens, first + 1))
  const isLast = isBorder(tokens, next)
  if (isLast && /^[:;|]$/.test(before?.key ?? '')) return 'negative'
  // Where cells have borders, this one holds more than the brackets: "120 (45)", "Sales (1)".
  if (BORDER.test(keyAt(tokens, next)) || !endsCell(tokens, next)) return undefined
  if (isLast && hasBorderBefore(tokens, first)) return undefined
  const followsFigure = before?.kind === 'digits' || /^[)%-]$/.test(before?.key ?? '')
  const leadsFigure = !isLast && startsFigure(tokens, next)
  if (mayBeMark && !before) return undefined
  if (!leadsFigure && !isUnderScale && (!followsFigure || !isLast || mayBeMark)) return undefined
  const mayBeShare = followsFigure && keyAt(tokens, next - 2) === '%'
  return mayBeShare || (mayBeMark && !followsFigure) ? 'either' : 'negative'
}

function isBorder(tokens: Tokens, index: number): boolean {
  const token = tokens[index]
  return !token || token.startsLine || BORDER.test(token.key)
}

/** Looks only as far as a cell's own text could reach. */
function hasBorderBefore(tokens: Tokens, index: number): boolean {
  const near = tokens.slice(Math.max(0, index - 4), index + 1)
  const line = near.slice(
    Math.max(
      near.findLastIndex(({ startsLine }) => startsLine),
      0,
    ),
  )
  return line.some(({ key }) => /^[:;|]$/.test(key))
}
