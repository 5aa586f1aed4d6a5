import type { Finding } from '../../evidence/finding.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** One part of a question, given to one researcher. */
export interface Slice {
  number: number
  round: number
  question: string
  state: 'open' | 'done' | 'failed'
  findings: Finding[]
}

export interface SlicesTable extends Omit<Slice, 'findings'> {
  runId: string
  findings: Json<Finding[]>
}

/** Findings and state are one write, so a slice is never done without its findings. */
export async function saveSlice(db: Db, runId: string, slice: Slice): Promise<void> {
  const progress = { state: slice.state, findings: JSON.stringify(slice.findings) }
  await db
    .insertInto('slices')
    .values({ ...slice, ...progress, runId })
    .onConflict((conflict) => conflict.columns(['runId', 'number']).doUpdateSet(progress))
    .execute()
}

export function listSlices(db: Db, runId: string): Promise<Slice[]> {
  return db
    .selectFrom('slices')
    .select(['number', 'round', 'question', 'state', 'findings'])
    .where('runId', '=', runId)
    .orderBy('number')
    .execute()
}
