import { findKeptEvent } from '../../db/tables/events.ts'
import { addPrivateSources } from '../../db/tables/threads.ts'
import { listTargets, type WatchTarget } from '../../db/tables/watch-targets.ts'
import { listWatches } from '../../db/tables/watches.ts'
import { inGroups, isoDay } from '../../lib/text.ts'
import type { EvidenceContext } from '../../providers/provider.ts'
import type { EvidenceGroup, Source } from '../../report/source.ts'
import type { Timed } from '../../report/times.ts'
import type { Reader, Watched } from '../../research/watched.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { activityLines, stateLines } from './activity.ts'
import { claimPost } from './announcing.ts'
import { openChannelRecord, type RecordParts } from './channel-record.ts'
import { type Followed, followedIn, liveliest } from './followed.ts'
import { coveredBy, fromRepository, repositoriesAmong } from './repositories.ts'

interface Parts extends RecordParts {
  inbox: Inbox
}

const MAX_DAYS = 90
/** Shared among the channel's watch targets. */
const MAX_ACTIVITY_LINES = 100
const LINES_IN_PASSAGE = 20

/** The one door through which runs read watch targets. Whatever passes it marks their thread. */
export function createWatched({ db, access, inbox, providers, channels }: Parts): Watched {
  async function enter(
    { thread }: Reader,
    choose: (followed: Followed[]) => Followed[] | Promise<Followed[]>,
  ): Promise<Followed[]> {
    const all = await choose(await followedIn(db, access, thread.channel))
    const targetKeys = all
      .map(({ watchTarget }) => watchTarget.key)
      .filter((key) => !thread.targetKeys.includes(key))
    if (targetKeys.length > 0) await addPrivateSources(db, thread.id, { targetKeys })
    return all
  }

  async function groups(
    reader: Reader,
    linesOf: (followed: Followed, watchTargets: number) => Promise<Timed[]>,
    isWanted: (followed: Followed) => boolean = () => true,
  ): Promise<EvidenceGroup[]> {
    const all = await enter(reader, (followed) => liveliest(followed, providers).filter(isWanted))
    return Promise.all(
      all.map(async (one) => groupOf(one.watchTarget, await linesOf(one, all.length))),
    )
  }

  async function enquire(reader: Reader, eventId: string): Promise<EvidenceContext | undefined> {
    const { thread, language, signal } = reader
    const stored = await findKeptEvent(db, eventId)
    if (!stored) return undefined
    const watches = await listWatches(db, { channel: thread.channel, targetKey: stored.targetKey })
    const watch =
      watches.find(({ threadId }) => threadId === thread.id) ??
      watches.find(({ threadId }) => threadId === null)
    const [watchTarget] = await listTargets(db, [stored.targetKey])
    if (!watch || !watchTarget || (await access.barTo(watchTarget, thread.channel)))
      return undefined
    return { watch, watchTarget, stored, language, signal }
  }

  return {
    // In the thread's own language, so that a reply in the other is no change of state.
    state: (reader) =>
      groups(
        reader,
        (followed) => stateLines({ db, providers }, followed, reader.thread.language),
        (followed) =>
          !providers.of(followed.watchTarget).hasOneThread || isTheirs(reader, followed),
      ),

    activity: (reader, asked) =>
      groups(reader, (followed, watchTargets) => {
        const days = Math.min(Math.max(asked, 1), MAX_DAYS)
        const limit = Math.ceil(MAX_ACTIVITY_LINES / watchTargets)
        return activityLines({ db, providers }, followed, { days, limit }, reader.language)
      }),

    async eventEvidence(reader, eventId) {
      const enquiry = await enquire(reader, eventId)
      if (!enquiry) return undefined
      const record = openChannelRecord({ db, access, providers, channels }, reader)
      const provider = providers.of(enquiry.watchTarget)
      const evidence = await provider.evidence(enquiry, record)
      const label = provider.lookUps ? fromRepository : viaWatch
      const groups = evidence.groups.map((group) => ({
        ...group,
        excerpts: group.excerpts.map((one) => ({ ...one, source: label(one.source) })),
      }))
      return { ...evidence, groups }
    },

    claimPost: (thread) => claimPost({ inbox, providers }, thread),

    async repositories(reader) {
      const all = await enter(reader, (followed) =>
        followed.filter((one) => 'lookUps' in providers.of(one.watchTarget)),
      )
      return repositoriesAmong({ db, access, providers }, all, reader)
    },

    async repositoriesNamed(reader, named) {
      const parts = { db, access, providers }
      const all = await enter(reader, (followed) => coveredBy(parts, followed, named, reader))
      return repositoriesAmong(parts, all, reader)
    },
  }
}

/** The state of a watch with one thread is that thread's business, and not the whole channel's. */
function isTheirs({ thread }: Reader, { watches }: Followed): boolean {
  return watches.some(({ threadId }) => threadId === thread.id)
}

function viaWatch(source: Source): Source {
  return { ...source, via: 'watch' }
}

function groupOf({ details }: WatchTarget, timed: Timed[]): EvidenceGroup {
  const [label = '', ...lines] = timed.map(({ text }) => text)
  const date = isoDay(new Date())
  const source = {
    location: details.url ?? details.name,
    title: details.name,
    date,
    via: 'watch',
  } as const
  const texts = inGroups(lines, LINES_IN_PASSAGE).map((group) => [label, ...group].join('\n'))
  return { label, excerpts: texts.map((text) => ({ source, text })) }
}
