import type { Db } from '../db/schema.ts'
import type { OwnerWrite } from '../db/tables/runs.ts'
import { MCP_CHANNEL } from '../db/tables/threads.ts'
import { isForRiset } from '../db/tables/turns.ts'
import { messages } from '../i18n/messages.ts'
import { persistently } from '../lib/waiting.ts'
import { scopeOfNotes } from '../report/banned-sites.ts'
import { asksForGist, pointsAtAttachment } from '../report/given.ts'
import { phrasesIn } from '../report/phrases.ts'
import type { Bar, Privacy } from '../report/privacy.ts'
import type { Scope } from '../report/scope.ts'
import type { Attachments, AttachmentsWanted, LoadedAttachments } from './attachments.ts'
import { type ChannelReader, openChannelHistory } from './channel-history/channel-history.ts'
import { isPrivate, type Sources } from './connector.ts'
import { openDocumentStore } from './document-store.ts'
import { openDocuments } from './documents.ts'
import { createFinder } from './find.ts'
import type { KindOf } from './kind.ts'
import { openMessages, showableOf } from './messages.ts'
import { openPassageStore } from './passage-store.ts'
import type { Attempt, Run, SourceAccess, ThreadContext } from './run.ts'
import { createScreen } from './screen.ts'
import { sourcePolicyOf } from './source-policy.ts'
import type { Fees } from './spend/run-budget.ts'
import { submittedOf } from './submissions.ts'
import { readLink, type Watched } from './watched.ts'

export interface SourceDependencies {
  db: Db
  sources: Sources
  attachments: Attachments
  /** Undefined where there are no channels. */
  channelReader?: ChannelReader
  privacy: Privacy
  watched: Watched
  kindOf: KindOf
}

interface Parts extends Pick<Run, 'limits' | 'turns' | 'note'> {
  context: ThreadContext
  write: OwnerWrite
  fees: Fees
}

const NO_ATTACHMENTS: LoadedAttachments = { read: [], skipped: [] }

/** Settles where one attempt may look and what it may send there, and opens its store of passages. */
export async function openSourceAccess(
  dependencies: SourceDependencies,
  attempt: Attempt,
  parts: Parts,
): Promise<SourceAccess & Pick<Run, 'passageStore'>> {
  const { db, sources, attachments } = dependencies
  const { thread, stored, signal, runInbox } = attempt
  const { request } = stored
  const { notes, history, state, summary } = parts.context
  const channelScope = scopeOfNotes(notes)
  const takesFiles = attachments.takesFiles && thread.channel !== MCP_CHANNEL
  const known = { channelScope, history }
  const { attached, submitted, loadAttachments } = await openAttachments(
    dependencies,
    attempt,
    parts,
    known,
  )
  const threadMessages = await openMessages(db, stored, submitted)
  const sourcePolicy = sourcePolicyOf({
    bars: await barsOn(dependencies, attempt, parts),
    thread,
    sources,
    channelScope,
    request,
    asked: history.asked,
    continues: () => stored.checkpoint.continues,
    kindOf: dependencies.kindOf,
    heard: () => runInbox.heard().map(({ text }) => text),
    attached,
    deleted: await attachments.deletedIn(thread.id),
    messages: threadMessages,
    takesFiles,
    narrowings: () => stored.checkpoint.narrowings ?? [],
    store: (narrowings) => parts.note({ narrowings }),
  })
  const standing = state.flatMap(({ excerpts }) => excerpts.map(({ text }) => text))
  const screen = createScreen({
    db,
    threadId: thread.id,
    request,
    briefed: [...notes, ...standing, summary ?? ''],
    drafts: submitted.texts,
    kindOf: dependencies.kindOf,
  })
  const channelHistory = openChannelHistory(dependencies.channelReader, {
    ...parts,
    ...stored,
    thread,
    sourcePolicy,
    signal,
  })
  const connectors = [channelHistory.connector, ...sources.connectors]
  const finder = createFinder({
    connectors,
    tools: sources.tools,
    toolsOf: sources.toolsOf,
    documentStore: openDocumentStore(db, parts.write, thread.id),
    fees: parts.fees,
    signal,
    thread,
    request,
    sourcePolicy,
    screen,
    submitted,
    attached: loadAttachments,
    messages: threadMessages,
  })
  // A narrowing or the channel's history, like a reply, changes what a query finds.
  const replies = (): number =>
    runInbox.heard().length +
    (stored.checkpoint.narrowings?.length ?? 0) +
    (stored.checkpoint.historyRead ? 1 : 0)
  const passageStore = await openPassageStore(db, parts.write, stored, { ...finder, replies })
  // Each claim of a draft is looked up by itself.
  const toShow = request.submission || parts.limits.rounds.length === 0 ? [] : threadMessages.all()
  return {
    screen,
    channelHistory,
    attached,
    messages: threadMessages,
    submitted,
    sourcePolicy,
    passageStore,
    documents: await openDocuments(
      passageStore,
      { ...finder, sql: sources.sql, signal },
      attached,
      messages[request.language],
    ),
    shownMessages: await showableOf(
      toShow,
      { turns: parts.turns, root: thread.root },
      passageStore.admit,
    ),
    tools: sources.tools,
    takesFiles,
    isLocal: ({ name }) =>
      [...connectors, ...sources.tools].some(
        ({ id, isLocal, places = [id] }) => isLocal && places.includes(name),
      ),
    expectSearch() {
      for (const connector of sources.connectors) connector.warmUp?.()
    },
  }
}

/** To read in doubt could cost the thread all its answers. Only the run's end cuts the wait short. */
async function barsOn(
  { sources, privacy }: SourceDependencies,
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
async function openAttachments(
  { attachments, watched, kindOf }: SourceDependencies,
  { thread, stored: { request }, signal, runInbox, onProgress }: Attempt,
  { limits, turns, write }: Parts,
  { channelScope, history }: Pick<Run, 'history'> & { channelScope: Scope },
): Promise<
  Pick<Run, 'attached' | 'submitted'> & { loadAttachments(): Promise<LoadedAttachments> }
> {
  const isSummary = asksForGist(request.topic) && pointsAtAttachment(request.topic)
  const isOnFile = phrasesIn(request.topic).some(
    (one) => one.meaning === 'only-given' && one.namesFile,
  )
  const focus = isSummary || isOnFile ? turns.filter(isForRiset).map(({ id }) => id) : []
  const onOcr: AttachmentsWanted['onOcr'] = ({ done, total }) => {
    const label = messages[request.language].progress.ocr(done, total)
    onProgress([{ label, state: done < total ? 'running' : 'done' }])
  }
  const readOwn: AttachmentsWanted['readOwn'] = (url) =>
    readLink(watched, { thread, language: request.language, signal }, url)
  const wanted = { write, signal, channelScope, focus, readOwn, onOcr, threadId: thread.id }
  const readAll = attachments.open(wanted)
  const unlessStopped = (error: unknown): LoadedAttachments => {
    if (runInbox.stop.aborted) return NO_ATTACHMENTS
    throw error
  }
  const all = limits.rounds.length > 0 ? await readAll().catch(unlessStopped) : NO_ATTACHMENTS
  const submitted = submittedOf(history.submissions, request, all, kindOf(request))
  const loadAttachments = (): Promise<LoadedAttachments> => readAll().then(submitted.without)
  return { attached: submitted.without(all), submitted, loadAttachments }
}
