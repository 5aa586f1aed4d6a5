import { setTimeout as sleep } from 'node:timers/promises'
import type {
  LanguageModelV3CallOptions as CallOptions,
  LanguageModelV3,
  LanguageModelV3StreamPart as Part,
} from '@ai-sdk/provider'
import { RATE_LIMIT_WAIT_MS } from '../../../config/model-providers.ts'
import { messages, type RunError } from '../../../i18n/messages.ts'
import type { Log } from '../../../lib/log.ts'
import type { Caller, Meter, MeteredCall, TeamOptions } from '../contract.ts'
import type { NamedModel } from './catalog.ts'
import { failureOf, ModelFailure, remedyFor } from './failure.ts'
import { countedIn, estimateOf, isWhole, receive, replay, withoutThinking } from './response.ts'

export type Metering = (model: NamedModel, caller: Caller) => LanguageModelV3

/** One agent's request to one model, over all its retries. */
interface Request {
  named: NamedModel
  caller: Caller
  options: CallOptions
  /** Aborted with the run, and when this agent alone must stop. */
  signal: AbortSignal
  /** The call that an overload broke off. The retry goes on with it, and uses up no other. */
  interrupted?: MeteredCall
}

/** The last is repeated for as long as a provider is busy. */
const RETRY_DELAYS_MS = [500, 2000, 4000, 8000, 15_000, 30_000]
const RETRIES = 2
/** After one of these a model is not tried again in the run, so that each agent need not wait. */
const LASTING: RunError[] = ['bad-key', 'no-credit', 'no-such-model', 'down', 'silent']

/**
 * The one way to a model, for one run: it counts, caps, times and retries every call. `timeoutMs` is
 * for each attempt, and `maxWaitMs` for all the waits between one request's attempts.
 */
export function createMetering(
  meter: Meter,
  { timeoutMs, maxWaitMs, mayObserve }: { timeoutMs: number; maxWaitMs: number } & TeamOptions,
  runSignal: AbortSignal,
  log: Log,
): Metering {
  const givenUp = new Map<string, ModelFailure>()

  function throwIfStopped({ caller, signal }: Request): void {
    const worker = caller.toolContext?.signal()
    if (worker?.aborted) throw new ModelFailure(worker.reason)
    signal.throwIfAborted()
  }

  async function attempt(request: Request): Promise<Part[]> {
    const { named, caller, options, signal, interrupted } = request
    throwIfStopped(request)
    const call = await (interrupted?.resume() ??
      meter.start(caller, named.name, estimateOf(options, [])))
    if (typeof call === 'string') throw new ModelFailure(call)
    request.interrupted = undefined
    // Node keeps an `AbortSignal.timeout`, and all that hangs from it, until its time is up.
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), timeoutMs)
    const timed = { ...options, abortSignal: AbortSignal.any([timeout.signal, signal]) }
    const { parts, error } = await receive(named.model, timed)
    const counted = countedIn(parts)
    const isTruncated = !error && (await named.wasTruncated?.(timed, counted))
    clearTimeout(timer)

    const spent = counted ?? estimateOf(options, parts)
    const failure = error ? failureOf(error, parts.length > 0 ? 'cut-off' : 'down') : undefined
    const isTurnedAway =
      failure && failure.runError !== 'cut-off' && spent.output === 0 && !timed.abortSignal.aborted
    if (!isTurnedAway) await call.add(spent)
    else if (!interrupted) await call.cancel()
    if (failure?.busy && (interrupted || !isTurnedAway)) request.interrupted = call

    if (failure) throwIfStopped(request)
    if (failure) throw timeout.signal.aborted ? new ModelFailure('silent') : failure
    if (isTruncated) throw new ModelFailure('context-too-small')
    if (!isWhole(parts)) throw new ModelFailure('cut-off')
    return withoutThinking(parts)
  }

  async function persist(request: Request): Promise<Part[]> {
    const { named, caller, signal } = request
    const delayAfter = retrySchedule(maxWaitMs, named)
    for (;;) {
      const earlier = givenUp.get(named.name)
      if (earlier) throw earlier
      try {
        return await attempt(request)
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error
        const delayMs = delayAfter(error)
        const fields = { agent: caller.agent, runError: error.runError, err: error.cause }
        log.warn(fields, describeFailure(named, error, delayMs))
        if (delayMs === undefined) throw giveUp(request, error)
        // The next attempt says why, if the wait was cut short.
        await sleep(delayMs, undefined, { signal }).catch(() => undefined)
      }
    }
  }

  function giveUp({ named, caller }: Request, failure: ModelFailure): ModelFailure {
    meter.note(failure.runError)
    // The observer's long prompts can fail where the others' would not.
    const isLasting = LASTING.includes(failure.runError) && caller.role !== 'observer'
    if (isLasting) givenUp.set(named.name, failure)
    return failure
  }

  return (named, caller) => ({
    specificationVersion: named.model.specificationVersion,
    provider: named.model.provider,
    modelId: named.model.modelId,
    // No URL is handed to a provider to fetch.
    supportedUrls: {},
    async doStream(given) {
      // Mastra's memory cannot be told to skip its observer, but goes on without one that fails.
      if (caller.role === 'observer' && mayObserve?.() === false) {
        log.warn('the observer takes no notes in this run')
        throw new ModelFailure('stopped')
      }
      const signals = [runSignal, given.abortSignal, caller.toolContext?.signal()]
      const signal = AbortSignal.any(signals.filter((one) => one !== undefined))
      const parts = await persist({ named, caller, signal, options: named.prepare(given) })
      return { stream: replay(parts) }
    },
    doGenerate: () => Promise.reject(new Error('Agents must be streamed, to pass the meter')),
  })
}

/** Gives the wait before each retry of one request, or undefined when there is to be none. */
function retrySchedule(
  maxWaitMs: number,
  { fallback }: NamedModel,
): (failure: ModelFailure) => number | undefined {
  let leftMs = fallback ? Math.min(maxWaitMs, RATE_LIMIT_WAIT_MS) : maxWaitMs
  const seen = { waits: 0, faults: 0, cuts: 0 }
  return ({ runError, busy }) => {
    if (runError === 'cut-off') return seen.cuts++ === 0 ? 0 : undefined
    if (runError !== 'down') return undefined
    // A listed fallback is there for an overload. The main model would do the work at a far higher price.
    const isWorthWaiting = busy && (!fallback?.isListed || busy.waitMs)
    if (!isWorthWaiting && seen.faults++ >= RETRIES) return undefined
    const usualMs = RETRY_DELAYS_MS[Math.min(seen.waits++, RETRY_DELAYS_MS.length - 1)] ?? 0
    // Researchers that were turned away together do not all come back together.
    const delayMs = Math.max(busy?.waitMs ?? 0, usualMs * (1 - Math.random() / 4))
    leftMs -= delayMs
    return leftMs >= 0 ? delayMs : undefined
  }
}

/** For the operator: what went wrong, what happens now, and what would mend it. */
function describeFailure(
  { name, fallback, settings }: NamedModel,
  failure: ModelFailure,
  delayMs: number | undefined,
): string {
  const fault = `a call to ${name} came to nothing, because ${messages.en.runError[failure.runError]}`
  if (delayMs !== undefined) return `${fault}. It is tried again in ${Math.round(delayMs / 1000)} s`
  const remedy = remedyFor(failure, settings)
  if (!remedy) return fault
  return [fault, fallback && `${fallback.name} takes over`, remedy].filter(Boolean).join('. ')
}
