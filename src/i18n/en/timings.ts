const LIST = new Intl.ListFormat('en-GB')
const ENDINGS: Record<number, string> = {
  1: 'st',
  2: 'nd',
  3: 'rd',
  21: 'st',
  22: 'nd',
  23: 'rd',
  31: 'st',
}
const ordinals = (dates: number[]): string =>
  LIST.format(dates.map((date) => `${date}${ENDINGS[date] ?? 'th'}`))

const COLON = 'If that is part of the topic, put a colon before the topic.'

export const timings = {
  timing: {
    dayNames: 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' '),
    shortMonths: 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' '),
    clockSeparator: ':',
    day: 'day',
    weekday: 'weekday',
    lastDay: 'month on the last day',
    daysOfWeek: (names: string[]): string => LIST.format(names),
    dates: (dates: number[]): string => `month on the ${ordinals(dates)}`,
    lateDates: (dates: number[]): string =>
      `month on the ${ordinals(dates)} (if the month has that day)`,
    everyAt: (days: string, time: string, zone: string): string =>
      `every ${days} at ${time} ${zone}`,
    everyMinutes: (step: number, zone: string): string =>
      `every ${step === 1 ? 'minute' : `${step} minutes`} (${zone})`,
    everyHours: (step: number, zone: string): string =>
      step === 1 ? `every hour (${zone})` : `every ${step} hours from 00:00 ${zone}`,
    fromCronstrue: (said: string): string => said,
    byCron: (cron: string): string => `by the cron expression “${cron}”`,

    whichWeekday: 'Which day of the week? Say, for example, “every monday 09:00”.',
    sundayOrWeek:
      '“Minggu” can mean Sunday or week. For Sundays say “every sunday 09:00”. For once a week, name the day: “every monday 09:00”.',
    whichDate:
      'Which day of the month? Say “every month on the 1st” or “every last day of the month”.',
    noSuchDate: (date: number): string =>
      `No month has a day ${date}. Choose from 1 to 28, as in “every month on the 15th”.`,
    lateDate: (date: number): string =>
      `Not every month has a day ${date}. Choose from 1 to 28, or say “every last day of the month”.`,
    unknownDay: (word: string): string =>
      `I am not sure which day “${word}” is. Write it in full, as in “every monday 09:00”.`,
    unsupported: (typed: string): string =>
      `I cannot repeat something every “${typed}”. Name days of the week or of the month, as in “every monday” or “every 1st and 15th of the month”.`,
    unevenStep: (typed: string): string =>
      `“${typed}” does not divide the clock evenly. Use 1, 2, 3, 4, 6, 8 or 12 hours, as in “every 6 hours”.`,
    whichTime: (typed: string): string =>
      `“${typed}” is no exact time. Add one, as in “every day at 7am”. ${COLON}`,
    badTime: (typed: string): string =>
      `I cannot read “${typed}” as a time of day. Use 00:00 to 23:59, or am and pm, as in “every monday 14:30”.`,
    ambiguousTime: (typed: string): string =>
      `“${typed}” could be before or after noon. Say which, as in “every day at 3pm” or “every day 03:00”.`,
    twoTimes: `A schedule has one time of day, as in “every day 09:00”. Make another for a second time. ${COLON}`,
    timeAfterTopic: (typed: string): string =>
      `Put “${typed}” before the topic, as in “every monday at 8am rice prices”. ${COLON}`,
    leftOver: (typed: string): string =>
      `I cannot fit “${typed}” into the schedule. Give the days and then one time, as in “every mon and thu 09:00”. ${COLON}`,
    unknownZone: (typed: string): string =>
      `I cannot use “${typed}” as a time zone. Use WIB, WITA, WIT or an IANA name, as in “every monday 09:00 America/New_York”. ${COLON}`,
    badCron:
      'That is no valid cron expression. It has five fields (minute, hour, day, month, weekday) in quotes, as in “every "30 8 1 1,7 *"”.',
    cronWithSeconds:
      'A cron expression has five fields here, with no seconds or years, as in “every "30 8 1 1,7 *"”.',
    cronNeverFires:
      'That cron expression never fires, as its date does not exist. One that does is “every "30 8 28 2 *"”.',
  },
}
