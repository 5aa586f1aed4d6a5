import { z } from 'zod'
import { DAY_MS } from '../../lib/durations.ts'
import { isoDay } from '../../lib/text.ts'
import { localTime, wallClock, whenReached } from '../../lib/wall-clock.ts'
import { HISTORY_LIMITS } from '../../report/channel-history.ts'

/** Whole days in a time zone. */
export interface Period {
  /** The first and the last, as YYYY-MM-DD. */
  from: string
  to: string
  startMs: number
  /** The first instant after it. */
  endMs: number
  /** Whether earlier days were asked for than may be read. */
  isCut: boolean
}

const Days = z.object({ from: z.iso.date(), to: z.iso.date().nullish() })

/** Undefined unless it is two days in order, the first of which has begun. It ends today at the latest. */
export function periodOf(given: unknown, zone: string, now: Date): Period | undefined {
  const { data } = Days.safeParse(given)
  if (!data) return undefined
  const today = localTime(now.getTime(), zone).slice(0, 10)
  const to = data.to && data.to < today ? data.to : today
  if (data.from > to) return undefined
  const endMs = Date.parse(to) + DAY_MS
  const startMs = Math.max(Date.parse(data.from), endMs - HISTORY_LIMITS.days * DAY_MS)
  const from = isoDay(new Date(startMs))
  const clock = wallClock(zone)
  const instants = { startMs: whenReached(startMs, clock), endMs: whenReached(endMs, clock) }
  return { from, to, ...instants, isCut: from !== data.from }
}
