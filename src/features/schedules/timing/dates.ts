import { ascending } from '../../../lib/text.ts'
import { LAST_DAY_OF_EVERY_MONTH } from '../describe.ts'
import { readClock } from './clock.ts'
import { type Parsed, phrase, refuse } from './phrases.ts'

const listOf = (item: string): string =>
  `${item}(?:(?:,? (?:and|dan|&|&amp;) |, ?)(?:the |tanggal |tgl )?${item}){0,30}`
const NUMBERS = listOf(String.raw`\d{1,4}(?:st|nd|rd|th)?`)
const ORDINALS = listOf(String.raw`\d{1,4}(?:st|nd|rd|th)`)
const OF_MONTH = '(?: day)? of (?:the |each |every )?month'
const EACH_MONTH = `(?:${OF_MONTH}| (?:setiap|tiap) bulan(?:nya)?)?`
const MONTH_ON = '(?:month|bulan),? (?:on |pada |di |setiap |tiap )?(?:the )?'
const TANGGAL = String.raw`(?:tanggal|tgl\.?) ?`

const takeLast = phrase(
  `(?:${MONTH_ON})?(?:(?:last|end)${OF_MONTH}|akhir bulan|hari terakhir (?:setiap |tiap )?bulan)|${MONTH_ON}(?:last day|hari terakhir)|month[ -]end`,
)
const takeFirst = phrase(
  `(?:${MONTH_ON})?(?:(?:first|start|beginning)${OF_MONTH}|awal bulan)|month on the first(?: day)?`,
)
const takeAfterMonth = phrase(
  `(?:month on (?:the |day )?(?<numbers>${NUMBERS})|${MONTH_ON}(?<ordinals>${ORDINALS}))(?: day)?${EACH_MONTH}`,
)
const takeTanggal = phrase(`(?:${MONTH_ON})?${TANGGAL}(?<numbers>${NUMBERS})${EACH_MONTH}`)
const takeOrdinals = phrase(`(?:the )?(?<ordinals>${ORDINALS})(?<ofMonth>${OF_MONTH})?`)

/** Days of the month, as that field of cron. */
export function readDates(text: string): Parsed<{ field: string }> {
  const last = takeLast(text)
  if (last) return { field: 'L', rest: last.rest }
  const first = takeFirst(text)
  if (first) return { field: '1', rest: first.rest }

  const ordinals = takeOrdinals(text)
  // "Every 21st century skill" is a topic.
  const isDate = ordinals && (ordinals.groups.ofMonth || endsDays(ordinals.rest))
  const taken = takeTanggal(text) ?? takeAfterMonth(text) ?? (isDate ? ordinals : undefined)
  if (!taken) return undefined
  // In "tanggal 1, 10 motor terlaris" the 10 may be a date or start the topic.
  const doubtful = /(?<=^[^,]*), \d+$/.exec(taken.typed)?.[0]
  if (doubtful && !endsDays(taken.rest)) return refuse((words) => words.leftOver(doubtful.slice(2)))
  return fieldOf(taken.groups.numbers ?? taken.groups.ordinals ?? '', taken.rest)
}

function endsDays(rest: string): boolean {
  return /^ ?(?::|$)/.test(rest) || readClock(rest) !== undefined
}

function fieldOf(list: string, rest: string): Parsed<{ field: string }> {
  const dates = ascending((list.match(/\d+/g) ?? []).map(Number))
  const impossible = dates.find((date) => date < 1 || date > 31)
  if (impossible !== undefined) return refuse((words) => words.noSuchDate(impossible))
  const late = dates.find((date) => date > LAST_DAY_OF_EVERY_MONTH)
  return late ? refuse((words) => words.lateDate(late)) : { field: dates.join(), rest }
}
