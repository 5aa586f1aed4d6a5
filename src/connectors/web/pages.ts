import { subtle } from 'node:crypto'
import { posix } from 'node:path'
import { unescape as percentDecode } from 'node:querystring'
import type { SearchConfig } from '../../config/config.ts'
import {
  type Content,
  type Document,
  documentOf,
  type File,
  UnreadableError,
} from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import { siteOf } from '../../lib/canonical.ts'
import { allowsAddress, type Scope } from '../../report/scope.ts'
import { admissionOf } from './addresses.ts'
import { createFetcher, type Fetcher, followRedirects, inTime, redirectOf } from './fetcher.ts'
import type { Reply } from './http.ts'
import { createPageCache, type Outcome, type PageCache, type Visit } from './page-cache.ts'
import { politely } from './politeness.ts'
import { fileOf } from './replies.ts'
import { type Revisit, type Revisiting, revisit } from './revisit.ts'
import { createSharing } from './sharing.ts'

/** For everything: robots.txt, the wait for a turn, redirects and parsing. */
const TIME_LIMIT_MS = 120_000

export interface Page {
  /** Where the redirects led. */
  url: URL
  content: Content
}

export interface Pages {
  /** Throws `UnreadableError`, or the signal's reason. */
  read(address: string, scope: Scope, signal: AbortSignal): Promise<Page>
  /** What an address gives, neither parsed nor cached, and a large table too. It throws as `read` does. */
  download(address: string, scope: Scope, signal: AbortSignal): Promise<{ url: URL; file: File }>
  /** For a watch: undefined if the site says that nothing has changed. It throws as `read` does. */
  revisit(address: string, revisiting: Revisiting): Promise<Revisit | undefined>
  /** The same, for a file of any format: the digest of its bytes, or none if it is a web page. */
  revisitFile(
    address: string,
    revisiting: Revisiting,
  ): Promise<Revisit<string | undefined> | undefined>
  /** Has the next `read` ask the site, whatever is cached. */
  expire(address: string): void
  close(): Promise<void>
}

/** Each step of a redirect chain is checked against the caller's scope, even when it is cached. */
export function openPages(config: SearchConfig, parser: Parser): Pages {
  const fetcher = createFetcher(config)
  const getOnce = politely(fetcher)
  const cache = createPageCache()
  const visit = createVisit(getOnce, parser.parse, cache)

  function admit(target: URL, scope: Scope): URL {
    const url = new URL(target)
    url.hash = ''
    if (!allowsAddress(scope, url.href)) throw new UnreadableError('ruled-out')
    if (admissionOf(url, config.fetch) === 'refused') throw new UnreadableError('refused-address')
    return url
  }

  async function step(target: URL, scope: Scope, signal: AbortSignal): Promise<Page | URL> {
    const url = admit(target, scope)
    const outcome = await visit(url, signal)
    if (outcome instanceof UnreadableError) throw outcome
    return outcome instanceof URL ? outcome : { url, content: outcome }
  }

  function revisiting<Read>(snapshot: (file: File, signal: AbortSignal) => Promise<Read>) {
    return (address: string, { signal, ...rest }: Revisiting): Promise<Revisit<Read> | undefined> =>
      inTime({ signal, timeLimitMs: TIME_LIMIT_MS }, (timely) =>
        revisit({ getOnce, admit, snapshot }, new URL(address), { ...rest, signal: timely }),
      )
  }

  return {
    read: (address, scope, signal) =>
      inTime({ signal, timeLimitMs: TIME_LIMIT_MS }, (timely) =>
        followRedirects(new URL(address), (url) => step(url, scope, timely)),
      ),
    download: (address, scope, signal) =>
      inTime({ signal, timeLimitMs: TIME_LIMIT_MS }, (timely) =>
        followRedirects(new URL(address), async (target) => {
          const url = admit(target, scope)
          const reply = await getOnce(url, {
            signal: timely,
            timeLimitMs: TIME_LIMIT_MS,
            takesLargeTable: true,
          })
          return redirectOf(reply, url) ?? { url, file: fileOf(reply, url) }
        }),
      ),
    revisit: revisiting(parser.snapshot),
    revisitFile: revisiting(async ({ bytes, contentType = '' }) =>
      /html/i.test(contentType) ? undefined : digestOf(bytes),
    ),
    expire: (address) => cache.expire(new URL(address.replace(/#.*/, ''))),
    close: fetcher.close,
  }
}

/** `details` stand in for those that the page lacks. */
export function documentOfPage(
  { url, content }: Page,
  details: Pick<Content, 'title' | 'date'> = {},
): Document {
  const site = siteOf(url)
  const completed = {
    ...content,
    title: content.title || details.title,
    date: content.date || details.date,
    publisher: content.publisher || site,
  }
  return documentOf(completed, url.href, percentDecode(posix.basename(url.pathname)) || site)
}

/** What one address gives, with no redirect followed. Visits are cached, and shared while under way. */
function createVisit(
  getOnce: Fetcher['getOnce'],
  parse: Parser['parse'],
  cache: PageCache,
): (url: URL, signal: AbortSignal) => Promise<Outcome> {
  const share = createSharing<Outcome>()

  async function visit(url: URL, signal: AbortSignal): Promise<Outcome> {
    const known = cache.recall(url)
    if (known?.isFresh) return known.outcome
    const { etag, 'last-modified': lastModified } = known?.headers ?? {}
    const reply = await getOnce(url, { signal, etag, lastModified })
    const latest =
      known && reply.status === 304
        ? { ...known, headers: { ...known.headers, age: '0', ...reply.headers } }
        : await interpret(reply, url, known, signal)
    cache.keep(url, latest)
    return latest.outcome
  }

  async function interpret(
    reply: Reply,
    url: URL,
    known: Visit | undefined,
    signal: AbortSignal,
  ): Promise<Visit> {
    const { status, headers, bytes } = reply
    const next = redirectOf(reply, url)
    if (next) return { status, headers, outcome: next, digest: '' }
    const file = fileOf(reply, url)
    const digest = await digestOf(bytes)
    if (digest === known?.digest) return { status, headers, outcome: known.outcome, digest }
    return { status, headers, outcome: await parse(file, signal).catch(lasting), digest }
  }

  return (url, signal) => share(url.href, signal, (shared) => visit(url, shared))
}

async function digestOf(bytes: Uint8Array): Promise<string> {
  return Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex')
}

/** A failure that the same bytes would meet again. Running out of time may be due to load. */
function lasting(error: unknown): UnreadableError {
  if (error instanceof UnreadableError && error.reason !== 'too-complex') return error
  throw error
}
