import { z } from 'zod'
import type { Setback } from '../../i18n/messages.ts'

export class ModelFailure extends Error {
  override readonly name = 'ModelFailure'
  readonly setback: Setback

  constructor(setback: Setback, cause?: unknown) {
    super(cause instanceof Error ? cause.message : setback, { cause })
    this.setback = setback
  }
}

/** What providers' errors may carry. A network's error has none of it. */
const httpFailure = z
  .object({
    statusCode: z.number().optional().catch(undefined),
    responseBody: z.string().optional().catch(undefined),
    responseHeaders: z.object({ 'retry-after': z.coerce.number() }).optional().catch(undefined),
  })
  .catch({})

/** What it means when a provider does not accept a request. */
export function setbackOfRefusal(error: unknown): Setback {
  const { statusCode = 503, responseBody = '' } = httpFailure.parse(error)
  if (statusCode === 401 || statusCode === 403) return 'bad-key'
  if (statusCode === 402 || responseBody.includes('insufficient_quota')) return 'no-credit'
  return statusCode === 408 || statusCode === 429 || statusCode >= 500 ? 'down' : 'refused'
}

export function retryAfterMs(error: unknown): number | undefined {
  const seconds = httpFailure.parse(error).responseHeaders?.['retry-after']
  return seconds === undefined ? undefined : seconds * 1000
}

/** Finds a model's failure beneath Mastra's wrappers. Any other error is Riset's own. */
export function findModelFailure(error: unknown): ModelFailure | undefined {
  if (error instanceof ModelFailure) return error
  return error instanceof Error ? findModelFailure(error.cause) : undefined
}
