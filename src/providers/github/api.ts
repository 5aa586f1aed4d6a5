import { RequestError } from '@octokit/request-error'
import type { z } from 'zod'
import type { GitHubConfig } from '../../config/config.ts'
import { Unavailable } from '../provider.ts'
import { createInstallations } from './installations.ts'
import { attempt, createRequest, isProviderError } from './requests.ts'

const REPOSITORY_NAME = /^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/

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

export type Connect = (repository: string, signal: AbortSignal) => RepositoryApi

export function createConnect({ apiUrl, token, app }: GitHubConfig): Connect {
  const request = createRequest(apiUrl)
  const installations = app && createInstallations(apiUrl, app)

  async function tokenFor(repository: string, signal: AbortSignal): Promise<string | undefined> {
    if (!REPOSITORY_NAME.test(repository)) throw new Unavailable('not-found')
    return (await attempt(signal, async () => installations?.tokenFor(repository))) ?? token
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

  return (repository, signal) => {
    async function ask(url: string, asking: Asking = {}): Promise<ApiResponse> {
      const key = await tokenFor(repository, signal)
      try {
        return await send(url, key, asking, signal)
      } catch (error) {
        if (key === token || !isProviderError(error, 'bad-key')) throw error
        // Reinstalling the App revokes the tokens that were kept.
        installations?.forget(repository)
        return send(url, await tokenFor(repository, signal), asking, signal)
      }
    }
    return {
      signal,
      hasCredentials: async () => Boolean(await tokenFor(repository, signal)),
      get: (path, asking) => ask(`/repos/${repository}${path}`, asking),
      search: (index, terms, more) =>
        ask(
          `/search/${index}?${new URLSearchParams({ ...more, q: `repo:${repository} ${terms}` })}`,
        ),
    }
  }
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
