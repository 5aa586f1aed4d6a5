import { isDate } from './dates.ts'
import { isDay, isMoney, isYear, type Mention, YEAR_OR_COUNT } from './mention.ts'
import { phrases } from './phrases.ts'
import { keyAt, type Tokens } from './tokens.ts'

const CONNECTORS = phrases([
  [
    '-, --, ~, /, ±, &, x, ×, to, - to -, - to, - and, - or, through, and, or, vs, vs., versus',
    true,
  ],
  ['hingga, sampai, sampai dengan, s/d, s.d., ke, menjadi, jadi, dan, atau', true],
])

/** Beyond this, the ends are not of one size: "from 800 to 1.2 million". */
const WIDEST_FALL = 10

/** Gives both ends of a range, and each item of a list, the unit and scale written only once. */
export function shareAcrossRanges(tokens: Tokens, mentions: readonly Mention[]): Mention[] {
  const shared = [...mentions]
  let isInList = false
  for (let index = shared.length - 2; index >= 0; index--) {
    const [left, right] = [shared[index], shared[index + 1]]
    if (!left || !right) continue
    const hasComma = keyAt(tokens, left.next) === ','
    const start = hasComma ? left.next + 1 : left.next
    const isConnected = CONNECTORS.from(tokens, start)?.next === right.first
    isInList = isConnected || (isInList && hasComma && start === right.first)
    if (!isInList || right.isIncidental) continue
    shared[index] = takeFromRight(left, right)
    if (!hasComma) shared[index + 1] = takeFromLeft(left, right)
  }
  return shared
}

function takeFromRight(left: Mention, right: Mention): Mention {
  const ratio = (left.amounts[0]?.value ?? 0) / (right.amounts[0]?.value ?? 1)
  if (isYear(right) || (isDate(right) && (left.amounts[0]?.value ?? 0) > 31)) return left
  // "1500–2000 km" is a range; "rose in 2023 to 15%" is not.
  if (isYear(left)) {
    const isQuantity =
      left.units.includes(YEAR_OR_COUNT) && ratio < 1 && ratio > 0.2 && !right.scale
    return isQuantity ? { ...left, units: right.units } : left
  }
  const isOpenEnded = left.units.every(isMoney) && (left.amounts[0]?.value ?? 0) < 1000
  const scale = left.scale ?? (isOpenEnded && ratio < WIDEST_FALL ? right.scale : undefined)
  return { ...left, scale, units: left.units.length > 0 ? left.units : right.units }
}

/** Only what is written before a number carries forward: a currency, a month, "about". */
function takeFromLeft(left: Mention, right: Mention): Mention {
  const carried = left.units.filter(
    (each) =>
      isMoney(each) || (isDay(each) && (right.amounts[0]?.value ?? 0) <= 31 && !right.scale),
  )
  const bound = right.bound ?? (left.bound === 'about' ? 'about' : undefined)
  return { ...right, bound, units: right.units.length > 0 ? right.units : carried }
}
