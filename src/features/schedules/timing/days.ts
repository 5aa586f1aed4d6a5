import { readClock } from './clock.ts'
import { readDates } from './dates.ts'
import { takePartBeforeTime } from './day-parts.ts'
import { isRefusal, NUMBER_WORD, type Parsed, phrase, refuse, takenFrom } from './phrases.ts'
import { DAY_NAME, takeWeekdays } from './weekdays.ts'

/** The last three fields of cron. */
export type Days = { fields: string }

export const EVERY_DAY = '* * *'

const PERIOD = '(?:week|month|year|quarter|day|weekday|weekend)s?|minggu|pekan|bulan|tahun|hari'
const NTH = String.raw`other|alternate|first|second|third|fourth|last|\d{1,2}(?:st|nd|rd|th)`
const SEVERAL = String.raw`\d{1,4}|${NUMBER_WORD}|few|couple of|beberapa`
const LONG_PERIOD = 'year|quarter(?! past| to)|fortnight|tahun|kuartal|triwulan|semester'
const HOLIDAY = 'hari (?:libur|raya|besar)|tanggal merah'

const takeNthWeekday = phrase(`(?:month on the )?(?:${NTH}) (?:${DAY_NAME})`)
const takeWeekOn = phrase('(?:week|minggu|pekan)(?: sekali)?,? (?:on |pada |di |(?=hari ))', '')
const takeDay = phrase('(?:(?:single |1 )?(?:day|hari)|24 ?(?:hours|jam))(?: sekali)?')
const takeWeek = phrase('(?:1 |one |satu )?(?:week|pekan)|(?:1|satu) minggu|seminggu|sepekan')
const takeMonth = phrase('(?:1 |one |satu )?(?:month|bulan)|sebulan')
const takeUnsupported = phrase(
  `(?:${NTH}) (?:${PERIOD}|hour)|(?!1 )(?:${SEVERAL}) (?:${PERIOD})|${LONG_PERIOD}|${HOLIDAY}`,
)

export function readDays(text: string): Parsed<Days> {
  const nth = takeNthWeekday(text)
  if (nth) return refuse((words) => words.unsupported(nth.typed))
  const dates = readDates(text)
  if (dates) return isRefusal(dates) ? dates : { fields: `${dates.field} * *`, rest: dates.rest }
  const weekdays = readWeekdays(text)
  if (weekdays) return weekdays
  if (takeWeek(text)) return refuse((words) => words.whichWeekday)
  const unsupported = takeUnsupported(text)
  if (unsupported) return refuse((words) => words.unsupported(unsupported.typed))
  if (takeMonth(text)) return refuse((words) => words.whichDate)
  const day = takeDay(text)
  return day && { fields: EVERY_DAY, rest: day.rest }
}

function readWeekdays(text: string): Parsed<Days> {
  const weekdays = takeWeekdays(takeWeekOn(text)?.rest ?? '') ?? takeWeekdays(text)
  if (!weekdays) return undefined
  const { field, rest } = weekdays
  const typed = takenFrom(text, rest).trim()
  // "Minggu pagi" can only be Sunday.
  if (/^minggu$/i.test(typed) && !takePartBeforeTime(rest)) {
    return refuse((words) => words.sundayOrWeek)
  }
  // "Every sun cream" and "every sat nav" may be topics.
  if (/^s(?:un|at)$/i.test(typed) && /^ \p{L}/u.test(rest) && !readClock(rest)) {
    return refuse((words) => words.unknownDay(typed))
  }
  return { fields: `* * ${field}`, rest }
}
