import CachePolicy from 'http-cache-semantics'
import { LRUCache } from 'lru-cache'
import { type Content, textOf, UnreadableError } from '../../documents/document.ts'
import { packedDataOf } from '../../documents/tables/packed.ts'
import type { Reply } from './http.ts'

const MAX_CACHE_BYTES = 64 * 1024 * 1024
/** Roughly what an object costs beside its text. */
const OVERHEAD_BYTES = { entry: 4096, part: 100 }
/** By HTTP's own guess, a page that was last changed a year ago would be fresh for a month. */
const MAX_FRESH_SECONDS = 3600
/** For a page that says nothing of caching, and so could never be revalidated. */
const USUAL_FRESHNESS = { 'cache-control': 'max-age=300' }
const CACHING_HEADERS = ['cache-control', 'expires', 'pragma', 'etag', 'last-modified']

/** What one address gave: a page, a redirect, or bytes that cannot be parsed. */
export type Outcome = Content | URL | UnreadableError

export interface Visit extends Pick<Reply, 'status' | 'headers'> {
  outcome: Outcome
  /** Of the bytes. Many sites send the same ones again, whatever they are asked. */
  digest: string
}

export interface PageCache {
  recall(url: URL): (Visit & { isFresh: boolean }) | undefined
  /** Or forgets the address, if the reply's headers say so. */
  keep(url: URL, visit: Visit): void
  /** It is no longer fresh, but its validators still serve. */
  expire(url: URL): void
}

export function createPageCache(maxBytes = MAX_CACHE_BYTES): PageCache {
  const entries = new LRUCache<string, { visit: Visit; policy?: CachePolicy }>({
    maxSize: maxBytes,
    sizeCalculation: ({ visit }) => sizeOf(visit.outcome),
  })
  return {
    recall({ href }) {
      const entry = entries.get(href)
      if (!entry) return undefined
      const { visit, policy } = entry
      return { ...visit, isFresh: policy?.stale() === false && policy.age() < MAX_FRESH_SECONDS }
    },
    keep({ href }, visit) {
      const policy = policyOf(visit)
      if (policy.storable()) entries.set(href, { visit, policy })
      else entries.delete(href)
    },
    expire({ href }) {
      const { visit } = entries.get(href) ?? {}
      if (visit) entries.set(href, { visit })
    },
  }
}

function policyOf({ status, headers }: Visit): CachePolicy {
  const isSilent = status === 200 && !CACHING_HEADERS.some((name) => name in headers)
  const reply = { status, headers: isSilent ? USUAL_FRESHNESS : headers }
  // Riset is one reader, with no cookies, so a "private" page may be kept.
  return new CachePolicy({ headers: {} }, reply, { shared: false })
}

function sizeOf(outcome: Outcome): number {
  if (outcome instanceof URL || outcome instanceof UnreadableError) return OVERHEAD_BYTES.entry
  const links = outcome.links?.map(({ text, url }) => text.length + url.length) ?? []
  const lengths = outcome.blocks
    .map((block) => textOf(block).length + packedDataOf(block).length)
    .concat(links)
  return lengths.reduce(
    (sum, length) => sum + OVERHEAD_BYTES.part + 2 * length,
    OVERHEAD_BYTES.entry,
  )
}
