import type { Response } from 'undici'
import type { SearchConfig } from '../../config/config.ts'
import { UnreadableError } from '../../documents/document.ts'
import { byteLimitOf } from '../../documents/readers/registry.ts'
import { type ByteLimit, MAX_FILE_BYTES } from '../../documents/readers/size.ts'
import { isUrl } from '../../lib/urls.ts'
import { type Work, within } from '../../lib/waiting.ts'
import { admissionOf } from './addresses.ts'
import type { Connections } from './connections.ts'
import { isSuccess, type Reply, readJustPast, userAgentOf } from './http.ts'
import { nameOf } from './replies.ts'

export const MAX_HTML_BYTES = 5 * 1024 * 1024
const MAX_REDIRECTS = 5
const TIME_LIMIT_MS = 30_000
const REDIRECTS = [301, 302, 303, 307, 308]

export interface FetchOptions {
  signal: AbortSignal
  /** From an earlier reply's headers. With either, the status may be 304. */
  etag?: string
  lastModified?: string
  /** Cuts the body off here. Without it, a body that is too large is refused. */
  firstBytes?: number
  timeLimitMs?: number
  /** Whether a table may be larger than other files. */
  takesLargeTable?: true
}

/**
 * The only way to an address that the operator did not set. Any status is a reply, but only a
 * success has bytes. It throws `UnreadableError`, or the signal's reason.
 */
export interface Fetcher {
  /** Follows redirects. `url` is where they led. */
  get(url: URL, options: FetchOptions): Promise<Reply & { url: URL }>
  /** For a caller that has its own checks to make before it follows a redirect. */
  getOnce(url: URL, options: FetchOptions): Promise<Reply>
  close(): Promise<void>
}

export function createFetcher(config: Pick<SearchConfig, 'fetch' | 'contact'>): Fetcher {
  // Many starts fetch nothing, and undici is slow to load.
  let connections: Promise<Connections> | undefined

  async function send(url: URL, options: FetchOptions): Promise<Reply> {
    const admission = admissionOf(url, config.fetch)
    if (admission === 'refused') throw new UnreadableError('refused-address')
    connections ??= import('./connections.ts').then(({ openConnections }) => openConnections())
    const request = { headers: headersOf(options, config.contact), signal: options.signal }
    const response = await (await connections).send(url, admission === 'listed', request)
    const headers = Object.fromEntries(response.headers)
    const bytes = await bodyOf(response, limitOf(url, headers, options), options.firstBytes)
    return { status: response.status, headers, bytes }
  }

  return {
    get: (start, options) =>
      inTime(options, (signal) =>
        followRedirects(start, async (url) => {
          const reply = await send(url, { ...options, signal })
          return redirectOf(reply, url) ?? { ...reply, url }
        }),
      ),
    getOnce: (url, options) => inTime(options, (signal) => send(url, { ...options, signal })),
    close: async () => (await connections)?.close(),
  }
}

/** Visits addresses until one gives something other than the next. */
export async function followRedirects<Result>(
  start: URL,
  visit: (url: URL) => Promise<Result | URL>,
): Promise<Result> {
  let url = start
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    const outcome = await visit(url)
    if (!(outcome instanceof URL)) return outcome
    url = outcome
  }
  throw new UnreadableError('unreachable')
}

export function redirectOf({ status, headers: { location } }: Reply, from: URL): URL | undefined {
  if (!REDIRECTS.includes(status) || !location) return undefined
  // Headers are read as Latin-1, but servers write addresses in UTF-8.
  const target = Buffer.from(location, 'latin1').toString()
  if (!isUrl(target, from.href)) throw new UnreadableError('unreachable')
  return new URL(target, from)
}

/** As `within`, but whatever goes wrong is an `UnreadableError`, unless it was aborted. */
export async function inTime<Result>(
  { signal, timeLimitMs = TIME_LIMIT_MS }: Pick<FetchOptions, 'signal' | 'timeLimitMs'>,
  work: Work<Result>,
): Promise<Result> {
  try {
    return await within(timeLimitMs, signal, work)
  } catch (error) {
    signal.throwIfAborted()
    // fetch wraps what the connection's lookup threw.
    const known = [error, error instanceof Error && error.cause]
    throw known.find((one) => one instanceof UnreadableError) ?? new UnreadableError('unreachable')
  }
}

function headersOf(
  { etag, lastModified }: FetchOptions,
  contact: string | undefined,
): Record<string, string> {
  return {
    'user-agent': userAgentOf(contact),
    accept: 'text/html, application/xhtml+xml, */*;q=0.8',
    ...(etag && { 'if-none-match': etag }),
    ...(lastModified && { 'if-modified-since': lastModified }),
    // Otherwise fetch adds no-cache, to which some servers never answer 304.
    ...((etag || lastModified) && { 'cache-control': 'max-age=0' }),
  }
}

function limitOf(
  url: URL,
  headers: Reply['headers'],
  { takesLargeTable }: FetchOptions,
): ByteLimit {
  const type = headers['content-type'] ?? ''
  if (/html/i.test(type)) return { maxBytes: MAX_HTML_BYTES, cause: 'too-large' }
  if (takesLargeTable) return byteLimitOf(nameOf(url, headers), type)
  return { maxBytes: MAX_FILE_BYTES, cause: 'too-large' }
}

async function bodyOf(
  response: Response,
  { maxBytes, cause }: ByteLimit,
  firstBytes: number | undefined,
): Promise<Buffer> {
  const { status, headers, body } = response
  if (!isSuccess(status)) {
    await body?.cancel()
    return Buffer.alloc(0)
  }
  if (firstBytes) return (await readJustPast(firstBytes, body)).subarray(0, firstBytes)
  if (Number(headers.get('content-length')) > maxBytes) {
    await body?.cancel()
    throw new UnreadableError(cause)
  }
  const bytes = await readJustPast(maxBytes, body)
  if (bytes.length > maxBytes) throw new UnreadableError(cause)
  return bytes
}
