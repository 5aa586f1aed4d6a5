import { withOriginalsFirst } from '../../documents/copies.ts'
import { type Content, type Document, tidy, UnreadableError } from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import { outOfAmpCache, pageKeyOf, siteOf } from '../../lib/canonical.ts'
import { grouped } from '../../lib/text.ts'
import { within } from '../../lib/waiting.ts'
import { isWebAddress } from '../../report/links.ts'
import { allowsAddress, allowsSource, lacksOnlyDate, type Scope } from '../../report/scope.ts'
import type { Hit } from './back-ends/back-end.ts'
import { documentOfPage, type Pages } from './pages.ts'

const MAX_PAGES = 6
/** After this, a search makes do with a page's snippet. */
const PATIENCE_MS = 8000

interface Readers extends Pick<Pages, 'read'>, Pick<Parser, 'parse'> {
  scope: Scope
  signal: AbortSignal
}

/** A back end's hits as documents: one a page, whole where possible, and within the scope. `undated` fail only `since`. */
export async function readHits(
  hits: Hit[],
  readers: Readers,
): Promise<Record<'documents' | 'undated', Document[]>> {
  const { scope, signal } = readers
  const allowed = hits.flatMap(withUsableAddress).filter(({ url }) => allowsAddress(scope, url))
  const chosen = byPage(allowed, ({ url }) => url).flatMap(merge)
  const read = await Promise.all(chosen.slice(0, MAX_PAGES).map((hit) => readHit(hit, readers)))
  signal.throwIfAborted()
  const documents = read.flat().filter(({ source }) => allowsSource(scope, source))
  const undated = read.flat().filter(({ source }) => lacksOnlyDate(scope, source))
  // Redirects may have led two hits to one page.
  const pages = byPage(withOriginalsFirst(documents), ({ source }) => source.location)
  return { documents: pages.flatMap((versions) => versions.slice(0, 1)), undated }
}

function withUsableAddress(hit: Hit): Hit[] {
  const address = outOfAmpCache(hit.url.trim()).replaceAll(' ', '%20')
  if (!isWebAddress(address)) return []
  const url = new URL(address)
  url.hash = ''
  return url.username || url.password ? [] : [{ ...hit, url: url.href, title: tidy(hit.title) }]
}

function byPage<Item>(items: Item[], addressOf: (item: Item) => string): Item[][] {
  return grouped(items, (item) => pageKeyOf(new URL(addressOf(item))))
}

/** The shortest address is the one without tracking or AMP. */
function merge(hits: Hit[]): Hit[] {
  const lengthOf = ({ url }: Hit): number => url.replace(/^https/, '').length
  const [plainest] = hits.toSorted((one, other) => lengthOf(one) - lengthOf(other))
  const page = hits.find((hit) => hit.page)?.page
  return plainest ? [{ ...plainest, page, date: hits.find((hit) => hit.date)?.date }] : []
}

async function readHit(hit: Hit, readers: Readers): Promise<Document[]> {
  const { read, scope, signal } = readers
  const given = await givenPageOf(hit, readers)
  // Under `since`, an undated source is dropped, so it is worth asking the page for its date.
  if (given && (given.source.date || !scope.since)) return [given]
  try {
    const page = await within(PATIENCE_MS, signal, (patient) => read(hit.url, scope, patient))
    return [documentOfPage(page, hit)]
  } catch (error) {
    // The snippet would be the words of the site that the redirect led to.
    if (error instanceof UnreadableError && error.reason === 'ruled-out') return []
    return snippetOf(hit)
  }
}

async function givenPageOf(hit: Hit, { parse, signal }: Readers): Promise<Document | undefined> {
  if (typeof hit.page !== 'string') return hit.page && documentOfHit(hit, hit.page)
  const bytes = new TextEncoder().encode(hit.page)
  const file = { bytes, name: 'page.md', contentType: 'text/markdown; charset=utf-8', url: hit.url }
  return parse(file, signal).then(
    (content) => documentOfHit(hit, content),
    () => undefined,
  )
}

function snippetOf(hit: Hit): Document[] {
  const text = tidy(hit.snippet)
  if (!text) return []
  const document = documentOfHit(hit, { blocks: [{ kind: 'paragraph', text }] })
  return [{ ...document, source: { ...document.source, isSnippet: true } }]
}

function documentOfHit({ url: address, title, date }: Hit, content: Content): Document {
  const url = new URL(address)
  return documentOfPage({ url, content: { ...content, title: title || siteOf(url) } }, { date })
}
