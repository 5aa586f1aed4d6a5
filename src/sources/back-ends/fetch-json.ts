import { setTimeout as sleep } from 'node:timers/promises'
import type { Outage } from '../../evidence/source.ts'
import { OutageError } from './back-end.ts'

const MAX_RESPONSE_BYTES = 10 * 1024 * 1024
const MAX_RETRY_WAIT_MS = 5000

/** `outages` says what a service means by its own statuses. */
export async function fetchJson(
  url: string | URL,
  request: RequestInit & { signal: AbortSignal },
  outages: Readonly<Record<number, Outage>> = {},
): Promise<unknown> {
  let response = await fetch(url, request)
  const waitMs = retryWaitMs(response)
  if (waitMs <= MAX_RETRY_WAIT_MS) {
    await response.body?.cancel()
    await sleep(Math.max(waitMs, 0), undefined, { signal: request.signal })
    response = await fetch(url, request)
  }
  if (response.ok) return readJson(response)
  await response.body?.cancel()
  const usual = response.status === 429 ? 'rate-limited' : 'down'
  throw new OutageError(outages[response.status] ?? usual, `status ${response.status}`)
}

function retryWaitMs({ status, headers }: Response): number {
  const retryAfter = headers.get('retry-after')
  if (!retryAfter || (status !== 429 && status !== 503)) return Number.POSITIVE_INFINITY
  const seconds = Number(retryAfter)
  return Number.isNaN(seconds) ? Date.parse(retryAfter) - Date.now() : seconds * 1000
}

async function readJson(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    size += chunk.length
    if (size > MAX_RESPONSE_BYTES) throw new OutageError('down', 'too large an answer')
    chunks.push(chunk)
  }
  return JSON.parse(Buffer.concat(chunks).toString())
}
