import { setTimeout as sleep } from 'node:timers/promises'
import type {
  LanguageModelV3CallOptions as CallOptions,
  LanguageModelV3,
  LanguageModelV3StreamPart as Part,
} from '@ai-sdk/provider'
import type { Setback } from '../../i18n/messages.ts'
import type { Log } from '../../log.ts'
import type { Caller, Meter, Tokens } from '../contract.ts'
import type { NamedModel } from './catalog.ts'
import { ModelFailure, retryAfterMs, setbackOfRefusal } from './failure.ts'
import { withTurnsClosed } from './history.ts'

export type Metering = (model: NamedModel, caller: Caller) => LanguageModelV3

const RETRY_DELAYS_MS = [500, 2000]
const MAX_RETRY_AFTER_MS = 30_000
const CHARACTERS_PER_TOKEN = 4
/** After one of these a model is not tried again in the run, so that each agent need not wait. */
const LASTING: Setback[] = ['bad-key', 'no-credit', 'down', 'silent']

/**
 * The one way to a model, for one run: it counts, caps, times and retries every call. An answer is
 * held back until it is whole. Nothing streams to people anyway, and half of one must never act.
 */
export function createMetering(
  meter: Meter,
  timeoutMs: number,
  runSignal: AbortSignal,
  log: Log,
): Metering {
  const givenUp = new Map<string, ModelFailure>()

  async function attempt(named: NamedModel, caller: Caller, options: CallOptions): Promise<Part[]> {
    const worker = caller.desk?.signal()
    if (worker?.aborted) throw new ModelFailure(worker.reason)
    runSignal.throwIfAborted()
    const estimate = { input: estimateTokens(options.prompt), cachedInput: 0, output: 0 }
    const call = await meter.start(caller, named.name, estimate)
    if (typeof call === 'string') throw new ModelFailure(call)
    // Node keeps an `AbortSignal.timeout`, and all that hangs from it, until its time is up.
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), timeoutMs)
    const signals = [timeout.signal, runSignal, options.abortSignal, worker]
    const abortSignal = AbortSignal.any(signals.filter((signal) => signal !== undefined))
    const answer = await receive(named.model, {
      ...options,
      prompt: withTurnsClosed(options.prompt),
      abortSignal,
    })
    clearTimeout(timer)
    if ('parts' in answer) {
      await call.finish(tokensOf(answer.parts, estimate))
      return whole(answer.parts)
    }
    if (worker?.aborted) throw new ModelFailure(worker.reason)
    if (timeout.signal.aborted) throw new ModelFailure('silent')
    abortSignal.throwIfAborted()
    if (answer.wasAccepted) throw new ModelFailure('cut-off', answer.error)
    await call.cancel()
    throw new ModelFailure(setbackOfRefusal(answer.error), answer.error)
  }

  async function persist(named: NamedModel, caller: Caller, options: CallOptions): Promise<Part[]> {
    for (let retries = 0; ; retries += 1) {
      const earlier = givenUp.get(named.name)
      if (earlier) throw earlier
      try {
        return await attempt(named, caller, options)
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error
        log.warn(
          { agent: caller.agent, setback: error.setback, err: error },
          `a call to ${named.name} came to nothing`,
        )
        const delayMs = delayBeforeRetry(error, retries)
        if (delayMs === undefined) {
          meter.note(error.setback)
          // The observer's long prompts can fail where the others' would not.
          const isLasting = LASTING.includes(error.setback) && caller.role !== 'observer'
          if (isLasting) givenUp.set(named.name, error)
          throw error
        }
        await sleep(delayMs, undefined, { signal: runSignal })
      }
    }
  }

  return (named, caller) => ({
    specificationVersion: named.model.specificationVersion,
    provider: named.model.provider,
    modelId: named.model.modelId,
    // No URL is handed to a provider to fetch.
    supportedUrls: {},
    doStream: async (options) => ({ stream: replay(await persist(named, caller, options)) }),
    doGenerate: () => Promise.reject(new Error('Agents must be streamed, to pass the meter')),
  })
}

async function receive(
  model: LanguageModelV3,
  options: CallOptions,
): Promise<{ parts: Part[] } | { error: unknown; wasAccepted: boolean }> {
  const parts: Part[] = []
  try {
    for await (const part of (await model.doStream(options)).stream) {
      if (part.type === 'error') throw part.error
      parts.push(part)
    }
    return { parts }
  } catch (error) {
    return { error, wasAccepted: parts.length > 0 }
  }
}

/** A stream can end cleanly and still be cut: by the token limit, or by a proxy. */
function whole(parts: Part[]): Part[] {
  const finish = finishOf(parts)
  const given: string | { unified: string; raw?: string } = finish?.finishReason ?? 'error'
  const { unified, raw } = typeof given === 'string' ? { unified: given, raw: given } : given
  const justEnded = unified === 'other' && !raw
  if (justEnded || ['length', 'error', 'content-filter'].includes(unified)) {
    throw new ModelFailure('cut-off')
  }
  return parts
}

function delayBeforeRetry({ setback, cause }: ModelFailure, retries: number): number | undefined {
  if (setback === 'cut-off') return retries === 0 ? 0 : undefined
  if (setback !== 'down' || retries >= RETRY_DELAYS_MS.length) return undefined
  const delayMs = retryAfterMs(cause) ?? RETRY_DELAYS_MS[retries] ?? 0
  return delayMs <= MAX_RETRY_AFTER_MS ? delayMs : undefined
}

/** Providers count in two shapes, and some servers do not count at all. */
function tokensOf(parts: Part[], estimate: Tokens): Tokens {
  const usage = finishOf(parts)?.usage
  const total = (count: number | { total?: number } | undefined): number | undefined =>
    typeof count === 'object' ? count.total : count
  const deltas = parts.map((part) => ('delta' in part ? part.delta : ''))
  return {
    input: total(usage?.inputTokens) ?? estimate.input,
    cachedInput: usage?.inputTokens?.cacheRead ?? 0,
    output: total(usage?.outputTokens) ?? estimateTokens(deltas.join('')),
  }
}

function finishOf(parts: Part[]): Extract<Part, { type: 'finish' }> | undefined {
  return parts.findLast((part) => part.type === 'finish')
}

function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN)
}

export function replay(parts: Part[]): ReadableStream<Part> {
  return new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part)
      controller.close()
    },
  })
}
