import type { Db } from '../../db/schema.ts'
import { listTargets, type WatchTarget } from '../../db/tables/watch-targets.ts'
import { listWatches, type Watch } from '../../db/tables/watches.ts'
import { unique } from '../../lib/text.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Access } from '../../threads/access.ts'

const MAX_MEMBERS_SHOWN = 20

export type WatchWithTarget = Watch & { watchTarget: WatchTarget }

/** A watch target, and a channel's watches of it. */
export interface Followed {
  channel: string
  watchTarget: WatchTarget
  watches: Watch[]
}

/** A channel's watches, or else every channel's, whether or not it may see their watch targets. */
export async function listWatchesWithTargets(db: Db, channel?: string): Promise<WatchWithTarget[]> {
  const watches = await listWatches(db, { channel })
  const watchTargets = await targetsOf(db, watches)
  return watches.flatMap((watch) => {
    const watchTarget = watchTargets.find(({ key }) => key === watch.targetKey)
    return watchTarget ? { ...watch, watchTarget } : []
  })
}

/** The watch targets that a channel watches and may see. One that cannot be checked just now is left out. */
export async function followedIn(db: Db, access: Access, channel: string): Promise<Followed[]> {
  const all = await listWatches(db, { channel })
  const watchTargets = await targetsOf(db, all)
  const bars = await access.barsTo(watchTargets, channel).catch(() => undefined)
  return watchTargets
    .filter((watchTarget, index) => (bars ? !bars[index] : !watchTarget.details.isPrivate))
    .map((watchTarget) => ({
      channel,
      watchTarget,
      watches: all.filter((one) => one.targetKey === watchTarget.key),
    }))
}

/**
 * Those that a list or a prompt has room for: all that are watched by name, and the members that were
 * heard last. A watch that only keeps members is among them while it cannot be checked.
 */
export function liveliest(all: Followed[], providers: Providers): Followed[] {
  const isMember = ({ watches }: Followed): boolean => watches.every(({ parentId }) => parentId)
  const named = all.filter((one) => !isMember(one))
  const heard = all
    .filter((one) => isMember(one) && one.watchTarget.heardAt)
    .sort((a, b) => Number(b.watchTarget.heardAt) - Number(a.watchTarget.heardAt))
  return [
    ...named.filter(
      ({ watchTarget }) => !providers.of(watchTarget).hasMembers || watchTarget.providerErrors.all,
    ),
    ...heard.slice(0, MAX_MEMBERS_SHOWN),
  ]
}

function targetsOf(db: Db, watches: Watch[]): Promise<WatchTarget[]> {
  return listTargets(db, unique(watches.map(({ targetKey }) => targetKey)))
}
