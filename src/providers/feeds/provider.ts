import type { OpenSources } from '../../connectors/sources.ts'
import type { Revisit } from '../../connectors/web/revisit.ts'
import type { Db } from '../../db/schema.ts'
import { listNotes } from '../../db/tables/notes.ts'
import { channelIdOf } from '../../db/tables/threads.ts'
import { UnreadableError } from '../../documents/document.ts'
import { isPrivateAddress } from '../../documents/snapshots/address.ts'
import type { Snapshot } from '../../documents/snapshots/snapshot.ts'
import { scopeOfNotes } from '../../report/banned-sites.ts'
import type { ProviderError } from '../../report/event.ts'
import type { Scope } from '../../report/scope.ts'
import type { Unreadable } from '../../report/source.ts'
import { type Poller, Unavailable } from '../provider.ts'
import { Cursor, isFromOtherReaders } from './cursor.ts'
import { compareData, countersIn, volatileIn } from './data-changes.ts'
import { compareFiles } from './linked-files.ts'
import { compareFeed } from './new-items.ts'
import { newsOf } from './news-event.ts'
import { comparePage } from './page-changes.ts'
import type { NewsEntry, NewsEvent } from './payloads.ts'

/** Feeds, pages, JSON and XML. */
export interface Feeds {
  poller: Poller
  /** What a new watch starts from. Throws `Unavailable`, or the signal's reason. */
  baseline(address: string, channel: string, signal: AbortSignal): Promise<Cursor>
}

interface Parts {
  db: Db
  sources: Pick<OpenSources, 'revisit' | 'revisitFile' | 'isOffline'>
  intervalMs: number
}

interface Look {
  address: string
  channel: string
  known?: Cursor
  instruction?: string
  signal: AbortSignal
}

const PROVIDER_ERRORS: Partial<Record<Unreadable, ProviderError>> = {
  'refused-address': 'refused-address',
  'ruled-out': 'ruled-out',
  robots: 'robots',
  'not-found': 'site-not-found',
  locked: 'site-locked',
  unreachable: 'site-down',
  'no-text': 'no-text',
  unsupported: 'unsupported',
  'too-large': 'too-large',
  'table-too-large': 'too-large',
  'workbook-too-large': 'too-large',
  'too-complex': 'too-large',
  encoding: 'encoding',
}
/** Someone decided these. The rest can be a site's bad hour. */
const DECIDED: ProviderError[] = ['refused-address', 'ruled-out', 'robots', 'offline']
const PATIENCE_POLLS = 3

export function createFeeds(parts: Parts): Feeds {
  return {
    async baseline(address, channel, signal) {
      const { cursor } = await look(parts, { address, channel, signal })
      const { memory } = cursor
      // Only here, since the reply to `watch` names them.
      if (memory.type === 'data') memory.counters = countersIn(memory.root)
      return cursor
    },
    poller: {
      intervalMs: parts.intervalMs,
      canWait: true,
      // Its name has none of its address's secrets.
      warning: (why, { name }, { feed }) => feed.broken(name, why),
      patienceWith: (providerError, hasWorked) =>
        hasWorked && !DECIDED.includes(providerError) ? PATIENCE_POLLS : 1,
      async poll(watchTarget, { cursor, channel = '', instruction }, signal) {
        const known = Cursor.safeParse(cursor).data
        const { address = '' } = watchTarget
        const found = await look(parts, { address, channel, known, instruction, signal })
        const isPrivate = isPrivateAddress(new URL(address), found.cursor.memory.type)
        return {
          ...found,
          watchTarget: { ...watchTarget, isPrivate },
          providerErrors: {},
          malformed: [],
        }
      },
    },
  }
}

async function look(parts: Parts, given: Look): Promise<{ cursor: Cursor; events: NewsEvent[] }> {
  const { address, channel, known, instruction, signal } = given
  const scope = await scopeOf(parts, channel)
  const own = await readAddress(parts, given, scope)
  const { files, entries: replaced } = await compareFiles(
    { ...own.cursor, files: known?.files },
    (url, validators) => parts.sources.revisitFile(url, { scope, known: validators, signal }),
    signal,
  )
  // News is keyed by the time of the cursor before it, so one that follows news must have a new time.
  const cursor = { ...own.cursor, files, ...(replaced.length > 0 && { at: Date.now() }) }
  const events = newsOf({
    entries: [...own.entries, ...replaced],
    change: cursor.memory.type === 'feed' ? 'published' : 'changed',
    after: known?.at ?? cursor.at,
    address,
    scope,
    instruction,
  })
  return { cursor, events }
}

async function readAddress(
  parts: Parts,
  { address, known, instruction, signal }: Look,
  scope: Scope,
): Promise<{ cursor: Cursor; entries: NewsEntry[] }> {
  // It is read at once, while it is most likely to be what the other readers saw.
  const isOutdated = known !== undefined && isFromOtherReaders(known.memory)
  const visit = await parts.sources
    .revisit(address, { scope, known: isOutdated ? undefined : known?.validators, signal })
    .catch(asUnavailable)
  if (!visit) return { cursor: Cursor.parse(known), entries: [] }
  const at = Date.now()
  const isUnchanged = isOutdated && isSameVersion(known.validators, visit.validators)
  const isBaseline = isUnchanged && known.memory.type === 'page'
  const earlier = isBaseline ? undefined : known?.memory
  const readAgain = () => parts.sources.revisit(address, { scope, known: visit.validators, signal })
  const { memory, ...compared } = await compare(
    earlier,
    visit.snapshot,
    { time: at, instruction },
    readAgain,
  )
  const entries = isUnchanged ? [] : compared.entries
  // A version that is held back must be read again, which a 304 would prevent.
  const validators = 'held' in memory ? undefined : visit.validators
  return { cursor: { memory, validators, at }, entries }
}

function isSameVersion(one: Cursor['validators'], other: Cursor['validators']): boolean {
  const [before, now] = [one, other].map((version) => version?.etag ?? version?.lastModified)
  return before !== undefined && before === now && one?.url === other?.url
}

async function compare(
  known: Cursor['memory'] | undefined,
  snapshot: Snapshot,
  { time, instruction }: { time: number; instruction?: string },
  readAgain: () => Promise<Revisit | undefined>,
): Promise<{ memory: Cursor['memory']; entries: NewsEntry[] }> {
  if (snapshot.type === 'feed') {
    return compareFeed(known?.type === 'feed' ? known : undefined, snapshot.items, time)
  }
  // A login or maintenance page must not take the place of all that is known of the feed.
  if (known?.type === 'feed') throw new Unavailable('no-feed')
  if (snapshot.type === 'data') {
    const { root } = snapshot
    const earlier = known?.type === 'data' ? known : undefined
    // A second read that fails, or that a command has no time for, is left to the next poll.
    const volatile =
      earlier?.volatile ??
      (await readAgain().then(
        (again) => (again?.snapshot.type === 'data' ? volatileIn(root, again.snapshot.root) : []),
        () => undefined,
      ))
    return compareData(earlier, root, time, volatile, instruction)
  }
  if (known?.type === 'data') throw new Unavailable('no-feed')
  return comparePage(known, snapshot, time)
}

/** Asked before every poll, since a note can ban a site at any time. */
async function scopeOf({ db, sources }: Parts, channel: string): Promise<Scope> {
  if (sources.isOffline(channelIdOf(channel))) throw new Unavailable('offline')
  return scopeOfNotes(await listNotes(db, channel))
}

function asUnavailable(error: unknown): never {
  if (!(error instanceof UnreadableError)) throw error
  throw new Unavailable(PROVIDER_ERRORS[error.reason] ?? 'damaged', { cause: error })
}
