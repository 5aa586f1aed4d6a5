import { z } from 'zod'
import { type FakePage, type FakeSearchService, pagesMatching } from './fake-wikipedia.ts'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

const SearchRequest = z.strictObject({
  q: z.string().min(1),
  format: z.literal('json'),
  categories: z.literal('general').optional(),
  language: z
    .string()
    .regex(/^[a-z]{2,3}(?:-[a-zA-Z]{2})?$/)
    .optional(),
  time_range: z.enum(['day', 'week', 'month', 'year']).optional(),
})
type SearchRequest = z.infer<typeof SearchRequest> & { authorization?: string }

export interface FakeSearxng extends FakeSearchService<SearchRequest> {
  /** Each is an engine's name and why it failed. */
  unresponsiveEngines: [string, string][]
}

/**
 * A SearXNG. One shared word makes a page a result, and the start of its `text` is the snippet.
 * It applies no operator or filter. `failWith(403)` is an instance that has JSON off.
 */
export async function startFakeSearxng(): Promise<FakeSearxng> {
  const pages: FakePage[] = []
  const requests: SearchRequest[] = []
  const unresponsiveEngines: [string, string][] = []
  let failure: number | undefined

  const server = await startLoopbackServer(({ url = '', headers }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1')
    const refuse = (status: number) => response.writeHead(status).end('<h1>Error</h1>')
    if (pathname !== '/search') return refuse(404)
    const request = SearchRequest.safeParse(Object.fromEntries(searchParams)).data
    if (!request) return sendJson(response, 400, { error: 'Invalid value for a parameter' })
    requests.push({ ...request, authorization: headers.authorization })
    if (failure) return refuse(failure)
    // The real one redirects to another site.
    if (/(?:^|\s)!!/.test(request.q)) return response.writeHead(302, { location: '/bang' }).end()
    const results = pagesMatching(pages, request.q, () => 1).map((page) => ({
      url: page.url ?? `https://news.example/${pages.indexOf(page) + 1}`,
      title: page.title,
      content: page.text.slice(0, 200),
      publishedDate: page.date ? `${page.date}T00:00:00` : null,
      engine: 'duckduckgo',
      engines: ['duckduckgo'],
      score: 1,
      category: 'general',
    }))
    const rest = { answers: [], corrections: [], infoboxes: [], suggestions: [] }
    const answer = { query: request.q, results, unresponsive_engines: unresponsiveEngines }
    return sendJson(response, 200, { ...answer, ...rest })
  })
  return {
    env: { RISET_SEARCH: 'searxng', SEARXNG_URL: server.url },
    pages,
    requests,
    unresponsiveEngines,
    failWith(status) {
      failure = status
    },
    close: server.close,
  }
}
