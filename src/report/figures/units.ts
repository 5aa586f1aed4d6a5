import { wordSet } from '../../i18n/word-set.ts'
import { CURRENCY_NAMES } from './currencies.ts'
import { COUNT, currency, PERCENT, POINTS, type Unit, unit } from './mention.ts'
import { phrases } from './phrases.ts'
import { type Found, isHyphen, keyAt, type Tokens, tokenize } from './tokens.ts'

const MEASURES: Record<string, Record<string, number>> = {
  length: {
    'mm, millimeter, millimeters, millimetre, millimetres, milimeter': 1e-3,
    'cm, centimeter, centimeters, centimetre, centimetres, sentimeter': 1e-2,
    'meter, meters, metre, metres, mdpl': 1,
    'km, kms, kilometer, kilometers, kilometre, kilometres': 1e3,
    'nm, nanometer, nanometers, nanometres': 1e-9,
    'inch, inches, inci': 0.0254,
    'ft, foot, feet, kaki': 0.3048,
    'mi, mile, miles, mil': 1609.344,
  },
  area: {
    'm2, m², sqm, sq m, square meter, square meters, square metre, square metres, meter persegi': 1,
    'km2, km², sq km, square km, square kilometers, square kilometres, km persegi, kilometer persegi': 1e6,
    'ha, hectare, hectares, hektar, hektare': 1e4,
    'acre, acres': 4046.856,
    'sq ft, square foot, square feet, kaki persegi': 0.092903,
    'sq mi, square mile, square miles, mil persegi': 2589988,
  },
  volume: {
    'ml, cc, milliliters, millilitres, mililiter': 1e-3,
    'l, liter, liters, litre, litres': 1,
    'm3, m³, cubic meters, cubic metres, meter kubik, kiloliter, kl': 1e3,
    'barrel, barrels, barel, bbl': 158.987,
  },
  mass: {
    'mg, milligram, milligrams, miligram': 1e-6,
    'g, gr, gram, grams': 1e-3,
    'kg, kgs, kilo, kilos, kilogram, kilograms': 1,
    'kuintal, quintals': 100,
    't, ton, tons, tonne, tonnes': 1e3,
    'lb, lbs': 0.453592,
  },
  speed: {
    'km/h, km/jam, kph, kmh, km per hour, km per jam, kilometers per hour, kilometres per hour, kilometer per jam': 1,
    'mph, miles per hour, miles an hour, mil per jam': 1.609344,
  },
  power: {
    'watt, watts': 1,
    'kW, kilowatt, kilowatts': 1e3,
    'MW, MWp, megawatt, megawatts': 1e6,
    'GW, GWp, gigawatt, gigawatts': 1e9,
  },
  energy: {
    Wh: 1,
    'kWh, kilowatt hour, kilowatt hours, kilowatt jam': 1e3,
    'MWh, megawatt hours, megawatt jam': 1e6,
    'GWh, gigawatt hours, gigawatt jam': 1e9,
    'TWh, terawatt hours': 1e12,
  },
  data: {
    'byte, bytes': 1,
    'kB, kilobytes': 1e3,
    'MB, megabyte, megabytes': 1e6,
    'GB, gigabyte, gigabytes': 1e9,
    'TB, terabyte, terabytes': 1e12,
    KiB: 2 ** 10,
    MiB: 2 ** 20,
    GiB: 2 ** 30,
  },
  bandwidth: { kbps: 1e3, Mbps: 1e6, Gbps: 1e9 },
  frequency: { 'Hz, hertz': 1, kHz: 1e3, MHz: 1e6, GHz: 1e9 },
  celsius: {
    '°C, ºC, ℃, degrees Celsius, degrees C, derajat Celsius, derajat Celcius, Celsius': 1,
  },
  fahrenheit: { '°F, ºF, ℉, degrees Fahrenheit, degrees F, derajat Fahrenheit, Fahrenheit': 1 },
  seconds: {
    'ms, millisecond, milliseconds, milidetik': 1e-3,
    'sec, secs, second, seconds, detik, dtk': 1,
    'min, mins, minute, minutes, menit': 60,
    'hr, hrs, hour, hours, jam': 3600,
    'day, days, hari': 86_400,
    'week, weeks, minggu, pekan': 604_800,
  },
  months: {
    'month, months, bulan, bln': 1,
    'yr, yrs, year, years, tahun, thn': 12,
    'decade, decades, dekade, dasawarsa': 120,
    centuries: 1200,
  },
}

export const YEARS = unit('months', 12)
export const SECONDS = unit('seconds')

const MEASURE_ROWS = Object.entries(MEASURES).flatMap(([dimension, rows]) =>
  Object.entries(rows).map(([names, factor]) => [names, [unit(dimension, factor)]] as const),
)

export const UNITS = phrases<readonly Unit[]>([
  ...MEASURE_ROWS,
  ...CURRENCY_NAMES,
  ['%, wt%, vol%, percent, per cent, pct, persen, persennya, prosen', [PERCENT]],
  [
    'percentage point, percentage points, percent points, % points, % poin, pp, ppt, poin persentase, poin persen, persen poin, persentase poin',
    [POINTS],
  ],
  ['bp, bps, basis point, basis points, basis poin', [unit(POINTS.dimension, 0.01)]],
  ['point, points, poin', [COUNT, POINTS]],
  ['m', [unit('length'), unit(COUNT.dimension, 1e6)]],
  ['pound, pounds', [currency('GBP'), unit('mass', 0.453592)]],
  ['°, degree, degrees, derajat', [COUNT, unit('celsius'), unit('fahrenheit')]],
])

const FILLERS = wordSet(`
  consecutive straight successive more additional full whole calendar business working metric metrik
`)

/** The unit after a number, also in "5-year" and "five straight years". */
export function readUnit(tokens: Tokens, index: number): Found<readonly Unit[]> | undefined {
  const start = isHyphen(tokens, index) || FILLERS.has(keyAt(tokens, index)) ? index + 1 : index
  const token = tokens[start]
  const found = token && !token.startsLine ? UNITS.from(tokens, start) : undefined
  if (!token || !found) return undefined
  // 5G is a network, and 1945 M a year.
  if (found.next === start + 1 && /^[GMT]$/.test(token.text)) return undefined
  // "Ten Foot Locker nominees".
  const isName = (one?: { text: string }): boolean => /^\p{Lu}\p{Ll}{3}/u.test(one?.text ?? '')
  if (
    isName(token) &&
    isName(tokens[found.next]) &&
    found.value.every(({ dimension }) => dimension === 'length')
  )
    return undefined
  return leadsAnotherNumber(tokens, found) ? undefined : found
}

/** The "Tahun" of "Nomor 55 Tahun 2019" and the "$" of "2024 $5" belong to what follows them. */
function leadsAnotherNumber(tokens: Tokens, { next }: Found<unknown>): boolean {
  const following = tokens[keyAt(tokens, next) === '(' ? next + 1 : next]
  if (following?.kind !== 'digits' || following.startsLine) return false
  const last = keyAt(tokens, next - 1)
  if (following !== tokens[next]) return last === '$'
  if (last === 'tahun') return /^(?:19|20)\d\d$/.test(following.text)
  return /^(?:[$€]|usd|idr|eur)$/.test(last)
}

/** What a unit, as a table writes it, may mean. */
export function unitsIn(written: string): readonly Unit[] {
  return UNITS.from(tokenize(written), 0)?.value ?? []
}
