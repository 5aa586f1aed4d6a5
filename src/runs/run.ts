import type { Db } from '../db/schema.ts'
import { addToNotebook, type Notebook, startRun } from '../db/tables/runs.ts'
import { listSlices, type Slice, saveSlice } from '../db/tables/slices.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Turn } from '../db/tables/turns.ts'
import type { Grounds } from '../evidence/checks.ts'
import type { Finding } from '../evidence/finding.ts'
import { askerWords } from '../evidence/request.ts'
import type { Search } from '../sources/search.ts'
import { type Progress, progressOf, type Stage } from './progress.ts'
import { openReading, type Reading } from './reading.ts'

/** One attempt at a run, as the runner hands it over. */
export interface Attempt {
  thread: Thread
  turn: Turn
  /** From 1. */
  number: number
  signal: AbortSignal
  onProgress(progress: Progress): void
}

/** A run's state: loaded when an attempt starts, and stored at every change. */
export interface Run extends Omit<Attempt, 'onProgress'> {
  startedAt: Date
  reading: Reading
  grounds: Grounds
  slices: readonly Slice[]
  notebook: Readonly<Notebook>
  findings(): Finding[]
  /** Both of these change the run at once, before they are stored, so the policy sees it. */
  saveSlice(slice: Slice): Promise<void>
  note(entries: Notebook): Promise<void>
  enter(stage: Stage): void
}

const PASSAGES_PER_QUERY = 12

export async function openRun(db: Db, search: Search, attempt: Attempt): Promise<Run> {
  const { thread, turn, signal } = attempt
  const { language } = turn.request
  const { notebook, startedAt } = await startRun(db, turn.id)
  const slices = await listSlices(db, turn.id)
  const reading = await openReading(db, { runId: turn.id, threadId: thread.id }, (text) =>
    search({ text, language, limit: PASSAGES_PER_QUERY, mayUseLibrary: !thread.isShared, signal }),
  )
  const grounds = { language, passages: reading.passages, askerWords: askerWords(turn.request) }
  const enter = (stage: Stage): void =>
    attempt.onProgress(progressOf(stage, slices, reading.sourceCount(), grounds))

  return {
    ...attempt,
    startedAt,
    reading,
    grounds,
    slices,
    notebook,
    enter,
    findings: () => slices.flatMap((slice) => slice.findings),
    saveSlice(slice) {
      signal.throwIfAborted()
      slices[slice.number - 1] = slice
      enter('researching')
      return saveSlice(db, turn.id, slice)
    },
    note(entries) {
      signal.throwIfAborted()
      Object.assign(notebook, entries)
      return addToNotebook(db, turn.id, entries)
    },
  }
}
