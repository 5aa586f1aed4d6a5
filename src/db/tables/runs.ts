import { type Generated, sql } from 'kysely'
import type { WrittenDraft } from '../../evidence/draft.ts'
import type { Outcome } from '../../evidence/report.ts'
import type { Request } from '../../evidence/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** What models have written for a run so far. A later attempt starts from it and pays for none. */
export interface Notebook {
  question?: string
  /** `findings` counts those that the draft was written from. */
  draft?: { written: WrittenDraft; findings: number }
  revision?: WrittenDraft
  /** The editor's objection to each statement that it has seen, or null for none. */
  verdicts?: Record<string, string | null>
  /** How often the writer was given a draft to write. */
  writings?: number
}

export interface NewRun {
  id: string
  threadId: string
  asker: string
  request: Request
}

export interface StoredRun extends NewRun {
  /** The attempt that owns the run now, from 1. */
  attempt: number
  /** How many attempts ended because their process was asked to stop. Those did not fail. */
  handovers: number
  notebook: Notebook
  startedAt: Date
}

export interface RunsTable extends Omit<NewRun, 'request'> {
  request: Json<Request>
  attempt: Generated<number>
  handovers: Generated<number>
  notebook: Json<Notebook, string | undefined>
  outcome: Json<Outcome | null, string | undefined>
  startedAt: Generated<Date>
  finishedAt: Date | null
}

export async function insertRun(db: Db, run: NewRun): Promise<void> {
  await db
    .insertInto('runs')
    .values({ ...run, request: JSON.stringify(run.request) })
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

export async function addToNotebook(db: Db, id: string, entries: Notebook): Promise<void> {
  await db
    .updateTable('runs')
    .set({ notebook: sql`notebook || ${JSON.stringify(entries)}::jsonb` })
    .where('id', '=', id)
    .execute()
}

export async function finishRun(db: Db, id: string, outcome: Outcome): Promise<void> {
  await db
    .updateTable('runs')
    .set({ outcome: JSON.stringify(outcome), finishedAt: sql`now()` })
    .where('id', '=', id)
    .execute()
}
