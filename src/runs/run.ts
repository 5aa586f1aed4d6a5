import type { ThreadMemory } from '../agents/contract.ts'
import type { Db } from '../db/schema.ts'
import { listNotes } from '../db/tables/notes.ts'
import { addToNotebook, type Notebook, type StoredRun, writerFor } from '../db/tables/runs.ts'
import { listSlices, type Slice, saveSlice } from '../db/tables/slices.ts'
import type { Thread } from '../db/tables/threads.ts'
import { isFromPerson, listTurnsOf, type Turn } from '../db/tables/turns.ts'
import type { Grounds } from '../evidence/checks.ts'
import type { Finding } from '../evidence/finding.ts'
import { isWebAddress } from '../evidence/links.ts'
import type { Notice } from '../evidence/notice.ts'
import { askerWords } from '../evidence/request.ts'
import type { Exhibit, Passage } from '../evidence/source.ts'
import type { SearchResult, Sources } from '../sources/search.ts'
import type { Limits } from './depths.ts'
import { type History, loadHistory } from './history.ts'
import { type Progress, progressOf, type Stage } from './progress.ts'
import { openReading, type Reading } from './reading.ts'
import type { Dossier, Reader, Watched } from './watched.ts'

/** What people do while a run is live. */
export interface Audience {
  /** The replies that have arrived since it was made. */
  heard(): Turn[]
  /** Aborted when someone stops the run. */
  stop: AbortSignal
  /** Aborted when someone stops that worker. */
  stopOf(slice: number): AbortSignal
}

/** One attempt at a run, as the runner hands it over. */
export interface Attempt {
  thread: Thread
  stored: StoredRun
  /** Aborted when this attempt must end, with no outcome. */
  signal: AbortSignal
  audience: Audience
  onProgress(progress: Progress): void
  /** Adds a post to the thread, as part of a transaction. */
  announce(transaction: Db, notice: Notice): Promise<void>
}

/** The commands that a supervisor may propose. */
export interface Commands {
  /** A line for each. */
  described: string
  isCommand(text: string): boolean
}

/** What every run is opened with. */
export interface Facilities {
  db: Db
  search: Sources['search']
  watched: Watched
  memory: ThreadMemory
  commands: Commands
  workerTimeoutMs: number
}

/** A run's state: loaded when an attempt starts, and stored at every change. */
export interface Run extends Readonly<StoredRun>, Pick<Facilities, 'commands' | 'workerTimeoutMs'> {
  thread: Thread
  limits: Limits
  /** What woke it, after what was said around Riset since the last run. */
  turns: Turn[]
  audience: Audience
  history: History
  /** The channel's notes, and the thread's working memory. */
  notes: string[]
  summary: string | undefined
  /** How the origins that the channel watches stand now. */
  state: Exhibit[]
  activity(days: number): Promise<Exhibit[]>
  dossier(eventId: string): Promise<Dossier | undefined>
  reading: Reading
  grounds: Grounds
  slices: readonly Slice[]
  findings(): Finding[]
  /** Both of these change the run at once, before they are stored, so the policy sees it. */
  saveSlice(slice: Slice): Promise<void>
  note(entries: Notebook, notice?: Notice): Promise<void>
  enter(stage: Stage): void
}

const PASSAGES_PER_QUERY = 12

export async function openRun(
  facilities: Facilities,
  attempt: Attempt,
  limits: Limits,
): Promise<Run> {
  const { db, watched, memory, commands, workerTimeoutMs } = facilities
  const { thread, stored, signal, audience } = attempt
  const { id, request, notebook } = stored
  const write = writerFor(db, stored)
  const turns = await listTurnsOf(db, id)
  const reader = { thread, language: request.language, signal }
  const reading = await openReading(db, write, stored, (text, only) =>
    find(facilities, reader, text, only),
  )
  // A channel can be shared after the library was read in it.
  const mayShow = ({ source }: Passage): boolean =>
    !thread.isShared || isWebAddress(source.location)
  const showable = <Holder extends { findings: Finding[] }>(holder: Holder): Holder => ({
    ...holder,
    findings: holder.findings.filter(({ cites }) => reading.lookUp(cites).every(mayShow)),
  })
  const slices = (await listSlices(db, id)).map(showable)
  const grounds: Grounds = {
    get passages() {
      return thread.isShared
        ? new Map([...reading.passages].filter(([, one]) => mayShow(one)))
        : reading.passages
    },
    get language() {
      return notebook.commission?.language ?? request.language
    },
    get askerWords() {
      const people = [...turns, ...audience.heard()].filter(isFromPerson)
      return [...askerWords(request), ...people.map(({ text }) => text)]
    },
  }
  const enter = (stage: Stage): void =>
    attempt.onProgress(progressOf(stage, slices, reading.sourceCount(), grounds))

  return {
    ...stored,
    thread,
    limits,
    turns,
    audience,
    reading,
    grounds,
    slices,
    commands,
    workerTimeoutMs,
    history: showable(await loadHistory(db, thread.id)),
    notes: await listNotes(db, thread.channel),
    summary: await memory.summaryOf(thread),
    state: await watched.state(reader),
    activity: (days) => watched.activity(reader, days),
    dossier: (eventId) => watched.dossier(reader, eventId),
    enter,
    findings: () => slices.flatMap((slice) => slice.findings),
    saveSlice(slice) {
      slices[slice.number - 1] = slice
      enter('researching')
      return write((transaction) => saveSlice(transaction, id, slice))
    },
    note(entries, notice) {
      Object.assign(notebook, entries)
      return write(async (transaction) => {
        await addToNotebook(transaction, id, entries)
        if (notice) await attempt.announce(transaction, notice)
      })
    },
  }
}

/** A query that names a file of the thread's repository is answered from there, and goes no further. */
async function find(
  { search, watched }: Facilities,
  reader: Reader,
  text: string,
  only: string[] | undefined,
): Promise<SearchResult> {
  const excerpts = only ? [] : await watched.files(reader, text)
  if (excerpts.length > 0) return { excerpts, places: [], skipped: [] }
  const { thread, language, signal } = reader
  const mayUseLibrary = !thread.isShared
  return search({ text, only, language, signal, mayUseLibrary, limit: PASSAGES_PER_QUERY })
}
