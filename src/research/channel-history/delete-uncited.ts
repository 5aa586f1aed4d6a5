import type { Db } from '../../db/schema.ts'
import { deleteAgentWork } from '../../db/tables/memory.ts'
import { deletePassages, listPassages } from '../../db/tables/passages.ts'
import {
  type Checkpoint,
  findRun,
  listRunsOf,
  replaceCheckpoint,
  type StoredRun,
} from '../../db/tables/runs.ts'
import { deleteSearches } from '../../db/tables/searches.ts'
import { listSlices, type Slice, saveSlice } from '../../db/tables/slices.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { isFromChannel } from '../../report/channel-history.ts'
import { linesOf } from '../../report/draft.ts'
import { type Finding, mergeFindings } from '../../report/finding.ts'
import { isWritten, type Outcome } from '../../report/report.ts'
import { sourcesOf } from '../../report/source.ts'
import { gridLeftBy } from '../history.ts'
import type { Performed } from '../perform.ts'

// Whatever a model wrote after it was shown the history may repeat a message. So nothing is searched
// for words: what was posted stays, with the messages that it cites, and the run's working is deleted.

interface Passages {
  /** The ids of all the thread's passages from its channel's history. */
  history: Set<string>
  cited: Set<string>
}

/** For the transaction that ends a run, before its outcome is stored. Returns what may be stored. */
export async function deleteUncited(
  transaction: Db,
  { id, threadId, request }: StoredRun,
  given: Performed,
): Promise<Performed> {
  // An attempt that gives up has loaded nothing, so the database is asked.
  const { checkpoint } = (await findRun(transaction, id)) ?? {}
  if (!checkpoint?.historyRead) return given
  const outcome = withoutRemoved(given.outcome)
  await replaceCheckpoint(transaction, id, keptOf(checkpoint, outcome))

  const runs = await listRunsOf(transaction, threadId)
  const history = (await listPassages(transaction, threadId))
    .filter((one) => sourcesOf(one).some((source) => isFromChannel({ source })))
    .map((passage) => passage.id)
  const cited = new Set(citedIn([outcome, runs.map((run) => run.outcome)]))
  // The first is only a title. Documents' ids go by their first passages, so it keeps them as they are.
  const uncited = history.slice(1).filter((one) => !cited.has(one))
  await deletePassages(transaction, threadId, uncited)

  const passages = { history: new Set(history), cited }
  // A run that waits may have been started from this one's slices.
  for (const run of runs.filter((one) => !one.outcome)) {
    const slices = await listSlices(transaction, run.id)
    if (run.id !== id && !slices.some((slice) => restsOnHistory(slice, passages))) continue
    // The supervisor may have worded each later slice from what this one found.
    const first = slices.findIndex(
      (slice) => restsOnHistory(slice, passages) || slice.steps.some(({ isPrivate }) => isPrivate),
    )
    for (const [index, slice] of slices.entries()) {
      const question = first >= 0 && index > first ? request.topic : slice.question
      await saveSlice(transaction, run.id, { ...emptied(slice, passages, outcome), question })
    }
  }
  await deleteSearches(transaction, id)
  await deleteAgentWork(transaction, threadId)
  return { ...given, outcome, card: given.card?.runId === id ? outcome : given.card }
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

function restsOnHistory({ steps, findings }: Slice, { history }: Passages): boolean {
  const ids = [
    ...steps.flatMap(({ passageIds }) => passageIds),
    ...findings.flatMap(({ cites }) => cites),
  ]
  return ids.some((id) => history.has(id))
}

/** Follow-ups are written from findings, so the report's own lines replace those from the history. */
function emptied(slice: Slice, { history, cited }: Passages, outcome: Outcome): Slice {
  const own = slice.findings.flatMap(({ cites }) => cites).filter((id) => history.has(id))
  const posted = (outcome.type === 'report' ? linesOf(outcome.report) : [])
    .map((line): Finding => ({ text: line.text, cites: unique(citedIn(line)) }))
    .filter(({ cites }) => cites.some((id) => own.includes(id)))
  // One that fills a cell of a posted table is needed to show that table again.
  const kept = slice.findings.filter(({ cites, fills }) =>
    cites.every((id) => !history.has(id) || (fills && cited.has(id))),
  )
  const findings = mergeFindings([...posted, ...kept])
  const transcript = findings.map(({ text }) => ({ type: 'recorded', text }) as const)
  return { ...slice, findings, transcript, steps: [], gaps: [], ambiguity: null }
}
