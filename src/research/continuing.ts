import { copyAttachments } from '../db/tables/attachments.ts'
import { copyMessages } from '../db/tables/messages.ts'
import { listPassages } from '../db/tables/passages.ts'
import { listEndedRuns } from '../db/tables/runs.ts'
import { addPrivateSources, findThread } from '../db/tables/threads.ts'
import { messages } from '../i18n/messages.ts'
import { persistently } from '../lib/waiting.ts'
import { linesOf } from '../report/draft.ts'
import type { Outcome } from '../report/report.ts'
import type { Asked } from '../report/request.ts'
import type { EvidenceGroup, Passage } from '../report/source.ts'
import { gather } from './evidence-groups.ts'
import { askedIn } from './history.ts'
import type { Loading } from './kind.ts'
import type { Run } from './run.ts'

// A new direct message always gets a thread and a run of its own, so its answer is under it and
// no turn moves between threads. To decide whether it is a follow-up, the supervisor is shown only
// what the person asked before. What was answered, and what that rests on, comes once it says so.

/** The conversation that a request may carry on. */
export interface Previous {
  asked: Asked[]
  /** Brings its limits on sources, its private sources, its files and its last answer into this run. */
  carryOn(): Promise<void>
}

const MAX_LINES_CARRIED = 12

export async function loadPrevious(
  run: Run,
  { db, write, privacy, signal, kindOf }: Loading,
): Promise<Previous | undefined> {
  const id = run.request.mayContinue
  if (!id) return undefined
  const runs = await listEndedRuns(db, id)
  // Read after its runs, so that it records all that those rest on.
  const thread = await findThread(db, { id })
  if (!thread || (await persistently(signal, () => privacy.barOn(thread.channel, thread, signal))))
    return undefined
  const asked = askedIn(runs, kindOf)
  // A draft, or a topic that no person wrote, would need all that guards it in its own thread.
  const isGuarded = runs.some(
    ({ request }) => request.submission || request.eventId || kindOf(request).topicFrom === 'model',
  )
  if (asked.length === 0 || isGuarded) return undefined

  let isCarried = false
  const carryOn = async (): Promise<void> => {
    if (isCarried) return
    isCarried = true
    await run.note({ continues: asked })
    await addPrivateSources(db, run.threadId, thread)
    await write(async (transaction) => {
      await copyAttachments(transaction, id, run.threadId)
      await copyMessages(transaction, id, run.threadId)
    })
    await run.messages.load()
    const last = runs.findLast(({ outcome }) => outcome?.type === 'report')?.outcome
    const groups = last ? groupsIn(last, await listPassages(db, id)) : []
    if (groups.length > 0)
      await gather(run, messages[run.request.language].report.lastAnswer, groups)
  }
  // An earlier attempt may have ended halfway through.
  if (run.checkpoint.continues && run.slices.length === 0) await carryOn()
  isCarried = run.checkpoint.continues !== undefined
  return { asked, carryOn }
}

function groupsIn(outcome: Outcome, passages: Passage[]): EvidenceGroup[] {
  const lines = outcome.type === 'report' ? linesOf(outcome.report) : []
  const groups = lines.map(({ text, citations }) => ({
    label: text,
    excerpts: passages
      .filter(({ id }) => citations.some(({ passage }) => passage === id))
      .map(({ id: _id, readAt: _readAt, ...excerpt }) => excerpt),
  }))
  return groups.filter(({ excerpts }) => excerpts.length > 0).slice(0, MAX_LINES_CARRIED)
}
