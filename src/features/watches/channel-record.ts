import type { Db } from '../../db/schema.ts'
import { listEventsIn, listThreadsOf, type PostedThread } from '../../db/tables/earlier-events.ts'
import { listMessages } from '../../db/tables/messages.ts'
import { listEndedRuns } from '../../db/tables/runs.ts'
import { addPrivateSources, type Thread } from '../../db/tables/threads.ts'
import { listWatches } from '../../db/tables/watches.ts'
import { MAX_THREAD_MESSAGES, type MessageContent, textIn } from '../../documents/message.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, grouped, isoDay, timeOf } from '../../lib/text.ts'
import type {
  Change,
  Changes,
  ChannelRecord,
  Period,
  Said,
} from '../../providers/channel-record.ts'
import type { Providers } from '../../providers/registry.ts'
import { isMessageLink } from '../../report/links.ts'
import type { Line, Report } from '../../report/report.ts'
import type { Excerpt } from '../../report/source.ts'
import { labelOf } from '../../report/text/wording.ts'
import type { Reader } from '../../research/watched.ts'
import type { Access } from '../../threads/access.ts'
import type { Channels } from '../../threads/surface.ts'
import { type Followed, followedIn } from './followed.ts'

export interface RecordParts {
  db: Db
  access: Access
  providers: Providers
  channels: Channels
}

const MAX_THREADS = 20
const MAX_NAMES = 5
const MAX_REPLIES = 6
const MAX_REPLY_CHARACTERS = 1000

export function openChannelRecord(parts: RecordParts, reader: Reader): ChannelRecord {
  return {
    changesIn: (period) => changesIn(parts, reader, period),
    saidOf: (eventIds) => saidOf(parts, reader, eventIds),
  }
}

async function changesIn(parts: RecordParts, reader: Reader, period: Period): Promise<Changes> {
  const { db, access, providers } = parts
  const { thread, language } = reader
  const visible = await followedIn(db, access, thread.channel)
  // A thread that follows one pull request is no watch of its whole repository.
  const followed = visible
    .map((one) => ({ ...one, watches: one.watches.filter(({ threadId }) => threadId === null) }))
    .filter(({ watchTarget, watches }) => watches.length > 0 && providers.of(watchTarget).changes)
  const targetKeys = followed.map(({ watchTarget }) => watchTarget.key)
  await addPrivateSources(db, thread.id, { targetKeys })

  const changes = await Promise.all(followed.map((one) => changesOf(parts, reader, one, period)))
  const isHidden = (await listWatches(db, { channel: thread.channel })).some(
    ({ targetKey }) => !visible.some(({ watchTarget }) => watchTarget.key === targetKey),
  )
  return {
    names: followed.map(({ watchTarget }) => watchTarget.details.name),
    changes: changes.flat().sort((a, b) => Date.parse(b.event.at) - Date.parse(a.event.at)),
    caveats: [
      ...gapsOf(parts, reader, followed, period),
      ...(isHidden ? [messages[language].record.hiddenWatch] : []),
    ],
  }
}

async function changesOf(
  { db, providers }: RecordParts,
  { language }: Reader,
  { watchTarget }: Followed,
  period: Period,
): Promise<Change[]> {
  const { changes } = providers.of(watchTarget)
  return (await listEventsIn(db, watchTarget.key, period))
    .filter((event) => changes?.includes(event))
    .map((event) => {
      const { headline, details } = providers.describe(event, watchTarget, language)
      const text = [headline, details, changes?.textOf?.(event)].filter(Boolean).join('\n')
      return { event, name: watchTarget.details.name, text, rank: changes?.rankOf?.(event) ?? 0 }
    })
}

/** Each reason once, after the names of the watch targets that it holds for. */
function gapsOf(
  { providers }: RecordParts,
  { language }: Reader,
  followed: Followed[],
  { from }: Period,
): string[] {
  const words = messages[language]
  const starts = followed.map(({ watches: [watch] }) => watch?.createdAt.getTime() ?? 0)
  const late = words.record.watchedSince(timeOf(new Date(Math.max(0, ...starts))))
  const gaps = followed.flatMap(({ watchTarget, watches: [watch] }) => {
    if (!watch) return []
    const missed = providers.of(watchTarget).changes?.missed?.(watchTarget, watch, words) ?? []
    const reasons = [...(watch.createdAt > from ? [late] : []), ...missed]
    return reasons.map((reason) => ({ reason, name: watchTarget.details.name }))
  })
  return grouped(gaps, ({ reason }) => reason).map((alike) => {
    const names = alike.slice(0, MAX_NAMES).map(({ name }) => name)
    return `${words.record.names(names.join(', '), alike.length - names.length)}: ${alike[0]?.reason}`
  })
}

/** Nothing is copied ahead of time, so what was forgotten, deleted or edited is never brought back. */
async function saidOf(parts: RecordParts, reader: Reader, eventIds: string[]): Promise<Said> {
  const { db, access } = parts
  const { thread, language, signal } = reader
  const words = messages[language].record
  const found = await listThreadsOf(db, thread.channel, eventIds, MAX_THREADS + 1)
  const all = found.slice(0, MAX_THREADS).filter(({ id }) => id !== thread.id)
  const bars = await access.barsOn(thread.channel, all, signal)

  let answer: Excerpt | undefined
  const replies: Excerpt[] = []
  let unread = 0
  for (const earlier of all.filter((_, at) => !bars[at])) {
    const own: Excerpt | undefined = answer ? undefined : await answerIn(parts, reader, earlier)
    const said = await repliesIn(db, earlier)
    // A thread's last replies tell how it ended.
    const taken = said.slice(Math.max(0, said.length - (MAX_REPLIES - replies.length)))
    if (own || taken.length > 0) await addPrivateSources(db, thread.id, earlier)
    answer ??= own
    replies.push(...taken)
    unread += said.length - taken.length
  }
  const caveats = [
    bars.some(Boolean) && words.hiddenThread,
    unread > 0 && words.olderReplies(unread),
    found.length > MAX_THREADS && words.olderThreads(MAX_THREADS),
  ]
  return { answer, replies, caveats: caveats.filter((one) => one !== false) }
}

async function repliesIn(db: Db, { id }: Thread): Promise<Excerpt[]> {
  return (await listMessages(db, id, MAX_THREAD_MESSAGES)).flatMap(({ content }) => {
    const { source, words } = content as MessageContent
    const text = clip(textIn([{ source, blocks: words }]), MAX_REPLY_CHARACTERS)
    return text ? { source, text } : []
  })
}

async function answerIn(
  { db, channels }: RecordParts,
  { language }: Reader,
  earlier: PostedThread,
): Promise<Excerpt | undefined> {
  const reports = (await listEndedRuns(db, earlier.id)).flatMap(({ request, outcome }) =>
    request.eventId && outcome?.type === 'report' && outcome.report.mode === 'written'
      ? outcome.report
      : [],
  )
  const report = reports.at(-1)
  const lines = report ? ownLines(report) : []
  if (lines.length === 0) return undefined
  const words = messages[language]
  const title = words.record.earlierAnswer
  const source = {
    location: channels.linkTo?.(earlier) ?? `${title} (${earlier.root})`,
    title,
    date: isoDay(earlier.createdAt),
  }
  const texts = lines.map((line) => [labelOf(line, words), line.text].filter(Boolean).join(' '))
  return { source, text: [`${title}:`, ...texts].join('\n') }
}

/** What an answer took from other threads is read there or not at all, since those may be forgotten. */
function ownLines({ answer, sources }: Report): Line[] {
  const quoted = sources.filter(({ location }) => isMessageLink(location)).map(({ n }) => n)
  const own = answer.filter(
    ({ citations }) => !citations.some(({ source }) => quoted.includes(source)),
  )
  return own.filter(({ basis = [] }) => basis.every((text) => own.some((one) => one.text === text)))
}
