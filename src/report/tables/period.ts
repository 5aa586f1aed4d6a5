import { unique } from '../../lib/text.ts'
import { readMonth } from '../figures/calendar.ts'
import { tokenize } from '../figures/tokens.ts'

/** 2024, 2024*, 2025F, FY2024, 2023/24, 2024 Q1, 2024-06, 2024-06-17 or 17/06/2024. */
const PERIOD =
  /^(?:(?:FY ?)?(?:19|20)\d\d(?:[-/–]\d{1,4}){0,2}(?:[EFPRA]|[ -]?[QH]\d)?|\d\d?[-/.]\d\d?[-/.]\d{4})(?: ?(?:[*)]+|\(\w\)|\^\w\)?))*$/i
const YEAR = /(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)/g
const SHORT_YEAR = /\b(?:FY|[1-4]Q|Q[1-4]) ?['’]?(\d\d)\b/i
/** As Excel shows a month. "Jun-30" and "Dec-31" are days. */
const SHORT_MONTH = /\b(\p{L}{3,9})(?:-| ?['’])([0-2]\d)(?=[ ]\D|$)/u
const BASE_YEAR =
  /\b\d{4} ?= ?100\b|\b(?:konstan|ADHK|tahun dasar|constant|chained|base year) \(?\d{4}\b|\b\d{4} prices\b/gi
const RELATIVE = /\b(?:lalu|sebelumnya|depan|berikutnya|last|prior|previous|next|ago)\b/i
const IN_DIGITS = /\b(?:(\d{4})\/(\d\d?)\/(\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](\d{4}))\b/g
const ISO = /\b\d{4}-(?:0\d|1[0-2])(?:-[0-3]\d)?\b/g
const SEASON = /\b(\d{4})\/(\d\d|\d{4})\b/
const ORDINALS = ['first', 'second', 'third', 'fourth']
const ROMANS = ['i', 'ii', 'iii', 'iv']
const QUARTER =
  /\b(?:Q|(?:quarter|triwulan|kuartal|tw)[ .-]*)([1-4]|iv|i{1,3})\b|\b([1-4])Q|\b(first|second|third|fourth) quarter/i
const HALF = /\b(?:H|sem(?:ester)?[ .-]*)([12]|ii?)\b|\b([12])H\b|\b(first|second) half/i

/** Whether a cell is a year or a date in digits, and nothing else. */
export function isPeriod(cell: string): boolean {
  return PERIOD.test(cell)
}

/**
 * The one period that a text names: `2024`, `2023/2024`, `2024-Q1`, `2024-H1`, `2024-05`, `2024-05-17` or
 * `2024-01/2024-06`. Undefined if it names no year, or several.
 */
export function periodIn(written: string): string | undefined {
  const text = withDatesInFull(written)
  const [, start, end] = SEASON.exec(text) ?? []
  if (start && end && String(Number(start) + 1).endsWith(end))
    return `${start}/${Number(start) + 1}`
  const [year, other] = yearsIn(text)
  if (!year || other) return undefined
  const dates = unique(text.match(ISO) ?? [])
  if (dates.length < 2) return dates[0] ?? partOfYear(text, year) ?? year
  const months = dates.map((date) => date.slice(0, 7)).sort()
  return unique([months[0], months.at(-1)]).join('/')
}

export function yearsIn(text: string): string[] {
  const [, short] = SHORT_YEAR.exec(text) ?? []
  return unique(withDatesInFull(text).match(YEAR) ?? (short ? [`20${short}`] : []))
}

/** Equal for like periods. January to May is like other years' January to May, and a day like days of its month. */
export function lengthOf(period: string): string {
  const [, part] = /^\d{4}-([QH]|\d(?=\d$))\d$/.exec(period) ?? []
  if (part) return /\d/.test(part) ? 'month' : part
  return period.replace(/^(\d{4}-\d\d)-\d\d$/, '$1-day').replace(/\d{4}/g, 'year')
}

function withDatesInFull(written: string): string {
  const text = written.replace(IN_DIGITS, (date) => asIso(date.split(/\D/).map(Number)))
  if (text.search(YEAR) >= 0) return text
  return text.replace(SHORT_MONTH, (all, name, year) =>
    namesMonth(name) ? `${name} 20${year}` : all,
  )
}

/** Of 01/02/2024, which is February or January, only the year is sure. */
function asIso([first = 0, second = 0, third = 0]: number[]): string {
  const [lesser, greater] = [Math.min(first, second), Math.max(first, second)]
  const isYearFirst = first > 31
  if (!isYearFirst && greater <= 12 && lesser !== greater) return String(third)
  const parts = isYearFirst ? [first, second, third] : [third, lesser, greater]
  return parts.map((part) => String(part).padStart(2, '0')).join('-')
}

/** The year of constant prices, or of an index's 100, is not when a figure was measured. */
export function withoutBaseYear(text: string): string {
  return text.replace(BASE_YEAR, '')
}

/** A column such as "Last year" is not of the year that its table's title names. */
export function isRelative(heading: string): boolean {
  return RELATIVE.test(heading)
}

export function namesMonth(text: string): boolean {
  return monthsIn(text).length > 0
}

function partOfYear(text: string, year: string): string | undefined {
  const [first, ...others] = monthsIn(text)
  const last = others.at(-1)
  if (first && last && last.month !== first.month)
    return `${year}-${first.month}/${year}-${last.month}`
  if (first) return [year, first.month, first.day].filter(Boolean).join('-')
  const [quarter, half] = [QUARTER, HALF].map((form) => numberIn(form.exec(text)))
  if (quarter) return `${year}-Q${quarter}`
  return half ? `${year}-H${half}` : undefined
}

function numberIn(match: RegExpExecArray | null): number | undefined {
  const word = match?.slice(1).find(Boolean)?.toLowerCase()
  if (!word) return undefined
  return Number(word) || Math.max(ORDINALS.indexOf(word), ROMANS.indexOf(word)) + 1
}

function monthsIn(text: string): { month: string; day: string | undefined }[] {
  const tokens = tokenize(text)
  return tokens.flatMap((token, index) => {
    const found = token.text === 'may' ? undefined : readMonth(tokens, index)
    if (!found) return []
    const near = [tokens[index - 1], tokens[found.next], tokens[found.next + 1]].slice(
      0,
      tokens[found.next]?.key === '.' ? 3 : 2,
    )
    const day = near.find((one) => /^(?:[0-2]?\d|3[01])$/.test(one?.key ?? ''))?.key
    return { month: String(found.value).padStart(2, '0'), day: day?.padStart(2, '0') }
  })
}
