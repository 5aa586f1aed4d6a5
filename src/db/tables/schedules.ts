import type { Generated } from 'kysely'
import type { Language } from '../../i18n/language.ts'
import type { LastCheck } from '../../report/correction.ts'
import type { Bar } from '../../report/privacy.ts'
import type { Depth } from '../../report/request.ts'
import type { Timing } from '../../report/timing.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'
import type { Mode } from './watch-targets.ts'

/** This shape is stored: add fields, and never change one. */
export type Task =
  | { type: 'research'; topic: string; depth: Depth }
  | { type: 'digest' }
  /** Keeps the report of a run current, and then any that updates it. `root` is its thread's. */
  | { type: 'check'; topic: string; runId: string; root: string }

/** A bar is on what its thread rests on. */
export type Pause = 'by-hand' | 'channel-gone' | 'owner-gone' | 'failing' | 'goal-over' | Bar

export interface NewSchedule {
  id: string
  mode: Mode
  channel: string
  /** The thread that it signals, if it was made in one. */
  threadId: string | null
  author: string
  language: Language
  timing: Timing
  task: Task
  nextAt: Date
  /** When it ends by itself, paused or not. */
  endsAt: Date | null
  /** The goal that it was made to pursue, and ends with. */
  goalId: string | null
  /** For a digest: the last of the channel's notifications that it has been through. */
  digestedTo: string
}

export interface Schedule extends NewSchedule {
  pause: Pause | null
  /** How many occurrences in a row have failed. */
  failures: number
  lastRunId: string | null
  lastCheck: LastCheck | null
  /** Whether someone pressed Run now, and is waiting for what its check finds. */
  isAsked: boolean
}

export interface SchedulesTable
  extends Omit<Schedule, 'timing' | 'task' | 'failures' | 'lastCheck' | 'isAsked'> {
  lastCheck: Json<LastCheck | null, string | undefined>
  isAsked: Generated<boolean>
  timing: Json<Timing>
  task: Json<Task>
  failures: Generated<number>
  createdAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    schedules: SchedulesTable
  }
}

export async function insertSchedule(db: Db, schedule: NewSchedule): Promise<void> {
  const json = { timing: JSON.stringify(schedule.timing), task: JSON.stringify(schedule.task) }
  await db
    .insertInto('schedules')
    .values({ ...schedule, ...json })
    .execute()
}

export function findSchedule(db: Db, id: string): Promise<Schedule | undefined> {
  return db.selectFrom('schedules').selectAll().where('id', '=', id).executeTakeFirst()
}

/** Oldest first. */
export function listSchedules(db: Db, channel?: string): Promise<Schedule[]> {
  const query = db.selectFrom('schedules').selectAll().orderBy('createdAt')
  return (channel ? query.where('channel', '=', channel) : query).execute()
}

export function listDueSchedules(
  db: Db,
  mode: Mode,
  now: Date,
  limit: number,
): Promise<Schedule[]> {
  return db
    .selectFrom('schedules')
    .selectAll()
    .where('mode', '=', mode)
    .where((where) => where('pause', 'is', null).or('endsAt', '<=', now))
    .where('nextAt', '<=', now)
    .orderBy('nextAt')
    .limit(limit)
    .execute()
}

/** A run's end holds its thread's lock when it calls this, so take any thread's lock first. */
export async function updateSchedule(
  db: Db,
  id: string,
  { lastCheck, ...changes }: Partial<Omit<Schedule, 'id' | 'mode' | 'channel' | 'timing' | 'task'>>,
): Promise<void> {
  const row = { ...changes, lastCheck: lastCheck ? JSON.stringify(lastCheck) : undefined }
  await db.updateTable('schedules').set(row).where('id', '=', id).execute()
}

export async function deleteSchedule(db: Db, id: string): Promise<void> {
  await db.deleteFrom('schedules').where('id', '=', id).execute()
}
