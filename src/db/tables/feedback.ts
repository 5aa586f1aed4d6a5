import { sql } from 'kysely'
import type { Db } from '../schema.ts'

/**
 * What one person last said of one answer. Like spending, it outlasts its run, so that forgetting a
 * thread changes no count. It holds none of the thread's text.
 */
export interface FeedbackTable {
  runId: string
  person: string
  /** Where the answer was read. */
  channel: string
  /** Of the last change, in the zone that spending is counted in. */
  day: string
  isGood: boolean
}

declare module '../schema.ts' {
  interface Tables {
    feedback: FeedbackTable
  }
}

/** Replaces the person's earlier vote on that answer. */
export async function saveVote(db: Db, vote: FeedbackTable): Promise<void> {
  const { day, isGood } = vote
  await db
    .insertInto('feedback')
    .values(vote)
    .onConflict((conflict) =>
      conflict
        .columns(['runId', 'person'])
        .doUpdateSet({ day, isGood })
        .where('feedback.isGood', '!=', isGood),
    )
    .execute()
}

/** From a day on, in one channel or in all. */
export function countVotes(
  db: Db,
  since: string,
  channel?: string,
): Promise<{ good: number; bad: number }> {
  const query = db
    .selectFrom('feedback')
    .select([
      sql<number>`(count(*) filter (where is_good))::integer`.as('good'),
      sql<number>`(count(*) filter (where not is_good))::integer`.as('bad'),
    ])
    .where('day', '>=', since)
  return (channel ? query.where('channel', '=', channel) : query).executeTakeFirstOrThrow()
}
