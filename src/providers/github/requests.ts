import { request } from '@octokit/request'
import { RequestError } from '@octokit/request-error'
import { type Work, within } from '../../lib/waiting.ts'
import type { ProviderError } from '../../report/event.ts'
import { Unavailable } from '../provider.ts'

export const REQUEST_TIMEOUT_MS = 15_000
/** What GitHub asks for when it names no time. */
const DEFAULT_WAIT_MS = 60_000

const PROVIDER_ERRORS: Record<number, ProviderError> = {
  401: 'bad-key',
  403: 'forbidden',
  404: 'not-found',
  // A repository that has no commit yet.
  409: 'not-found',
  410: 'expired',
  422: 'not-found',
  451: 'forbidden',
}

export const SILENT = { debug() {}, info() {}, warn() {}, error() {} }

export function createRequest(apiUrl: string): typeof request {
  return request.defaults({
    baseUrl: apiUrl.replace(/\/+$/, ''),
    headers: { 'user-agent': 'riset' },
    request: { log: SILENT },
  })
}

/** Gives one request its time. It fails with `Unavailable`, or with the caller's own reason. */
export async function attempt<Result>(signal: AbortSignal, send: Work<Result>): Promise<Result> {
  try {
    return await within(REQUEST_TIMEOUT_MS, signal, send)
  } catch (error) {
    signal.throwIfAborted()
    throw unavailable(error)
  }
}

export function unavailable(cause: unknown): Unavailable {
  if (cause instanceof Unavailable) return cause
  if (!(cause instanceof RequestError)) return new Unavailable('down', { cause })
  const retryAt = retryTimeOf(cause)
  if (retryAt) return new Unavailable('rate-limited', { retryAt, cause })
  return new Unavailable(PROVIDER_ERRORS[cause.status] ?? 'down', { cause })
}

export function isProviderError(
  error: unknown,
  ...providerErrors: ProviderError[]
): error is Unavailable {
  return error instanceof Unavailable && providerErrors.includes(error.providerError)
}

function retryTimeOf({ status, message, response }: RequestError): Date | undefined {
  if (status !== 403 && status !== 429) return undefined
  const headers = response?.headers ?? {}
  const waitMs = Number(headers['retry-after']) * 1000
  if (waitMs >= 0) return new Date(Date.now() + waitMs)
  const isSpent = headers['x-ratelimit-remaining'] === '0'
  const resetMs = Number(headers['x-ratelimit-reset']) * 1000
  if (isSpent && resetMs > Date.now()) return new Date(resetMs)
  const isLimited = isSpent || status === 429 || /rate limit/i.test(message)
  return isLimited ? new Date(Date.now() + DEFAULT_WAIT_MS) : undefined
}
