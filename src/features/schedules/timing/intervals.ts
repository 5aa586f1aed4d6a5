import { NUMBER_WORD, numberOf, type Parsed, phrase, refuse } from './phrases.ts'

const COUNT = String.raw`(?<count>\d{1,4}(?:[.,]\d{1,2})?|${NUMBER_WORD}) ?`
const HALF = '(?<half>half(?: an)?[ -]|setengah )'
const UNIT = '(?<hours>hours?|hrs?|jam|(?<=\\d)h)|minutes?|mins?|menit'
// The words that a description adds, so that it can be typed back.
const FROM_MIDNIGHT = ' (?:from|mulai pukul) 00[:.]00'

const takeInterval = phrase(`(?:${COUNT}|${HALF})?(?:${UNIT})(?: sekali)?(?:${FROM_MIDNIGHT})?`)
const takeUnsupported = phrase(
  `${COUNT}(?:seconds?|secs?|detik)|(?:few|couple of|beberapa) (?:${UNIT})`,
)

/** Steps of hours or minutes. "24 hours" is left to be read as a day. */
export function readInterval(text: string): Parsed<{ cron: string }> {
  const unsupported = takeUnsupported(text)
  if (unsupported) return refuse((words) => words.unsupported(unsupported.typed))
  const taken = takeInterval(text)
  if (!taken || /^24 ?(?:hours|jam)/i.test(taken.typed)) return undefined
  const { count = '1', half, hours } = taken.groups
  const cron = cronOf((half ? 0.5 : numberOf(count.replace(',', '.'))) * (hours ? 60 : 1))
  return cron ? { cron, rest: taken.rest } : refuse((words) => words.unevenStep(taken.typed))
}

/** Cron starts its steps afresh each hour and each day, so any other step would be uneven. */
function cronOf(minutes: number): string | undefined {
  if (divides(minutes, 60)) return `${stepField(minutes)} * * * *`
  return divides(minutes / 60, 24) ? `0 ${stepField(minutes / 60)} * * *` : undefined
}

function divides(step: number, whole: number): boolean {
  return Number.isInteger(step) && step < whole && whole % step === 0
}

function stepField(step: number): string {
  return step === 1 ? '*' : `*/${step}`
}
