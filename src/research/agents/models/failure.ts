import { z } from 'zod'
import { faultOf, statedWaitMs } from '../../../config/model-providers.ts'
import type { RunError } from '../../../i18n/messages.ts'
import { parseRetryAfter } from '../../../lib/waiting.ts'

export class ModelFailure extends Error {
  override readonly name = 'ModelFailure'
  readonly runError: RunError
  /** Set for a rate limit or an overload, with the wait that the provider asked for, if it did. */
  readonly busy: { waitMs: number | undefined } | undefined

  constructor(runError: RunError, cause?: unknown, busy?: ModelFailure['busy']) {
    super(cause instanceof Error ? cause.message : runError, { cause })
    this.runError = runError
    this.busy = busy
  }
}

/** The names of the settings behind a model. The URL's is given only if it may lack its version. */
export interface ModelSettings {
  key: string
  unversionedUrl: string | undefined
}

export const UNREACHED = 'See that the provider, or RISET_MODEL_URL, is up and can be reached'
export const MORE_CONTEXT =
  'Give it a context of 32,000 tokens or more. For Ollama, set OLLAMA_CONTEXT_LENGTH=64000'

/** What an operator can do about a way in which a model itself fails. Undefined for Riset's own limits. */
export function remedyFor(
  { runError, busy }: Pick<ModelFailure, 'runError' | 'busy'>,
  { key, unversionedUrl }: ModelSettings,
): string | undefined {
  if (busy) return 'The provider is overloaded, or this key is at its rate limit. Try again later'
  const orUrl = unversionedUrl ? `, or add the API’s version to ${unversionedUrl}, as in /v1` : ''
  const remedies: Partial<Record<RunError, string>> = {
    'bad-key': `Correct ${key}, and see that it may use this model`,
    'no-credit': 'Add credit to the account at the provider, or raise its limit there',
    'no-such-model': `Name another in RISET_MODEL or RISET_FAST_MODEL${orUrl}`,
    'context-too-small': MORE_CONTEXT,
    refused: 'See that the name is right, that the key may use it, and that the model takes tools',
    silent: 'Raise RISET_MODEL_TIMEOUT_SECONDS, or choose a faster model',
    down: UNREACHED,
    'cut-off': UNREACHED,
  }
  return remedies[runError]
}

const optional = <Shape extends z.ZodType>(shape: Shape) => shape.optional().catch(undefined)

/** An HTTP error has a status and a body. One inside a stream has a code or a type at most. */
const ProviderError = z
  .object({
    statusCode: optional(z.number()),
    code: optional(z.union([z.number(), z.string()])),
    type: optional(z.string()),
    message: optional(z.string()),
    responseBody: optional(z.string()),
    responseHeaders: optional(z.record(z.string(), z.string())),
    details: z.unknown().optional(),
  })
  .catch(({ value }) => ({ message: typeof value === 'string' ? value : undefined }))

/** What a provider's error means. `otherwise` is for one that says nothing, such as a network's. */
export function failureOf(error: unknown, otherwise: RunError): ModelFailure {
  const { statusCode, code, type, message, responseBody, responseHeaders, details } =
    ProviderError.parse(error)
  // A stream that breaks has the status that it began with, which says nothing.
  const status = [statusCode, code].find(
    (one): one is number => Number.isInteger(one) && one !== 200,
  )
  const said = [type, code, message, responseBody, JSON.stringify(details)].join(' ')
  const fault = faultOf(status, said) ?? otherwise
  if (fault !== 'busy') return new ModelFailure(fault, error)
  return new ModelFailure('down', error, { waitMs: waitIn(responseHeaders) ?? statedWaitMs(said) })
}

function waitIn(headers: Record<string, string> = {}): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after } = headers
  return [Number(ms), parseRetryAfter(after)].find(Number.isFinite)
}

/** Finds a model's failure beneath Mastra's wrappers. Any other error is Riset's own. */
export function findModelFailure(error: unknown): ModelFailure | undefined {
  if (error instanceof ModelFailure) return error
  return error instanceof Error ? findModelFailure(error.cause) : undefined
}
