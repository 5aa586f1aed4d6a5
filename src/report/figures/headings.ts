import { wordSet } from '../../i18n/word-set.ts'
import { asInAccounts, endsCell, startsFigure } from './cells.ts'
import { CURRENCY_SIGNS } from './currencies.ts'
import { isYearLike } from './dates.ts'
import {
  COUNT,
  isMoney,
  isYear,
  type Mention,
  PERCENT,
  type Unit,
  unit,
  YEAR_OR_COUNT,
} from './mention.ts'
import { phrases } from './phrases.ts'
import { SCALE_WORDS, scaleLetter } from './scales.ts'
import { type MoneyReading, moneyUnder } from './subjects.ts'
import { type Found, keyAt, type Tokens } from './tokens.ts'
import { UNITS } from './units.ts'

interface Heading {
  units: readonly Unit[]
  scale: number | undefined
  /** What follows "except" in it. */
  exceptions?: string[]
  money?: MoneyReading
}

/**
 * A heading governs its own cell, or the figures straight after it, or the rest of a row that it
 * labels, or the table that follows.
 */
type Reach = 'cell' | 'figures' | 'row' | 'table'

/** What a passage says of its figures, besides their headings. */
interface Table {
  /** Whether it has cells with no cents, beside which a cell with cents is a price. */
  hasWholeCells: boolean
  /** Whether it speaks of amounts per share or the like. */
  hasRates: boolean
  /** Its currency, if it has just one. Accounts write it only in a few rows. */
  money: readonly Unit[]
}

interface Row {
  label: string
  /** The line above it, if that has no cells. */
  subheading: string
  hasCells: boolean
  /** In "Dividends ($5.96 per share)", the words are about the label's own amount. */
  hasOwnAmount: boolean
  /** Whether an earlier line with no cells speaks of amounts per share. */
  mayBePerShare: boolean
}

interface Place extends Table {
  /** None for a figure that stands in a sentence. */
  row: Row | undefined
}

const PLURAL_SCALES = phrases([
  ["thousands, ribuan, '000, '000s", 1e3],
  ['millions, jutaan', 1e6],
  ['billions, miliaran', 1e9],
  ['trillions, triliunan', 1e12],
])
const OPENERS = wordSet('( [ , in dalam satuan unit')
const FILLERS = wordSet('in of dalam , :')
const COUNTED = wordSet('unit units orang people shares options saham lembar')
const EXCEPT = wordSet('except kecuali unless')
const MOST_TOKENS = 10
const MOST_NOTE_TOKENS = 30
const RATE = /\bper\b(?! (?:\d|cent\b))|\beps\b/
const SHARE_COUNT = /\bshares\b|\b(?:jumlah|lembar) saham\b/
const PERCENTAGE = /%|\bper ?cent|\bpersen/
const PER_SHARE = /\bper (?:\w+ ){0,2}(?:share|saham)\b|\beps\b/
const KIND_OF_EARNINGS = /\b(?:basic|diluted|dasar|dilusian)\b/

/** Gives numbers the unit and the scale that a table states once: "Revenue (Rp miliar): 5". */
export function applyHeadings(tokens: Tokens, mentions: readonly Mention[]): Mention[] {
  const open: Partial<Record<Reach, Heading>> = {}
  let table: Table | undefined
  let [index, row, hasCells, isAfterCell] = [0, rowAfter(), false, false]
  return mentions.map((read) => {
    for (; index <= read.first; index++) {
      const key = keyAt(tokens, index)
      const startsLine = tokens[index]?.startsLine
      const isWord = tokens[index]?.kind === 'word' && !CURRENCY_SIGNS.from(tokens, index)
      if (startsLine) delete open.row
      if (startsLine || key === ';') delete open.cell
      if (startsLine || isWord) delete open.figures
      if (hasCells && endsSentence(tokens, index)) delete open.table
      if (startsLine || (isWord && isAfterCell && !hasColumnHeading(tokens, index)))
        row = rowAfter(row)
      if (startsLine || isWord) isAfterCell = false
      const heading = index < read.first ? readHeading(tokens, index) : undefined
      if (heading) {
        const reach = reachOf(tokens, index, heading)
        // "Change in percent", above the last column, leaves the other columns their scale.
        const isOfColumn =
          open.table?.scale && !heading.value.scale && !isInFirstCell(tokens, index)
        if (reach !== 'table') open[reach] = heading.value
        else if (!isOfColumn)
          open.table = { ...heading.value, money: moneyUnder(tokens, index, heading) }
        if (reach === 'table') [row, hasCells] = [rowAfter(), false]
        index = Math.min(heading.next, read.first) - 1
      } else if (index < read.first && row.label.length < 200) row.label += ` ${key}`
    }
    const heading = open.cell ?? open.figures ?? open.row ?? open.table
    const mention = asInAccounts(tokens, read, heading?.scale !== undefined)
    index = Math.max(index, mention.next)
    isAfterCell = endsCell(tokens, mention.next)
    row.hasCells ||= isAfterCell && !isYearLike(keyAt(tokens, mention.first))
    row.hasOwnAmount ||= !isAfterCell && mention.units.some(isMoney)
    hasCells ||= row.hasCells
    if (open.cell && keyAt(tokens, mention.first - 1) === ':') return inCell(mention, open.cell)
    if (!heading) return mention
    table ??= tableOf(tokens, mentions)
    return underCaption(mention, heading, { ...table, row: isAfterCell ? row : undefined })
  })
}

function rowAfter(above?: Row): Row {
  const subheading = above && !above.hasCells ? above.label : ''
  const mayBePerShare = above?.mayBePerShare === true || PER_SHARE.test(subheading)
  return { label: '', subheading, hasCells: false, hasOwnAmount: false, mayBePerShare }
}

/** Prose ends a table. The word must be too long for an abbreviation, or be a year. */
function endsSentence(tokens: Tokens, index: number): boolean {
  const [word, mark, following] = [tokens[index - 1], tokens[index], tokens[index + 1]]
  if (mark?.key === ':') return /^(?:follows|following|below|berikut)$/.test(word?.key ?? '')
  if (mark?.key !== '.' || !/^(?:\p{Ll}{4,}|\d{4})$/u.test(word?.text ?? '')) return false
  return !following || following.startsLine || /^\p{Lu}/u.test(following.text)
}

/** In "Sales; Last year: 5; This year: 7", the words after a cell start no new row. */
function hasColumnHeading(tokens: Tokens, index: number): boolean {
  return keyAt(tokens, index - 1) === ';'
}

function tableOf(tokens: Tokens, mentions: readonly Mention[]): Table {
  const cells = mentions.filter((each) => !isYear(each) && endsCell(tokens, each.next))
  return {
    hasWholeCells: !cells.every(hasCents),
    hasRates: RATE.test(tokens.map(({ key }) => key).join(' ')),
    money: soleCurrencyOf(tokens),
  }
}

function hasCents({ amounts }: Mention): boolean {
  return amounts.every(({ step }) => step <= 0.01)
}

function soleCurrencyOf(tokens: Tokens): readonly Unit[] {
  const signs = tokens.flatMap((_, index) => {
    const isWithinSign = CURRENCY_SIGNS.from(tokens, index - 1)?.next === index + 1
    return isWithinSign ? [] : (CURRENCY_SIGNS.from(tokens, index)?.value ?? [])
  })
  return signs.every(({ dimension }) => dimension === signs[0]?.dimension) ? signs.slice(0, 1) : []
}

function reachOf(tokens: Tokens, start: number, { value, next }: Found<Heading>): Reach {
  const rest = tokens.slice(next, next + 3)
  const end = rest.findIndex(({ key, startsLine }) => startsLine || key === ':' || key === ';')
  if (end < 0 || rest[end]?.startsLine) {
    const isLabel = end !== 0 && startsFigure(tokens, next) && !isYearLike(keyAt(tokens, next))
    return isLabel && value.scale ? 'figures' : 'table'
  }
  if (rest[end]?.key === ';') {
    // A scale with a cell to itself labels no row: "($ in millions); 2031; 2030".
    const isAlone = start === 0 || tokens[start]?.startsLine || keyAt(tokens, start - 1) === ':'
    return value.scale && isAlone && isInFirstCell(tokens, start) ? 'table' : 'row'
  }
  const after = tokens[next + end + 1]
  if (!after || after.startsLine) return 'table'
  // Above the column that names the rows, a scale is that of the other columns.
  const namesRow = /^\p{Lu}/u.test(after.text) && !startsFigure(tokens, next + end + 1)
  return value.scale && namesRow && isInFirstCell(tokens, start) ? 'table' : 'cell'
}

function isInFirstCell(tokens: Tokens, index: number): boolean {
  const before = tokens.slice(Math.max(0, index - MOST_NOTE_TOKENS), index + 1)
  return before.findLast(({ key, startsLine }) => startsLine || key === ';')?.key !== ';'
}

function inCell(mention: Mention, heading: Heading): Mention {
  const own = mention.units.filter((each) => each !== YEAR_OR_COUNT)
  if (own.length > 0 && !covers(heading, own)) return mention
  const units = own.length > 0 ? own : heading.units
  return { ...mention, units, scale: mention.scale ?? heading.scale }
}

/** A scale with no unit is that of any money. */
function covers({ units }: Heading, own: readonly Unit[]): boolean {
  return units.length > 0 ? own[0]?.dimension === units[0]?.dimension : own.every(isMoney)
}

function underCaption(mention: Mention, heading: Heading, place: Place): Mention {
  if (mention.scale) return mention
  const { units, scale = 1 } = heading
  const { row } = place
  const isExempt = scale !== 1 && isExempted(mention, heading, place)
  const reading = row?.mayBePerShare && hasCents(mention) ? 'either' : (heading.money ?? 'scaled')
  const ofMoney = { scaled: [scale], plain: [1], either: [scale, 1] }[reading]
  const withScale = (each: Unit): Unit[] => {
    const factors = isExempt ? [1] : isMoney(each) ? ofMoney : [scale]
    return factors.map((factor) => unit(each.dimension, each.factor * factor))
  }
  if (mention.units.length > 0) {
    const isAmount = row !== undefined && mention.units.every(isMoney)
    if (!isAmount || isExempt || !covers(heading, mention.units)) return mention
    if (reading === 'scaled') return { ...mention, scale: heading.scale }
    return { ...mention, units: mention.units.flatMap(withScale) }
  }
  const label = row?.label ?? ''
  const kinds = units.length > 0 ? units : [COUNT, ...(row ? place.money : [])]
  const isCount = scale !== 1 && (SHARE_COUNT.test(label) || PERCENTAGE.test(label))
  // A caption may not cover a bare number, so its plain reading stays possible.
  return { ...mention, units: [COUNT, ...(isCount ? [COUNT] : kinds).flatMap(withScale)] }
}

/** Percentages and amounts per share are never in millions, nor is what the heading excepts. */
function isExempted(mention: Mention, heading: Heading, place: Place): boolean {
  const { exceptions = [] } = heading
  const { label, subheading, hasOwnAmount } = place.row ?? rowAfter()
  const { units } = mention
  if (hasCents(mention)) {
    if (place.hasWholeCells && (place.hasRates || heading.units.length === 0)) return true
    if (KIND_OF_EARNINGS.test(label) && !SHARE_COUNT.test(subheading + label)) return true
    if (PER_SHARE.test(subheading) && !subheading.includes(';')) return true
  }
  if (hasOwnAmount) return false
  if (units.length === 0 && SHARE_COUNT.test(label)) {
    return exceptions.some((each) => !RATE.test(each) && /share|saham/.test(each))
  }
  if (RATE.test(label) || (units.length === 0 && PERCENTAGE.test(label))) return true
  return exceptions.some((each) => !/share|saham/.test(each) && label.includes(` ${each}`))
}

function readHeading(tokens: Tokens, start: number): Found<Heading> | undefined {
  const opener = keyAt(tokens, start)
  if (opener === '%' && keyAt(tokens, start + 1) === ':') {
    return { value: { units: [PERCENT], scale: undefined }, next: start + 1 }
  }
  if (!OPENERS.has(opener)) return undefined
  const { value, next } = readMeasure(tokens, start + 1)
  if (value.units.length === 0 && !value.scale) return undefined
  const isBracket = opener === '(' || opener === '['
  const following = tokens[next]
  // "(PP&E)" and "(G&A)" only begin like units.
  if (following?.key === '&' && following.isJoined) return undefined
  if (value.units.length === 0 && countedBefore(tokens, start)) value.units = [COUNT]
  if (!isBracket && (!following || following.startsLine || /^[:;]$/.test(following.key))) {
    return following || value.scale ? { value, next } : undefined
  }
  const goesOn = following?.key === ')' || EXCEPT.has(following?.key ?? '')
  if (!isBracket && !(goesOn && value.scale && opener !== ',')) return undefined
  // The rest may be "yoy" or "per kg", but a number of its own makes this an aside: "(Rp 5 juta)".
  const rest = tokens.slice(next, next + (value.scale ? MOST_NOTE_TOKENS : MOST_TOKENS))
  const close = rest.findIndex(({ key }) => key === ')' || key === ']')
  if (following?.kind === 'digits' || (isBracket && close < 0)) return undefined
  const lineEnd = [...rest, undefined].findIndex((token) => !token || token.startsLine)
  const isClosed = close >= 0 && (isBracket || close < lineEnd)
  // "(juta jiwa)" and "(thousands of homes)" are not about money.
  const namesThing = following?.kind === 'word' && !goesOn && keyAt(tokens, next - 1) !== ','
  const units = value.units.length === 0 && namesThing ? [COUNT] : value.units
  const exceptions = exceptionsIn(rest.slice(0, isClosed ? close : lineEnd))
  return { value: { ...value, units, exceptions }, next: next + (isClosed ? close + 1 : lineEnd) }
}

/** "Shares in thousands", but not "dollars and shares in thousands". */
function countedBefore(tokens: Tokens, index: number): boolean {
  if (!FILLERS.has(keyAt(tokens, index)) || !COUNTED.has(keyAt(tokens, index - 1))) return false
  const isJoint = /^(?:and|dan)$/.test(keyAt(tokens, index - 2))
  return !isJoint || COUNTED.has(keyAt(tokens, index - 3))
}

function exceptionsIn(rest: Tokens): string[] {
  const start = rest.findIndex(({ key }) => EXCEPT.has(key))
  if (start < 0) return []
  const words = rest.slice(start + 1).map(({ key }) => key)
  return thingsExcepted(words.join(' '))
}

/** What the words after "except" name, each in the singular. */
export function thingsExcepted(words: string): string[] {
  return words
    .replace(/\b(?:for|number of|amounts?|data)\b/g, '')
    .split(/,|\b(?:and|dan)\b/)
    .map((each) => each.trim().replace(/s$/, ''))
    .filter(Boolean)
}

function readMeasure(tokens: Tokens, start: number): Found<Heading> {
  const heading: Heading = { units: [], scale: undefined }
  let [next, isCounted] = [start, false]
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
    else if (COUNTED.has(token.key)) isCounted = true
    else if (!FILLERS.has(token.key) || (token.key === ':' && !isEmpty)) break
    next = (scale ?? units)?.next ?? next + 1
  }
  if (isCounted && heading.scale && heading.units.length === 0) heading.units = [COUNT]
  return { value: heading, next }
}
