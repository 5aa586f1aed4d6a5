import type { Config } from '../config/config.ts'
import type { Db } from '../db/schema.ts'
import { channelIdOf, limitedIdOf, MCP_CHANNEL, TERMINAL_CHANNEL } from '../db/tables/threads.ts'
import { listTargets, type WatchTarget } from '../db/tables/watch-targets.ts'
import { unique } from '../lib/text.ts'
import type { Bar, Privacy } from '../report/privacy.ts'
import type { Channels } from './surface.ts'

type Guarded = Pick<WatchTarget, 'details' | 'names' | 'provider'>

/** How the operator's settings stand to something, for one channel. */
type Visibility = 'public' | 'private' | 'not-allowed'

export interface Access extends Privacy {
  /** The same, for watch targets that are at hand, or not stored yet. */
  barTo(watchTarget: Guarded, channel: string): Promise<Bar | undefined>
  barsTo(watchTargets: Guarded[], channel: string): Promise<(Bar | undefined)[]>
  /** Whether the operator lets Riset work in a channel. */
  serves(channel: string): boolean
}

/** What the operator, or a plug-in itself, lets a Slack channel see. The terminal has no id. */
export interface Permissions {
  allowsFile(location: string, channelId: string | undefined): boolean
  allowsConnector(id: string, channelId: string | undefined): boolean
  /** Whether a provider's private watch targets must be among those that the operator lists. */
  needsListing(provider: string): boolean
}

export function createAccess(
  db: Db,
  {
    privateRepositories: allowed,
    channels: listed,
  }: Pick<Config, 'privateRepositories' | 'channels'>,
  channels: Pick<Channels, 'isShared'>,
  permissions: Permissions,
): Access {
  /** The one decision. Each thing is given as the standings of all that it rests on. */
  async function decide(
    channel: string,
    things: Visibility[][],
    signal?: AbortSignal,
  ): Promise<(Bar | undefined)[]> {
    const worst = things.map((all) =>
      (['not-allowed', 'private'] as const).find((visibility) => all.includes(visibility)),
    )
    const isShared = worst.includes('private') && (await channels.isShared(channel, signal))
    return worst.map((one) => (one === 'private' ? (isShared ? 'shared' : undefined) : one))
  }

  function serves(channel: string): boolean {
    if (!listed || channel === TERMINAL_CHANNEL || channel === MCP_CHANNEL) return true
    const id = channelIdOf(channel)
    return listed.includes(id) || (id.startsWith('D') && listed.includes('dm'))
  }

  /** What the channel itself set up needs no operator's leave. */
  function ofTarget({ details, names, provider }: Guarded, channel: string): Visibility {
    if (!details.isPrivate) return 'public'
    const id = channelIdOf(channel)
    const covering = names.flatMap((name) => [name, name.replace(/\/.*/, '/*')])
    const isAllowed = allowed.some(
      (one) => covering.includes(one.name) && (one.channels?.includes(id) ?? true),
    )
    return isAllowed || !permissions.needsListing(provider) ? 'private' : 'not-allowed'
  }

  function ofFile(location: string, channel: string): Visibility {
    return permissions.allowsFile(location, limitedIdOf(channel)) ? 'private' : 'not-allowed'
  }

  /** Of all that is private, the MCP token opens only the library, even if every channel has more. */
  function ofConnector(id: string, channel: string): Visibility {
    if (channel === MCP_CHANNEL && id !== 'library') return 'not-allowed'
    return permissions.allowsConnector(id, limitedIdOf(channel)) ? 'private' : 'not-allowed'
  }

  const barsTo: Access['barsTo'] = (watchTargets, channel) =>
    decide(
      channel,
      watchTargets.map((watchTarget) => [ofTarget(watchTarget, channel)]),
    )

  const barsOn: Access['barsOn'] = async (channel, all, signal) => {
    const watchTargets = await listTargets(
      db,
      unique(all.flatMap(({ targetKeys = [] }) => targetKeys)),
    )
    const things = all.map(
      ({ targetKeys = [], libraryFiles = [], connectorIds = [] }): Visibility[] => [
        serves(channel) ? 'public' : 'not-allowed',
        ...watchTargets
          .filter(({ key }) => targetKeys.includes(key))
          .map((one) => ofTarget(one, channel)),
        ...libraryFiles.map((location) => ofFile(location, channel)),
        ...connectorIds.map((id) => ofConnector(id, channel)),
      ],
    )
    return decide(channel, things, signal)
  }

  return {
    serves,
    barsTo,
    barsOn,
    barTo: async (watchTarget, channel) => (await barsTo([watchTarget], channel))[0],
    barOn: async (channel, one, signal) => (await barsOn(channel, [one], signal))[0],
  }
}
