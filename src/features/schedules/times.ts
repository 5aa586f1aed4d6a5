import { Cron } from 'croner'
import { DAY_MS, MINUTE_MS } from '../../lib/durations.ts'
import { wallClock, whenReached } from '../../lib/wall-clock.ts'
import type { Timing } from '../../report/timing.ts'

// Given a zone, croner fires an hourly schedule in both copies of a repeated hour, and drops its
// skipped time. So croner only lists wall times, written as if in UTC, and they are placed here.

// Weekdays and leap years fall the same way again after 28 years.
const SAMPLE = { fromMs: Date.UTC(2000, 0, 1) - 1, untilMs: Date.UTC(2057, 0, 1), days: 400 }

/** A skipped wall time fires as the clocks change. A repeated one fires the first time round. */
export function nextTimes({ cron, zone }: Timing, after: Date, count: number): Date[] {
  const clock = wallClock(zone)
  const times: Date[] = []
  for (const wallMs of wallTimes(cron, clock(after.getTime()))) {
    if (times.length >= count) break
    const time = new Date(whenReached(wallMs, clock))
    if (time > (times.at(-1) ?? after)) times.push(time)
  }
  return times
}

/** A schedule that ends by itself is due at its end too. */
export function nextDue(
  { timing, endsAt }: { timing: Timing; endsAt: Date | null },
  after: Date,
): Date | undefined {
  const [next] = nextTimes(timing, after, 1)
  return endsAt && endsAt > after && (!next || endsAt < next) ? endsAt : next
}

export function isOver({ endsAt }: { endsAt: Date | null }, now: Date): boolean {
  return endsAt !== null && endsAt <= now
}

/** By the wall clock, so a change to daylight saving shortens nothing. */
export function shortestGapMinutes({ cron }: Timing): number {
  const [minute, hour, ...dayFields] = cron.trim().split(/\s+/)
  const times = sample(`${minute} ${hour} * * *`, SAMPLE.fromMs + DAY_MS, Number.POSITIVE_INFINITY)
  const days = sample(`0 0 ${dayFields.join(' ')}`, SAMPLE.untilMs, SAMPLE.days)
  const firstToLastMs = (times.at(-1) ?? 0) - (times[0] ?? 0)
  return Math.min(shortestStep(times), shortestStep(days) - firstToLastMs) / MINUTE_MS
}

function* wallTimes(cron: string, afterMs: number): Generator<number> {
  const pattern = new Cron(cron, { utcOffset: 0 })
  for (let time = pattern.nextRun(new Date(afterMs)); time; time = pattern.nextRun(time)) {
    yield time.getTime()
  }
}

function sample(cron: string, untilMs: number, maxCount: number): number[] {
  const times: number[] = []
  for (const wallMs of wallTimes(cron, SAMPLE.fromMs)) {
    if (wallMs > untilMs || times.length >= maxCount) break
    times.push(wallMs)
  }
  return times
}

function shortestStep(values: number[]): number {
  return Math.min(...values.slice(1).map((value, index) => value - (values[index] ?? 0)))
}
