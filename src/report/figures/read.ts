import type { Language } from '../../i18n/language.ts'
import { wordSet } from '../../i18n/word-set.ts'
import { asCalendar } from './calendar.ts'
import { CURRENCY_SIGNS } from './currencies.ts'
import { isYearLike, readNumericDate } from './dates.ts'
import { readDigits } from './digits.ts'
import { applyHeadings } from './headings.ts'
import {
  COUNT,
  isMoney,
  isPeriod,
  type Mention,
  ORDINAL,
  unit,
  whole,
  writtenValue,
} from './mention.ts'
import { isFigureOfSpeech, isLabel, yearInName } from './names.ts'
import { readNumberWords } from './number-words.ts'
import { continuesList, hasMinus, isFall, readBound } from './qualifiers.ts'
import { shareAcrossRanges } from './ranges.ts'
import { readScale } from './scales.ts'
import { isHyphen, keyAt, type Tokens, tokenize } from './tokens.ts'
import { readUnit, SECONDS, UNITS, YEARS } from './units.ts'

const ORDINAL_SUFFIXES = wordSet('st nd rd th')
const BEFORE_AGE = wordSet('age aged ages usia berusia umur berumur turned')

/** Every number in a text, in order. `styles` says whose separators the text uses. */
export function readMentions(tokens: Tokens, styles: readonly Language[]): Mention[] {
  const mentions: Mention[] = []
  let index = 0
  while (index < tokens.length) {
    const found =
      tokens[index]?.kind === 'digits'
        ? fromDigits(tokens, index, styles)
        : fromWords(tokens, index)
    mentions.push(...found)
    index = Math.max(index + 1, ...found.map(({ next }) => next))
  }
  return applyHeadings(tokens, shareFalls(tokens, shareAcrossRanges(tokens, mentions)))
}

/** A fall is said once of a whole list, however long. */
function shareFalls(tokens: Tokens, mentions: Mention[]): Mention[] {
  let before: Mention | undefined
  return mentions.map((mention) => {
    if (isPeriod(mention) || mention.isIncidental) return mention
    const isFallen = before?.sign === 'either' && continuesList(tokens, before, mention)
    before = isFallen && !mention.sign ? { ...mention, sign: 'either' } : mention
    return before
  })
}

function fromDigits(tokens: Tokens, index: number, styles: readonly Language[]): Mention[] {
  const date = readNumericDate(tokens, index)
  const isQuantity =
    date && (readCurrency(tokens, index) ?? tokens[date[0]?.next ?? 0]?.key === '%')
  if (date && !isQuantity) return date
  const written = keyAt(tokens, index)
  const amounts = readDigits(written, styles)
  const bare = { first: index, next: index + 1, amounts, units: [] }
  // A version or an address has no value, and is supported only by the same characters.
  const mention =
    amounts.length === 0
      ? { ...bare, amounts: whole(0), units: [unit(written)] }
      : (asOrdinal(tokens, bare) ?? (isPlainYear(tokens, index) ? bare : withMeasure(tokens, bare)))
  if (isLabel(tokens, mention, index)) return yearInName(tokens, index)
  return [qualify(tokens, asCalendar(tokens, mention, index), index)]
}

/** What follows it is no unit of its own: "FY2019 days inventory", "2019 year end". */
function isPlainYear(tokens: Tokens, index: number): boolean {
  if (!isYearLike(keyAt(tokens, index)) || readCurrency(tokens, index)) return false
  const isFiscal = /^(?:fy|fiscal)$/.test(keyAt(tokens, index - 1))
  return isFiscal || /^(?:year|second)$/.test(keyAt(tokens, index + 1))
}

function fromWords(tokens: Tokens, index: number): Mention[] {
  if (tokens[index]?.kind !== 'word') return []
  const number = readNumberWords(tokens, index)
  if (!number) return oneOfUnit(tokens, index)
  const mention =
    number.units.length > 0 || number.isIncidental ? number : withMeasure(tokens, number)
  const isIncidental = mention.isIncidental === true || isFigureOfSpeech(tokens, mention)
  return [qualify(tokens, { ...mention, isIncidental }, index)]
}

/** "A decade" and "setahun" support "10 years" and "12 bulan". */
function oneOfUnit(tokens: Tokens, first: number): Mention[] {
  const key = keyAt(tokens, first)
  const base = { first, amounts: whole(1), isIncidental: true }
  if (key === 'a' || key === 'an') {
    const found = UNITS.from(tokens, first + 1)
    return found && keyAt(tokens, first + 1) !== 'second'
      ? [{ ...base, next: found.next, units: found.value }]
      : []
  }
  const isPeriod = /^se(?:jam|hari|minggu|pekan|bulan|tahun|dekade)$/.test(key)
  const found = isPeriod ? UNITS.from(tokenize(key.slice(2)), 0) : undefined
  return found ? [{ ...base, next: first + 1, units: found.value }] : []
}

function asOrdinal(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  if (tokens[next]?.isJoined && ORDINAL_SUFFIXES.has(keyAt(tokens, next))) {
    return { ...mention, next: next + 1, units: [ORDINAL] }
  }
  const hasPrefix = isHyphen(tokens, first - 1) && keyAt(tokens, first - 2) === 'ke'
  return hasPrefix ? { ...mention, first: first - 2, units: [ORDINAL] } : undefined
}

/** Adds the currency before a number, and the scale and unit after it. */
function withMeasure(tokens: Tokens, number: Mention): Mention {
  const money = readCurrency(tokens, number.first)
  const scale = readScale(tokens, number.next, money?.value ?? [])
  const afterScale = scale?.next ?? number.next
  const found = readUnit(tokens, afterScale)
  const measure = !money || found?.value.every(isMoney) ? found : undefined
  const mention = {
    ...number,
    first: money?.first ?? number.first,
    next: measure?.next ?? afterScale,
    scale: scale ? scale.value * (number.scale ?? 1) : number.scale,
    units: measure?.value ?? money?.value ?? [],
  }
  return mention.units.length > 0 || mention.scale ? mention : withImpliedUnit(tokens, mention)
}

function readCurrency(tokens: Tokens, index: number): ReturnType<typeof CURRENCY_SIGNS.before> {
  const found = CURRENCY_SIGNS.before(tokens, index)
  if (found || !isHyphen(tokens, index - 1)) return found
  // "Rp-5 miliar", but not the range "5 USD-7 USD".
  const signed = CURRENCY_SIGNS.before(tokens, index - 1)
  return signed && tokens[signed.first - 1]?.kind !== 'digits' ? signed : undefined
}

/** Ages ("aged 25", "Sari, 25, said", "Sari (25)") and timings ("30s") leave their unit unsaid. */
function withImpliedUnit(tokens: Tokens, mention: Mention): Mention {
  const { first, next } = mention
  const [before, after] = [keyAt(tokens, first - 1), keyAt(tokens, next)]
  const value = writtenValue(mention)
  if (after === 's' && tokens[next]?.isJoined && value < 1000) {
    return { ...mention, next: next + 1, units: value % 10 === 0 ? [SECONDS, COUNT] : [SECONDS] }
  }
  const isAge = BEFORE_AGE.has(before) || (before === 'of' && keyAt(tokens, first - 2) === 'age')
  const isAside = /^(?:,,|\(\)|at,)$/.test(before + after) && tokens[first - 2]?.kind !== 'digits'
  return (isAge || isAside) && value < 120 ? { ...mention, units: [COUNT, YEARS] } : mention
}

function qualify(tokens: Tokens, mention: Mention, index: number): Mention {
  const hasSignBefore = hasMinus(tokens, mention.first)
  const hasSignWithin = mention.first < index - 1 && keyAt(tokens, index - 1) === '-'
  const isNegative = hasSignBefore || (hasSignWithin && !mention.units.includes(ORDINAL))
  const signed = hasSignBefore ? { ...mention, first: mention.first - 1 } : mention
  const bound = mention.bound ?? readBound(tokens, signed)
  if (isNegative) return { ...signed, bound, sign: 'negative' }
  return { ...signed, bound, sign: isFall(tokens, mention) ? 'either' : undefined }
}
