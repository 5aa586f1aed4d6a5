import { type Generated, sql } from 'kysely'
import type { Db } from '../schema.ts'

export type TurnType =
  /** For Riset. It steers a live run, or else wakes the thread. */
  | 'message'
  /** For Riset, but it waits for the next run. */
  | 'later'
  /** From a watch or a script. It wakes the thread, and is never taken for a person's words. */
  | 'signal'
  /** What people and what apps said around Riset. Context, which wakes nothing. */
  | 'aside'
  | 'event'
  /** A message that was still waiting when someone said stop. */
  | 'dropped'
  | 'stop'
  | 'forget'
  /** Carried out at intake, and kept, without its words, only so that a second delivery is known. */
  | 'command'

/** One input to a thread. */
export interface Turn {
  id: string
  threadId: string
  type: TurnType
  /** The run that took it into account, or that a worker's stop is meant for. */
  runId: string | null
  /** The worker that it is for, if it is for just one. */
  slice: number | null
  author: string
  text: string
  /** The surface's name for the message, if it was one. */
  ref: string | null
}

/** `key` is its natural identity at the sender. A second delivery has the same one. */
export type NewTurn = Pick<Turn, 'threadId' | 'type' | 'author' | 'text' | 'ref'> & { key: string }

export interface TurnsTable extends Omit<Turn, 'id'> {
  id: Generated<string>
  key: string
}

declare module '../schema.ts' {
  interface Tables {
    turns: TurnsTable
  }
}

export function isForRiset({ type }: Turn): boolean {
  return type === 'message' || type === 'later' || type === 'signal'
}

export function isFromPerson({ type }: Turn): boolean {
  return type !== 'signal' && type !== 'event'
}

/** Undefined when the turn was already there. */
export function insertTurn(db: Db, turn: NewTurn): Promise<Turn | undefined> {
  return db
    .insertInto('turns')
    .values(turn)
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returningAll()
    .executeTakeFirst()
}

export async function updateTurns(
  db: Db,
  turns: { id: string }[],
  changes: Partial<Pick<Turn, 'type' | 'runId' | 'slice' | 'text'>>,
): Promise<void> {
  const ids = turns.map(({ id }) => id)
  if (ids.length > 0) await db.updateTable('turns').set(changes).where('id', 'in', ids).execute()
}

export function findTurnByKey(db: Db, key: string): Promise<Turn | undefined> {
  return db.selectFrom('turns').selectAll().where('key', '=', key).executeTakeFirst()
}

/**
 * Gives what was said around Riset its edited text, or with none leaves only its key. What a run has
 * taken stays, since the supervisor remembers it and queries are screened against it.
 */
export async function reviseContext(
  db: Db,
  threadIds: string[],
  ref: string,
  text: string | undefined,
): Promise<void> {
  await db
    .updateTable('turns')
    .set(text === undefined ? { type: 'command', text: '' } : { text })
    .where('threadId', 'in', threadIds)
    .where('ref', '=', ref)
    .where('runId', 'is', null)
    .where('type', 'in', ['aside', 'event'])
    .execute()
}

export function listTurnsOf(db: Db, runId: string): Promise<Turn[]> {
  return db
    .selectFrom('turns')
    .selectAll()
    .where('runId', '=', runId)
    .where('type', '!=', 'stop')
    .orderBy('id')
    .execute()
}

/** What has been said and that no run has taken yet, and any order to forget. */
export function listWaitingTurns(db: Db, threadId: string): Promise<Turn[]> {
  return db
    .selectFrom('turns')
    .selectAll()
    .where('threadId', '=', threadId)
    .where('runId', 'is', null)
    .where('type', 'in', ['message', 'later', 'signal', 'aside', 'event', 'forget'])
    .orderBy('id')
    .execute()
}

/** For each thread, the turns after a given one. */
export function listTurnsSince(
  db: Db,
  marks: { threadId: string; lastTurn: string }[],
): Promise<Turn[]> {
  return db
    .selectFrom('turns')
    .selectAll()
    .where((where) =>
      where.or(
        marks.map(({ threadId, lastTurn }) =>
          where('threadId', '=', threadId).and('id', '>', lastTurn),
        ),
      ),
    )
    .orderBy('id')
    .execute()
}

export async function lastTurnOf(db: Db, threadId: string): Promise<string> {
  const { last } = await db
    .selectFrom('turns')
    .select((select) => select.fn.max('id').as('last'))
    .where('threadId', '=', threadId)
    .executeTakeFirstOrThrow()
  return last
}

/** The channel's other threads in which a turn's author said something within so many hours, the latest first. */
export function listRecentThreadsOf(
  db: Db,
  { author, threadId }: Turn,
  channel: string,
  hours: number,
): Promise<{ id: string; hasRuns: boolean }[]> {
  return db
    .selectFrom('turns')
    .innerJoin('threads', 'threads.id', 'turns.threadId')
    .select('threads.id')
    .select(sql<boolean>`exists (select from runs where thread_id = threads.id)`.as('hasRuns'))
    .where((where) => where.and({ channel, author, isGone: false }))
    .where('threadId', '!=', threadId)
    .where('root', 'is not', null)
    .where('type', 'in', ['message', 'later', 'aside'])
    .where(sql<boolean>`turns.created_at > now() - make_interval(hours => ${hours})`)
    .groupBy('threads.id')
    .orderBy(sql`max(turns.id) desc`)
    .execute()
}

/** The messages that were passed on to a thread's agents, or were waiting to be when someone said stop. */
export function listRelayedTurns(db: Db, threadId: string): Promise<Turn[]> {
  return db
    .selectFrom('turns')
    .selectAll()
    .where('threadId', '=', threadId)
    .where('type', 'in', ['message', 'later', 'dropped'])
    .where('ref', 'is not', null)
    .execute()
}
