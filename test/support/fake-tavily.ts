import type { IncomingMessage } from 'node:http'
import { z } from 'zod'
import { type FakePage, type FakeSearchService, pagesMatching } from './fake-wikipedia.ts'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

const KEY = 'tvly-fake'

const SearchRequest = z.strictObject({
  query: z.string().min(1).max(400),
  search_depth: z.enum(['basic', 'advanced', 'fast', 'ultra-fast']).optional(),
  max_results: z.int().min(0).max(20).default(5),
  include_raw_content: z.union([z.boolean(), z.enum(['markdown', 'text'])]).optional(),
  include_published_date: z.boolean().optional(),
  include_domains: z.array(z.hostname()).max(300).optional(),
  exclude_domains: z.array(z.hostname()).max(150).optional(),
  start_date: z.iso.date().optional(),
  country: z.literal('indonesia').optional(),
  language: z.enum(['id', 'en']).optional(),
})
type SearchRequest = z.infer<typeof SearchRequest>

/**
 * Tavily's search. A page's `text` is Markdown, and one shared word makes it a result. It applies
 * no filter, so that tests see Riset's own.
 */
export async function startFakeTavily(): Promise<FakeSearchService<SearchRequest>> {
  const pages: FakePage[] = []
  const requests: SearchRequest[] = []
  let failure: number | undefined

  function answer(request: IncomingMessage, body: string): [number, unknown] {
    if (request.method !== 'POST' || request.url !== '/search') return refusal(404, 'Not found')
    if (request.headers['content-type'] !== 'application/json') return refusal(400, 'Send JSON')
    const parsed = SearchRequest.safeParse(JSON.parse(body))
    if (!parsed.success) return refusal(400, z.prettifyError(parsed.error))
    requests.push(parsed.data)
    if (request.headers.authorization !== `Bearer ${KEY}`) return refusal(401, 'Unknown key')
    if (failure) return refusal(failure, 'Told to fail')
    const { query, max_results, include_raw_content, include_published_date } = parsed.data
    const results = pagesMatching(pages, query, () => 1).map((page) => ({
      title: page.title,
      url: page.url ?? `https://news.example/${pages.indexOf(page) + 1}`,
      content: page.text.slice(0, 200),
      raw_content: include_raw_content ? page.text : null,
      published_date:
        include_published_date && page.date ? new Date(page.date).toUTCString() : null,
      score: 0.5,
    }))
    return [200, { query, results: results.slice(0, max_results), images: [], response_time: 0 }]
  }

  const server = await startLoopbackServer((request, response, body) =>
    sendJson(response, ...answer(request, body)),
  )
  return {
    // Naming the back end keeps Riset from falling through to the real Wikipedia.
    env: { RISET_SEARCH: 'tavily', TAVILY_API_URL: server.url, TAVILY_API_KEY: KEY },
    pages,
    requests,
    failWith(status) {
      failure = status
    },
    close: server.close,
  }
}

function refusal(status: number, error: string): [number, unknown] {
  return [status, { detail: { error } }]
}
