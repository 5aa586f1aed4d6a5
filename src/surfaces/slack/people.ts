import type { UsersInfoResponse } from '@slack/web-api'
import { LRUCache } from 'lru-cache'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { TimeoutError, within } from '../../lib/waiting.ts'
import type { Channels } from '../../threads/surface.ts'
import { ignoreRefusal, refusalOf, type SlackApi } from './api.ts'

/** Whether a person may use Riset. Throws if Slack cannot say just now. */
export type Admits = (user: string) => Promise<boolean>

/** The name that people see for a person or a public channel. It is their id where Slack does not say. */
export type NameOf = (id: string, options?: { isMention: boolean }) => Promise<string>

type User = NonNullable<UsersInfoResponse['user']>

const CACHE = { max: 10_000, ttl: 5 * 60 * 1000 }
/** Half of what Slack allows, so that mentions leave room to ask who may use Riset. */
const MENTIONS_A_MINUTE = 50

/** One look-up of a person serves both. */
export function createPeople({ client, teamId, enterpriseId }: SlackApi): {
  admits: Admits
  nameOf: NameOf
} {
  const fetchMethod = (id: string): Promise<User> => findUser(client, id)
  const known = new LRUCache<string, User>({ ...CACHE, fetchMethod })
  const channels = new LRUCache<string, string>({
    ...CACHE,
    fetchMethod: (id) => channelNameOf(client, id),
  })
  const mentioned = new LRUCache<string, true>({ ttl: 60_000, ttlAutopurge: true })

  /** Full members of Riset's own workspace, or of its enterprise, and nobody who is hidden from it. */
  async function admits(id: string): Promise<boolean> {
    const user = await known.forceFetch(id)
    if (user.is_restricted || user.is_ultra_restricted || user.is_stranger) return false
    const isInEnterprise =
      enterpriseId !== undefined && user.enterprise_user?.enterprise_id === enterpriseId
    return user.team_id === teamId || isInEnterprise
  }

  async function nameOf(...[id, options]: Parameters<NameOf>): Promise<string> {
    if (options?.isMention && !known.has(id) && !channels.has(id) && !mentioned.has(id)) {
      if (mentioned.size >= MENTIONS_A_MINUTE) return id
      mentioned.set(id, true)
    }
    if (/^[CG]/.test(id)) return channels.forceFetch(id).catch(() => id)
    const user = await known.forceFetch(id).catch((): User => ({}))
    return user.profile?.display_name || user.real_name || user.name || id
  }

  return { admits, nameOf }
}

/**
 * For one reading of many messages: asks once for each person, whatever comes of it, and ends with the signal.
 * Once the look-ups have taken `limitMs` in all, people go by their ids.
 */
export function namesWithin(limitMs: number, signal: AbortSignal, nameOf: NameOf): NameOf {
  const names = new Map<string, Promise<string>>()
  let leftMs = limitMs

  async function lookUp(...[id, options]: Parameters<NameOf>): Promise<string> {
    const startMs = performance.now()
    try {
      return leftMs > 0 ? await within(leftMs, signal, () => nameOf(id, options)) : id
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error
      leftMs = 0
      return id
    } finally {
      leftMs -= performance.now() - startMs
    }
  }

  return (id, options) => {
    // A mention may go unnamed where an author would not.
    const key = options?.isMention ? `@${id}` : id
    const name = names.get(key) ?? lookUp(id, options)
    names.set(key, name)
    return name
  }
}

export async function personOf({ client }: SlackApi, id: string): ReturnType<Channels['personOf']> {
  const user = await findUser(client, id)
  return { isGone: user.deleted === true, zone: user.tz }
}

/** Slack shows a private channel's name only to its members. */
async function channelNameOf(client: SlackApi['client'], id: string): Promise<string> {
  const info = await client.conversations.info({ channel: id }).catch(ignoreRefusal)
  return (info?.channel?.is_private === false && info.channel.name) || id
}

/** Of someone whom Slack hides from the app, nothing is known: neither a workspace, nor that they have left. */
async function findUser(client: SlackApi['client'], id: string): Promise<User> {
  try {
    return (await client.users.info({ user: id })).user ?? {}
  } catch (error) {
    if (refusalOf(error) === 'user_not_found') return { deleted: true }
    if (refusalOf(error) === 'user_not_visible') return {}
    throw error
  }
}

/** Tells someone who is not admitted so, where Slack lets Riset reach them. */
export async function turnAway(
  { client }: SlackApi,
  where: { channel: string; user: string; thread_ts?: string },
  language: Language,
): Promise<void> {
  const text = messages[language].intake.outsider
  await client.chat.postEphemeral({ ...where, text }).catch(ignoreRefusal)
}
