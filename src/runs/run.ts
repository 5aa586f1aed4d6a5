import type { Db } from '../db/schema.ts'
import { addToNotebook, type Notebook, type StoredRun, writerFor } from '../db/tables/runs.ts'
import { listSlices, type Slice, saveSlice } from '../db/tables/slices.ts'
import type { Thread } from '../db/tables/threads.ts'
import { listTurns, type Turn } from '../db/tables/turns.ts'
import type { Grounds } from '../evidence/checks.ts'
import type { Finding } from '../evidence/finding.ts'
import { askerWords } from '../evidence/request.ts'
import type { Search } from '../sources/search.ts'
import { type Progress, progressOf, type Stage } from './progress.ts'
import { openReading, type Reading } from './reading.ts'

/** One attempt at a run, as the runner hands it over. */
export interface Attempt {
  thread: Thread
  stored: StoredRun
  signal: AbortSignal
  onProgress(progress: Progress): void
}

/** A run's state: loaded when an attempt starts, and stored at every change. */
export interface Run extends Readonly<StoredRun> {
  thread: Thread
  turns: Turn[]
  reading: Reading
  grounds: Grounds
  slices: readonly Slice[]
  findings(): Finding[]
  /** Both of these change the run at once, before they are stored, so the policy sees it. */
  saveSlice(slice: Slice): Promise<void>
  note(entries: Notebook): Promise<void>
  enter(stage: Stage): void
}

const PASSAGES_PER_QUERY = 12

export async function openRun(db: Db, search: Search, attempt: Attempt): Promise<Run> {
  const { thread, stored, signal } = attempt
  const { id, request, notebook } = stored
  const { language } = request
  const write = writerFor(db, stored)
  const slices = await listSlices(db, id)
  const reading = await openReading(db, write, stored, (text) =>
    search({ text, language, limit: PASSAGES_PER_QUERY, mayUseLibrary: !thread.isShared, signal }),
  )
  const grounds = { language, passages: reading.passages, askerWords: askerWords(request) }
  const enter = (stage: Stage): void =>
    attempt.onProgress(progressOf(stage, slices, reading.sourceCount(), grounds))

  return {
    ...stored,
    thread,
    turns: await listTurns(db, id),
    reading,
    grounds,
    slices,
    enter,
    findings: () => slices.flatMap((slice) => slice.findings),
    saveSlice(slice) {
      slices[slice.number - 1] = slice
      enter('researching')
      return write((transaction) => saveSlice(transaction, id, slice))
    },
    note(entries) {
      Object.assign(notebook, entries)
      return write((transaction) => addToNotebook(transaction, id, entries))
    },
  }
}
