import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AuthProvider, FetchLike } from '@modelcontextprotocol/client'
import type { McpServerConfig } from '../../../config/mcp.ts'
import { endsWithin } from '../../../lib/closers.ts'
import { MASK } from '../../../lib/private-keys.ts'
import { persistently, within } from '../../../lib/waiting.ts'
import {
  type Credentials,
  fetchUntil,
  keyOf,
  type OAuthServer,
  oauthServerOf,
  withSecret,
  withTokens,
} from './credentials.ts'
import type { Store } from './store.ts'

/** A process's use of what `riset login` stored. It never begins a sign-in. */
export interface SignIns {
  /** Undefined for a server that takes no part in OAuth. */
  authProviderFor(server: McpServerConfig): AuthProvider | undefined
  /** Masks the tokens that this process has used. */
  mask(text: string): string
  /** Waits for a refresh under way, whose new token would else be lost. */
  close(): Promise<void>
}

type Lock = Record<'server' | 'version' | 'holder', string>

const LIMITS = {
  /** Longer than a call waits: by now the server may have replaced the refresh token. */
  requestMs: 30_000,
  /** How long a process that died while it refreshed holds the others up. */
  lockMs: 60_000,
  pollMs: 200,
  /** For storing the new tokens, once Riset is closing. */
  storeMs: 10_000,
}

const MAX_MASKED = 200
const MIN_SECRET_CHARACTERS = 6
const REFUSED_CLIENT = ['invalid_client', 'unauthorized_client']

/** Only `riset login` can mend it. */
export class SignInNeeded extends Error {
  override readonly name = 'SignInNeeded'
}

/** Those of this process that hold a lock, and so may have spent a refresh token. */
const underWay = new Set<Promise<unknown>>()

/** For whatever ends the process without waiting for all to close. */
export async function refreshesEnded(): Promise<void> {
  await endsWithin(Promise.allSettled(underWay), LIMITS.requestMs + LIMITS.storeMs)
}

const sentWith = new WeakMap<Response, string | null>()

/**
 * The SDK does not say which token a 401 refused. A late one, for a token that has been replaced
 * since, must not refresh again: that would end the token that other calls are using.
 */
export function notingTokens(send: FetchLike): FetchLike {
  return async (url, init) => {
    const response = await send(url, init)
    sentWith.set(response, new Headers(init?.headers).get('authorization'))
    return response
  }
}

export function openSignIns(store: Store, given: Partial<typeof LIMITS> = {}): SignIns {
  const { query } = store
  const limits = { ...LIMITS, ...given }
  /** From the first no refresh begins, and the second gives up those under way. */
  const [closing, closed] = [new AbortController(), new AbortController()]
  const refreshes = new Map<string, Promise<void>>()
  const secrets = new Set<string>()

  function remember({ accessToken, refreshToken, client }: Credentials): void {
    for (const secret of [accessToken, refreshToken, client.client_secret]) {
      if (!secret || secret.length < MIN_SECRET_CHARACTERS) continue
      for (const spelling of [secret, encodeURIComponent(secret)]) {
        secrets.delete(spelling)
        secrets.add(spelling)
      }
    }
    for (const oldest of [...secrets].slice(0, -MAX_MASKED)) secrets.delete(oldest)
  }

  /** Read for every request, so that a new sign-in, or its removal, counts at once. */
  async function find(server: OAuthServer): Promise<(Credentials & { version: string }) | null> {
    const found = await query('find', keyOf(server))
    if (!found) return null
    if (!found.credentials) throw new SignInNeeded('its sign-in has expired or was revoked')
    const credentials: Credentials = JSON.parse(found.credentials)
    remember(credentials)
    return { ...credentials, version: found.version }
  }

  /** Null if the refresh token will never work again. */
  async function renewed(server: OAuthServer, old: Credentials): Promise<Credentials | null> {
    const [{ OAuthError, refreshAuthorization }, { failureOf }] = await Promise.all([
      import('@modelcontextprotocol/client'),
      import('./failure.ts'),
    ])
    const { metadata, resource, refreshToken = '' } = old
    const clientInformation = withSecret(old.client, server.oauth)
    const request = { metadata, clientInformation, refreshToken, resource }
    try {
      const tokens = await within(limits.requestMs, closed.signal, (signal) =>
        refreshAuthorization(metadata.issuer, { ...request, fetchFn: fetchUntil(signal) }),
      )
      return withTokens(old, tokens)
    } catch (error) {
      const code = error instanceof OAuthError ? error.code : ''
      if (code === 'invalid_grant') return null
      // The tokens are kept, since the right "clientSecret" makes them work again.
      if (REFUSED_CLIENT.includes(code))
        throw new SignInNeeded(`its OAuth client or secret was refused (${code})`)
      throw new Error(`its sign-in could not be refreshed for now (${failureOf(error)})`)
    }
  }

  async function replace(server: OAuthServer, old: Credentials, lock: Lock): Promise<void> {
    const next = await renewed(server, old).catch(async (error: unknown) => {
      await query('unlock', lock)
      throw error
    })
    const credentials = next && JSON.stringify(next)
    // The old refresh token is spent, so the new one must outlast a fault of the database.
    await persistently(closed.signal, () => query('replace', { ...lock, credentials }))
  }

  /** Ends once that version has been replaced, by this process or another. */
  async function refreshUnderLock(server: OAuthServer, version: string): Promise<void> {
    const lock = { server: server.id, version, holder: randomUUID() }
    const giveUpAt = Date.now() + limits.lockMs + limits.requestMs
    for (;;) {
      const old = await find(server)
      if (old?.version !== version) return
      closing.signal.throwIfAborted()
      if (await query('lock', { ...lock, ms: limits.lockMs })) {
        const replacing = replace(server, old, lock)
        underWay.add(replacing)
        return replacing.finally(() => underWay.delete(replacing))
      }
      if (Date.now() > giveUpAt) throw new Error('another process is still refreshing its sign-in')
      await sleep(limits.pollMs, undefined, { signal: closing.signal })
    }
  }

  function refresh(server: OAuthServer, version: string): Promise<void> {
    const shared =
      refreshes.get(version) ??
      refreshUnderLock(server, version).finally(() => refreshes.delete(version))
    refreshes.set(version, shared)
    return shared
  }

  function providerOf(server: OAuthServer): AuthProvider {
    return {
      async token() {
        const found = await find(server)
        if (!found?.refreshToken || Date.now() < (found.refreshAt ?? Number.POSITIVE_INFINITY))
          return found?.accessToken
        await refresh(server, found.version)
        return (await find(server))?.accessToken
      },
      async onUnauthorized({ response }) {
        const found = await find(server)
        if (!found) throw new SignInNeeded('it has neither a sign-in nor a token in its headers')
        if (sentWith.get(response) !== `Bearer ${found.accessToken}`) return
        if (!found.refreshToken)
          throw new SignInNeeded('its sign-in has expired, and it gave no refresh token')
        await refresh(server, found.version)
      },
    }
  }

  return {
    authProviderFor(config) {
      const server = oauthServerOf(config)
      return server && providerOf(server)
    },
    mask: (text) => [...secrets].reduce((rest, secret) => rest.replaceAll(secret, MASK), text),
    async close() {
      closing.abort(new Error('Riset is closing'))
      await endsWithin(Promise.allSettled(refreshes.values()), limits.requestMs + limits.storeMs)
      closed.abort(closing.signal.reason)
      await store.close()
    },
  }
}
