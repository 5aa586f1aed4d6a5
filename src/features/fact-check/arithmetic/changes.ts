import { isPercent, POINTS } from '../../../report/figures/mention.ts'
import type { Interval } from '../../../report/figures/rounding.ts'
import { marksIn, ratioOf, type Shape, type Sum, type Term, TIMES, termsIn } from './terms.ts'

// A change is recomputed only where the words tie it to one pair of figures. A doubtful tie is
// left alone: "from 100 to 150, while prices rose 10%" is no slip.

const UP =
  'up|rose|risen|rises?|rising|increased?|increases|grew|grown|growth|jump(?:ed)?|surged?|climbed|gain(?:ed)?|' +
  'naik|kenaikan(?:nya)?|meningkat|peningkatan|tumbuh|pertumbuhan|melonjak|lonjakan|bertambah'
const DOWN =
  'down|fell|fallen|falls?|falling|drop(?:ped)?|declined?|decreased?|shrank|reduction|' +
  'turun|menurun|penurunan(?:nya)?|anjlok|merosot|berkurang|menyusut'
const CUE = `(?:${UP}|${DOWN})`
export const CHANGE = new RegExp(`\\b${CUE}\\b`)
const FALL = new RegExp(`\\b(?:${DOWN})\\b`)
const RISE = new RegExp(`\\b(?:${UP})\\b`)

const TO = '(?:to|menjadi|jadi|ke)'
const FORWARD = new RegExp(`\\b(?:from|dari) §[^§;]{0,60}? ${TO} §`)
const BACKWARD = new RegExp(`\\b${TO} §[^§;]{0,60}? (?:from|dari) §`)
const STATED = `(?:an? )?(?:${CUE} (?:by |of )?\\+?§|§ ${CUE})`
/** Whatever follows may make it another change, as "a year" or "in prices" does. */
const END = '(?: units?)?(?=\\)|[.!;]|$|, (?:according|menurut))'
/** The change is stated before its pair, after it, or in the next sentence. */
const LEADS = new RegExp(`\\b${CUE} (?:by )?§(?: (?:in|pada) \\d{4})?[ ,(]+$`)
const TRAILS = new RegExp(
  `^(?<gap>[^§;]{0,80}?)(?:[,(—–]| -| or| atau| alias| dengan) ?(?:or |dengan |representing |marking |atau |yaitu |berarti |which is |that is )?(?:${STATED}|(?<bare>\\+?§))${END}`,
)
const ECHOES = new RegExp(
  `^(?:(?:that|this)(?: is| was|['’]s| represents| means)|(?:itu|ini|artinya|angka (?:ini|itu|tersebut)),?(?: berarti| adalah| merupakan)?|` +
    `[^§,]{0,40}(?:menyebutnya(?: sebagai)?|call(?:s|ed) (?:it|this|that))) ${STATED}${END}`,
)
const OTHER_SUBJECT =
  /\b(?:while|whereas|but|and|as|with|sementara|sedangkan|tetapi|namun|dan|dengan)\b/
/** The two ends of a range are no before and after. */
const RANGE =
  /\b(?:rang(?:e[sd]?|ing)|var(?:y|ies|ied|ying)|berkisar|kisaran|bervariasi|rentang|mulai)(?: \p{L}+ly| anywhere)? $/u
/** Figures further apart than this count different things, as in "dari 100 toko menjadi 500 juta". */
const MAX_RATIO = 10_000

export function changeIn(shape: Shape, next: Shape | undefined): Sum | undefined {
  const forward = FORWARD.exec(shape.text)
  const match = forward ?? BACKWARD.exec(shape.text)
  if (!match || OTHER_SUBJECT.test(match[0])) return undefined
  if (RANGE.test(shape.text.slice(0, match.index))) return undefined
  const pair = termsIn(shape, match)
  const [from, to] = forward ? pair : pair.toReversed()
  if (!from || !to || from.dimension !== to.dimension) return undefined
  if (!(from.value > 0 && to.value > 0)) return undefined
  if (Math.max(from.value / to.value, to.value / from.value) > MAX_RATIO) return undefined
  const stated = statedBefore(shape, match) ?? statedAfter(shape, match, next)
  return stated && sumOf(from, to, stated)
}

interface Stated {
  term: Term
  /** The words that say which way it went. */
  words: string
}

function statedBefore(shape: Shape, match: RegExpExecArray): Stated | undefined {
  const before = shape.text.slice(0, match.index)
  const term = shape.terms[marksIn(before) - 1]
  const words = LEADS.exec(before)?.[0]
  if (term && words) return { term, words }
  return term?.dimension === TIMES && /§,? $/.test(before) ? { term, words: '' } : undefined
}

function statedAfter(shape: Shape, match: RegExpExecArray, next?: Shape): Stated | undefined {
  const end = match.index + match[0].length
  const after = shape.text.slice(end)
  const term = shape.terms[marksIn(shape.text.slice(0, end))]
  const isOwn = (gap: string): boolean => !OTHER_SUBJECT.test(gap) && !CHANGE.test(gap)
  if (!term) {
    const words = next && isOwn(after) && ECHOES.exec(next.text)?.[0]
    return words && next.terms[0] ? { term: next.terms[0], words } : undefined
  }
  const trail = TRAILS.exec(after)
  const { gap = '', bare } = trail?.groups ?? {}
  // A bare percentage may be a share.
  if (!trail || !isOwn(gap) || (bare && term.dimension !== TIMES)) return undefined
  return { term, words: trail[0] }
}

function sumOf(from: Term, to: Term, { term: stated, words }: Stated): Sum | undefined {
  const first = [from, to, stated].reduce((one, other) => (other.start < one.start ? other : one))
  const isFall = FALL.test(words) || (!RISE.test(words) && to.value < from.value)
  const signed = ([low, high]: Interval): Interval => (isFall ? [-high, -low] : [low, high])
  const difference = signed([to.range[0] - from.range[1], to.range[1] - from.range[0]])
  const [low, high] = ratioOf(to, from)
  const minus = `${to.text} − ${from.text}`

  if (stated.dimension === TIMES) {
    const [small, large] = to.value < from.value ? [to, from] : [from, to]
    const ratio = ratioOf(large, small)
    // "Rose three times" is said both of three times as much and of three times more.
    const more: Interval[] = /led$/i.test(stated.text) ? [] : [[ratio[0] - 1, ratio[1] - 1]]
    const working = `${large.text} ÷ ${small.text}`
    const value = large.value / small.value
    return { stated, first, working, value, unit: 'times', readings: [ratio, ...more] }
  }
  if (isPercent(stated)) {
    const relative = signed([(low - 1) * 100, (high - 1) * 100])
    // People often write % for percentage points.
    const readings = isPercent(from) ? [relative, difference] : [relative]
    const value = (to.value / from.value - 1) * 100
    const working = `(${minus}) ÷ ${from.text}`
    const instead = oppositeOf(isFall, value)
    return { stated, first, working, value, unit: 'percent', readings, instead }
  }
  const isPoints = isPercent(from) && stated.dimension === POINTS.dimension
  if (!isPoints && stated.dimension !== from.dimension) return undefined
  // A rank rises as its number falls.
  const readings: Interval[] = [difference, [-difference[1], -difference[0]]]
  const unit = isPoints ? 'points' : 'amount'
  return { stated, first, working: minus, value: to.value - from.value, unit, readings }
}

function oppositeOf(isSaidToFall: boolean, change: number): Sum['instead'] {
  if (isSaidToFall) return change > 0 ? 'rise' : undefined
  return change < 0 ? 'fall' : undefined
}
