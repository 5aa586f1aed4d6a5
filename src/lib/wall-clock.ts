import { DAY_MS, MINUTE_MS } from './durations.ts'

/** What a zone's clocks show at an instant, to the second, written as if in UTC. */
export function wallClock(zone: string): (timeMs: number) => number {
  const format = new Intl.DateTimeFormat('en-US', {
    timeZone: zone,
    hourCycle: 'h23',
    year: 'numeric',
    month: 'numeric',
    day: 'numeric',
    hour: 'numeric',
    minute: 'numeric',
    second: 'numeric',
  })
  return (timeMs) => {
    const parts = format.formatToParts(timeMs)
    const part = (name: Intl.DateTimeFormatPartTypes): number =>
      Number(parts.find(({ type }) => type === name)?.value)
    const dayMs = Date.UTC(part('year'), part('month') - 1, part('day'))
    return dayMs + (part('hour') * 60 + part('minute')) * MINUTE_MS + part('second') * 1000
  }
}

/** The first instant at which the clocks show this time, or have jumped past it. */
export function whenReached(wallMs: number, clock: (timeMs: number) => number): number {
  const byOffsetAt = (timeMs: number): number => wallMs - (clock(timeMs) - timeMs)
  let timeMs = Math.min(byOffsetAt(wallMs - DAY_MS), byOffsetAt(wallMs + DAY_MS))
  while (clock(timeMs) < wallMs) timeMs += MINUTE_MS
  return timeMs
}

/** What a zone's clocks show, as YYYY-MM-DD HH:MM:SS. */
export function localTime(timeMs: number, zone: string): string {
  return new Date(wallClock(zone)(timeMs)).toISOString().slice(0, 19).replace('T', ' ')
}
