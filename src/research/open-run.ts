import { listNotes } from '../db/tables/notes.ts'
import { addToCheckpoint, writerFor } from '../db/tables/runs.ts'
import { listSlices, saveSlice } from '../db/tables/slices.ts'
import { isFromPerson, listTurnsOf } from '../db/tables/turns.ts'
import type { VerifyContext } from '../report/checks.ts'
import type { Finding } from '../report/finding.ts'
import { askerWords } from '../report/request.ts'
import { type Passage, sourcesOf } from '../report/source.ts'
import type { ThreadMemory } from './agents/contract.ts'
import type { Limits } from './depths.ts'
import { loadHistory } from './history.ts'
import { progressOf, type Stage } from './progress.ts'
import type { Attempt, Commands, Run, ThreadContext } from './run.ts'
import { openSourceAccess, type SourceDependencies } from './source-access.ts'
import type { BudgetConfig, Fees } from './spend/run-budget.ts'
import { type Spending, sharesIn } from './spend/shares.ts'

/** What every run is opened with. */
export interface Dependencies extends SourceDependencies {
  memory: ThreadMemory
  budgetConfig: BudgetConfig
  commands: Commands
  workerTimeoutMs: number
}

/** Loads a run's state for one attempt. */
export async function openRun(
  dependencies: Dependencies,
  attempt: Attempt,
  limits: Limits,
  { fees, spending }: { fees: Fees; spending: Spending },
): Promise<Run> {
  const { db, workerTimeoutMs } = dependencies
  const { thread, stored, runInbox } = attempt
  const { id, checkpoint } = stored
  const write = writerFor(db, stored)
  const turns = await listTurnsOf(db, id)
  const slices = await listSlices(db, id)
  const note: Run['note'] = (entries, notice) => {
    Object.assign(checkpoint, entries)
    return write(async (transaction) => {
      // As they stand by now, since two notes may get their turns in either order.
      const latest = Object.entries(checkpoint).filter(([name]) => name in entries)
      await addToCheckpoint(transaction, id, Object.fromEntries(latest))
      if (notice) await attempt.announce(transaction, notice)
    })
  }
  const context = await loadContext(dependencies, attempt)
  const parts = { context, limits, turns, write, note, fees }
  const access = await openSourceAccess(dependencies, attempt, parts)
  const { passageStore, sourcePolicy } = access
  const verifyContext = verifyContextOf({ ...stored, ...access, turns, runInbox })
  const usable = (findings: Finding[]): Finding[] =>
    findings.filter(({ cites }) =>
      passageStore.lookUp(cites).every((one) => isCitable(one, sourcePolicy)),
    )
  const enter = (stage: Stage): void =>
    attempt.onProgress(progressOf(stage, slices, passageStore.sourceCount(), verifyContext))

  return {
    ...stored,
    ...context,
    ...access,
    thread,
    limits,
    turns,
    runInbox,
    verifyContext,
    slices,
    shares: sharesIn(slices, limits.parts ?? 0, spending),
    workerTimeoutMs,
    enter,
    usable,
    findings: () => usable(slices.flatMap((slice) => slice.findings)),
    saveSlice(slice) {
      slices[slice.number - 1] = slice
      enter('researching')
      return write((transaction) => saveSlice(transaction, id, slice))
    },
    note,
  }
}

async function loadContext(
  { db, watched, memory, commands, kindOf }: Dependencies,
  { thread, stored, signal }: Attempt,
): Promise<ThreadContext> {
  const reader = { thread, language: stored.request.language, signal }
  return {
    commands,
    notes: await listNotes(db, thread.channel),
    history: await loadHistory(db, thread.id, kindOf),
    state: await watched.state(reader),
    summary: await memory.summaryOf(thread),
    activity: (days) => watched.activity(reader, days),
    openingEvent: async () =>
      thread.eventId ? ((await watched.eventEvidence(reader, thread.eventId))?.groups ?? []) : [],
  }
}

function isCitable(passage: Passage, { allows }: Run['sourcePolicy']): boolean {
  return !passage.isOutdated && sourcesOf(passage).every(allows)
}

/** Getters, since passages, the language and people's words all change during a run. */
function verifyContextOf(
  run: Pick<Run, 'passageStore' | 'sourcePolicy' | 'checkpoint' | 'request' | 'turns' | 'runInbox'>,
): VerifyContext {
  const { passageStore, sourcePolicy, checkpoint, request, turns, runInbox } = run
  return {
    get passages() {
      return new Map([...passageStore.passages].filter(([, one]) => isCitable(one, sourcePolicy)))
    },
    get language() {
      return checkpoint.writeRequest?.language ?? request.language
    },
    get period() {
      return checkpoint.historyRead
    },
    get askerWords() {
      // A draft may also have been said in the thread, and its figures must stand in sources.
      if (request.submission) return []
      const people = [...turns, ...runInbox.heard()].filter(isFromPerson)
      return [...askerWords(request), ...people.map(({ text }) => text)]
    },
  }
}
