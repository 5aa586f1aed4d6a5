import { copyAttachments } from '../db/tables/attachments.ts'
import { copyMessages } from '../db/tables/messages.ts'
import { listPassages } from '../db/tables/passages.ts'
import { listRunsOf } from '../db/tables/runs.ts'
import { listSlices } from '../db/tables/slices.ts'
import { copyStoredDocuments } from '../db/tables/stored-documents.ts'
import { addPrivateSources, findThread, type Thread } from '../db/tables/threads.ts'
import { isForRiset, isFromPerson, listWaitingTurns } from '../db/tables/turns.ts'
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
  /** Brings its limits on sources, its private sources, its documents and its last answer into this run. */
  carryOn(): Promise<void>
}

const MAX_LINES_CARRIED = 12
/** With no model no thread is ever decided, and the chain would grow with each message. */
const MAX_UNDECIDED = 8

interface Earlier {
  /** The thread, and then those that it may yet turn out to carry on. */
  threads: Thread[]
  asked: Asked[]
  /** Their last report, if they have one yet. */
  last: { threadId: string; outcome: Outcome } | undefined
}

export async function loadPrevious(run: Run, loading: Loading): Promise<Previous | undefined> {
  const { db, write } = loading
  const id = run.request.mayContinue
  const earlier = id && (await readEarlier(id, loading))
  if (!earlier) return undefined

  let isCarried = false
  const carryOn = async (): Promise<void> => {
    if (isCarried) return
    isCarried = true
    // A run that was still going may have been limited, or have answered, since.
    const { threads, asked, last } = (await readEarlier(id, loading)) ?? earlier
    await run.note({ continues: asked })
    for (const thread of threads) {
      await addPrivateSources(db, run.threadId, thread)
      await write(async (transaction) => {
        await copyAttachments(transaction, thread.id, run.threadId)
        await copyMessages(transaction, thread.id, run.threadId)
        await copyStoredDocuments(transaction, thread.id, run.threadId)
      })
    }
    await run.messages.load()
    const groups = last ? groupsIn(last.outcome, await listPassages(db, last.threadId)) : []
    if (groups.length > 0)
      await gather(run, messages[run.request.language].report.lastAnswer, groups)
  }
  // An earlier attempt may have ended halfway through.
  if (run.checkpoint.continues && run.slices.length === 0) await carryOn()
  isCarried = run.checkpoint.continues !== undefined
  return { asked: earlier.asked, carryOn }
}

/** Undefined if the thread may not be carried on. */
async function readEarlier(id: string, loading: Loading, depth = 0): Promise<Earlier | undefined> {
  const { db, privacy, signal, kindOf } = loading
  // Before its runs, so that a reply that one takes meanwhile is not missed.
  const waiting = (await listWaitingTurns(db, id)).filter(
    (one) => isForRiset(one) && isFromPerson(one),
  )
  const undecided = depth < MAX_UNDECIDED ? await readUndecided(id, loading, depth) : undefined
  const runs = await listRunsOf(db, id)
  // Read after its runs, so that it records all that those rest on.
  const thread = await findThread(db, { id })
  if (!thread || (await persistently(signal, () => privacy.barOn(thread.channel, thread, signal))))
    return undefined
  // A draft, or a topic that no person wrote, would need all that guards it in its own thread.
  const isGuarded = runs.some(
    ({ request }) => request.submission || request.eventId || kindOf(request).topicFrom === 'model',
  )
  const asked = askedIn(runs, kindOf)
  const latest = asked.pop()
  if (!latest || isGuarded) return undefined
  const replies = [...latest.replies, ...waiting.map(({ text }) => text)]
  const report = runs.findLast(({ outcome }) => outcome?.type === 'report')?.outcome
  const hasCarriedOn = runs.some(({ checkpoint }) => checkpoint.continues)
  const inherited = hasCarriedOn ? [] : (undecided?.asked ?? [])
  return {
    threads: [thread, ...(undecided?.threads ?? [])],
    asked: [...inherited, ...asked, { ...latest, replies }],
    last: report ? { threadId: id, outcome: report } : undecided?.last,
  }
}

/**
 * What a thread may carry on, until its supervisor has delegated and so said whether it does. It is
 * taken to, since a limit on sources that is dropped cannot be taken back.
 */
async function readUndecided(
  id: string,
  loading: Loading,
  depth: number,
): Promise<Earlier | undefined> {
  const runs = await listRunsOf(loading.db, id)
  const mayContinue = runs[0]?.request.mayContinue
  if (!mayContinue) return undefined
  for (const run of runs) if ((await listSlices(loading.db, run.id)).length > 0) return undefined
  return readEarlier(mayContinue, loading, depth + 1)
}

function groupsIn(outcome: Outcome, passages: Passage[]): EvidenceGroup[] {
  const lines = outcome.type === 'report' ? linesOf(outcome.report) : []
  const groups = lines.map(({ text, citations }) => ({
    label: text,
    excerpts: passages
      .filter(
        ({ id, isOutdated }) => !isOutdated && citations.some(({ passage }) => passage === id),
      )
      .map(({ id: _id, readAt: _readAt, ...excerpt }) => excerpt),
  }))
  return groups.filter(({ excerpts }) => excerpts.length > 0).slice(0, MAX_LINES_CARRIED)
}
