import type { RunError } from '../../i18n/messages.ts'
import type { StoredComparison } from '../../report/difference.ts'
import type { Finding } from '../../report/finding.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** One thing that a worker was told or did. */
export interface TranscriptEntry {
  type: 'brief' | 'query' | 'found' | 'recorded' | 'refused' | 'told'
  text: string
}

/** A document, by its id, or the section of it that is to be read whole. */
export interface ToRead {
  document: string
  section?: string
}

/** One call of a tool, with all that is needed to show its result again. */
export interface Step {
  call: string
  passageIds: string[]
  /** What the researcher was told beside the passages. */
  remark: string
  /** The ids of the documents that it opened. */
  documents?: string[]
  /** The addresses of the links that it offered, by id. */
  links?: Record<string, string>
  toRead?: ToRead[]
  /** Whether its remark may hold private text. */
  isPrivate?: true
  /** The id of the plug-in whose words its remark holds. */
  remarkFrom?: string
  comparison?: StoredComparison
  /** Whether it is a part of a document that was read whole. */
  isPart?: true
  /** Once findings have been recorded from it, its passages are not shown again. */
  isRecorded?: true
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
  /** Why it failed, or was cut short. */
  runError: RunError | null
  findings: Finding[]
  /** What its researcher looked for and did not find. */
  gaps: string[]
  /** The readings between which its researcher could not choose. */
  ambiguity: string | null
  steps: Step[]
  transcript: TranscriptEntry[]
}

export interface SlicesTable extends Omit<Slice, 'findings' | 'gaps' | 'steps' | 'transcript'> {
  runId: string
  findings: Json<Finding[]>
  gaps: Json<string[]>
  steps: Json<Step[]>
  transcript: Json<TranscriptEntry[]>
}

declare module '../schema.ts' {
  interface Tables {
    slices: SlicesTable
  }
}

export function newSlice(number: number, round: number, agent: string, question: string): Slice {
  const untouched = {
    runError: null,
    findings: [],
    gaps: [],
    ambiguity: null,
    steps: [],
    transcript: [],
  }
  return { number, round, agent, question, state: 'open', ...untouched }
}

/** Findings and state are one write, so a slice is never done without its findings. */
export async function saveSlice(db: Db, runId: string, slice: Slice): Promise<void> {
  const { findings, gaps, steps, transcript } = slice
  const row = {
    ...slice,
    findings: JSON.stringify(findings),
    gaps: JSON.stringify(gaps),
    steps: JSON.stringify(steps),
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
    .select(['gaps', 'ambiguity', 'steps'])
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

export async function listStepsOf(db: Db, runIds: string[]): Promise<Step[]> {
  if (runIds.length === 0) return []
  const rows = await db.selectFrom('slices').select('steps').where('runId', 'in', runIds).execute()
  return rows.flatMap(({ steps }) => steps)
}
