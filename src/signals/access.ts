import type { Config } from '../config.ts'
import type { Db } from '../db/schema.ts'
import { listOrigins, type Origin } from '../db/tables/origins.ts'
import { channelIdOf, TERMINAL_CHANNEL } from '../db/tables/threads.ts'
import type { MaySpeak } from '../threads/revealing.ts'
import type { Channels } from '../threads/surface.ts'
import { CI } from './ci/hook.ts'

export type Bar = 'not-allowed' | 'shared'

type Guarded = Pick<Origin, 'details' | 'names' | 'provider'>

/** Who may see what is private. Nothing is remembered: a channel can be shared at any time. */
export interface Access {
  /** What keeps a channel from seeing an origin, if anything does. */
  barTo(origin: Guarded, channel: string): Promise<Bar | undefined>
  barsTo(origins: Guarded[], channel: string): Promise<(Bar | undefined)[]>
  maySpeak: MaySpeak
  /** Whether the operator lets Riset work in a channel. */
  serves(channel: string): boolean
}

export function createAccess(
  db: Db,
  {
    privateRepositories: allowed,
    channels: listed,
  }: Pick<Config, 'privateRepositories' | 'channels'>,
  channels: Channels,
): Access {
  function serves(channel: string): boolean {
    if (!listed || channel === TERMINAL_CHANNEL) return true
    const id = channelIdOf(channel)
    return listed.includes(id) || (id.startsWith('D') && listed.includes('dm'))
  }

  /** A hook was set up by the channel itself, and needs no operator's leave. */
  function isAllowed({ details, names, provider }: Guarded, channel: string): boolean {
    if (!details.isPrivate || provider === CI) return true
    const id = channelIdOf(channel)
    const covering = names.flatMap((name) => [name, name.replace(/\/.*/, '/*')])
    return allowed.some(
      (one) => covering.includes(one.name) && (one.channels?.includes(id) ?? true),
    )
  }

  async function barsTo(origins: Guarded[], channel: string): Promise<(Bar | undefined)[]> {
    const isPrivate = ({ details }: Guarded): boolean => details.isPrivate
    const isShared = origins.some(isPrivate) && (await channels.isShared(channel))
    return origins.map((origin) => {
      if (isShared && isPrivate(origin)) return 'shared'
      return isAllowed(origin, channel) ? undefined : 'not-allowed'
    })
  }

  return {
    serves,
    barsTo,
    barTo: async (origin, channel) => (await barsTo([origin], channel))[0],
    maySpeak: async ({ originKeys, channel }) =>
      serves(channel) && !(await barsTo(await listOrigins(db, originKeys), channel)).some(Boolean),
  }
}
