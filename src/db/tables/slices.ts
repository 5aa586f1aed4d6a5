import type { RunError } from '../../i18n/messages.ts'
import type { Finding } from '../../report/finding.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** One thing that a worker was told or did. */
export interface TranscriptEntry {
  type: 'brief' | 'query' | 'found' | 'recorded' | 'refused' | 'told'
  text: string
}

/** One part of a question, given to one worker. */
export interface Slice {
  number: number
  /** 0 for one that the run starts from: an earlier run researched it, or code gathered it. */
  round: number
  /** The worker's name, or `riset` for code. */
  agent: string
  question: string
  state: 'open' | 'done' | 'failed'
  /** Why it failed. */
  runError: RunError | null
  findings: Finding[]
  transcript: TranscriptEntry[]
}

export interface SlicesTable extends Omit<Slice, 'findings' | 'transcript'> {
  runId: string
  findings: Json<Finding[]>
  transcript: Json<TranscriptEntry[]>
}

declare module '../schema.ts' {
  interface Tables {
    slices: SlicesTable
  }
}

export function newSlice(number: number, round: number, agent: string, question: string): Slice {
  const untouched = { runError: null, findings: [], transcript: [] }
  return { number, round, agent, question, state: 'open', ...untouched }
}

/** Findings and state are one write, so a slice is never done without its findings. */
export async function saveSlice(db: Db, runId: string, slice: Slice): Promise<void> {
  const { findings, transcript } = slice
  const row = {
    ...slice,
    findings: JSON.stringify(findings),
    transcript: JSON.stringify(transcript),
  }
  await db
    .insertInto('slices')
    .values({ ...row, runId })
    .onConflict((conflict) => conflict.columns(['runId', 'number']).doUpdateSet(row))
    .execute()
}

export function listSlices(db: Db, runId: string): Promise<Slice[]> {
  return db
    .selectFrom('slices')
    .select(['number', 'round', 'agent', 'question', 'state', 'runError', 'findings', 'transcript'])
    .where('runId', '=', runId)
    .orderBy('number')
    .execute()
}

/** In the order of the runs. */
export async function listFindingsOf(db: Db, runIds: string[]): Promise<Finding[]> {
  if (runIds.length === 0) return []
  const query = db.selectFrom('slices').select(['runId', 'findings']).where('runId', 'in', runIds)
  const rows = await query.orderBy('number').execute()
  return rows
    .sort((a, b) => runIds.indexOf(a.runId) - runIds.indexOf(b.runId))
    .flatMap(({ findings }) => findings)
}
