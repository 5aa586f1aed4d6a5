import { nextTimes } from '../times.ts'
import { type Parsed, phrase, refuse } from './phrases.ts'

const QUOTES = '"\'`“”‘’'
const FIELD = String.raw`[\d*?][\d*?,/#LW-]{0,99}`
const ANY_DATE = new Date(Date.UTC(2000, 0, 1))

const takeQuoted = phrase(`(?:cron )?[${QUOTES}]+(?<inside>[^${QUOTES}]{1,300})[${QUOTES}]+`, '')
const takeUnquoted = phrase(`(?:cron )?[${QUOTES}]?(?=[^*]{0,40}[*])(?:${FIELD} ){3}`, '')
// A quoted title, such as "24 hour fitness", is a topic.
const takeCronLike = phrase(String.raw`@[a-z]+$|${FIELD} ${FIELD}|[^*]*\*|(?:\S+ ){4}\d+$`, '')

export function readCron(text: string): Parsed<{ cron: string }> {
  const quoted = takeQuoted(text)
  if (!quoted) return takeUnquoted(text) && refuse((words) => words.badCron)
  const cron = quoted.groups.inside?.trim() ?? ''
  if (!takeCronLike(cron)) return undefined
  const { length } = cron.split(' ')
  if (length === 6 || length === 7) return refuse((words) => words.cronWithSeconds)
  // croner takes a text with a colon for a date, and a question mark for any minute or hour.
  const isWellFormed = length === 5 && /^(?:[\d*,/-]+ ){2}[\w*?,/# -]+$/.test(cron)
  if (!isWellFormed) return refuse((words) => words.badCron)
  try {
    const fires = nextTimes({ cron, zone: 'UTC' }, ANY_DATE, 1).length > 0
    return fires ? { cron, rest: quoted.rest } : refuse((words) => words.cronNeverFires)
  } catch {
    return refuse((words) => words.badCron)
  }
}
