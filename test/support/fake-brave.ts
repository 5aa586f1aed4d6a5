import type { IncomingMessage } from 'node:http'
import { z } from 'zod'
import { type FakePage, type FakeSearchService, pagesMatching } from './fake-wikipedia.ts'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

const KEY = 'BSA-fake'
const SECONDS_LEFT_IN_MONTH = 10 * 24 * 3600

const SearchRequest = z.strictObject({
  q: z
    .string()
    .min(1)
    .max(400)
    .refine((text) => text.split(/\s+/).length <= 50),
  count: z.coerce.number().int().min(1).max(20).default(20),
  country: z.enum(['ALL', 'ID', 'US', 'GB', 'MY']).optional(),
  // Brave's list has no Indonesian.
  search_lang: z.enum(['en', 'en-gb', 'ms', 'de']).optional(),
  freshness: z
    .string()
    .regex(/^(?:p[dwmy]|\d{4}-\d\d-\d\dto\d{4}-\d\d-\d\d)$/)
    .optional(),
  result_filter: z.literal('web').optional(),
  text_decorations: z.enum(['true', 'false']).optional(),
})
type SearchRequest = z.infer<typeof SearchRequest>

export interface FakeBrave extends FakeSearchService<SearchRequest> {
  /** A test may change it. A `perMonth` of 0 means no limit, as in Brave's headers. */
  plan: { perSecond: number; perMonth: number; used: number }
}

/**
 * Brave's web search. One shared word makes a page a result, and the start of its `text` is the
 * snippet. It applies no operator or filter, so that tests see Riset's own.
 */
export async function startFakeBrave(): Promise<FakeBrave> {
  const pages: FakePage[] = []
  const requests: SearchRequest[] = []
  const plan = { perSecond: 50, perMonth: 0, used: 0 }
  const servedAt: number[] = []
  let failure: number | undefined
  const leftThisSecond = () =>
    plan.perSecond - servedAt.filter((time) => time > performance.now() - 1000).length

  function answer({ method, url = '', headers }: IncomingMessage): [number, unknown] {
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1')
    if (method !== 'GET' || pathname !== '/res/v1/web/search') return refusal(404, 'NOT_FOUND')
    const request = SearchRequest.safeParse(Object.fromEntries(searchParams)).data
    if (!request || headers.accept !== 'application/json') return refusal(422, 'VALIDATION')
    requests.push(request)
    if (headers['x-subscription-token'] !== KEY) return refusal(422, 'SUBSCRIPTION_TOKEN_INVALID')
    if (failure) return refusal(failure, CODES[failure] ?? 'INTERNAL')
    if (plan.perMonth > 0 && plan.used >= plan.perMonth) return refusal(429, 'QUOTA_LIMITED')
    if (leftThisSecond() <= 0) return refusal(429, 'RATE_LIMITED')
    servedAt.push(performance.now())
    plan.used += 1
    return [200, resultsFor(request, pages)]
  }

  const server = await startLoopbackServer((request, response) => {
    const [status, body] = answer(request)
    const leftThisMonth = Math.max(plan.perMonth - plan.used, 0)
    response.setHeader('x-ratelimit-limit', `${plan.perSecond}, ${plan.perMonth}`)
    response.setHeader('x-ratelimit-remaining', `${leftThisSecond()}, ${leftThisMonth}`)
    response.setHeader('x-ratelimit-reset', `1, ${SECONDS_LEFT_IN_MONTH}`)
    sendJson(response, status, body)
  })
  return {
    env: { RISET_SEARCH: 'brave', BRAVE_API_URL: server.url, BRAVE_API_KEY: KEY },
    pages,
    requests,
    plan,
    failWith(status) {
      failure = status
    },
    close: server.close,
  }
}

const CODES: Record<number, string> = {
  402: 'USAGE_LIMIT_EXCEEDED',
  422: 'VALIDATION',
  429: 'RATE_LIMITED',
}

function resultsFor({ q, count }: SearchRequest, pages: FakePage[]): unknown {
  const results = pagesMatching(pages, q, () => 1).map((page) => ({
    type: 'search_result',
    title: escaped(page.title),
    url: page.url ?? `https://news.example/${pages.indexOf(page) + 1}`,
    description: escaped(page.text.slice(0, 200)).replace(/^\w+/, '<strong>$&</strong>'),
    page_age: page.date && `${page.date}T08:00:00`,
  }))
  const web = results.length > 0 ? { type: 'search', results: results.slice(0, count) } : undefined
  return { type: 'search', query: { original: q }, web }
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#x27;')
}

function refusal(status: number, code: string): [number, unknown] {
  const error = { id: 'fake', status, code, detail: 'The request was refused.', meta: {} }
  return [status, { type: 'ErrorResponse', error, time: 0 }]
}
