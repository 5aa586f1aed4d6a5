import type { Db } from '../db/schema.ts'
import { listNotes } from '../db/tables/notes.ts'
import { addToNotebook, type OwnerWrite, writerFor } from '../db/tables/runs.ts'
import { listSlices, saveSlice } from '../db/tables/slices.ts'
import { isForRiset, isFromPerson, listTurnsOf } from '../db/tables/turns.ts'
import { unique } from '../lib/text.ts'
import { persistently } from '../lib/waiting.ts'
import { scopeOfNotes } from '../report/banned-sites.ts'
import type { VerifyContext } from '../report/checks.ts'
import type { Finding } from '../report/finding.ts'
import { asksForGist, pointsAtGiven } from '../report/given.ts'
import { phrasesIn } from '../report/phrases.ts'
import { type Bar, isPrivateText, type Privacy } from '../report/privacy.ts'
import { askerWords } from '../report/request.ts'
import type { Scope } from '../report/scope.ts'
import type { ThreadMemory } from './agents/contract.ts'
import type { Attachments, Given } from './attachments.ts'
import { outlinesOf } from './brief.ts'
import { isPrivate, type Sources } from './connector.ts'
import type { Limits } from './depths.ts'
import { createFind } from './find.ts'
import { loadHistory } from './history.ts'
import type { KindOf } from './kind.ts'
import { openPassageStore } from './passage-store.ts'
import { progressOf, type Stage } from './progress.ts'
import type { Attempt, Commands, Run } from './run.ts'
import { createScreen } from './screen.ts'
import { sourcePolicyOf } from './source-policy.ts'
import type { BudgetConfig, Fees } from './spend/run-budget.ts'
import { submittedOf } from './submissions.ts'
import type { Watched } from './watched.ts'

/** What every run is opened with. */
export interface Dependencies {
  db: Db
  sources: Sources
  attachments: Attachments
  watched: Watched
  privacy: Privacy
  memory: ThreadMemory
  budgetConfig: BudgetConfig
  commands: Commands
  kindOf: KindOf
  workerTimeoutMs: number
}

type Loaded = Pick<
  Run,
  | 'history'
  | 'notes'
  | 'summary'
  | 'screen'
  | 'given'
  | 'submitted'
  | 'sourcePolicy'
  | 'passageStore'
  | 'state'
  | 'activity'
  | 'openingEvent'
>

type Parts = Pick<Run, 'limits' | 'turns' | 'note'> & { write: OwnerWrite; fees: Fees }

const NONE_GIVEN: Given = { read: [], skipped: [] }

/** Loads a run's state for one attempt. */
export async function openRun(
  dependencies: Dependencies,
  attempt: Attempt,
  limits: Limits,
  fees: Fees,
): Promise<Run> {
  const { db, sources, attachments, commands, workerTimeoutMs } = dependencies
  const { thread, stored, runInbox } = attempt
  const { id, notebook } = stored
  const write = writerFor(db, stored)
  const turns = await listTurnsOf(db, id)
  const slices = await listSlices(db, id)
  const note: Run['note'] = (entries, notice) => {
    Object.assign(notebook, entries)
    return write(async (transaction) => {
      await addToNotebook(transaction, id, entries)
      if (notice) await attempt.announce(transaction, notice)
    })
  }
  const loaded = await load(dependencies, attempt, { limits, turns, write, note, fees })
  const { passageStore, sourcePolicy } = loaded
  const verifyContext = verifyContextOf({ ...stored, ...loaded, turns, runInbox })
  const usable = (findings: Finding[]): Finding[] =>
    findings.filter(({ cites }) =>
      passageStore.lookUp(cites).every(({ source }) => sourcePolicy.allows(source)),
    )
  const enter = (stage: Stage): void =>
    attempt.onProgress(progressOf(stage, slices, passageStore.sourceCount(), verifyContext))

  return {
    ...stored,
    ...loaded,
    thread,
    limits,
    turns,
    runInbox,
    verifyContext,
    slices,
    commands,
    workerTimeoutMs,
    enter,
    expectSearch() {
      for (const connector of sources.connectors) connector.warmUp?.()
    },
    usable,
    isLocal: ({ name }) =>
      [...sources.connectors, ...sources.tools].some(
        ({ id, isLocal, places = [id] }) => isLocal && places.includes(name),
      ),
    tools: sources.tools,
    takesFiles: attachments.takesFiles,
    findings: () => usable(slices.flatMap((slice) => slice.findings)),
    saveSlice(slice) {
      slices[slice.number - 1] = slice
      enter('researching')
      return write((transaction) => saveSlice(transaction, id, slice))
    },
    note,
  }
}

async function load(dependencies: Dependencies, attempt: Attempt, parts: Parts): Promise<Loaded> {
  const { db, sources, watched, memory } = dependencies
  const { thread, stored, signal, runInbox } = attempt
  const { request } = stored
  const reader = { thread, language: request.language, signal }
  const notes = await listNotes(db, thread.channel)
  const history = await loadHistory(db, thread.id, dependencies.kindOf)
  const channelScope = scopeOfNotes(notes)
  const known = { channelScope, history }
  const { given, submitted, readGiven } = await openGiven(dependencies, attempt, parts, known)
  const sourcePolicy = sourcePolicyOf({
    bars: await barsOn(dependencies, attempt, parts),
    thread,
    sources,
    channelScope,
    request,
    asked: history.asked,
    kindOf: dependencies.kindOf,
    heard: () => runInbox.heard().map(({ text }) => text),
    given,
    takesFiles: dependencies.attachments.takesFiles,
    narrowings: () => stored.notebook.narrowings ?? [],
    store: (narrowings) => parts.note({ narrowings }),
  })
  const state = await watched.state(reader)
  const summary = await memory.summaryOf(thread)
  const outlines = outlinesOf(given).flatMap(({ source, text }) =>
    isPrivateText(source) ? [source.title, text] : [],
  )
  if (outlines.length > 0) {
    await parts.note({ outlines: unique([...(stored.notebook.outlines ?? []), ...outlines]) })
  }
  const standing = state.flatMap(({ excerpts }) => excerpts.map(({ text }) => text))
  const screen = createScreen({
    db,
    threadId: thread.id,
    request,
    briefed: [...notes, ...standing, summary ?? ''],
    drafts: submitted.texts,
    kindOf: dependencies.kindOf,
  })
  const find = createFind({
    connectors: sources.connectors,
    fees: parts.fees,
    signal,
    thread,
    request,
    sourcePolicy,
    screen,
    submitted,
    given: readGiven,
  })
  // A narrowing, like a reply, changes what a query finds.
  const replies = (): number => runInbox.heard().length + (stored.notebook.narrowings?.length ?? 0)
  return {
    history,
    notes,
    summary,
    screen,
    given,
    submitted,
    sourcePolicy,
    state,
    passageStore: await openPassageStore(db, parts.write, stored, { find, replies }),
    activity: (days) => watched.activity(reader, days),
    openingEvent: async () =>
      thread.eventId ? ((await watched.eventEvidence(reader, thread.eventId))?.groups ?? []) : [],
  }
}

/** To read in doubt could cost the thread all its answers. Only the run's end cuts the wait short. */
async function barsOn(
  { sources, privacy }: Dependencies,
  { thread, signal }: Attempt,
  { limits }: Parts,
): Promise<Map<string, Bar>> {
  const ids = [...sources.connectors, ...sources.tools].filter(isPrivate).map(({ id }) => id)
  const each = ids.map((id) => ({ connectorIds: [id] }))
  const allBarred = ids.map((): Bar => 'not-allowed')
  const bars =
    limits.rounds.length > 0
      ? await persistently(signal, () => privacy.barsOn(thread.channel, each, signal)).catch(
          () => allBarred,
        )
      : allBarred
  return new Map(ids.flatMap((id, n) => (bars[n] ? [[id, bars[n]]] : [])))
}

/** Reads the thread's links and files, and keeps a draft that is being checked apart from them. */
async function openGiven(
  { attachments, kindOf }: Dependencies,
  { thread, stored: { request }, signal, runInbox }: Attempt,
  { limits, turns, write }: Parts,
  { channelScope, history }: Pick<Run, 'history'> & { channelScope: Scope },
): Promise<Pick<Run, 'given' | 'submitted'> & { readGiven(): Promise<Given> }> {
  const isSummary = asksForGist(request.topic) && pointsAtGiven(request.topic)
  const isOnFile = phrasesIn(request.topic).some(
    (one) => one.meaning === 'only-given' && one.namesFile,
  )
  const focus = isSummary || isOnFile ? turns.filter(isForRiset).map(({ id }) => id) : []
  const readAll = attachments.open({ write, signal, channelScope, focus, threadId: thread.id })
  const unlessStopped = (error: unknown): Given => {
    if (runInbox.stop.aborted) return NONE_GIVEN
    throw error
  }
  const all = limits.rounds.length > 0 ? await readAll().catch(unlessStopped) : NONE_GIVEN
  const submitted = submittedOf(history.submissions, request, all, kindOf(request))
  const readGiven = (): Promise<Given> => readAll().then(submitted.without)
  return { given: submitted.without(all), submitted, readGiven }
}

/** Getters, since passages, the language and people's words all change during a run. */
function verifyContextOf(
  run: Pick<Run, 'passageStore' | 'sourcePolicy' | 'notebook' | 'request' | 'turns' | 'runInbox'>,
): VerifyContext {
  const { passageStore, sourcePolicy, notebook, request, turns, runInbox } = run
  return {
    get passages() {
      return new Map(
        [...passageStore.passages].filter(([, { source }]) => sourcePolicy.allows(source)),
      )
    },
    get language() {
      return notebook.commission?.language ?? request.language
    },
    get askerWords() {
      // A draft may also have been said in the thread, and its figures must stand in sources.
      if (request.submission) return []
      const people = [...turns, ...runInbox.heard()].filter(isFromPerson)
      return [...askerWords(request), ...people.map(({ text }) => text)]
    },
  }
}
