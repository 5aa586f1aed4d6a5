export const DEFAULT_DAYS = 90
export const MAX_DAYS = 365

const DAYS_IN: Record<string, number> = {
  day: 1,
  hari: 1,
  week: 7,
  minggu: 7,
  pekan: 7,
  month: 30,
  bulan: 30,
  year: 365,
  tahun: 365,
}

const PERIOD = new RegExp(
  `^(?:(?:for|selama|untuk) )?(?:(\\d+) ?|(?:a|one|satu) |se)(${Object.keys(DAYS_IN).join('|')})s?[.!]?$`,
  'i',
)

/** Whether the words set out to give a period, though it may be none that can be read. */
export function namesPeriod(text: string): boolean {
  return /^(?:for|selama|until|sampai|hingga) /i.test(text) || PERIOD.test(text)
}

/** Undefined unless it is a day or more. */
export function daysIn(text: string): number | undefined {
  const [, count = '1', unit = ''] = PERIOD.exec(text) ?? []
  return Number(count) * (DAYS_IN[unit.toLowerCase()] ?? 0) || undefined
}
