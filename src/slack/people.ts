import { refusalOf, type SlackApi } from './api.ts'

/** Whether a person may use Riset. Throws if Slack cannot say just now. */
export type Admits = (user: string) => Promise<boolean>

const REMEMBER_MS = 5 * 60 * 1000

/** Admits full members of Riset's own workspace, or of its enterprise. */
export function createDoor({ client, teamId, enterpriseId }: SlackApi): Admits {
  const known = new Map<string, boolean>()

  async function lookUp(id: string): Promise<boolean> {
    const { user } = await client.users.info({ user: id }).catch((error: unknown) => {
      if (refusalOf(error) === 'user_not_found') return { user: undefined }
      throw error
    })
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
