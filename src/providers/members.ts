import type { Db } from '../db/schema.ts'
import {
  listTargets,
  type NewTarget,
  saveTarget,
  targetKey,
  type WatchTarget,
} from '../db/tables/watch-targets.ts'
import {
  deleteWatch,
  insertMember,
  listWatches,
  lockChannel,
  updateWatch,
  type Watch,
} from '../db/tables/watches.ts'
import type { Access } from '../threads/access.ts'

// A watch of many targets, such as an organisation's repositories, has no events of its own. It keeps an
// ordinary watch, a member, of each one that its channel may see and does not watch by name.

/** What such a watch covers now. */
export interface Listing {
  /** The likeliest to have news first. */
  targets: NewTarget[]
  /** Whether a member that is not among them is gone. */
  isComplete: boolean
  maxPolled: number
  /** Whether those past `maxPolled` can be heard all the same. */
  hasWebhook: boolean
  /** When the last listing was made. What has happened since to a new member is news. */
  since: Date
}

/** `parentKey` is the key of the watch target that stands for the many. */
export interface Members {
  keepInStep(parentKey: string, listing: Listing): Promise<void>
  /** For a target that a webhook tells of. It is polled only once a listing ranks it high enough. */
  admit(parentKey: string, watchTarget: NewTarget): Promise<void>
  dismiss(watchTarget: NewTarget): Promise<void>
}

type Candidate = NewTarget & Pick<WatchTarget, 'key' | 'names'>

export function createMembers(db: Db, barsTo: Access['barsTo']): Members {
  /** Each channel may see other private ones. Where Slack cannot say, none joins this time. */
  async function visibleTo({ channel }: Watch, all: Candidate[]): Promise<Candidate[]> {
    const bars = await barsTo(all, channel).catch(() => undefined)
    return all.filter(({ details }, n) => (bars ? !bars[n] : !details.isPrivate))
  }

  /** Gives the work the parent and its channel's other watches, as they are under the lock. */
  function locked(
    { id, channel }: Watch,
    work: (transaction: Db, parent: Watch, inChannel: Watch[]) => Promise<void>,
  ): Promise<void> {
    return db.transaction().execute(async (transaction) => {
      await lockChannel(transaction, channel)
      const inChannel = await channelWatches(transaction, channel)
      const parent = inChannel.find((one) => one.id === id)
      if (parent) await work(transaction, parent, inChannel)
    })
  }

  return {
    async keepInStep(parentKey, listing) {
      const all = await candidatesOf(db, listing.targets, listing.since)
      await saveNewlyPrivate(db, all)
      for (const one of await listWatches(db, { targetKey: parentKey })) {
        const visible = await visibleTo(one, all)
        await locked(one, (transaction, parent, inChannel) =>
          follow(transaction, { parent, inChannel, all, visible }, listing),
        )
      }
    },

    async admit(parentKey, watchTarget) {
      const isWatchedIn = (watches: Watch[]): boolean =>
        watches.some((watch) => watch.targetKey === keyOf(watchTarget))
      for (const one of await listWatches(db, { targetKey: parentKey })) {
        if (isWatchedIn(await channelWatches(db, one.channel))) continue
        const [candidate] = await visibleTo(one, await candidatesOf(db, [watchTarget]))
        if (!candidate) continue
        await locked(one, async (transaction, parent, inChannel) => {
          if (!isWatchedIn(inChannel)) await join(transaction, parent, candidate, false, new Date())
        })
      }
    },

    async dismiss(watchTarget) {
      const watches = await listWatches(db, { targetKey: keyOf(watchTarget) })
      for (const member of watches.filter(({ parentId }) => parentId)) {
        await locked(member, async (transaction, { id, parentId }) => {
          if (parentId) await deleteWatch(transaction, id)
        })
      }
    },
  }
}

/** A member that its channel may no longer see stays, and is paused as any watch is. */
async function follow(
  db: Db,
  given: { parent: Watch; inChannel: Watch[]; all: Candidate[]; visible: Candidate[] },
  { isComplete, maxPolled, hasWebhook, since }: Listing,
): Promise<void> {
  const { parent, inChannel, all, visible } = given
  const watchOf = ({ key }: Candidate): Watch | undefined =>
    inChannel.find((watch) => watch.targetKey === key)
  const polled = all
    .filter((one) => (watchOf(one) ? watchOf(one)?.parentId === parent.id : visible.includes(one)))
    .slice(0, maxPolled)
  for (const member of inChannel.filter(({ parentId }) => parentId === parent.id)) {
    const isAmong = (some: Candidate[]): boolean => some.some(({ key }) => key === member.targetKey)
    const isPolled = isAmong(polled)
    const isHeard = hasWebhook && (isAmong(all) || !isComplete)
    if (!isPolled && !isHeard) await deleteWatch(db, member.id)
    else if (isPolled !== member.isPolled) await updateWatch(db, member.id, { isPolled })
  }
  // In one order, so that two channels never wait for each other's rows.
  const joining = polled.filter((one) => !watchOf(one)).sort((a, b) => a.key.localeCompare(b.key))
  for (const candidate of joining) await join(db, parent, candidate, true, since)
}

async function join(
  db: Db,
  parent: Watch,
  { key, mode, provider, details }: Candidate,
  isPolled: boolean,
  since: Date,
): Promise<void> {
  await saveTarget(db, { mode, provider, details, pollAt: new Date() })
  await insertMember(db, parent, { targetKey: key, isPolled }, since)
}

/** A member that is not polled, and sends no webhook, has only the listing to say so. */
async function saveNewlyPrivate(db: Db, all: Candidate[]): Promise<void> {
  const keys = all.filter(({ details }) => details.isPrivate).map(({ key }) => key)
  for (const stored of await listTargets(db, keys)) await savePrivate(db, stored)
}

/** Every channel is then held to the rules for a private one. Only a poll or a webhook undoes it. */
export async function savePrivate(db: Db, stored: WatchTarget): Promise<WatchTarget> {
  const { mode, provider, details } = stored
  if (details.isPrivate) return stored
  return saveTarget(db, { mode, provider, details: { ...details, isPrivate: true } })
}

/** One that is stored as private stays so, unless it is listed as public and nothing newer was heard. */
export async function candidatesOf(
  db: Db,
  targets: NewTarget[],
  listedAfter?: Date,
): Promise<Candidate[]> {
  const stored = await listTargets(db, targets.map(keyOf))
  const byKey = new Map(targets.map((one) => [keyOf(one), one]))
  return [...byKey].map(([key, { mode, provider, details }]) => {
    const known = stored.find((one) => one.key === key)
    const isOutdated = listedAfter !== undefined && (known?.heardAt ?? listedAfter) <= listedAfter
    const isPrivate = details.isPrivate || (known?.details.isPrivate === true && !isOutdated)
    const names = [details.name.toLowerCase(), ...(known?.names ?? [])]
    return { key, names, mode, provider, details: { ...details, isPrivate } }
  })
}

/** Not those that follow one subject in a thread. */
async function channelWatches(db: Db, channel: string): Promise<Watch[]> {
  return (await listWatches(db, { channel })).filter(({ threadId }) => threadId === null)
}

function keyOf({ mode, provider, details }: NewTarget): string {
  return targetKey(mode, provider, details.id)
}
