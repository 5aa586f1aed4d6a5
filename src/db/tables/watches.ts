import { randomUUID } from 'node:crypto'
import { type Generated, sql } from 'kysely'
import type { Language } from '../../i18n/language.ts'
import type { WatchOptions } from '../../report/watch.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface NewWatch {
  id: string
  channel: string
  targetKey: string
  /** The thread that it is bound to, if it follows one issue or pull request, a feed or a page. */
  threadId: string | null
  watchOptions: WatchOptions
  language: Language
  author: string
}

/** A channel's subscription to a watch target. */
export interface Watch extends NewWatch {
  /** Whether the channel has been told that it may no longer see the watch target. */
  isPaused: boolean
  createdAt: Date
  /** When it was last given its options. */
  optionsSetAt: Date
  endsAt: Date | null
  /** For a member: the watch of many targets, such as an organisation's, that made it and keeps it. */
  parentId: string | null
  /** False for a member that only a webhook feeds. */
  isPolled: boolean
}

export interface WatchesTable
  extends Omit<Watch, 'watchOptions' | 'isPaused' | 'isPolled' | 'createdAt' | 'optionsSetAt'> {
  watchOptions: Json<WatchOptions>
  isPaused: Generated<boolean>
  isPolled: Generated<boolean>
  createdAt: Generated<Date>
  optionsSetAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    watches: WatchesTable
  }
}

export const IS_LIVE = sql<boolean>`(ends_at is null or ends_at > now())`

/** Held by whatever changes a channel's watches or spends its allowance. Take it before a thread's. */
export async function lockChannel(transaction: Db, channel: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${channel}))`.execute(transaction)
}

/** Adds it, or replaces what the watch with that id, and its members, ask for. A member becomes a watch in its own right. */
export async function saveWatch(db: Db, watch: NewWatch): Promise<void> {
  const row = {
    ...watch,
    watchOptions: JSON.stringify(watch.watchOptions),
    isPaused: false,
    endsAt: null,
    parentId: null,
    isPolled: true,
  }
  await db
    .insertInto('watches')
    .values(row)
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet({ ...row, optionsSetAt: sql`now()` }),
    )
    .execute()
  const { watchOptions, language, author } = row
  await db
    .updateTable('watches')
    .set({ watchOptions, language, author, optionsSetAt: sql`now()` })
    .where('parentId', '=', watch.id)
    .execute()
}

/** It asks for what its parent does, from `since` on. */
export async function insertMember(
  db: Db,
  parent: Watch,
  member: Pick<Watch, 'targetKey' | 'isPolled'>,
  since: Date,
): Promise<void> {
  const { id: parentId, channel, language, author, optionsSetAt } = parent
  const watchOptions = JSON.stringify(parent.watchOptions)
  const createdAt = since > parent.createdAt ? since : parent.createdAt
  const inherited = { parentId, channel, language, author, watchOptions, optionsSetAt }
  await db
    .insertInto('watches')
    .values({ ...inherited, ...member, id: randomUUID(), createdAt })
    .execute()
}

/** Oldest first. */
export function listWatches(
  db: Db,
  matching: Partial<Pick<Watch, 'id' | 'channel' | 'targetKey'>>,
): Promise<Watch[]> {
  return db
    .selectFrom('watches')
    .selectAll()
    .where((where) => where.and(matching))
    .where(IS_LIVE)
    .orderBy('createdAt')
    .execute()
}

export async function updateWatch(
  db: Db,
  id: string,
  changes: Partial<Pick<Watch, 'isPaused' | 'isPolled' | 'endsAt' | 'threadId'>>,
): Promise<void> {
  await db.updateTable('watches').set(changes).where('id', '=', id).execute()
}

/** With its members. */
export async function deleteWatch(db: Db, id: string): Promise<void> {
  await db
    .deleteFrom('watches')
    .where((where) => where.or({ id, parentId: id }))
    .execute()
}
