import { type Generated, type RawBuilder, sql } from 'kysely'
import type { Language } from '../../i18n/language.ts'
import type { EventCard } from '../../report/event-card.ts'
import type { Goal } from '../../report/goal.ts'
import type { PrivateSources } from '../../report/privacy.ts'
import type { Request } from '../../report/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'
import { forgetGoalChanges } from './changes.ts'

export interface NewThread {
  id: string
  /** `team:channel`. It is also the resource that the thread's memory belongs to. */
  channel: string
  /** The surface's name for the message that the thread hangs from. Null until that is posted. */
  root: string | null
  /** For whatever gives no clue of its own. */
  language: Language
  /** Whether Riset answers only when it is mentioned. */
  isMuted: boolean
}

export const TERMINAL_CHANNEL = 'local:terminal'
/** Of the callers of `POST /mcp`. No setting can name its id, so it gets nothing that is limited to channels. */
export const MCP_CHANNEL = 'local:mcp'

/** A channel's own id, as settings name it. */
export function channelIdOf(channel: string): string {
  return channel.slice(channel.indexOf(':') + 1)
}

/** Undefined for the operator's own terminal, which no setting for channels limits. */
export function limitedIdOf(channel: string): string | undefined {
  return channel === TERMINAL_CHANNEL ? undefined : channelIdOf(channel)
}

export interface Thread extends NewThread {
  /** Riset's own message that shows progress and then the short answer. Often the root itself. */
  card: string | null
  /** Whether its root was deleted, so that nothing more can be said in it. */
  isGone: boolean
  pendingQuestion: PendingQuestion | null
  /** What its root shows, if an event opened it. */
  eventCard: EventCard | null
  /** Whether a post that will show the event card is waiting, so that a change needs no other. */
  isEventCardDue: boolean
  /** The last event that opened or woke it. */
  eventId: string | null
  /** What its runs were told of and read. Their work is shown only while its channel may see it all. */
  targetKeys: string[]
  libraryFiles: string[]
  /** The private plug-ins that it has read from. */
  connectorIds: string[]
  goal: Goal | null
}

/** A question that Riset asked, and the request that waits for its answer. */
export interface PendingQuestion {
  question: string
  asker: string
  request: Request
  /** Only a later turn can be the answer. */
  lastTurn: string
}

export interface ThreadsTable extends NewThread {
  card: string | null
  isGone: Generated<boolean>
  pendingQuestion: Json<PendingQuestion | null, string | null | undefined>
  eventCard: Json<EventCard | null, string | undefined>
  isEventCardDue: Generated<boolean>
  eventId: string | null
  targetKeys: Json<string[], string | undefined>
  libraryFiles: Json<string[], string | undefined>
  connectorIds: Json<string[], string | undefined>
  goal: Json<Goal | null, string | undefined>
  createdAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    threads: ThreadsTable
  }
}

/** Does nothing if the channel has a thread on that root. */
export async function insertThread(db: Db, thread: NewThread): Promise<void> {
  await db
    .insertInto('threads')
    .values(thread)
    .onConflict((conflict) => conflict.doNothing())
    .execute()
}

export type ThreadAddress = { id: string } | { channel: string; root: string }

export function findThread(db: Db, address: ThreadAddress): Promise<Thread | undefined> {
  return selectThread(db, address).executeTakeFirst()
}

/** For a link to a thread, which names its channel but not its team. */
export function findThreadByRoot(db: Db, id: string, root: string): Promise<Thread | undefined> {
  const query = db.selectFrom('threads').selectAll().where('root', '=', root)
  return query.where(sql`split_part(channel, ':', 2)`, '=', id).executeTakeFirst()
}

/** Whatever adds or takes a thread's turns holds this lock, so turns commit in the order of ids. */
export function lockThread(db: Db, address: ThreadAddress): Promise<Thread | undefined> {
  return selectThread(db, address).forNoKeyUpdate().executeTakeFirst()
}

function selectThread(db: Db, address: ThreadAddress) {
  return db
    .selectFrom('threads')
    .selectAll()
    .where((where) => where.and(address))
}

export async function updateThread(
  db: Db,
  id: string,
  {
    pendingQuestion,
    goal,
    ...changes
  }: Partial<Omit<Thread, 'id' | 'channel' | 'eventCard' | keyof PrivateSources>>,
): Promise<void> {
  await db
    .updateTable('threads')
    .set({
      ...changes,
      pendingQuestion: pendingQuestion && JSON.stringify(pendingQuestion),
      goal: goal ? JSON.stringify(goal) : undefined,
    })
    .where('id', '=', id)
    .execute()
}

/** Returns the thread as it then is. */
export function amendEventCard(
  db: Db,
  id: string,
  changes: Partial<EventCard>,
): Promise<Thread | undefined> {
  return db
    .updateTable('threads')
    .set({ eventCard: sql`coalesce(bulletin, '{}') || ${JSON.stringify(changes)}::jsonb` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst()
}

/** Reads a thread in order to show its event card. A later change needs a post of its own. */
export function takeDueEventCard(db: Db, id: string): Promise<Thread | undefined> {
  const update = db.updateTable('threads').set({ isEventCardDue: false })
  return update.where('id', '=', id).returningAll().executeTakeFirst()
}

/** Call it before anything that rests on them is stored, or shown to a model. */
export async function addPrivateSources(
  db: Db,
  id: string,
  { targetKeys = [], libraryFiles = [], connectorIds = [] }: PrivateSources,
): Promise<void> {
  const joined = (column: string, added: string[]): RawBuilder<string> => sql`(
    select coalesce(jsonb_agg(distinct value), '[]')
    from jsonb_array_elements(${sql.ref(column)} || ${JSON.stringify(added)}::jsonb)
  )`
  await db
    .updateTable('threads')
    .set({
      targetKeys: joined('origin_keys', targetKeys),
      libraryFiles: joined('library_files', libraryFiles),
      connectorIds: joined('connector_ids', connectorIds),
    })
    .where('id', '=', id)
    .execute()
}

/** With everything that belongs to it. */
export async function deleteThread(db: Db, id: string): Promise<void> {
  await forgetGoalChanges(db, id)
  await db.deleteFrom('threads').where('id', '=', id).execute()
}

/** The ids of the channel's threads that have an unfinished run, or a message that waits for one. */
export async function listBusyThreads(db: Db, channel: string): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from threads where channel = ${channel} and (
      exists (select from runs where thread_id = threads.id and finished_at is null)
      or exists (select from turns where thread_id = threads.id and run_id is null and type = 'message')
    )
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** The channel's threads whose goal is not over, newest first. */
export function listGoalThreads(db: Db, channel: string): Promise<Thread[]> {
  return db
    .selectFrom('threads')
    .selectAll()
    .where((where) => where.and({ channel, isGone: false }))
    .where('root', 'is not', null)
    .where('goal', 'is not', null)
    .where(sql<boolean>`goal ->> 'state' not in ('achieved', 'deleted')`)
    .orderBy('createdAt', 'desc')
    .execute()
}
