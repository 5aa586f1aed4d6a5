import { type Generated, sql } from 'kysely'
import type { Language } from '../../i18n/language.ts'
import type { HistoryRead } from '../../report/channel-history.ts'
import type { WrittenDraft } from '../../report/draft.ts'
import type { Grid } from '../../report/grid.ts'
import type { Length } from '../../report/length.ts'
import type { OutlinedSection } from '../../report/parts.ts'
import type { Outcome } from '../../report/report.ts'
import type { Asked, Request } from '../../report/request.ts'
import type { Narrowing } from '../../report/scope.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface WriteRequest {
  isRewrite: boolean
  language: Language | undefined
  /** The supervisor's own words, such as a follow-up put so that it stands alone. */
  gloss: string
  /** As people asked, whatever the limit. */
  length?: Length
  audience?: string
}

export interface StoredDraft {
  /** With an outline, this is what goes around its sections. That is written last, and has no answer until then. */
  written: WrittenDraft
  outline?: OutlinedSection[]
  /** How many findings it was written from. */
  findings: number
  /** The ids of the replies that it takes into account. */
  heard: string[]
}

/**
 * What models have written for a run so far. A later attempt starts from it and pays for none.
 * A kind of run may store entries of its own beside these.
 */
export interface Checkpoint {
  question?: string
  draft?: StoredDraft
  /** What the supervisor asked the writer for. */
  writeRequest?: WriteRequest
  /** The instructions of the skills that the supervisor loaded, by name. */
  skills?: Record<string, string>
  /** The table that the supervisor named. */
  grid?: Grid
  /** Whether the supervisor chose to post nothing. */
  isSilent?: true
  /** Whether the supervisor has answered with the standing instruction before it. */
  isInstructionApplied?: true
  /** The commands that were put to people. */
  proposals?: string[]
  /** What a recurring report's researchers are told of its last findings. */
  lastTime?: string
  /** Of the draft's `written`. Null once that has been written anew. */
  revision?: WrittenDraft | null
  /** The editor's objection to each statement that it has seen, or null for none. */
  verdicts?: Record<string, string | null>
  /** The limits on its sources that are not syntax, in the order that they were set. */
  narrowings?: Narrowing[]
  /** What was asked in another thread, if the supervisor took its request for a follow-up of that. */
  continues?: Asked[]
  /** How often the writer was given a draft to write. */
  writings?: number
  /** Set once the run has read its channel's history, or tried to. */
  historyRead?: HistoryRead
  /** What it had before any of that could be shown: its last passage's number, and how many slices had ended. */
  beforeHistory?: { passage: number; slices: number }
}

export interface NewRun {
  id: string
  threadId: string
  asker: string
  request: Request
  /** The thread's newest turn when the run was made. Later ones steer or stop it. */
  lastTurn: string
}

export interface StoredRun extends NewRun {
  /** The attempt that owns the run now, from 1. */
  attempt: number
  /** How many attempts ended because their process was asked to stop. Those did not fail. */
  handovers: number
  checkpoint: Checkpoint
  startedAt: Date
}

export interface RunsTable extends Omit<NewRun, 'request'> {
  request: Json<Request>
  attempt: Generated<number>
  handovers: Generated<number>
  checkpoint: Json<Checkpoint, string | undefined>
  outcome: Json<Outcome | null, string | undefined>
  createdAt: Generated<Date>
  startedAt: Generated<Date>
  finishedAt: Date | null
}

declare module '../schema.ts' {
  interface Tables {
    runs: RunsTable
  }
}

export async function insertRun(db: Db, run: NewRun, checkpoint: Checkpoint = {}): Promise<void> {
  await db
    .insertInto('runs')
    .values({
      ...run,
      request: JSON.stringify(run.request),
      checkpoint: JSON.stringify(checkpoint),
    })
    .execute()
}

/** A run as it stands, whether it is waiting, running or over. */
export interface RunRecord extends Omit<StoredRun, 'startedAt'> {
  outcome: Outcome | null
  createdAt: Date
  startedAt: Date | null
  finishedAt: Date | null
}

export function findRun(db: Db, id: string): Promise<RunRecord | undefined> {
  return db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst()
}

/** The thread's oldest run that has not ended. */
export function findOpenRun(db: Db, threadId: string): Promise<RunRecord | undefined> {
  const query = db.selectFrom('runs').selectAll().where('threadId', '=', threadId)
  return query.where('finishedAt', 'is', null).orderBy('lastTurn').executeTakeFirst()
}

/** The newest that someone asked for in a thread. There must be one. */
export function findLastRunBy(db: Db, threadId: string, asker: string): Promise<RunRecord> {
  const query = db.selectFrom('runs').selectAll().where('threadId', '=', threadId)
  return query.where('asker', '=', asker).orderBy('lastTurn', 'desc').executeTakeFirstOrThrow()
}

/** The last of a thread's runs to have started by then. */
export function findRunAt(db: Db, threadId: string, time: Date): Promise<RunRecord | undefined> {
  const query = db.selectFrom('runs').selectAll().where('threadId', '=', threadId)
  return query
    .where('startedAt', '<=', time)
    .orderBy('startedAt', 'desc')
    .limit(1)
    .executeTakeFirst()
}

/** Of the last run that someone asked for, anywhere. */
export async function findLanguageOf(db: Db, asker: string): Promise<Language | undefined> {
  const query = db.selectFrom('runs').select('request').where('asker', '=', asker)
  return (await query.orderBy('createdAt', 'desc').limit(1).executeTakeFirst())?.request.language
}

/** Oldest first. */
export function listEndedRuns(
  db: Db,
  threadId: string,
): Promise<Pick<RunRecord, 'id' | 'request' | 'checkpoint' | 'outcome'>[]> {
  const query = db
    .selectFrom('runs')
    .select(['id', 'request', 'checkpoint', 'outcome'])
    .where('threadId', '=', threadId)
  return query.where('finishedAt', 'is not', null).orderBy('finishedAt').execute()
}

/** Ended or not, oldest first. */
export function listRunsOf(
  db: Db,
  threadId: string,
): Promise<Pick<RunRecord, 'id' | 'request' | 'checkpoint' | 'outcome'>[]> {
  const query = db.selectFrom('runs').select(['id', 'request', 'checkpoint', 'outcome'])
  return query.where('threadId', '=', threadId).orderBy('finishedAt').orderBy('lastTurn').execute()
}

export type ListedRun = RunRecord & { channel: string; root: string | null }

/** Unfinished runs first, and then the newest. `channels` limits them to those. */
export function listRecentRuns(db: Db, limit: number, channels?: string[]): Promise<ListedRun[]> {
  return db
    .selectFrom('runs')
    .innerJoin('threads', 'threads.id', 'runs.threadId')
    .selectAll('runs')
    .select(['channel', 'root'])
    .$if(channels !== undefined, (query) => query.where(sql<boolean>`channel = any(${channels})`))
    .orderBy(sql`finished_at is not null`)
    .orderBy('runs.createdAt', 'desc')
    .limit(limit)
    .execute()
}

/** Takes the run from any earlier attempt. */
export function beginAttempt(db: Db, id: string): Promise<StoredRun> {
  return db
    .updateTable('runs')
    .set({ attempt: sql`attempt + 1`, startedAt: sql`coalesce(started_at, now())` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow()
}

export async function recordHandover(db: Db, id: string): Promise<void> {
  await db.updateTable('runs').set({ handovers: sql`handovers + 1` }).where('id', '=', id).execute()
}

/** Runs a write in a transaction, after the run's other writes, unless a later attempt has begun. */
export type OwnerWrite = <Value>(write: (transaction: Db) => Promise<Value>) => Promise<Value>

export function writerFor(db: Db, { id, attempt }: StoredRun): OwnerWrite {
  return (write) =>
    db.transaction().execute(async (transaction) => {
      await transaction
        .selectFrom('runs')
        .select('id')
        .where('id', '=', id)
        .where('attempt', '=', attempt)
        .forNoKeyUpdate()
        .executeTakeFirstOrThrow(() => new Error('A later attempt has taken this run'))
      return write(transaction)
    })
}

export async function addToCheckpoint(db: Db, id: string, entries: Checkpoint): Promise<void> {
  await db
    .updateTable('runs')
    .set({ checkpoint: sql`notebook || ${JSON.stringify(entries)}::jsonb` })
    .where('id', '=', id)
    .execute()
}

/** It also counts one more attempt, so that a write still under way cannot bring the old entries back. */
export async function replaceCheckpoint(db: Db, id: string, checkpoint: Checkpoint): Promise<void> {
  await db
    .updateTable('runs')
    .set({ checkpoint: JSON.stringify(checkpoint), attempt: sql`attempt + 1` })
    .where('id', '=', id)
    .execute()
}

/** A run that could never start ends with no outcome. */
export async function finishRun(db: Db, id: string, outcome?: Outcome): Promise<void> {
  await db
    .updateTable('runs')
    .set({ outcome: outcome && JSON.stringify(outcome), finishedAt: sql`now()` })
    .where('id', '=', id)
    .execute()
}

export async function findLastOutcome(db: Db, threadId: string): Promise<Outcome | undefined> {
  const last = await db
    .selectFrom('runs')
    .select('outcome')
    .where('threadId', '=', threadId)
    .where('finishedAt', 'is not', null)
    .orderBy('finishedAt', 'desc')
    .executeTakeFirst()
  return last?.outcome ?? undefined
}

/** Whether another run in the channel has named that commit as the likely cause. Call it in a transaction. */
export async function wasBlamed(
  db: Db,
  { id, channel }: { id: string; channel: string },
  commit: string,
): Promise<boolean> {
  // Two diagnoses that end together would each miss the other.
  await sql`select pg_advisory_xact_lock(hashtext(${commit}))`.execute(db)
  const earlier = db
    .selectFrom('runs')
    .innerJoin('threads', 'threads.id', 'runs.threadId')
    .select('runs.id')
    .where('threads.channel', '=', channel)
    .where('runs.id', '!=', id)
    .where(sql<boolean>`outcome #>> '{likelyCause,commit}' = ${commit}`)
  return (await earlier.executeTakeFirst()) !== undefined
}
