import { numberOf } from '../../db/tables/passages.ts'
import type { Checkpoint } from '../../db/tables/runs.ts'
import type { Slice } from '../../db/tables/slices.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { isForRiset, isFromPerson, type Turn } from '../../db/tables/turns.ts'
import type { Block, Document } from '../../documents/document.ts'
import { indexDocuments, type PassageIndex } from '../../documents/passage-index.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { showLifeDuring } from '../../lib/liveness.ts'
import { grouped } from '../../lib/text.ts'
import { localTime } from '../../lib/wall-clock.ts'
import { type HistoryRead, historyText, type Unread } from '../../report/channel-history.ts'
import type { Request } from '../../report/request.ts'
import { reaches } from '../../report/scope.ts'
import type { Source } from '../../report/source.ts'
import type { Connector } from '../connector.ts'
import type { PassageStore } from '../passage-store.ts'
import type { SourcePolicy } from '../source-policy.ts'
import { type Period, periodOf } from './period.ts'

export interface ChannelMessage {
  /** As YYYY-MM-DD. */
  day: string
  /** Itself, and the messages that it passes on. */
  documents: Document[]
}

export interface HistoryWanted extends Pick<Period, 'startMs' | 'endMs'> {
  channel: string
  /** The surface's names for the messages that ask, which are left out. */
  asking: string[]
  signal: AbortSignal
}

export interface FetchedHistory {
  /** The channel's address. */
  location: string
  /** Oldest first. Each is a message with its replies. */
  threads: ChannelMessage[][]
  unread: Unread[]
}

/** Where a surface's channels are read. A refusal or an outage is among what `read` says was not read. */
export interface ChannelReader {
  /** In which days begin and end. */
  zone: string
  /** Whether that is a channel of the surface's, and no direct message. */
  canRead(channel: string): boolean
  read(wanted: HistoryWanted): Promise<FetchedHistory>
}

/** One period of the history of a run's own channel, as one document whose passages cite its messages. */
export interface ChannelHistory {
  /** The channel's weekday and date, if the run may ask for its history. */
  today(): string | undefined
  /** Takes a period as a model wrote it. Returns what that is told, if there is nothing to research. */
  read(period: unknown, work: Work): Promise<string | undefined>
  /** The document's, once it has been read. */
  source(): Source | undefined
  connector: Connector
}

interface Work {
  passageStore: PassageStore
  slices: readonly Slice[]
}

/** The document is in the checkpoint only until the run ends. */
type Entries = Checkpoint & { historyDocument?: Document }

interface Parts {
  thread: Thread
  request: Request
  turns: Turn[]
  sourcePolicy: SourcePolicy
  checkpoint: Entries
  note(entries: Entries): Promise<void>
  signal: AbortSignal
}

const NOT_ALLOWED = 'The channel’s history may not be read for this request.'
const BAD_PERIOD =
  'Give channelHistory as {"from": "YYYY-MM-DD", "to": "YYYY-MM-DD"}, in that order and not in the future.'
const NOTHING_READ = 'Code tells people so. Unless they asked for something else too, stop.'

/**
 * Whether a run's working goes when it ends. Then nothing that outlives it may be made from that:
 * no observer's note, no summary of its slices, and no start for a Retry.
 */
export function losesWorking({ historyRead }: Checkpoint): boolean {
  return historyRead !== undefined
}

export function openChannelHistory(given: ChannelReader | undefined, run: Parts): ChannelHistory {
  const { thread, request, turns, checkpoint, sourcePolicy, signal } = run
  const asking = turns.filter((turn) => isForRiset(turn) && isFromPerson(turn))
  // A schedule and a goal hand what they found on to later runs, which is what history must not outlive.
  const isAsked = asking.length > 0 && !request.eventId && !request.scheduleId && !request.goal
  const reader = (): ChannelReader | undefined =>
    isAsked && given?.canRead(thread.channel) && reaches(sourcePolicy.scope(), 'thread')
      ? given
      : undefined
  let reading: Promise<HistoryRead> | undefined
  let index: Promise<PassageIndex> | undefined

  async function fetchAndStore(
    { zone, read }: ChannelReader,
    { from, to, isCut, ...instants }: Period,
    work: Work,
  ): Promise<HistoryRead> {
    const refs = asking.flatMap(({ ref }) => ref ?? [])
    const wanted = { ...instants, channel: thread.channel, asking: refs, signal }
    const fetched = await showLifeDuring(read(wanted))
    const unread = [...fetched.unread]
    if (isCut) unread.push({ part: 'before', time: from, cause: 'days' })
    const historyRead = { from, to, zone, messages: fetched.threads.flat().length, unread }
    const historyDocument =
      historyRead.messages > 0 ? documentOf(fetched, historyRead, request.language) : undefined
    // Its title is stored as a passage, which gives the document its id.
    if (historyDocument) {
      const { source } = historyDocument
      await work.passageStore.admit([{ source, text: source.title }])
    }
    await run.note({ historyRead, historyDocument, beforeHistory: historyDocument && markOf(work) })
    return historyRead
  }

  return {
    source: () => checkpoint.historyDocument?.source,
    today() {
      const timeZone = reader()?.zone
      if (!timeZone) return undefined
      const now = new Date()
      const weekday = now.toLocaleDateString('en', { weekday: 'long', timeZone })
      return `${weekday} ${localTime(now.getTime(), timeZone).slice(0, 10)}`
    },
    async read(days, work) {
      const allowed = reader()
      if (!allowed) return NOT_ALLOWED
      const period = periodOf(days, allowed.zone, new Date())
      if (!period) return BAD_PERIOD
      reading ??= checkpoint.historyRead
        ? Promise.resolve(checkpoint.historyRead)
        : fetchAndStore(allowed, period, work)
      const read = await reading
      if (read.messages === 0) return `${historyText(read, messages.en)} ${NOTHING_READ}`
      return period.from < read.from || period.to > read.to
        ? `A run reads one period, and this one has ${read.from} to ${read.to}. Ask for no other days.`
        : undefined
    },
    connector: {
      id: 'channel',
      isBuiltIn: true,
      // Everyone who sees the answer can see the messages. Their text is screened all the same.
      isPrivate: false,
      isLocal: true,
      area: 'thread',
      async search() {
        if (!checkpoint.historyDocument) return {}
        index ??= indexDocuments([checkpoint.historyDocument])
        return { indexes: [await index], places: [{ name: 'channel' }] }
      },
      list: async () => (checkpoint.historyDocument ? [checkpoint.historyDocument.source] : []),
      read: async (location) =>
        location === checkpoint.historyDocument?.source.location
          ? checkpoint.historyDocument
          : undefined,
    },
  }
}

/** A slice that is still at work can search the history too. */
function markOf({ passageStore, slices }: Work): Checkpoint['beforeHistory'] {
  const open = slices.findIndex(({ state }) => state === 'open')
  const passage = numberOf([...passageStore.passages.keys()].at(-1) ?? 'p0')
  return { passage, slices: open < 0 ? slices.length : open }
}

/** A section for each day. A thread stands whole under the day on which it began. */
function documentOf(
  { location, threads }: FetchedHistory,
  { from, to }: HistoryRead,
  language: Language,
): Document {
  const words = messages[language].channelHistory
  const blocksOf = ({ source: own, blocks }: Document): Block[] => {
    const source: Source = { ...own, via: 'channel', partOf: location }
    // A message's own headings would pass for sections, and head the messages after it.
    return blocks.map((block) =>
      block.kind === 'heading'
        ? { kind: 'paragraph', text: block.text, source }
        : { ...block, source },
    )
  }
  const dayOf = (thread: ChannelMessage[] = []): string => thread[0]?.day ?? ''
  const blocks = grouped(threads, dayOf).flatMap((some): Block[] => [
    { kind: 'heading', text: dayOf(some[0]), level: 1 },
    ...some.flat().flatMap(({ documents }) => documents.flatMap(blocksOf)),
  ])
  return { source: { location, title: words.title(from, to), via: 'channel' }, blocks }
}
