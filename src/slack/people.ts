import type { UsersInfoResponse } from '@slack/web-api'
import type { Channels } from '../threads/surface.ts'
import { refusalOf, type SlackApi } from './api.ts'

/** Whether a person may use Riset. Throws if Slack cannot say just now. */
export type Admits = (user: string) => Promise<boolean>

const REMEMBER_MS = 5 * 60 * 1000

/** Admits full members of Riset's own workspace, or of its enterprise. */
export function createDoor({ client, teamId, enterpriseId }: SlackApi): Admits {
  const known = new Map<string, boolean>()

  async function lookUp(id: string): Promise<boolean> {
    const user = await findUser(client, id)
    if (!user || user.is_restricted || user.is_ultra_restricted || user.is_stranger) return false
    const isInEnterprise =
      enterpriseId !== undefined && user.enterprise_user?.enterprise_id === enterpriseId
    return user.team_id === teamId || isInEnterprise
  }

  return async (user) => {
    if (!known.has(user)) {
      known.set(user, await lookUp(user))
      setTimeout(() => known.delete(user), REMEMBER_MS).unref()
    }
    return known.get(user) === true
  }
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
