import type { Messages } from '../../i18n/en.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { onDemand } from '../../lib/on-demand.ts'
import { ascending } from '../../lib/text.ts'
import { wallClock } from '../../lib/wall-clock.ts'
import type { Timing } from '../../report/timing.ts'

type Words = Messages['timing']

const cronstrue = onDemand<typeof import('cronstrue/i18n').default>('cronstrue/i18n')

/** An abbreviation stands for the first of its zones. */
export const INDONESIAN_ZONES: Record<string, string[]> = {
  WIB: ['Asia/Jakarta', 'Asia/Pontianak'],
  WITA: ['Asia/Makassar', 'Asia/Ujung_Pandang'],
  WIT: ['Asia/Jayapura'],
}

const NUMBER = /^\d+$/
const NUMBERS = /^\d+(?:,\d+)*$/
export const LAST_DAY_OF_EVERY_MONTH = 28

export function describeTiming({ cron, zone }: Timing, language: Language): string {
  const words = messages[language].timing
  const name = zoneName(zone)
  return (
    describeInterval(cron, name, words) ??
    describeTimeOfDay(cron, name, words) ??
    `${describeCron(cron, language)} (${name})`
  )
}

/** The names are our own because those of Intl differ from one version of Node to the next. */
export function formatTime(time: Date, zone: string, language: Language): string {
  const words = messages[language].timing
  const wall = new Date(wallClock(zone)(time.getTime()))
  const weekday = words.dayNames[wall.getUTCDay()]?.slice(0, 3)
  const month = words.shortMonths[wall.getUTCMonth()]
  const clock = clockText(wall.getUTCHours(), wall.getUTCMinutes(), words)
  return `${weekday} ${wall.getUTCDate()} ${month} ${wall.getUTCFullYear()}, ${clock}`
}

function zoneName(zone: string): string {
  return Object.entries(INDONESIAN_ZONES).find(([, zones]) => zones.includes(zone))?.[0] ?? zone
}

function describeInterval(cron: string, zone: string, words: Words): string | undefined {
  const minutes = stepIn(/^\*(?:\/(\d+))? \* \* \* \*$/.exec(cron))
  if (60 % minutes === 0) return words.everyMinutes(minutes, zone)
  const hours = stepIn(/^0 \*(?:\/(\d+))? \* \* \*$/.exec(cron))
  return 24 % hours === 0 ? words.everyHours(hours, zone) : undefined
}

function stepIn(match: RegExpExecArray | null): number {
  return match ? Number(match[1] ?? 1) : Number.NaN
}

function describeTimeOfDay(cron: string, zone: string, words: Words): string | undefined {
  const [minute = '', hour = '', dates = '', month, weekdays = ''] = cron.split(' ')
  if (!NUMBER.test(minute) || !NUMBER.test(hour) || month !== '*') return undefined
  if (dates !== '*' && weekdays !== '*') return undefined
  const days = dates === '*' ? describeWeekdays(weekdays, words) : describeDates(dates, words)
  return days && words.everyAt(days, clockText(Number(hour), Number(minute), words), zone)
}

function describeWeekdays(field: string, words: Words): string | undefined {
  if (field === '*') return words.day
  if (field === '1-5') return words.weekday
  if (!NUMBERS.test(field)) return undefined
  const mondayFirst = numbersIn(field.replace(/\b0+\b/g, '7'))
  return words.daysOfWeek(mondayFirst.map((day) => words.dayNames[day % 7] ?? ''))
}

function describeDates(field: string, words: Words): string | undefined {
  if (field === 'L') return words.lastDay
  if (!NUMBERS.test(field)) return undefined
  const dates = numbersIn(field)
  const isInEveryMonth = dates.every((date) => date <= LAST_DAY_OF_EVERY_MONTH)
  return isInEveryMonth ? words.dates(dates) : words.lateDates(dates)
}

function describeCron(cron: string, language: Language): string {
  const words = messages[language].timing
  try {
    const said = cronstrue().toString(cron, { locale: language, use24HourTimeFormat: true })
    return words.fromCronstrue(said.charAt(0).toLowerCase() + said.slice(1))
  } catch {
    // croner takes a few expressions that cronstrue does not.
    return words.byCron(cron)
  }
}

function numbersIn(field: string): number[] {
  return ascending(field.split(',').map(Number))
}

function clockText(hour: number, minute: number, words: Words): string {
  return [hour, minute].map((part) => String(part).padStart(2, '0')).join(words.clockSeparator)
}
