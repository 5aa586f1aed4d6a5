import { wordSet } from '../../i18n/word-set.ts'
import { isDayNumber, isYearLike } from './dates.ts'
import {
  CLOCK,
  DECADE,
  dayOf,
  type Mention,
  ORDINAL,
  whole,
  writtenValue,
  YEAR,
  YEAR_OR_COUNT,
} from './mention.ts'
import { phrases } from './phrases.ts'
import { type Found, isHyphen, keyAt, pluralEnd, skipHyphen, type Tokens } from './tokens.ts'

const MONTHS = phrases(
  [
    'january, januari, jan',
    'february, februari, pebruari, feb',
    'march, maret, mar',
    'april, apr',
    'may, mei',
    'june, juni, jun',
    'july, juli, jul',
    'august, agustus, aug, agu, agt, ags',
    'september, sept, sep',
    'october, oktober, oct, okt',
    'november, nopember, nov',
    'december, desember, dec, des',
  ].map((names, index) => [names, index + 1] as const),
)

const BEFORE_YEAR = wordSet('in since until during year fy tahun pada sejak selama sepanjang')
const BEFORE_SHORT_DECADE = wordSet("the ' tahun era dekade")
const BEFORE_TIME = wordSet('pukul jam pkl')
const AFTER_NOON = wordSet('pm siang sore petang malam')
export const COUNTED = wordSet(`
  unit units orang people persons buah ekor jiwa cars vehicles mobil kendaraan users pengguna
  employees workers karyawan pekerja stores outlets toko gerai students siswa times kali
`)

/** Reads a bare number as a time, day, year, decade or century when the words around it say so. */
export function asCalendar(tokens: Tokens, mention: Mention, index: number): Mention {
  if (mention.scale) return mention
  const written = keyAt(tokens, index)
  const decade = asDecade(tokens, mention, index)
  if (decade || !mention.units.every((unit) => unit === ORDINAL)) return decade ?? mention
  if (isYearLike(written)) return mention.units.length > 0 ? mention : asYear(tokens, mention)
  const dated = isDayNumber(written)
    ? (asCentury(tokens, mention) ?? asDay(tokens, mention))
    : undefined
  return asTime(tokens, mention) ?? dated ?? mention
}

/** In lower case, "may" is a verb. */
export function readMonth(tokens: Tokens, index: number): Found<number> | undefined {
  return tokens[index]?.text === 'may' ? undefined : MONTHS.from(tokens, index)
}

function asYear(tokens: Tokens, mention: Mention): Mention {
  const { first, next } = mention
  const isDated = BEFORE_YEAR.has(keyAt(tokens, first - 1)) || MONTHS.before(tokens, first)
  if (isDated) return { ...mention, units: [YEAR] }
  return COUNTED.has(keyAt(tokens, next)) ? mention : { ...mention, units: [YEAR_OR_COUNT] }
}

function asDecade(tokens: Tokens, mention: Mention, index: number): Mention | undefined {
  const written = keyAt(tokens, index)
  const next = written.endsWith('0') ? pluralEnd(tokens, index + 1) : undefined
  const isShort = written.length === 2 && BEFORE_SHORT_DECADE.has(keyAt(tokens, index - 1))
  if (!next || mention.first < index || !(isShort || isYearLike(written))) return undefined
  const start = Number(written) + (isShort ? 1900 : 0)
  const length = start % 100 === 0 && start < 2000 ? 100 : 10
  const years = [start, start + length - 1] as const
  return { ...mention, next, amounts: whole(start), units: [DECADE], years }
}

function asCentury(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  const isEnglish =
    mention.units.length > 0 && keyAt(tokens, skipHyphen(tokens, next)) === 'century'
  if (!isEnglish && keyAt(tokens, first - 1) !== 'abad') return undefined
  const end = writtenValue(mention) * 100
  return { ...mention, units: [ORDINAL], years: [end - 100, end] }
}

function asDay(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  const afterIndex = keyAt(tokens, next) === 'of' || isHyphen(tokens, next) ? next + 1 : next
  const after = readMonth(tokens, afterIndex)
  if (after) return { ...mention, next: after.next, units: [dayOf(after.value)] }
  if (keyAt(tokens, first - 1) === 'tanggal') return { ...mention, units: [ORDINAL] }
  const isAbbreviated = keyAt(tokens, first - 1) === '.' && keyAt(tokens, first - 2).length <= 4
  const before = MONTHS.before(tokens, isAbbreviated ? first - 1 : first)
  if (!before || tokens[before.first]?.text === 'may' || COUNTED.has(keyAt(tokens, next)))
    return undefined
  return { ...mention, first: before.first, units: [dayOf(before.value)] }
}

function asTime(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  const value = writtenValue(mention)
  const isTime = BEFORE_TIME.has(keyAt(tokens, first - 1)) || /^[ap]m$/.test(keyAt(tokens, next))
  return isTime && value <= 24 ? onClock(tokens, mention, value) : undefined
}

/** A time as hours and minutes in one number, 9.30. "9 pm" is both 9 and 21. */
function onClock(tokens: Tokens, mention: Mention, time: number): Mention {
  const isLate = time < 12 && AFTER_NOON.has(keyAt(tokens, mention.next))
  return {
    ...mention,
    amounts: [...whole(time), ...(isLate ? whole(time + 12) : [])],
    units: [CLOCK],
  }
}
