import { oneLine } from '../../../lib/text.ts'
import { type Clock, readClock } from './clock.ts'
import { readCron } from './cron.ts'
import { takePartAfterTime } from './day-parts.ts'
import { type Days, EVERY_DAY, readDays } from './days.ts'
import { readInterval } from './intervals.ts'
import { isRefusal, type Parsed, phrase, type Refusal, takenFrom } from './phrases.ts'
import { misspeltDay, strayWords } from './slips.ts'
import { readZone } from './zones.ts'

export interface ReadTiming {
  cron: string
  zone: string | undefined
  /** The topic, which may be empty. */
  rest: string
}

/** `zone` is here when it came in the middle. `isTimeAssumed` when the default stands in. */
type Recurrence = Parsed<{ cron: string; zone?: string; isTimeAssumed?: boolean }>

const DEFAULT_MINUTES = 9 * 60

const takeLinkToDays = phrase(',? ?(?:on|pada|di|every|setiap|tiap)')
// With no day before it, the number in "every 1.50 dollars" is no time.
const takeAmount = phrase(String.raw`\d\.\d\d`)
// "Every day is a school day" and "setiap jam tangan" only start like schedules.
const takeSentence = phrase(
  '(?:day|hour|minute|week|month|year) (?:is|was|counts|matters)|' +
    '(?:hari|jam|menit) (?:adalah|itu)|jam (?:tangan|dinding|kerja|pelajaran)',
)

/** Reads what follows "every" or "setiap". Undefined when that is no schedule, but a topic. */
export function readTiming(typed: string): ReadTiming | Refusal | undefined {
  const text = oneLine(typed)
  if (takeSentence(text)) return undefined
  const recurrence: Recurrence =
    readCron(text) ?? readDaysFirst(text) ?? readTimeFirst(text) ?? readInterval(text)
  if (!recurrence) return misspeltDay(text)
  if (isRefusal(recurrence)) return recurrence

  const zoned = recurrence.zone
    ? undefined
    : readZone(recurrence.rest, takenFrom(text, recurrence.rest))
  if (isRefusal(zoned)) return zoned
  const { zone, rest } = zoned ?? recurrence
  const stray = strayWords(takenFrom(text, rest), rest, !recurrence.isTimeAssumed)
  return stray ?? { cron: recurrence.cron, zone, rest: topicIn(rest) }
}

function readDaysFirst(text: string): Recurrence {
  const days = readDays(text)
  if (!days || isRefusal(days)) return days
  const clock = readClock(days.rest.replace(/^ [–—-] /, ' '))
  if (isRefusal(clock)) return clock
  if (clock) return { cron: cronOf(clock, days), rest: clock.rest }
  return { cron: cronOf({ minutes: DEFAULT_MINUTES }, days), rest: days.rest, isTimeAssumed: true }
}

/** "Pagi jam 7", "9am on weekdays". */
function readTimeFirst(text: string): Recurrence {
  const amount = takeAmount(text)
  if (amount && !takePartAfterTime(amount.rest)) return undefined
  const clock = readClock(text)
  if (!clock || isRefusal(clock)) return clock
  const zoned = readZone(clock.rest, takenFrom(text, clock.rest))
  if (isRefusal(zoned)) return zoned
  const { rest } = zoned ?? clock
  const days = readDays(takeLinkToDays(rest)?.rest ?? rest) ?? { fields: EVERY_DAY, rest }
  return isRefusal(days) ? days : { cron: cronOf(clock, days), zone: zoned?.zone, rest: days.rest }
}

function cronOf({ minutes }: Clock, { fields }: Days): string {
  return `${minutes % 60} ${Math.floor(minutes / 60)} ${fields}`
}

/** The dash of "-site:example.com" and the dot of ".NET" belong to the topic. */
function topicIn(rest: string): string {
  return rest.replace(/^(?:[ :,;–—]|-(?!\w{1,12}:\S)|\.(?= |$))+/, '')
}
