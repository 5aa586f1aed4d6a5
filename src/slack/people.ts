import type { UsersInfoResponse } from '@slack/web-api'
import { LRUCache } from 'lru-cache'
import type { Channels } from '../threads/surface.ts'
import { refusalOf, type SlackApi } from './api.ts'

/** Whether a person may use Riset. Throws if Slack cannot say just now. */
export type Admits = (user: string) => Promise<boolean>

const CACHE = { max: 10_000, ttl: 5 * 60 * 1000 }

/** Admits full members of Riset's own workspace, or of its enterprise. */
export function createDoor({ client, teamId, enterpriseId }: SlackApi): Admits {
  async function lookUp(id: string): Promise<boolean> {
    const user = await findUser(client, id)
    if (!user || user.is_restricted || user.is_ultra_restricted || user.is_stranger) return false
    const isInEnterprise =
      enterpriseId !== undefined && user.enterprise_user?.enterprise_id === enterpriseId
    return user.team_id === teamId || isInEnterprise
  }

  const known = new LRUCache<string, boolean>({ ...CACHE, fetchMethod: lookUp })
  return (user) => known.forceFetch(user)
}

export async function personOf({ client }: SlackApi, id: string): ReturnType<Channels['personOf']> {
  const user = await findUser(client, id)
  return { isGone: !user || user.deleted === true, zone: user?.tz }
}

async function findUser(
  client: SlackApi['client'],
  id: string,
): Promise<UsersInfoResponse['user']> {
  try {
    return (await client.users.info({ user: id })).user
  } catch (error) {
    if (refusalOf(error) === 'user_not_found') return undefined
    throw error
  }
}
