import { placeInParts, takePartAfterTime, takePartBeforeTime } from './day-parts.ts'
import {
  isRefusal,
  NUMBER_WORD,
  numberOf,
  type Parsed,
  phrase,
  refuse,
  takenFrom,
} from './phrases.ts'
import { takeAbbreviatedZone } from './zones.ts'

/** Since midnight. */
export type Clock = { minutes: number }

/** The numbers of a time, before any word says which half of the day is meant. */
interface Face {
  hour: string
  minute: string | undefined
  /** By "half past", "setengah" or "kurang 10". */
  shiftMinutes: number
  rest: string
}

const LEAD = String.raw`(?:(?:at|pada|di) )?(?:jam|pukul|pkl?\.?) ?|at |@ ?`
const NOON = 'noon|midday|tengah hari'
const MIDNIGHT = 'midnight|tengah malam'
const AMOUNT = String.raw`\d{1,2}|(?:a )?quarter|half|seperempat|lima belas|${NUMBER_WORD}`
const SHIFT_BEFORE = `(?<half>setengah|1/2) |(?<amount>${AMOUNT}) (?<way>past|(?<=quarter )to) `
const DIGITS = String.raw`(?<hour>\d{1,2}|${NUMBER_WORD})(?:[:.](?<minute>\d\d))?`
const FACE_END = String.raw`(?=[ap]\.?m|wi[bt]|utc|gmt|(?![\p{L}\p{N}%]|[.:,]\d|-\p{L}))`
const FRACTIONS: Record<string, number> = {
  half: 30,
  quarter: 15,
  'a quarter': 15,
  seperempat: 15,
  'lima belas': 15,
}
/** Few people want a report at three in the night, so "at 3" is not taken for that. */
const LAST_AMBIGUOUS_HOUR = 6
const MAX_TIME_WORDS = 6

const takeLead = phrase(LEAD, '')
const takeNamed = phrase(`(?:12 )?(?:(?<noon>${NOON})|${MIDNIGHT})`)
const takeDigits = phrase(`(?:${SHIFT_BEFORE})?${DIGITS}`, FACE_END)
const takeShiftAfter = phrase(`(?<way>lewat|lebih|kurang) (?<amount>${AMOUNT})(?: menit)?`)
const takeOClock = phrase(`o['’]?clock`)
const takeQuantity = phrase('percent|persen|[mb]illion|trillion|ribu|juta|miliar|triliun')
const takeMangled = phrase(String.raw`\d{1,2}:\d\S{0,9}|\d{1,4}(?:[.:]\d{1,4})? ?[ap]m`)
const takeNumber = phrase(String.raw`\d\S{0,9}`, '')

export function readClock(text: string): Parsed<Clock> {
  const start = text.replace(/^ ?,/, '')
  const before = takePartBeforeTime(start)
  const time = readTime(before?.rest.replace(/^,/, '') ?? start, before?.groups.part)
  return time ?? (before && refuse((words) => words.whichTime(before.typed)))
}

/** A time that closes a text, as in "rice prices at 8am". */
export function timeAtEnd(text: string): { before: string; time: string } | undefined {
  const words = text.split(' ')
  for (let index = Math.max(1, words.length - MAX_TIME_WORDS); index < words.length; index++) {
    const time = words.slice(index).join(' ')
    const clock = readTime(time, undefined)
    if (!clock || isRefusal(clock)) continue
    const left = takeAbbreviatedZone(clock.rest)?.rest ?? clock.rest
    // "The dollar at 16.25" and "retiring at 20" are no times.
    const isAmount = /^(?:at )?[\d.]+$/i.test(time)
    if (/^[.!?]*$/.test(left) && !isAmount) return { before: words.slice(0, index).join(' '), time }
  }
  return undefined
}

function readTime(text: string, partBefore: string | undefined): Parsed<Clock> {
  const lead = takeLead(text)
  const start = lead?.rest ?? text
  const named = takeNamed(start)
  if (named) return { minutes: named.groups.noon ? 12 * 60 : 0, rest: named.rest }

  const face = readFace(start)
  if (!face) {
    const mangled = lead ? takeNumber(start) : takeMangled(start)
    return mangled && refuse((words) => words.badTime(mangled.typed))
  }
  const after = takePartAfterTime(face.rest)
  if (!lead && !after && !standsAsTime(face)) return undefined
  const rest = after?.rest ?? takeOClock(face.rest)?.rest ?? face.rest
  const last = after ? undefined : takePartAfterTime(rest)
  const parts = [partBefore, (after ?? last)?.groups.part].filter((part) => part !== undefined)
  return settle({ ...face, rest: last?.rest ?? rest }, parts, text)
}

function readFace(text: string): Face | undefined {
  const digits = takeDigits(text)
  if (!digits) return undefined
  const { hour = '', minute, half } = digits.groups
  const shift = takeShiftAfter(digits.rest)
  const shiftMinutes = (half ? -30 : shiftOf(digits.groups)) + shiftOf(shift?.groups ?? {})
  return { hour, minute, shiftMinutes, rest: shift?.rest ?? digits.rest }
}

/** Not a number when the amount is an hour or more. */
function shiftOf({ amount = '0', way = '' }: Partial<Record<string, string>>): number {
  const minutes = FRACTIONS[amount.toLowerCase()] ?? numberOf(amount)
  if (minutes > 59) return Number.NaN
  return /to|kurang/i.test(way) ? -minutes : minutes
}

/** Without "at" or "pm", a number must look like a time: "10 best scooters" starts a topic. */
function standsAsTime({ hour, minute, shiftMinutes, rest }: Face): boolean {
  if (shiftMinutes !== 0 || takeOClock(rest) || takeAbbreviatedZone(rest)) return true
  if (minute === undefined) return /^\d/.test(hour) && /^(?::|$)/.test(rest)
  return !takeQuantity(rest)
}

function settle(face: Face, parts: string[], text: string): Parsed<Clock> {
  const { rest } = face
  const typed = takenFrom(text, rest).trim()
  const hour = numberOf(face.hour)
  const minute = Number(face.minute ?? 0)
  const shown = hour * 60 + minute + face.shiftMinutes
  const minutes = hour < 24 && minute < 60 && shown >= 0 ? placeInParts(shown, parts) : undefined
  if (minutes === undefined || minutes >= 24 * 60) return refuse((words) => words.badTime(typed))
  const isAmbiguous = parts.length === 0 && hour <= LAST_AMBIGUOUS_HOUR && !/^0/.test(face.hour)
  return isAmbiguous ? refuse((words) => words.ambiguousTime(typed)) : { minutes, rest }
}
