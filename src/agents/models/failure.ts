import type { Setback } from '../../i18n/messages.ts'

export class ModelFailure extends Error {
  override readonly name = 'ModelFailure'
  readonly setback: Setback

  constructor(setback: Setback, cause?: unknown) {
    super(cause instanceof Error ? cause.message : setback, { cause })
    this.setback = setback
  }
}

interface HttpFailure {
  statusCode?: number
  responseBody?: string
  responseHeaders?: Record<string, string>
}

/** What it means when a provider does not accept a request. */
export function setbackOfRefusal(error: unknown): Setback {
  const { statusCode = 503, responseBody = '' } = error as HttpFailure
  if (statusCode === 401 || statusCode === 403) return 'bad-key'
  if (statusCode === 402 || responseBody.includes('insufficient_quota')) return 'no-credit'
  return statusCode === 408 || statusCode === 429 || statusCode >= 500 ? 'down' : 'refused'
}

export function retryAfterMs(error: unknown): number | undefined {
  const seconds = Number((error as HttpFailure | undefined)?.responseHeaders?.['retry-after'])
  return Number.isFinite(seconds) ? seconds * 1000 : undefined
}

/** Finds a model's failure beneath Mastra's wrappers. Any other error is Riset's own. */
export function findModelFailure(error: unknown): ModelFailure | undefined {
  if (error instanceof ModelFailure) return error
  return error instanceof Error ? findModelFailure(error.cause) : undefined
}
