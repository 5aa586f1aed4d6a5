import { type Generated, sql } from 'kysely'
import type { WrittenDraft } from '../../evidence/draft.ts'
import type { Outcome } from '../../evidence/report.ts'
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

export interface RunsTable {
  id: string
  notebook: Json<Notebook, string | undefined>
  outcome: Json<Outcome | null, string | undefined>
  startedAt: Generated<Date>
  finishedAt: Date | null
}

/** Starts a run, or finds the one that an earlier attempt started. */
export function startRun(db: Db, id: string): Promise<{ notebook: Notebook; startedAt: Date }> {
  return db
    .insertInto('runs')
    .values({ id })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ id }))
    .returning(['notebook', 'startedAt'])
    .executeTakeFirstOrThrow()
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
