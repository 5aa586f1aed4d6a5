import type { Db } from '../../db/schema.ts'
import { deleteAgentWork } from '../../db/tables/memory.ts'
import { deletePassages, listPassages, numberOf } from '../../db/tables/passages.ts'
import {
  type Checkpoint,
  findRun,
  listRunsOf,
  replaceCheckpoint,
  type StoredRun,
} from '../../db/tables/runs.ts'
import { deleteSearches } from '../../db/tables/searches.ts'
import { listSlices, type Slice, saveSlice } from '../../db/tables/slices.ts'
import { deleteStoredDocumentsExcept } from '../../db/tables/stored-documents.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { linesOf } from '../../report/draft.ts'
import { type Finding, mergeFindings } from '../../report/finding.ts'
import { isWritten, type Outcome } from '../../report/report.ts'
import { sourcesOf } from '../../report/source.ts'
import { digestOf } from '../document-store.ts'
import { gridLeftBy } from '../history.ts'
import type { Performed } from '../perform.ts'
import { losesWorking } from './channel-history.ts'

// Whatever a model wrote after it was shown the history may repeat a message: a finding from another
// source, a query's SQL, a tool's arguments. So time decides, and nothing is searched for words: what
// was posted stays, with the passages that it cites, and the rest of the run's working is deleted.

/** For the transaction that ends a run, before its outcome is stored. Returns what may be stored. */
export async function deleteUncited(
  transaction: Db,
  run: StoredRun,
  given: Performed,
): Promise<Performed> {
  const { id, threadId } = run
  // An attempt that gives up has loaded nothing, so the database is asked.
  const { checkpoint } = (await findRun(transaction, id)) ?? {}
  if (!checkpoint || !losesWorking(checkpoint)) return given
  const posted = withoutRemoved(given.outcome)
  await replaceCheckpoint(transaction, id, keptOf(checkpoint, posted))

  const before = checkpoint.beforeHistory ?? { passage: Infinity, slices: Infinity }
  const runs = await listRunsOf(transaction, threadId)
  const cited = new Set(citedIn([posted, runs.map(({ outcome }) => outcome)]))
  const isKept = (passage: string): boolean =>
    numberOf(passage) <= before.passage || cited.has(passage)
  await keepPassages(transaction, threadId, isKept)

  const slices = await listSlices(transaction, id)
  const exposed = slices.slice(before.slices)
  const left = (slice: Slice, isExposed: boolean): Slice => {
    const own = slice.findings.filter(({ cites }) => cites.every(isKept))
    const findings = isExposed ? postedOf(slice.findings, posted) : own
    // The supervisor may have worded each later slice from what the first one found.
    const isWordedBefore = !isExposed || slice.question === exposed[0]?.question
    return emptied(slice, isWordedBefore ? slice.question : run.request.topic, findings)
  }
  const kept = slices.map((slice) => left(slice, exposed.includes(slice)))
  for (const slice of kept) await saveSlice(transaction, id, slice)
  // A run that waits may have been started from this one's slices.
  for (const other of runs.filter((one) => !one.outcome && one.id !== id)) {
    for (const slice of await listSlices(transaction, other.id)) {
      const isCopy = exposed.some(({ question }) => question === slice.question)
      if (isCopy || !passagesOf(slice).every(isKept))
        await saveSlice(transaction, other.id, left(slice, isCopy))
    }
  }
  await deleteSearches(transaction, id)
  await deleteAgentWork(transaction, threadId)

  const found = kept.flatMap(({ findings }) => findings).length
  const outcome =
    posted.type === 'stopped' ? { ...posted, findings: Math.min(posted.findings, found) } : posted
  return { ...given, outcome, card: given.card?.runId === id ? outcome : given.card }
}

/** A stored document goes with the last of its passages. */
async function keepPassages(
  transaction: Db,
  threadId: string,
  isKept: (id: string) => boolean,
): Promise<void> {
  const all = await listPassages(transaction, threadId)
  const others = all.map(({ id }) => id).filter((id) => !isKept(id))
  await deletePassages(transaction, threadId, others)
  const sources = all.filter(({ id }) => isKept(id)).flatMap(sourcesOf)
  await deleteStoredDocumentsExcept(transaction, threadId, unique(sources.map(digestOf)))
}

/** A claim that the gate removed cites nothing any more. */
function withoutRemoved(outcome: Outcome): Outcome {
  if (outcome.type !== 'report') return outcome
  const { removedClaim: text, removedReason: reason } = messages[outcome.language].channelHistory
  const removed = outcome.report.removed.map(() => ({ text, reason }))
  return { ...outcome, report: { ...outcome.report, removed } }
}

/** Any entry that is not named here goes. */
function keptOf(checkpoint: Checkpoint, outcome: Outcome): Checkpoint {
  const { historyRead, narrowings, skills, writings } = checkpoint
  const grid = isWritten(outcome) ? gridLeftBy(checkpoint) : undefined
  return { historyRead, narrowings, skills, writings, grid }
}

/** The passage of every citation, whether of a line, a calculation's input or a chart's point. */
function citedIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  const own = 'passage' in value && typeof value.passage === 'string' ? [value.passage] : []
  return [...own, ...Object.values(value).flatMap(citedIn)]
}

function passagesOf({ steps, findings }: Slice): string[] {
  return [
    ...steps.flatMap(({ passageIds }) => passageIds),
    ...findings.flatMap(({ cites }) => cites),
  ]
}

/** Follow-ups are written from findings, so the report's own lines replace those that they came from. */
function postedOf(findings: Finding[], outcome: Outcome): Finding[] {
  const own = new Set(findings.flatMap(({ cites }) => cites))
  const all = findings.flatMap(({ fills = [] }) => fills)
  const lines = outcome.type === 'report' ? linesOf(outcome.report) : []
  const posted = lines.map(({ text, ...line }): Finding => {
    const cites = unique(citedIn(line))
    // The cells of a posted table are needed to show it again. One with an amount shows only that.
    const fills = all
      .map((fill) => ({
        ...fill,
        text: text.includes(fill.text) ? fill.text : '',
        cites: fill.cites.filter((id) => cites.includes(id)),
      }))
      .filter((fill) => fill.cites.length > 0 && (fill.amount || fill.text))
    return { text, cites, ...(fills.length > 0 && { fills }) }
  })
  return mergeFindings(posted.filter(({ cites }) => cites.some((id) => own.has(id))))
}

function emptied(slice: Slice, question: string, findings: Finding[]): Slice {
  const transcript = findings.map(({ text }) => ({ type: 'recorded', text }) as const)
  return { ...slice, question, findings, transcript, steps: [], gaps: [], ambiguity: null }
}
