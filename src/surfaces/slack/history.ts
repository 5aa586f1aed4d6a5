import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { channelIdOf } from '../../db/tables/threads.ts'
import { documentsOf, textIn } from '../../documents/message.ts'
import { DAY_MS } from '../../lib/durations.ts'
import type { Log } from '../../lib/log.ts'
import { grouped } from '../../lib/text.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { localTime } from '../../lib/wall-clock.ts'
import { HISTORY_LIMITS, type Obstacle, type Unread } from '../../report/channel-history.ts'
import type {
  ChannelMessage,
  ChannelReader,
  FetchedHistory,
  HistoryWanted,
} from '../../research/channel-history/channel-history.ts'
import { missingScopesOf, type Paged, refusalOf, retryAfterMs, type SlackApi } from './api.ts'
import { channelKey } from './channels.ts'
import {
  isByApp,
  isByPerson,
  isByRiset,
  readMessage,
  slackMessage,
  type Workspace,
} from './message.ts'
import { namesWithin } from './people.ts'

const PAGE_SIZE = 200
/** Of one listing. Joins and Riset's own posts fill pages too, and count towards no other cap. */
const MAX_PAGES = 25
const MAX_NAMING_MS = 30_000

const listed = slackMessage.extend({
  reply_count: z.number().catch(0),
  latest_reply: z.string().optional().catch(undefined),
})

type Listed = z.output<typeof listed>
type Page = Paged & { messages?: unknown[] }
type Call = (paging: { cursor: string | undefined; limit: number }) => Promise<Page>

interface Reading extends HistoryWanted {
  workspace: Workspace & { api: SlackApi }
  zone: string
  log: Log
}

/** Ends one listing. What it had given stays. */
class Interrupted extends Error {
  readonly obstacle: Obstacle

  constructor(obstacle: Obstacle) {
    super(obstacle.cause)
    this.obstacle = obstacle
  }
}

export function createChannelReader(
  workspace: Reading['workspace'],
  zone: string,
  log: Log,
): ChannelReader {
  return {
    zone,
    canRead(channel) {
      const id = channelIdOf(channel)
      return channel === channelKey(workspace.api, id) && !id.startsWith('D')
    },
    read: (wanted) =>
      readHistory({ ...wanted, channel: channelIdOf(wanted.channel), workspace, zone, log }),
  }
}

/** Newest first, each message with its replies, so that what a cap leaves out is the oldest. */
async function readHistory(reading: Reading): Promise<FetchedHistory> {
  const { workspace, channel, startMs, endMs, zone } = reading
  const { conversations } = workspace.api.client
  const list = lister(reading)
  const kept = collector(reading)
  const unread: Unread[] = []
  const threads: { asked: number; unread: Obstacle[]; bar?: Obstacle } = { asked: 0, unread: [] }
  const hasReplies = ({ reply_count, latest_reply }: Listed): boolean =>
    reply_count > 0 && (!latest_reply || timeOf(latest_reply) >= startMs)

  async function readReplies({ ts }: Listed): Promise<void> {
    threads.asked += 1
    if (threads.asked > HISTORY_LIMITS.threads) threads.bar ??= { cause: 'threads' }
    const obstacle =
      threads.bar ??
      (await list(
        (paging) => conversations.replies({ channel, ts, ...between(startMs, endMs), ...paging }),
        kept.add,
      ))
    if (obstacle) threads.unread.push(obstacle)
    // A thread that was deleted meanwhile says nothing of the others.
    if (obstacle?.detail !== 'thread_not_found') threads.bar = obstacle
  }

  let reachedMs: number | undefined
  const obstacle = await list(
    (paging) => conversations.history({ channel, ...between(startMs, endMs), ...paging }),
    async (message) => {
      await kept.add(message)
      if (hasReplies(message)) await readReplies(message)
      reachedMs = timeOf(message.ts)
    },
  )
  if (obstacle && reachedMs === undefined) unread.push({ ...obstacle, part: 'all' })
  else if (obstacle && reachedMs)
    unread.push({ ...obstacle, part: 'before', time: localTime(reachedMs, zone) })
  else {
    // Slack lists a reply only under its thread, which may have begun before the period.
    const before = between(startMs - HISTORY_LIMITS.daysBefore * DAY_MS, startMs)
    const later = await list(
      (paging) => conversations.history({ channel, ...before, ...paging }),
      async (message) => {
        if (!hasReplies(message)) return
        if (!threads.bar) await kept.add(message)
        await readReplies(message)
      },
    )
    if (later) unread.push({ ...later, part: 'older-threads' })
  }
  for (const some of grouped(threads.unread, ({ cause }) => cause)) {
    if (some[0]) unread.push({ ...some[0], part: 'threads', count: some.length })
  }
  if (kept.files() > 0) unread.push({ part: 'files', cause: 'files', count: kept.files() })
  return { location: `${workspace.api.url}archives/${channel}`, threads: kept.threads(), unread }
}

/** Returns what passes each message of a listing to `take`, and then says what cut it short, if anything did. */
function lister({
  signal,
  log,
}: Reading): (
  call: Call,
  take: (message: Listed) => Promise<void>,
) => Promise<Obstacle | undefined> {
  let waitedMs = 0

  async function pageAt(call: Call, cursor: string | undefined): Promise<Page> {
    for (;;) {
      signal.throwIfAborted()
      try {
        return await untilAborted(call({ cursor, limit: PAGE_SIZE }), signal)
      } catch (error) {
        signal.throwIfAborted()
        const waitMs = retryAfterMs(error)
        if (waitMs === undefined || waitedMs + waitMs > HISTORY_LIMITS.waitSeconds * 1000) {
          log.warn({ err: error }, 'a channel’s history was not read to its end')
          throw new Interrupted(obstacleOf(error))
        }
        // A wait of none must use the allowance up too.
        waitedMs += Math.max(waitMs, 1000)
        await sleep(waitMs, undefined, { signal })
      }
    }
  }

  return async (call, take) => {
    let cursor: string | undefined
    try {
      for (let pages = 0; pages < MAX_PAGES; pages += 1) {
        const { messages = [], response_metadata } = await pageAt(call, cursor)
        for (const one of messages.flatMap((message) => listed.safeParse(message).data ?? []))
          await take(one)
        cursor = response_metadata?.next_cursor
        if (!cursor) return undefined
      }
      return { cause: 'messages' }
    } catch (error) {
      if (error instanceof Interrupted) return error.obstacle
      throw error
    }
  }
}

export function obstacleOf(error: unknown): Obstacle {
  if (retryAfterMs(error) !== undefined) return { cause: 'rate-limit' }
  const code = refusalOf(error)
  if (!code) return { cause: 'down' }
  // A private channel that the app is not in does not exist for it.
  if (code === 'not_in_channel' || code === 'channel_not_found') return { cause: 'not-in-channel' }
  return code === 'missing_scope'
    ? { cause: 'missing-scope', detail: missingScopesOf(error) }
    : { cause: 'refused', detail: code }
}

interface Collector {
  /** Throws `Interrupted` for a message that would pass a cap. */
  add(message: Listed): Promise<void>
  threads(): ChannelMessage[][]
  files(): number
}

function collector({ workspace, channel, asking, zone, startMs, signal }: Reading): Collector {
  const nameOf = namesWithin(MAX_NAMING_MS, signal, workspace.nameOf)
  const kept: (ChannelMessage & { ts: string; root: string })[] = []
  // A thread's first message heads its replies too, and a reply may also be sent to the channel.
  const seen = new Set(asking)
  let characters = 0
  let files = 0

  return {
    files: () => files,
    async add(message) {
      const { ts, thread_ts: root = ts } = message
      const isSaid = isByPerson(message) || isByApp(message) || message.subtype === 'me_message'
      if (seen.has(ts) || !isSaid || isByRiset(workspace.api, message)) return
      const read = await readMessage({ api: workspace.api, nameOf }, channel, message)
      const day = localTime(timeOf(ts), zone).slice(0, 10)
      const source = { ...read.content.source, date: day, isReply: root !== ts || undefined }
      const documents = documentsOf({ ...read.content, source })
      characters += textIn(documents).length
      if (kept.length >= HISTORY_LIMITS.messages || characters > HISTORY_LIMITS.characters)
        throw new Interrupted({ cause: 'messages' })
      seen.add(ts)
      files += read.files.length
      if (documents.length > 0) kept.push({ ts, root, day, documents })
    },
    threads() {
      const inOrder = kept.toSorted((one, other) => Number(one.ts) - Number(other.ts))
      // An older thread's first message is there only to show what its replies are about.
      return grouped(inOrder, ({ root }) => root).filter((thread) =>
        thread.some(({ ts }) => timeOf(ts) >= startMs),
      )
    },
  }
}

/** From the first instant up to, and without, the second. */
function between(
  startMs: number,
  endMs: number,
): { oldest: string; latest: string; inclusive: true } {
  return {
    oldest: `${startMs / 1000}.000000`,
    latest: `${endMs / 1000 - 1}.999999`,
    inclusive: true,
  }
}

function timeOf(ts: string): number {
  return Math.floor(Number(ts) * 1000)
}
