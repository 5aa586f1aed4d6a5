import { wordSet } from '../../i18n/word-set.ts'
import { isYearLike } from './dates.ts'
import { COUNT, type Mention, whole, YEAR } from './mention.ts'
import { SCALE_WORDS } from './scales.ts'
import { isHyphen, keyAt, pluralEnd, skipHyphen, type Tokens } from './tokens.ts'
import { UNITS } from './units.ts'

const PERIODS = wordSet('kuartal triwulan semester caturwulan quarter half')
const COUNTING_PREFIXES = wordSet('ke top under over sub to plus minus k m b th st nd rd')
const BEFORE_IDIOM = wordSet('salah roda kaki segi')
const AFTER_IDIOM = wordSet('wheeler wheelers wheeled way sided factor another sama')
const BARE_ONES = wordSet('one satu zero nol')
const VAGUE_TIMES = wordSet('second minute day detik menit hari point poin')

/** "Chapter 3", "Tabel 3.7" and "Bab 1 dan 2", at the end of some words. */
const PART_OF_DOCUMENT =
  /\b(?:(?:chapter|section|part|table|figure|note|appendix|annex|page|slide)s?|bab|subbab|bagian|tabel|gambar|catatan|lampiran|halaman) (?:[\d.]+ ?(?:[-–,&]|and|to|dan|hingga|sampai) ?)*$/i

/** Whether a number of a text says where in a document something stands. `start` is its offset. */
export function numbersPart(text: string, start: number, { units, scale }: Mention): boolean {
  const isPlain = !scale && (units.length === 0 || units.includes(COUNT))
  return (
    isPlain &&
    /^\d\d?\d?(?:\.\d\d?)?(?![.,]?\d)/.test(text.slice(start)) &&
    PART_OF_DOCUMENT.test(text.slice(0, start))
  )
}

/** Whether the digits of a mention belong to a name (TiO2, COVID-19, 5G, kuartal 1) or a list. */
export function isLabel(tokens: Tokens, mention: Mention, index: number): boolean {
  return (
    endsName(tokens, mention, index) ||
    startsName(tokens, mention, index) ||
    isPeriod(tokens, mention, index) ||
    isListMarker(tokens, index)
  )
}

function endsName(tokens: Tokens, { first, units, scale }: Mention, index: number): boolean {
  if (first < index) return false
  const written = keyAt(tokens, index)
  const hasHyphen = isHyphen(tokens, index - 1)
  const before = tokens[index - (hasHyphen ? 2 : 1)]
  if (before?.kind !== 'word' || !tokens[index]?.isJoined) return false
  if (isYearLike(written)) return !hasHyphen && !/^(?:fy|ta|[a-z]{3,})$/.test(before.key)
  if (!hasHyphen) return before.key !== 'x' || tokens[index - 2]?.kind !== 'digits'
  const isRangeEnd = UNITS.before(tokens, index - 1) ?? SCALE_WORDS.before(tokens, index - 1)
  const isQuantity = units.length > 0 || scale !== undefined
  return !isRangeEnd && !isQuantity && !COUNTING_PREFIXES.has(before.key)
}

function startsName(tokens: Tokens, { first, next }: Mention, index: number): boolean {
  const after = tokens[index + 1]
  // A form's number, as in 10-K and 20-F.
  if (
    first === index &&
    isHyphen(tokens, index + 1) &&
    /^\p{Lu}$/u.test(tokens[index + 2]?.text ?? '')
  )
    return true
  if (first < index || after?.kind !== 'word' || !after.isJoined) return false
  const isCode = tokens[index + 2]?.kind === 'digits' && tokens[index + 2]?.isJoined === true
  if (next === index + 2 && isPossessive(tokens, next)) return true
  if (after.key === 'x' || next > index + (isCode ? 2 : 1)) return false
  if (isCode) return true
  const isShort = /^\d\d?$/.test(keyAt(tokens, index)) && after.text.length <= 3
  return isShort && next === index + 1 && !/^(?:am|pm)$/.test(after.key) && !pluralEnd(tokens, next)
}

/** "3M's sales". */
function isPossessive(tokens: Tokens, index: number): boolean {
  const isAfterCapital = /^\p{Lu}$/u.test(tokens[index - 1]?.text ?? '')
  return isAfterCapital && /^['’]$/.test(keyAt(tokens, index)) && keyAt(tokens, index + 1) === 's'
}

function isPeriod(tokens: Tokens, mention: Mention, index: number): boolean {
  if (!/^[1-4]$/.test(keyAt(tokens, index)) || mention.scale) return false
  const hasSuffix = mention.next > index + 1
  if (hasSuffix)
    return tokens[index + 1]?.isJoined === true && PERIODS.has(keyAt(tokens, mention.next))
  return PERIODS.has(keyAt(tokens, mention.first - 1))
}

function isListMarker(tokens: Tokens, index: number): boolean {
  const [number, mark, following] = tokens.slice(index, index + 3)
  if (!number?.startsLine || !/^\d\d?$/.test(number.text)) return false
  return /^[.)]$/.test(mark?.key ?? '') && following?.kind === 'word' && !following.startsLine
}

/** The year in "FY24" and "1Q24", which supports "2024" but is not checked itself. */
export function yearInName(tokens: Tokens, index: number): Mention[] {
  const written = keyAt(tokens, index)
  const prefix = keyAt(tokens, index - 1)
  const isQuarter = /^[qh]$/.test(prefix) && /^[1-4]$/.test(keyAt(tokens, index - 2))
  if (!/^(?:20)?\d\d$/.test(written) || (prefix !== 'fy' && !isQuarter)) return []
  const amounts = whole(2000 + (Number(written) % 100))
  return [{ first: index, next: index + 1, amounts, units: [YEAR], isIncidental: true }]
}

/** Number words that count nothing: "one of", "salah satu", "roda dua", "the Big Four", "Lima". */
export function isFigureOfSpeech(tokens: Tokens, { first, next, units, scale }: Mention): boolean {
  if (BEFORE_IDIOM.has(keyAt(tokens, first - 1))) return true
  if (BARE_ONES.has(keyAt(tokens, first)) && VAGUE_TIMES.has(keyAt(tokens, first + 1))) return true
  if (units.length > 0) return false
  if (next > first + 1 && scale) return false
  if (next === first + 1 && BARE_ONES.has(keyAt(tokens, first))) return true
  if (AFTER_IDIOM.has(keyAt(tokens, skipHyphen(tokens, next)))) return true
  const isCapitalised = /^\p{Lu}/u.test(tokens[first]?.text ?? '')
  return isCapitalised && tokens[first - 1]?.kind === 'word' && !tokens[first]?.startsLine
}
