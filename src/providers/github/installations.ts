import { RequestError } from '@octokit/request-error'
import type { GitHubConfig } from '../../config/config.ts'
import { onDemand } from '../../lib/on-demand.ts'
import { Unavailable } from '../provider.ts'
import {
  createRequest,
  isProviderError,
  REQUEST_TIMEOUT_MS,
  SILENT,
  unavailable,
} from './requests.ts'

const appAuth = onDemand<typeof import('@octokit/auth-app')>('@octokit/auth-app')

/** A token lasts an hour. */
const TOKEN_KEPT_MS = 30 * 60_000
/** Short, since whoever is told that the App is missing will install it and try again. */
const ABSENCE_KEPT_MS = 20_000

export interface Installations {
  /** For a repository, or an owner alone. Undefined where the App is not installed. */
  tokenFor(repository: string): Promise<string | undefined>
  forget(repository: string): void
}

export function createInstallations(
  apiUrl: string,
  app: NonNullable<GitHubConfig['app']>,
): Installations {
  const request = createRequest(apiUrl).defaults({ request: { fetch: fetchInTime } })
  const { createAppAuth } = appAuth()
  const auth = createAppAuth({ appId: app.id, privateKey: app.privateKey, request, log: SILENT })
  const kept = new Map<string, { token: Promise<string | undefined>; until: number }>()

  async function exchange(name: string): Promise<string | undefined> {
    if (name.includes('/')) return exchangeAt(`/repos/${name}`)
    return (await exchangeAt(`/orgs/${name}`)) ?? exchangeAt(`/users/${name}`)
  }

  async function exchangeAt(path: string): Promise<string | undefined> {
    try {
      const { data } = await auth.hook(request, `GET ${path}/installation`)
      return (await auth({ type: 'installation', installationId: data.id, refresh: true })).token
    } catch (cause) {
      // What fails without a request is signing with the key.
      if (!(cause instanceof RequestError)) throw new Unavailable('bad-key', { cause })
      const error = unavailable(cause)
      // A suspended installation is found, and then refused its token.
      if (isProviderError(error, 'not-found', 'forbidden')) return undefined
      throw error
    }
  }

  return {
    async tokenFor(repository) {
      for (const [name, { until }] of kept) if (until <= Date.now()) kept.delete(name)
      const known = kept.get(repository)
      if (known) return known.token
      const entry = { token: exchange(repository), until: Date.now() + ABSENCE_KEPT_MS }
      kept.set(repository, entry)
      try {
        if (await entry.token) entry.until = Date.now() + TOKEN_KEPT_MS
      } catch {
        kept.delete(repository)
      }
      return entry.token
    },
    forget: (repository) => void kept.delete(repository),
  }
}

/** Several callers may wait for one exchange, so it obeys none of their signals. */
function fetchInTime(url: string, options: RequestInit): Promise<Response> {
  return fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
}
