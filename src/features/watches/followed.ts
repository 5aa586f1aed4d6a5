import type { Db } from '../../db/schema.ts'
import { listOrigins, type Origin } from '../../db/tables/origins.ts'
import { listWatches, type Watch } from '../../db/tables/watches.ts'
import { unique } from '../../lib/text.ts'
import type { Access } from '../../threads/access.ts'

export type WatchWithOrigin = Watch & { origin: Origin }

/** An origin, and a channel's watches of it. */
export interface Followed {
  channel: string
  origin: Origin
  watches: Watch[]
}

/** A channel's watches, or else every channel's, whether or not it may see their origins. */
export async function listWatchesWithOrigins(db: Db, channel?: string): Promise<WatchWithOrigin[]> {
  const watches = await listWatches(db, { channel })
  const origins = await originsOf(db, watches)
  return watches.flatMap((watch) => {
    const origin = origins.find(({ key }) => key === watch.originKey)
    return origin ? { ...watch, origin } : []
  })
}

/** The origins that a channel watches and may see. One that cannot be checked just now is left out. */
export async function followedIn(db: Db, access: Access, channel: string): Promise<Followed[]> {
  const all = await listWatches(db, { channel })
  const origins = await originsOf(db, all)
  const bars = await access.barsTo(origins, channel).catch(() => undefined)
  return origins
    .filter((origin, index) => (bars ? !bars[index] : !origin.details.isPrivate))
    .map((origin) => ({
      channel,
      origin,
      watches: all.filter((one) => one.originKey === origin.key),
    }))
}

function originsOf(db: Db, watches: Watch[]): Promise<Origin[]> {
  return listOrigins(db, unique(watches.map(({ originKey }) => originKey)))
}
