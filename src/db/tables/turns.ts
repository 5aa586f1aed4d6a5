import type { Request } from '../../evidence/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** Something that a person said, which wakes a thread. The run that it starts shares its id. */
export interface Turn {
  id: string
  /** Its natural identity at the sender. A second delivery has the same key. */
  key: string
  threadId: string
  author: string
  text: string
  request: Request
}

export interface TurnsTable extends Omit<Turn, 'request'> {
  request: Json<Request>
}

/** False when the turn was already there. */
export async function insertTurn(db: Db, turn: Turn): Promise<boolean> {
  const inserted = await db
    .insertInto('turns')
    .values({ ...turn, request: JSON.stringify(turn.request) })
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returning('id')
    .executeTakeFirst()
  return inserted !== undefined
}

export function getTurn(db: Db, id: string): Promise<Turn> {
  return db.selectFrom('turns').selectAll().where('id', '=', id).executeTakeFirstOrThrow()
}
