import { isoDay, unique } from '../../lib/text.ts'
import { isPlaceholder } from '../../report/tables/figure.ts'
import { periodIn } from '../../report/tables/period.ts'

// A column of days, of times, or of both.

interface Dates {
  /** In ISO form. Empty for a cell that is not a date. */
  values: string[]
  type: 'DATE' | 'TIMESTAMP' | 'TIME' | 'INTERVAL'
}

const TIME = /(?:,? |T)(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:\.\d+)?))?(?: ?([AP])M)?(?:Z| UTC)?$/i
const CLOCK = /^(-?\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([AP])\.?M\.?)?$/i
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=\/)\d\d)$/
const WITH_MONTH_NAME =
  /^(?:\p{L}+, )?(?:\d\d?[ -]\p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?),?[ -](\d\d|\d{4})$/u
const SAMPLE = 200
/** With fewer, it is a column of text that has some dates. */
const LEAST_SHARE = 0.8

/** Undefined unless most cells are dates. The column's own values tell days from months. */
export function readDates(texts: string[]): Dates | { problem: string } | undefined {
  const filled = texts.filter((text) => text && !isPlaceholder(text))
  const sample = filled.slice(0, SAMPLE).map(dayOf)
  const forms = [YEAR_FIRST, YEAR_LAST, WITH_MONTH_NAME]
  const alike = sample.filter((day) => forms.some((form) => form.test(day)))
  if (alike.length === 0 || alike.length < sample.length * LEAST_SHARE) return undefined

  const days = texts.map(dayOf)
  const distinct = unique(days)
  const pairs = distinct.flatMap((day) => {
    const [, first, , second] = YEAR_LAST.exec(day) ?? []
    return first ? { day, first: Number(first), second: Number(second) } : []
  })
  const dayFirst = pairs.find(({ first }) => first > 12)
  const monthFirst = pairs.find(({ second }) => second > 12)
  const either = pairs.find(({ first, second }) => first !== second)
  if (dayFirst && monthFirst)
    return { problem: `its dates are in two orders, as ${dayFirst.day} and ${monthFirst.day} show` }
  if (either && !dayFirst && !monthFirst) {
    const format = either.day.replace(YEAR_LAST, '%d$2%m$2%Y')
    return {
      problem: `its dates are ambiguous: nothing tells whether ${either.day} has its day or its month first. Say which, as in strptime(COLUMN, '${format}')`,
    }
  }
  const iso = new Map(distinct.map((day) => [day, isoOf(day, !monthFirst)]))
  const values = texts.map((text, row) => {
    const day = iso.get(days[row] ?? '') ?? ''
    return day && days[row] !== text ? withTime(day, text) : day
  })
  if (values.filter(Boolean).length < filled.length * LEAST_SHARE) return undefined
  return { values, type: values.some((value) => value.includes(' ')) ? 'TIMESTAMP' : 'DATE' }
}

/** Undefined unless most cells are times. With one that no clock shows, they are lengths of time. */
export function readTimes(texts: string[]): Dates | undefined {
  const filled = texts.filter((text) => text && !isPlaceholder(text))
  if (!filled.slice(0, SAMPLE).some((text) => CLOCK.test(text))) return undefined
  const values = texts.map((text) => {
    const [, hour, minute, second = '00', half] = CLOCK.exec(text) ?? []
    return hour ? `${half ? hoursOf(hour, half) : hour}:${minute}:${second}` : ''
  })
  if (values.filter(Boolean).length < filled.length * LEAST_SHARE) return undefined
  const isLength = values.some((value) => value[0] === '-' || Number.parseInt(value, 10) > 23)
  return { values, type: isLength ? 'INTERVAL' : 'TIME' }
}

function hoursOf(hour: string, half: string | undefined): number {
  return half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hour)
}

function dayOf(text: string): string {
  return text.length > 10 ? text.replace(TIME, '') : text
}

function isoOf(day: string, isDayFirst: boolean): string {
  const [, year, , month, date] = YEAR_FIRST.exec(day) ?? []
  if (year) return checked([year, month, date])
  const [, first, , second, last] = YEAR_LAST.exec(day) ?? []
  if (last) return checked([yearOf(last), ...(isDayFirst ? [second, first] : [first, second])])
  const [, written] = WITH_MONTH_NAME.exec(day) ?? []
  if (!written) return ''
  const inWords = day.slice(0, -written.length).replaceAll('-', ' ') + yearOf(written)
  return checked(periodIn(inWords)?.split('-') ?? [])
}

/** Two digits are read as spreadsheets read them. */
function yearOf(digits: string): string {
  return digits.length === 4 ? digits : `${Number(digits) < 30 ? 20 : 19}${digits}`
}

function checked(parts: (string | undefined)[]): string {
  const iso = parts.map((part = '') => part.padStart(2, '0')).join('-')
  const time = Date.parse(`${iso}T00:00Z`)
  return !Number.isNaN(time) && isoDay(new Date(time)) === iso ? iso : ''
}

function withTime(day: string, text: string): string {
  const [, hour = '', minute = '', second = '00', half] = TIME.exec(text) ?? []
  const hours = hoursOf(hour, half)
  if (hours > 23 || Number(minute) > 59 || Number(second) >= 60) return ''
  const isMidnight = hours + Number(minute) + Number(second) === 0
  return isMidnight ? day : `${day} ${String(hours).padStart(2, '0')}:${minute}:${second}`
}
