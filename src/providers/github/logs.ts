import { setTimeout as sleep } from 'node:timers/promises'
import { excerptOf } from '../../documents/logs/excerpt.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'
import { Unavailable } from '../provider.ts'
import type { RepositoryApi } from './api.ts'
import { isProviderError } from './requests.ts'

const MAX_LOG_BYTES = 200 * 1024 * 1024
const MAX_READING_MS = 2 * 60_000
/** A log appears a moment after its job has ended. */
const RETRY_DELAYS_MS = [500, 1500]

type Log = ReadableStream<Uint8Array>

export async function readLog(api: RepositoryApi, jobId: number): Promise<LogExcerpt> {
  return excerptOf(await streamLog(api, jobId))
}

export async function streamLog(
  api: RepositoryApi,
  jobId: number,
): Promise<AsyncIterable<Uint8Array>> {
  return chunksOf(await awaitLog(api, jobId), api.signal)
}

async function awaitLog(api: RepositoryApi, jobId: number): Promise<Log> {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await openLog(api, jobId)
    } catch (error) {
      if (!isProviderError(error, 'not-found')) throw error
    }
    await sleep(delayMs, undefined, { signal: api.signal }).catch(() => api.signal.throwIfAborted())
  }
  return openLog(api, jobId)
}

/**
 * GitHub redirects to a signed address on another host. Fetch drops the token on the way there,
 * and keeps it for the redirect within the API that comes first after a rename.
 */
async function openLog(api: RepositoryApi, jobId: number): Promise<Log> {
  const { data } = await api.get(`/actions/jobs/${jobId}/logs`, { isStream: true })
  if (data instanceof ReadableStream) return data
  throw new Unavailable('down')
}

/** Ends early, and without an error, once the log has taken too much room or time. */
async function* chunksOf(log: Log, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const reader = log.getReader()
  const stop = (): void => void reader.cancel().catch(() => {})
  const timer = setTimeout(stop, MAX_READING_MS)
  signal.addEventListener('abort', stop)
  let bytes = 0
  try {
    while (bytes < MAX_LOG_BYTES && !signal.aborted) {
      const { done, value } = await reader.read()
      if (done) break
      bytes += value.length
      yield value
    }
  } catch (cause) {
    if (!signal.aborted) throw new Unavailable('down', { cause })
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
    stop()
  }
  signal.throwIfAborted()
  if (bytes === 0) throw new Unavailable('down')
}
