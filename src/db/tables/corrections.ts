import { type Generated, sql } from 'kysely'
import type { ChangedClaim } from '../../report/correction.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** The record that a thread was told how a report stands. */
export interface Correction {
  threadId: string
  /** The run that wrote the report. */
  runId: string
  /** All that then differed from it, whether this correction or an earlier one told of them. */
  claims: ChangedClaim[]
}

export interface CorrectionsTable extends Omit<Correction, 'claims'> {
  id: Generated<string>
  claims: Json<ChangedClaim[]>
  madeAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    corrections: CorrectionsTable
  }
}

export async function insertCorrection(db: Db, correction: Correction): Promise<void> {
  const row = { ...correction, claims: JSON.stringify(correction.claims) }
  await db.insertInto('corrections').values(row).execute()
}

export function findLastCorrection(
  db: Db,
  runId: string,
): Promise<(Correction & { madeAt: Date }) | undefined> {
  const query = db.selectFrom('corrections').selectAll().where('runId', '=', runId)
  return query.orderBy('id', 'desc').limit(1).executeTakeFirst()
}

export async function countCorrections(db: Db, channel: string, since: Date): Promise<number> {
  const { count } = await db
    .selectFrom('corrections')
    .innerJoin('threads', 'threads.id', 'corrections.threadId')
    .select(sql<number>`count(*)::integer`.as('count'))
    .where('channel', '=', channel)
    .where('madeAt', '>', since)
    .executeTakeFirstOrThrow()
  return count
}
