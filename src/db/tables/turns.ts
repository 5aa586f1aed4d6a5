import type { Generated } from 'kysely'
import type { Db } from '../schema.ts'

/** Something that a person said to Riset. */
export interface Turn {
  id: string
  author: string
  text: string
}

export interface NewTurn extends Omit<Turn, 'id'> {
  /** Its natural identity at the sender. A second delivery has the same key. */
  key: string
  threadId: string
  /** The run that takes it into account. */
  runId: string
}

export interface TurnsTable extends NewTurn {
  id: Generated<string>
}

/** False when the turn was already there. */
export async function insertTurn(db: Db, turn: NewTurn): Promise<boolean> {
  const inserted = await db
    .insertInto('turns')
    .values(turn)
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returning('id')
    .executeTakeFirst()
  return inserted !== undefined
}

export function listTurns(db: Db, runId: string): Promise<Turn[]> {
  return db
    .selectFrom('turns')
    .select(['id', 'author', 'text'])
    .where('runId', '=', runId)
    .orderBy('id')
    .execute()
}
