import { wordSet } from '../../i18n/word-set.ts'
import { CURRENCY_SIGNS } from './currencies.ts'
import { COUNT, type Mention, PERCENT, type Unit, unit, YEAR_OR_COUNT } from './mention.ts'
import { phrases } from './phrases.ts'
import { SCALE_WORDS, scaleLetter } from './scales.ts'
import { type Found, keyAt, type Tokens } from './tokens.ts'
import { UNITS } from './units.ts'

interface Heading {
  units: readonly Unit[]
  scale: number | undefined
}

/** A heading governs its own cell, or the rest of a row that it labels, or all that follows. */
type Reach = 'cell' | 'row' | 'passage'

const PLURAL_SCALES = phrases([
  ["thousands, ribuan, '000", 1e3],
  ['millions, jutaan', 1e6],
  ['billions, miliaran', 1e9],
  ['trillions, triliunan', 1e12],
])
const OPENERS = wordSet('( [ , in dalam satuan unit')
const FILLERS = wordSet('in of dalam , : unit units orang people')
const MOST_TOKENS = 10

/** Gives bare numbers the unit that a table states once: "Revenue (Rp miliar): 5". */
export function applyHeadings(tokens: Tokens, mentions: readonly Mention[]): Mention[] {
  const open: Partial<Record<Reach, Heading>> = {}
  let index = 0
  return mentions.map((mention) => {
    for (; index <= mention.first; index++) {
      if (tokens[index]?.startsLine) delete open.row
      if (tokens[index]?.startsLine || keyAt(tokens, index) === ';') delete open.cell
      const heading = index < mention.first ? readHeading(tokens, index) : undefined
      if (!heading) continue
      open[reachAt(tokens, heading.next)] = heading.value
      index = Math.min(heading.next, mention.first) - 1
    }
    index = Math.max(index, mention.next)
    if (open.cell && keyAt(tokens, mention.first - 1) === ':') return inCell(mention, open.cell)
    const heading = open.cell ?? open.row ?? open.passage
    return heading ? underCaption(mention, heading) : mention
  })
}

function reachAt(tokens: Tokens, index: number): Reach {
  const rest = tokens.slice(index, index + 3)
  const end = rest.find(({ key, startsLine }) => startsLine || key === ':' || key === ';')
  if (!end || end.startsLine) return 'passage'
  return end.key === ':' ? 'cell' : 'row'
}

function inCell(mention: Mention, { units, scale }: Heading): Mention {
  const own = mention.units.filter((each) => each !== YEAR_OR_COUNT)
  if (own.length > 0 && own[0]?.dimension !== units[0]?.dimension) return mention
  return { ...mention, units: own.length > 0 ? own : units, scale: mention.scale ?? scale }
}

/** A caption may not cover this number, so its plain reading stays possible. */
function underCaption(mention: Mention, { units, scale = 1 }: Heading): Mention {
  if (mention.units.length > 0 || mention.scale) return mention
  const scaled = (units.length > 0 ? units : [COUNT]).map((each) =>
    unit(each.dimension, each.factor * scale),
  )
  return { ...mention, units: [COUNT, ...scaled] }
}

function readHeading(tokens: Tokens, start: number): Found<Heading> | undefined {
  const opener = keyAt(tokens, start)
  if (opener === '%' && keyAt(tokens, start + 1) === ':') {
    return { value: { units: [PERCENT], scale: undefined }, next: start + 1 }
  }
  if (!OPENERS.has(opener)) return undefined
  const { value, next } = readMeasure(tokens, start + 1)
  if (value.units.length === 0 && !value.scale) return undefined
  if (opener !== '(' && opener !== '[') {
    const isClosed = /^[:;]$/.test(keyAt(tokens, next)) || tokens[next]?.startsLine
    return isClosed ? { value, next } : undefined
  }
  // The rest may be "yoy" or "per kg", but a number of its own makes this an aside: "(Rp 5 juta)".
  const rest = tokens.slice(next, next + MOST_TOKENS)
  const close = rest.findIndex(({ key }) => key === ')' || key === ']')
  return close < 0 || rest[0]?.kind === 'digits' ? undefined : { value, next: next + close + 1 }
}

function readMeasure(tokens: Tokens, start: number): Found<Heading> {
  const heading: Heading = { units: [], scale: undefined }
  let next = start
  for (let token = tokens[next]; token && next < start + MOST_TOKENS; token = tokens[next]) {
    if (token.startsLine) break
    const letter = heading.units.length > 0 ? scaleLetter(token, heading.units) : undefined
    const scale = letter
      ? { value: letter, next: next + 1 }
      : (SCALE_WORDS.from(tokens, next) ?? PLURAL_SCALES.from(tokens, next))
    const units = CURRENCY_SIGNS.from(tokens, next) ?? UNITS.from(tokens, next)
    const isEmpty = heading.units.length === 0 && !heading.scale
    if (scale) heading.scale = scale.value
    else if (units && heading.units.length === 0) heading.units = units.value
    else if (!FILLERS.has(token.key) || (token.key === ':' && !isEmpty)) break
    next = (scale ?? units)?.next ?? next + 1
  }
  return { value: heading, next }
}
