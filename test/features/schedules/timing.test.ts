import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeTiming } from '../../../src/features/schedules/describe.ts'
import { scheduleAskedIn } from '../../../src/features/schedules/propose.ts'
import { nextTimes } from '../../../src/features/schedules/times.ts'
import { readTiming } from '../../../src/features/schedules/timing/read-timing.ts'
import { LANGUAGES } from '../../../src/i18n/language.ts'

const withoutKeyword = (command: string): string => command.replace(/^\S+ /, '')

const ACCEPTED: Record<string, string[]> = {
  '0 9 * * 1': [
    'monday 09:00',
    'senin jam 9 pagi',
    'hari senin',
    'Monday morning at 9',
    'week on monday',
    '9am on mondays',
    'jam 9 pagi hari senin',
    "monday at 9 o'clock in the morning",
    'senin, pukul 09.00',
    'senin jam sembilan',
  ],
  '0 8 * * 1-5': ['weekday at 8am', 'hari kerja jam 8', 'senin-jumat 08.00', 'mon to fri 8 a.m.'],
  '0 9 * * *': ['day', 'hari', '24 hours', 'jam 9', 'senin sampai minggu'],
  '0 9 * * 0,6': ['weekend', 'akhir pekan', 'sabtu dan minggu', 'sat-sun'],
  '0 9 * * 1,4': ['mon and thu', 'senin kamis', 'mon/thu', 'monday &amp; thursday'],
  '0 9 * * 1,3,5': ['senin, rabu dan jumat', 'senin, rabu, dan jum’at'],
  '0 9 * * 5': ["jum'at"],
  '0 9 * * 0': ['hari minggu', 'minggu pagi jam 9', 'sun 9am'],
  '0 7 * * *': ['pagi jam 7', 'morning at 7'],
  '0 12 * * *': ['jam 12 siang', 'noon', 'day at 12pm'],
  '0 0 * * *': ['jam 12 malam', '12am', 'day at midnight'],
  '0 15 * * *': ['jam 3 sore', 'hari jam 15.00 sore', 'day 3pm'],
  '30 7 * * *': ['jam setengah 8 pagi', 'day at half past 7', 'hari 7.30'],
  '30 12 * * *': ['hari jam setengah 1 siang'],
  '15 9 * * *': ['jam 9 lewat 15', 'hari jam 9 lebih seperempat pagi'],
  '50 20 * * *': ['hari jam 9 kurang 10 menit malam'],
  '0 9 1 * *': ['tanggal 1', 'month on the 1st', '1st of the month', 'awal bulan'],
  '0 9 15 * *': ['bulan tanggal 15', 'tgl 15 setiap bulan', '15th at 9am'],
  '0 9 1,15 * *': ['tanggal 1 dan 15', '1st and 15th of the month'],
  '0 9 L * *': ['last day of the month', 'akhir bulan'],
  '0 * * * *': ['hour', 'jam', '60 minutes'],
  '0 */2 * * *': ['2 hours', 'dua jam sekali'],
  '*/15 * * * *': ['15 minutes', '15 menit'],
  '*/30 * * * *': ['half hour', 'setengah jam'],
  '0 9 * * 1#2': ['"0 9 * * 1#2"', '“0 9 * * 1#2”', '`0 9 * * 1#2`'],
}
const FORMS = Object.entries(ACCEPTED).flatMap(([cron, forms]) =>
  forms.map((form) => [form, cron] as const),
)

test.each(FORMS)('"%s" is read as %s, with a topic or without', (form, cron) => {
  expect(readTiming(form)).toEqual({ cron, rest: '' })
  for (const mark of [' ', ': ', ', ', ' - ']) {
    expect(readTiming(`${form}${mark}Harga EV`)).toEqual({ cron, rest: 'Harga EV' })
  }
})

test.each([
  ['hari pukul 07.30 WITA', 'Asia/Makassar'],
  ['senin jam 9 wit', 'Asia/Jayapura'],
  ['monday 9am (WIB)', 'Asia/Jakarta'],
  ['jam 9 WIB hari senin', 'Asia/Jakarta'],
  ['day 09:00 gmt', 'UTC'],
  ['day 09:00 asia/kolkata', 'Asia/Kolkata'],
  ['"0 9 * * 1" america/new_york', 'America/New_York'],
])('"%s" names the zone %s', (form, zone) => {
  expect(readTiming(`${form} nickel`)).toMatchObject({ zone, rest: 'nickel' })
})

test.each([
  ['monday', '5G rollout'],
  ['monday', '10 best scooters'],
  ['day', '2025 prices'],
  ['hari', '1.000 startup digital'],
  ['hari', '2.50 persen inflasi'],
  ['monday', 'Sun Pharma'],
  ['senin jam 9', 'PT Telkom'],
  ['monday 9am', 'US/China trade'],
  ['monday 9am', 'weekend box office'],
  ['monday 09:00', 'night markets'],
  ['monday 9am:', 'Asia/Pacific market'],
])('after "%s", "%s" is the topic', (form, rest) => {
  expect(readTiming(`${form} ${rest}`)).toEqual({ ...readTiming(form), rest })
})

test.each([
  '',
  'student needs a laptop',
  'orang berhak atas pendidikan',
  'second student has a phone',
  '21st century skill',
  '1.50 dollars spent',
  'day-to-day cost',
  'day is a school day',
  'jam tangan pintar',
  'seni punya sejarah',
  '"24 hour fitness" branch',
])('"every %s" is no schedule', (text) => {
  expect(readTiming(text)).toBeUndefined()
})

const REFUSED: Record<string, string[]> = {
  'Which day of the week': ['week', 'pekan'],
  'Sunday or week': ['minggu', 'minggu jam 9'],
  'Which day of the month': ['month', 'bulan jam 9'],
  'cannot repeat': [
    'other monday',
    '2 weeks',
    'first monday of the month',
    'month on the 1st monday',
    'year',
    'hari libur',
    '30 seconds',
  ],
  'not sure which day': [
    'mondey 9:00',
    'thrusday',
    'snin jam 9',
    'hari snin jam 9',
    'senin, rbu jam 9',
  ],
  'as a time of day': [
    'monday 25:00',
    'jam 13 pagi',
    'day 9:75',
    'day at 930',
    'day 13am',
    'jam 9 lewat 75',
    'morning at 9pm',
  ],
  'before or after noon': ['monday at 3', 'hari jam 4.30'],
  'no exact time': ['morning', 'senin sore', 'malam jumat jam 8'],
  'one time of day': [
    'day 9am and 5pm',
    'hari jam 9 dan jam 17',
    'day 09:00, 17:00',
    'hour at 9am',
  ],
  'cannot fit': [
    'day except sunday',
    'senin pertama',
    'senin 2 minggu sekali',
    'monday every 2 weeks',
    'monday WIB 17:00',
    'hour on weekdays',
    'tanggal 1 januari',
    'tanggal 1-5',
    'day at 9 30',
    'jam 8 malam jumat',
    'monday 9am and friday',
    'tanggal 1, 15',
  ],
  'No month has': ['tanggal 32', 'tanggal 0'],
  'Not every month': ['tanggal 31', 'month on the 29th'],
  'divide the clock': ['5 hours', '45 menit', '0 hours', '1.5 hours'],
  'as a time zone': [
    'day 9am EST',
    'day 9am PT',
    'day 09:00 GMT+7',
    'day 09:00 +07:00',
    'day 9am Asia/Pacific',
    'day 9am London time',
  ],
  'no valid cron': ['"61 9 * * *"', '"0 9 * *"', '0 9 * * 1', '"@daily"', '"0 9:1 * * *"'],
  'no seconds': ['"0 0 9 * * 1"'],
  'never fires': ['"0 9 30 2 *"'],
}
const REFUSALS = Object.entries(REFUSED).flatMap(([cause, forms]) =>
  forms.map((form) => [form, cause] as const),
)

test.each(REFUSALS)('"%s" is refused with "%s" and examples that work', (form, cause) => {
  const read = readTiming(`${form} nickel`)
  const refusal = read && 'refusal' in read ? read.refusal : { en: JSON.stringify(read), id: '' }
  expect(refusal.en).toContain(cause)
  for (const language of LANGUAGES) {
    const quoted = refusal[language].match(/(?<=“(?:every|setiap) )[^”]+/g) ?? []
    const examples = quoted.filter((words) => !form.endsWith(words))
    expect(examples).not.toEqual([])
    for (const example of examples) expect(readTiming(example)).toHaveProperty('cron')
  }
})

test('a time after the topic is not quietly replaced by 09:00', () => {
  expect(readTiming('monday rice prices at 8am')).toHaveProperty('refusal')
})

test.each([
  ['tolong pantau harga motor listrik tiap senin', 'setiap senin', 'harga motor listrik'],
  ['please track e-scooter prices every monday at 8am', 'every monday at 8am', 'e-scooter prices'],
  ['pantau nikel setiap hari jam 7 pagi ya', 'setiap hari jam 7 pagi', 'nikel'],
  ['can you track nickel every friday?', 'every friday', 'nickel'],
  ['rice prices every day at 8am', 'every day at 8am', 'rice prices'],
  ['track Friday sales every monday', 'every monday:', 'Friday sales'],
])('"%s" asks for a schedule', (text, when, topic) => {
  expect(scheduleAskedIn(text)).toEqual({ command: `${when} ${topic}`, topic })
})

test.each([
  'berapa orang naik KRL setiap hari',
  'how many cars are sold every month',
  'monitor prices in Indonesia',
  'daily active users of Gojek',
  'track daily active users of Gojek',
  'report on people who commute every day',
  'pantau orang yang naik KRL setiap hari',
  'how many people commute every day at 7am',
  'keep an eye on nickel weekly',
  'kabari kami tiap senin soal nikel ya',
  'Can you send us a monthly report on nickel?',
  'track every student in Jakarta',
  'track every monday',
])('"%s" is left for the supervisor to read', (text) => {
  expect(scheduleAskedIn(text)).toBeUndefined()
})

const WORDS = [...FORMS, ...REFUSALS].flatMap(([form]) => form.split(' '))
const jumble = fc.array(fc.constantFrom(...WORDS), { maxLength: 7 }).map((words) => words.join(' '))
const anyText = fc.oneof(
  jumble,
  fc.string({ unit: 'binary' }),
  jumble.map((text) => `${text} `.repeat(4000).slice(0, 4000)),
)

test('no text makes the reader throw, and what it accepts has times to come', () => {
  const field = fc.constantFrom(...'* * * 0 1 5 31 1-5 */2 */0 L 5L 1#5 15W ? MON 2, -'.split(' '))
  const cron = fc.array(field, { minLength: 5, maxLength: 5 }).map((all) => `"${all.join(' ')}"`)
  const property = fc.property(fc.oneof(anyText, cron), (text) => {
    const read = readTiming(text)
    if (!read || 'refusal' in read) return
    const timing = { cron: read.cron, zone: read.zone ?? 'Asia/Jakarta' }
    expect(nextTimes(timing, new Date('2027-01-01'), 2)).toHaveLength(2)
    expect(describeTiming(timing, 'id')).toMatch(/^[a-z]/)
  })
  fc.assert(property, { seed: 1, numRuns: 1500 })
})

test('a proposed command is always read back with its topic', () => {
  const property = fc.property(anyText, fc.constantFrom(...FORMS), (topic, [form]) => {
    const asked = scheduleAskedIn(`track ${topic} every ${form}`)
    if (asked) expect(readTiming(withoutKeyword(asked.command))).toHaveProperty('rest', asked.topic)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('the description of a worded schedule is read back as the same timing', () => {
  const weekdays = fc.subarray('sunday mon tue rabu kamis fri sabtu'.split(' '), { minLength: 1 })
  const dates = fc.uniqueArray(fc.integer({ min: 1, max: 28 }), { minLength: 1 })
  const days = fc.oneof(
    weekdays.map((names) => names.join(', ')),
    dates.map((numbers) => `tanggal ${numbers.join(', ')}`),
    fc.constantFrom('day', 'weekday', 'akhir bulan'),
  )
  const time = fc.nat(1439).map((minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16))
  const worded = fc.oneof(
    fc.tuple(days, time).map((parts) => parts.join(' ')),
    fc.constantFrom('minute', '20 menit', 'hour', '3 jam', '12 hours'),
  )
  const zones = fc.constantFrom('Asia/Jakarta', 'Asia/Jayapura', 'UTC', 'America/Port-au-Prince')
  const property = fc.property(
    worded,
    zones,
    fc.constantFrom(...LANGUAGES),
    (text, zone, language) => {
      const read = readTiming(text)
      const cron = read && 'cron' in read ? read.cron : 'unread'
      const said = describeTiming({ cron, zone }, language)
      expect(readTiming(withoutKeyword(said))).toEqual({ cron, zone, rest: '' })
    },
  )
  fc.assert(property, { seed: 1, numRuns: 500 })
})
