import type { Generated } from 'kysely'
import type { Db } from '../schema.ts'

/** Who changed a watch, a schedule or a note, or paused Riset. */
export interface Change {
  channel: string
  author: string
  text: string
}

export interface ChangesTable extends Change {
  id: Generated<string>
  madeAt: Generated<Date>
}

export async function recordChange(
  db: Db,
  { channel, author }: Omit<Change, 'text'>,
  text: string,
): Promise<void> {
  await db.insertInto('changes').values({ channel, author, text }).execute()
}

/** Newest first, of one channel or of all. */
export function listChanges(
  db: Db,
  limit: number,
  channel?: string,
): Promise<(Change & { madeAt: Date })[]> {
  const query = db.selectFrom('changes').selectAll().orderBy('id', 'desc').limit(limit)
  return (channel ? query.where('channel', '=', channel) : query).execute()
}
