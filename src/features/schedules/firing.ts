import {
  findSchedule,
  listDueSchedules,
  type Schedule,
  updateSchedule,
} from '../../db/tables/schedules.ts'
import { lockChannel } from '../../db/tables/watches.ts'
import type { Log } from '../../lib/log.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { occur, occurLast } from './occurrence.ts'
import { lookAhead, type ScheduleNeeds } from './preflight.ts'
import { isOver, nextDue } from './times.ts'

export interface FiringNeeds extends ScheduleNeeds {
  inbox: Inbox
  isPaused(): boolean
  log: Log
}

const FIRED_IN_A_TICK = 20
const RETRY_MS = 60_000

/** Returns what fires whatever is due. Any number of replicas may do so at once. */
export function createFiring(parts: FiringNeeds): () => Promise<void> {
  const { db, mode, inbox, checks, now, log } = parts
  /** Those that could not fire, and when to try each again. */
  const waiting = new Map<string, number>()

  /** The next time is counted from now, so that after downtime one catch-up fires. */
  async function fire(due: Schedule): Promise<void> {
    const preflight = await lookAhead(parts, due)
    await inbox.takeTogether(async (transaction, take) => {
      await lockChannel(transaction, due.channel)
      const schedule = await findSchedule(transaction, due.id)
      const time = due.nextAt.getTime()
      if (!schedule || schedule.nextAt.getTime() !== time) return
      if (schedule.pause && !isOver(schedule, now())) return
      const key = String(time)
      const occurrence = { db: transaction, take, checks, schedule, preflight, key }
      const result = await (isOver(schedule, now()) ? occurLast : occur)(occurrence)
      await updateSchedule(transaction, schedule.id, { nextAt: nextDue(schedule, now()) })
      log.info({ schedule: schedule.id, result }, 'a schedule was due')
    })
    checks.poke()
  }

  function postpone({ id }: Schedule, error: unknown): void {
    log.error({ schedule: id, err: error }, 'a schedule could not fire, and will be tried again')
    waiting.set(id, now().getTime() + RETRY_MS)
  }

  async function fireDue(): Promise<void> {
    if (parts.isPaused()) return
    for (const [id, until] of waiting) if (until <= now().getTime()) waiting.delete(id)
    const due = await listDueSchedules(db, mode, now(), FIRED_IN_A_TICK + waiting.size)
    for (const schedule of due.filter(({ id }) => !waiting.has(id))) {
      await fire(schedule).catch((error: unknown) => postpone(schedule, error))
    }
  }

  return fireDue
}
