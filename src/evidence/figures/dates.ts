import {
  CLOCK,
  DECADE,
  dayOf,
  isDay,
  type Mention,
  ORDINAL,
  type Unit,
  whole,
  YEAR,
  YEAR_OR_COUNT,
} from './mention.ts'
import { phrases } from './phrases.ts'
import { isHyphen, isTight, keyAt, type Tokens, wordSet } from './tokens.ts'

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
const COUNTED = wordSet(`
  unit units orang people persons buah ekor jiwa cars vehicles mobil kendaraan users pengguna
  employees workers karyawan pekerja stores outlets toko gerai students siswa times kali
`)

export function isYearLike(written: string): boolean {
  return /^(?:1\d|20)\d\d$|^2100$/.test(written)
}

/** Dates and times in digits alone: 2024-06-17, 17/6/2024, 17.06.2024, 2019–20, 09:30. */
export function readNumericDate(tokens: Tokens, first: number): Mention[] | undefined {
  const { parts, separator, next } = readParts(tokens, first)
  const [one = '', two = '', three = ''] = parts
  const at = (value: number, units: Unit[], from = first, to = next): Mention => ({
    first: from,
    next: to,
    amounts: whole(value),
    units,
  })
  const date = (year: string, ...orders: [string, string][]): Mention[] | undefined => {
    const days = orders.filter(([day, month]) => isWithin(day, 31) && isWithin(month, 12))
    const [likeliest, other] = days.map(([day, month]) => at(Number(day), [dayOf(Number(month))]))
    if (!likeliest) return undefined
    return [
      likeliest,
      ...(other ? [{ ...other, isIncidental: true }] : []),
      at(Number(year), [YEAR]),
    ]
  }

  if (separator === ':') {
    const isTime = /^[0-2]?\d$/.test(one) && /^[0-5]\d$/.test(two)
    return isTime ? [at(Number(`${one}.${two}`), [CLOCK])] : undefined
  }
  if (parts.length === 3 && isYearLike(one)) return date(one, [three, two])
  if (parts.length === 3 && isYearLike(three)) return date(three, [one, two], [two, one])
  if (parts.length !== 2 || separator === '.' || !isYearLike(one) || two.length !== 2)
    return undefined
  const span = (Number(two) - (Number(one) % 100) + 100) % 100
  if (span > 1 && isWithin(two, 12)) return [at(Number(one), [YEAR])]
  return [at(Number(one), [YEAR], first, first + 1), at(Number(one) + span, [YEAR])]
}

function readParts(
  tokens: Tokens,
  first: number,
): { parts: string[]; separator: string; next: number } {
  const written = keyAt(tokens, first)
  if (written.includes('.')) return { parts: written.split('.'), separator: '.', next: first + 1 }
  const separator = keyAt(tokens, first + 1)
  const parts = [written]
  let next = first + 1
  const continues = (): boolean =>
    keyAt(tokens, next) === separator &&
    isTight(tokens, next) &&
    /^\d+$/.test(keyAt(tokens, next + 1))
  while (/^[-/:]$/.test(separator) && parts.length < 3 && continues()) {
    parts.push(keyAt(tokens, next + 1))
    next += 2
  }
  return { parts, separator, next }
}

/** Reads a bare number as a day, a year or a decade when the words around it say so. */
export function asCalendar(tokens: Tokens, mention: Mention, index: number): Mention {
  const written = keyAt(tokens, index)
  const isPlain = mention.scale === undefined && mention.units.every((each) => each === ORDINAL)
  if (!isPlain) return mention
  if (isWithin(written, 31)) return asDay(tokens, mention) ?? mention
  if (!isYearLike(written) || mention.units.length > 0) return mention
  const decadeEnd = written.endsWith('0') ? pluralEnd(tokens, index + 1) : undefined
  if (decadeEnd) return { ...mention, next: decadeEnd, units: [DECADE], bound: 'decade' }
  const isDated = BEFORE_YEAR.has(keyAt(tokens, index - 1)) || MONTHS.before(tokens, index)
  if (isDated) return { ...mention, units: [YEAR] }
  return COUNTED.has(keyAt(tokens, index + 1)) ? mention : { ...mention, units: [YEAR_OR_COUNT] }
}

/** The end of the suffix in "1990s", "1990's" and "1990-an". */
export function pluralEnd(tokens: Tokens, index: number): number | undefined {
  const suffix = isHyphen(tokens, index) || keyAt(tokens, index) === "'" ? index + 1 : index
  return tokens[suffix]?.isJoined && /^(?:s|an)$/.test(keyAt(tokens, suffix))
    ? suffix + 1
    : undefined
}

function asDay(tokens: Tokens, mention: Mention): Mention | undefined {
  const { first, next } = mention
  const afterIndex = keyAt(tokens, next) === 'of' || isHyphen(tokens, next) ? next + 1 : next
  const after = tokens[afterIndex]?.text === 'may' ? undefined : MONTHS.from(tokens, afterIndex)
  if (after) return { ...mention, next: after.next, units: [dayOf(after.value)] }
  const isAbbreviated = keyAt(tokens, first - 1) === '.' && keyAt(tokens, first - 2).length <= 4
  const before = MONTHS.before(tokens, isAbbreviated ? first - 1 : first)
  if (!before || tokens[before.first]?.text === 'may' || COUNTED.has(keyAt(tokens, next)))
    return undefined
  return { ...mention, first: before.first, units: [dayOf(before.value)] }
}

export function isDate(mention: Mention): boolean {
  return mention.units.some(isDay)
}

function isWithin(written: string, most: number): boolean {
  return /^\d\d?$/.test(written) && Number(written) >= 1 && Number(written) <= most
}
