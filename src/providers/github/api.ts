import { RequestError } from '@octokit/request-error'
import type { z } from 'zod'
import type { GitHubConfig } from '../../config/config.ts'
import { Unavailable } from '../provider.ts'
import { createInstallations } from './installations.ts'
import { attempt, createRequest, isProviderError } from './requests.ts'

const REPOSITORY_NAME = /^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/
const OWNER_NAME = /^\w[\w-]*$/

export interface ApiResponse {
  /** 304 if the ETag still holds. */
  status: number
  data: unknown
  headers: { etag?: string; date?: string; link?: string }
}

interface Asking {
  etag?: string
  /** Leaves the body unread. */
  isStream?: boolean
}

/** The REST API of one repository, for as long as one signal lasts. It can only read. */
export interface RepositoryApi {
  signal: AbortSignal
  /** `path` is what follows `/repos/owner/name`, already encoded. */
  get(path: string, asking?: Asking): Promise<ApiResponse>
  search(index: SearchIndex, terms: string, more: Record<string, string>): Promise<ApiResponse>
  hasCredentials(): Promise<boolean>
}

export type SearchIndex = 'issues' | 'commits' | 'code'

/** A repository's name, or an account. For an account, `get` takes a whole path. */
type Scope = string | { owner: string }

export type Connect = (scope: Scope, signal: AbortSignal) => RepositoryApi

export function createConnect({ apiUrl, token, app }: GitHubConfig): Connect {
  const request = createRequest(apiUrl)
  const installations = app && createInstallations(apiUrl, app)

  async function tokenFor(scope: Scope, signal: AbortSignal): Promise<string | undefined> {
    const name = nameOf(scope)
    const shape = typeof scope === 'string' ? REPOSITORY_NAME : OWNER_NAME
    if (!shape.test(name)) throw new Unavailable('not-found')
    return (await attempt(signal, async () => installations?.tokenFor(name))) ?? token
  }

  function send(
    url: string,
    key: string | undefined,
    asking: Asking,
    signal: AbortSignal,
  ): Promise<ApiResponse> {
    const headers = { authorization: key && `token ${key}`, 'if-none-match': asking.etag }
    const options = { parseSuccessResponseBody: !asking.isStream }
    return attempt(signal, (limited) =>
      request({ method: 'GET', url, headers, request: { signal: limited, ...options } }).catch(
        acceptUnchanged,
      ),
    )
  }

  return (scope, signal) => {
    async function ask(url: string, asking: Asking = {}): Promise<ApiResponse> {
      const key = await tokenFor(scope, signal)
      try {
        return await send(url, key, asking, signal)
      } catch (error) {
        if (key === token || !isProviderError(error, 'bad-key')) throw error
        // Reinstalling the App revokes the tokens that were kept.
        installations?.forget(nameOf(scope))
        return send(url, await tokenFor(scope, signal), asking, signal)
      }
    }
    return {
      signal,
      hasCredentials: async () => Boolean(await tokenFor(scope, signal)),
      get: (path, asking) =>
        ask(typeof scope === 'string' ? `/repos/${scope}${path}` : path, asking),
      search: (index, terms, more) =>
        ask(
          `/search/${index}?${new URLSearchParams({ ...more, q: `repo:${nameOf(scope)} ${terms}` })}`,
        ),
    }
  }
}

function nameOf(scope: Scope): string {
  return typeof scope === 'string' ? scope : scope.owner
}

/** An answer of another shape is a proxy's page, or a body that broke off. */
export function parseAnswer<Shape extends z.ZodType>(shape: Shape, data: unknown): z.output<Shape> {
  const parsed = shape.safeParse(data)
  if (!parsed.success) throw new Unavailable('down', { cause: parsed.error })
  return parsed.data
}

/** Only the query of GitHub's link is taken, so that the token goes to no other address. */
export function nextPage(path: string, { headers }: ApiResponse): string | undefined {
  const query = /<[^<>?]*\?([^<>]*)>;\s*rel="next"/.exec(headers.link ?? '')?.[1]
  return query && `${path.split('?')[0]}?${new URLSearchParams(query)}`
}

function acceptUnchanged(error: unknown): ApiResponse {
  if (error instanceof RequestError && error.response?.status === 304) return error.response
  throw error
}
