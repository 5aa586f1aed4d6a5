import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

export interface FakePage {
  title: string
  url?: string
  text: string
  date?: string
  /** The edition of Wikipedia that has it: `id` unless given. */
  language?: 'id' | 'en'
}

export interface FakeSearchService<Request> {
  /** The variables that point Riset at it, and at no other back end. */
  env: Record<string, string>
  pages: FakePage[]
  requests: Request[]
  /** Every later request gets this status. Undefined ends the failure. */
  failWith(status: number | undefined): void
  close(): Promise<void>
}

interface WikipediaRequest {
  language: string
  parameters: Record<string, string>
  userAgent: string
}

const MAX_REQUESTS_AT_ONCE = 3

const common = {
  action: z.literal('query'),
  format: z.literal('json'),
  formatversion: z.literal('2'),
}
const SearchParameters = z.strictObject({
  ...common,
  list: z.literal('search'),
  srsearch: z.string().min(1).max(300),
  srlimit: z.coerce.number().min(1).max(500).default(10),
  srprop: z.literal('timestamp').optional(),
  srqdprofile: z.literal('perfield_builder_relaxed').optional(),
})
const ExtractParameters = z.strictObject({
  ...common,
  prop: z.literal('extracts|info'),
  explaintext: z.literal('1'),
  inprop: z.literal('url'),
  pageids: z.string().regex(/^\d+$/),
})

/** Both editions of Wikipedia. `failWith(200)` gives an API error with that status, as it does. */
export async function startFakeWikipedia(): Promise<FakeSearchService<WikipediaRequest>> {
  const pages: FakePage[] = []
  const requests: WikipediaRequest[] = []
  let failure: number | undefined
  let open = 0

  const server = await startLoopbackServer(async (request, response) => {
    const url = new URL(request.url ?? '', 'http://127.0.0.1')
    const language = /^\/(id|en)\/w\/api\.php$/.exec(url.pathname)?.[1]
    const refuse = (status: number) => response.writeHead(status).end('<h1>Error</h1>')
    if (!language || request.method !== 'GET') return refuse(404)
    const parameters = Object.fromEntries(url.searchParams)
    const userAgent = request.headers['user-agent'] ?? ''
    requests.push({ language, parameters, userAgent })
    if (!/^(?!Mozilla)\w+\/\S+ \(.+\)$/.test(userAgent)) return refuse(403)
    if (open >= MAX_REQUESTS_AT_ONCE) return refuse(429)
    // Without a pause, requests that were sent together would never overlap.
    open += 1
    await sleep(5)
    open -= 1
    if (failure === 200) return sendJson(response, 200, apiError('cirrussearch-too-busy-error'))
    return failure ? refuse(failure) : sendJson(response, 200, answer(pages, language, parameters))
  })
  return {
    env: { RISET_SEARCH: 'wikipedia', WIKIPEDIA_API_URL: `${server.url}/{language}/w/api.php` },
    pages,
    requests,
    failWith(status) {
      failure = status
    },
    close: server.close,
  }
}

function answer(pages: FakePage[], language: string, parameters: unknown): unknown {
  const edition = pages.filter((page) => (page.language ?? 'id') === language)
  const search = SearchParameters.safeParse(parameters).data
  if (search) {
    const needed = search.srqdprofile ? relaxedWordsNeeded : (count: number) => count
    const hits = pagesMatching(edition, search.srsearch, needed).map((page) => ({
      pageid: edition.indexOf(page) + 1,
      title: page.title,
      timestamp: page.date && new Date(page.date).toISOString(),
    }))
    return { query: { search: hits.slice(0, search.srlimit) } }
  }
  const extract = ExtractParameters.safeParse(parameters).data
  if (!extract) return apiError('badvalue')
  const pageid = Number(extract.pageids)
  const page = edition[pageid - 1]
  if (!page) return { query: { pages: [{ pageid, missing: true }] } }
  const name = encodeURIComponent(page.title.replaceAll(' ', '_'))
  const fullurl = page.url ?? `https://${language}.wikipedia.org/wiki/${name}`
  return { query: { pages: [{ pageid, title: page.title, extract: page.text, fullurl }] } }
}

function relaxedWordsNeeded(count: number): number {
  if (count <= 3) return count
  return count <= 5 ? count - 1 : Math.floor(count / 2)
}

function apiError(code: string): unknown {
  return { error: { code, info: 'The request was refused.' } }
}

/** The pages that have enough of a query's words, those with the most first. */
export function pagesMatching(
  pages: FakePage[],
  query: string,
  wordsNeeded: (wordCount: number) => number,
): FakePage[] {
  const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
  const wanted = [...wordsOf(query)]
  return pages
    .map((page) => {
      const words = wordsOf(`${page.title} ${page.text}`)
      return { page, shared: wanted.filter((word) => words.has(word)).length }
    })
    .filter(({ shared }) => shared >= wordsNeeded(wanted.length))
    .sort((one, other) => other.shared - one.shared)
    .map(({ page }) => page)
}
