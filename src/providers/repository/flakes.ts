import { sql } from 'kysely'
import type { Db } from '../../db/schema.ts'
import type { StoredEvent } from '../../db/tables/events.ts'
import type { RunEvent } from './payloads.ts'

const MAX_FLAKES = 100

/** Marks the earlier failures of a run's commit, now that it has passed. */
export async function markFlakes(db: Db, targetKey: string, passed: RunEvent): Promise<void> {
  await db
    .updateTable('events')
    .set({ isFlaky: true })
    .where((where) => where.and({ targetKey, subject: passed.subject }))
    .where(sql<boolean>`event @> ${JSON.stringify({ change: 'failed', commit: passed.commit })}`)
    .execute()
}

/** Newest first. */
export function listFlakes(db: Db, targetKey: string, since: Date): Promise<StoredEvent[]> {
  return db
    .selectFrom('events')
    .selectAll()
    .where((where) => where.and({ targetKey, isFlaky: true }))
    .where('receivedAt', '>', since)
    .orderBy('receivedAt', 'desc')
    .limit(MAX_FLAKES)
    .execute()
}
