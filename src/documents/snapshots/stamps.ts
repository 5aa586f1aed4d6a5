import { LANGUAGES } from '../../i18n/language.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { unique } from '../../lib/text.ts'

// What changes on a page by itself: date stamps, ages and counters. In doubt a date is no stamp,
// since a needless model call costs less than a missed deadline.

function namesOf(unit: 'month' | 'weekday'): string {
  const months = Array.from({ length: 12 }, (_, n) => Date.UTC(2000, n, 1 + 2 * n))
  const weekdays = Array.from({ length: 7 }, (_, n) => Date.UTC(2000, 0, 1 + n))
  const formats = LANGUAGES.flatMap((language) =>
    (['long', 'short'] as const).map(
      (style) => new Intl.DateTimeFormat(language, { [unit]: style, timeZone: 'UTC' }),
    ),
  )
  const times = unit === 'month' ? months : weekdays
  return unique(formats.flatMap((format) => times.map((time) => format.format(time)))).join('|')
}

const MONTH = String.raw`(?:${namesOf('month')}|sept)\b\.?`
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`
const ZONE = String.raw`(?: ?(?:[ap]m|wib|wita|wit|utc|gmt|[a-z]{1,2}[sd]t|z)\b| ?[+-]\d\d:?\d\d)`
const MOMENT = [
  String.raw`t?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?${ZONE}{0,3}`,
  String.raw`(?:pukul |jam )\d\d?(?:\.\d\d){1,2}${ZONE}?|\d\d?(?:\.\d\d){1,2}${ZONE}`,
  String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d`,
  String.raw`(?:${DAY}[ -])?${MONTH}(?:,?[ -]\d{4}| ${DAY}\b(?!:)(?:,? \d{4})?)|${DAY} ${MONTH}`,
  String.raw`(?:${namesOf('weekday')}|today|yesterday|hari ini|kemarin)\b`,
].join('|')
const WHEN = `(?:(?:${MOMENT})(?:,? (?:at |pukul )?|, ?)?){1,4}`
const UNIT =
  '(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s?|[smhdwy]|detik|menit|jam|hari|minggu|pekan|bulan|tahun'
const AGE = new RegExp(
  String.raw`\b(?:about |sekitar )?(?:(?:\d+ ?|an? |a few |beberapa |se)(?:${UNIT}),? ){1,3}(?:ago|(?:yang |yg )?lalu)\b|\bjust now\b|\bbaru saja$`,
  'gi',
)
const STAMPED =
  'updated?|modified|edited|reviewed|checked|refreshed|generated|retrieved|posted|published|today(?: is)?|(?:server|current|local) time|' +
  'diperba(?:ha)?rui|pemba(?:ha)?ruan|diubah|dimutakhirkan|diupdate|diakses|diposting|diterbitkan|dipublikasikan|hari ini|waktu server'
const STAMP = new RegExp(
  String.raw`\b(?:${STAMPED})(?: (?:on|at|pada|tanggal|terakhir|per)){0,3}[:,]? ?${WHEN}|\b(?:as of|per(?: tanggal)?) ${WHEN}\W*$`,
  'gi',
)
const BARE_STAMP = new RegExp(
  String.raw`^\W*(?:(?:last|terakhir) )?(?:(?:${STAMPED}):? ?)?(?:${WHEN})?\W*$`,
  'i',
)
const COUNT = String.raw`\d[\d.,]*(?: ?(?:k|m|rb|ribu|jt)\b)?`
const COUNTED =
  '(?:page ?)?views?|viewed|reads?|hits|visitors?|comments?|likes?|shares|downloads?|online|' +
  'dilihat|dibaca|diunduh|dibagikan|dikunjungi|tayangan|pembaca|pengunjung|kunjungan|komentar|suka'
const COUNTER = new RegExp(
  String.raw`^\W*(?:(?:${COUNT} ?(?:kali |x |people |orang )?(?:${COUNTED})(?: today| now| online)?|` +
    String.raw`(?:(?:total|jumlah|telah|sudah|this page has been|halaman ini telah) )?(?:${COUNTED})(?: today| hari ini| online)? ?:? ?${COUNT}(?: ?(?:kali|times|x))?)\W*){1,4}$`,
  'i',
)
const TALLIED = `${COUNTED}|points?|votes?|repl(?:y|ies)|poin|balasan`
const ANY_COUNTER = new RegExp(
  String.raw`\b${COUNT} ?(?:kali |x )?(?:${TALLIED})\b(?! (?:an?|per|each)\b)|\b(?:${TALLIED})(?:: ?${COUNT}| ${COUNT} ?(?:kali|times))`,
  'gi',
)
const ANY_MOMENT = new RegExp(String.raw`\b${WHEN}`, 'gi')
const COPYRIGHT = /^(?:©|copyright\b|hak cipta ©)/i
const APPOINTED =
  /\b(?:deadline|due|until|clos\w+|open\w*|start\w*|ends?|expir\w+|effective|valid|will|next|schedule\w*|when|launch\w*|releas\w+|peluncuran|rilis|pendaftaran|batas|tenggat|lambat|hingga|sampai|berlaku|mulai|tutup|ditutup|penutupan|berakhir|tempo|akan|jadwal|pelaksanaan)\b/i
const SEPARATOR = / [·•|–—-] |; |[()\n]|(?<=[a-z\d]{2})\. /i

/** Whether a date under this label is one that people must keep. */
export function announcesDate(label: string): boolean {
  return APPOINTED.test(label)
}

/** No stamp names a year to come. */
function isAhead(text: string): boolean {
  const year = Number(/\b20\d\d\b/.exec(text)?.[0])
  return year > new Date(Date.now() + DAY_MS).getFullYear()
}

/** For comparing, never for showing. Empty if the text is nothing but stamps. */
export function withoutStamps(text: string, label = '', { keepsCounters = false } = {}): string {
  if (COPYRIGHT.test(text)) return ''
  const parts = text
    .split(SEPARATOR)
    .map((part) => part.replace(AGE, ''))
    .map((part) => (announcesDate(part) ? part : part.replace(STAMP, '')).trim())
    .filter(
      (part) =>
        (keepsCounters || !COUNTER.test(part)) && !/^(?:last|terakhir)?[\p{P} ]*$/iu.test(part),
    )
  const isStamp = (part: string): boolean => /\w/.test(part) && BARE_STAMP.test(part)
  if (!announcesDate(label) && !isAhead(text) && parts.every(isStamp)) return ''
  return parts
    .join(' ')
    .toLowerCase()
    .replace(/ +/g, ' ')
    .replace(/[. ]+$/, '')
}

/** A feed writes its dates and counters anywhere in an item. Only a date that people must keep stays. */
export function withoutDatesOrCounters(text: string): string {
  return text
    .split(/\n|(?<=[a-z\d]{4})\. /i)
    .map((part) => part.replace(AGE, '').replace(ANY_COUNTER, ''))
    .map((part) => (announcesDate(part) ? withoutStamps(part) : part.replace(ANY_MOMENT, '')))
    .join('\n')
}
