import { type Generated, sql } from 'kysely'
import type { Db } from '../schema.ts'

/** Who changed a watch, a schedule, a goal or a note, or paused Riset. */
export interface Change {
  channel: string
  author: string
  text: string
  /** The watch target that it names, which not everyone may see. */
  targetKey?: string | null
  /** The thread whose goal or report it quotes. */
  threadId?: string | null
}

export interface ChangesTable extends Change {
  id: Generated<string>
  madeAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    changes: ChangesTable
  }
}

/** What it quotes is forgotten with `threadId`. */
export async function recordChange(
  db: Db,
  { channel, author, targetKey }: Omit<Change, 'text'>,
  text: string,
  threadId?: string | null,
): Promise<void> {
  await db.insertInto('changes').values({ channel, author, text, targetKey, threadId }).execute()
}

export async function rewordChanges(
  db: Db,
  channel: string,
  from: string,
  to: string,
): Promise<void> {
  const update = db.updateTable('changes').set({ text: to })
  await update.where((where) => where.and({ channel, text: from })).execute()
}

/** `objectives` are each in curly quotes, from the first of which `forgetGoalChanges` cuts. */
export async function recordGoalChange(
  db: Db,
  { id: threadId, channel }: { id: string; channel: string },
  author: string,
  verb: string,
  ...objectives: string[]
): Promise<void> {
  const text = `${verb} goal ${objectives.join(' with ')}`
  await db.insertInto('changes').values({ channel, author, text, threadId }).execute()
}

/** Leaves who did what to a thread's goals and schedules, and takes out their words. */
export async function forgetGoalChanges(db: Db, threadId: string): Promise<void> {
  await db
    .updateTable('changes')
    .set({ text: sql`split_part(text, '“', 1) || '…'`, threadId: null })
    .where('threadId', '=', threadId)
    .execute()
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
