import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { SearchConfig } from '../../../config/config.ts'
import { dateOf } from '../../../documents/dates.ts'
import { type Block, tidy } from '../../../documents/document.ts'
import { LANGUAGES, type Language } from '../../../i18n/language.ts'
import { keywordsOf } from '../../../i18n/terms.ts'
import { MINUTE_MS } from '../../../lib/durations.ts'
import type { Log } from '../../../lib/log.ts'
import { unique } from '../../../lib/text.ts'
import { allowsAddress, type Scope } from '../../../report/scope.ts'
import { userAgentOf } from '../http.ts'
import { createPace } from '../pace.ts'
import { createSharing } from '../sharing.ts'
import { type BackEnd, type Hit, OutageError, type Question } from './back-end.ts'
import { createClient, type Patience } from './client.ts'
import { firstWords, hostsOf } from './query-text.ts'

// Wikimedia's own limits.
const MAX_REQUESTS_AT_ONCE = 3
const MAX_QUERY_CHARACTERS = 300
export const REQUESTS_A_MINUTE = { withContact: 200, without: 10 }

/** Both of a researcher's searches can wait this long and still end within its time. */
const MAX_MINUTES_IN_LINE = 3
/** Other processes at this address use up the same limit, which resets within a minute. */
const PATIENCE: Patience = { maxWaitMs: 1.5 * MINUTE_MS, retries: 3 }
/** For a 429 that does not say. */
const USUAL_WAIT_MS = 5000

const ARTICLES = { inQueryLanguage: 3, inOtherLanguage: 2 }
const CACHE = { maxSize: 32 * 1024 * 1024, ttl: 24 * 3600 * 1000 }
const BACK_MATTER =
  /^== (?:See also|References|Further reading|External links|Lihat pula|Referensi|Rujukan|Catatan kaki|Bacaan lanjutan|Pranala luar) ==$/im

const Failure = z.object({ error: z.object({ code: z.string() }) })
const Match = z.object({ pageid: z.number(), timestamp: z.string().nullish() })
type Match = z.infer<typeof Match>
const Page = z.object({
  pageid: z.number().nullish(),
  title: z.string().nullish(),
  extract: z.string().nullish(),
  fullurl: z.string().nullish(),
})
type Page = z.infer<typeof Page>
const Pages = z.object({ query: z.object({ pages: z.array(Page) }) })
const Found = z.object({
  query: z.object({ search: z.array(Match), pages: z.array(Page).default([]) }),
})

/** The API gives only one whole extract a request. Wikitext comes in bulk, but hides figures in templates. */
const WHOLE_TEXT = { prop: 'extracts|info', explaintext: '1', inprop: 'url' }

type Api = (parameters: Record<string, string>) => Promise<unknown>

/** Wikimedia looks for an e-mail address or a URL in the User-Agent. A name alone is no contact. */
export function isContact(contact: string | undefined): boolean {
  return /\S@\S+\.\w|https?:\/\/\S/i.test(contact ?? '')
}

/** A search needs one request, for its best article. It reads more only with requests to spare. */
export function createWikipedia(
  { wikipedia: { url }, contact }: SearchConfig,
  minuteMs = MINUTE_MS,
): BackEnd {
  const requests = isContact(contact) ? REQUESTS_A_MINUTE.withContact : REQUESTS_A_MINUTE.without
  const pace = createPace(MAX_REQUESTS_AT_ONCE, 0, { requests, periodMs: minuteMs })
  const ask = createClient({
    pace,
    meaningOf: ({ status }) => (status === 429 ? { waitMs: USUAL_WAIT_MS } : {}),
  })
  const headers = { 'user-agent': userAgentOf(contact) }
  const articles = new LRUCache<string, Hit[]>({
    ...CACHE,
    sizeCalculation: (hits) => 2 * JSON.stringify(hits).length,
  })
  const share = createSharing<Hit[]>()
  let hasWarned = false

  /** Half of the limit is kept for searches that are yet to come. */
  const canSpare = ({ isTrial }: Question): boolean => !isTrial && pace.room() > requests / 2

  function apiFor(edition: Language, { signal, isTrial }: Question): Api {
    return async (parameters) => {
      const address = new URL(url.replaceAll('{language}', edition))
      const all = { action: 'query', format: 'json', formatversion: '2', ...parameters }
      for (const [name, value] of Object.entries(all)) address.searchParams.set(name, value)
      return refuseFailure(await ask(address, { headers, signal }, isTrial ? undefined : PATIENCE))
    }
  }

  function joinLine(log: Log | undefined): void {
    const limit = `Wikipedia takes ${requests} requests a minute`
    const remedy = isContact(contact) ? '' : '. Set RISET_CONTACT to your e-mail address for more'
    if (-pace.room() >= MAX_MINUTES_IN_LINE * requests) {
      throw new OutageError('rate-limited', `${limit}, and too many are waiting${remedy}`)
    }
    if (pace.room() > 0 || hasWarned) return
    hasWarned = true
    log?.warn(`${limit}, so searches wait their turn${remedy}`)
  }

  async function readArticle(match: Match, edition: Language, question: Question): Promise<Hit[]> {
    const answer = await apiFor(edition, question)({ ...WHOLE_TEXT, pageids: String(match.pageid) })
    const hits = Pages.parse(answer).query.pages.flatMap((page) => hitsOf(page, match))
    articles.set(keyOf(match, edition), hits)
    return hits
  }

  async function searchEdition(edition: Language, question: Question): Promise<Hit[]> {
    const isOwn = edition === question.language
    const count = isOwn ? ARTICLES.inQueryLanguage : ARTICLES.inOtherLanguage
    const { search, pages } = await findArticles(apiFor(edition, question), question.text, count)
    return gather(
      search.slice(0, count).map(async (match, rank) => {
        const key = keyOf(match, edition)
        const page = pages.find(({ pageid }) => pageid === match.pageid)
        if (page?.extract) articles.set(key, hitsOf(page, match))
        const known = articles.get(key)
        if (known || (rank > 0 && !canSpare(question))) return known ?? []
        return share(key, question.signal, (signal) =>
          readArticle(match, edition, { ...question, signal }),
        )
      }),
    )
  }

  return {
    name: 'Wikipedia',
    covers: (scope) => editionsIn(scope).length > 0,
    timeLimitMs: (MAX_MINUTES_IN_LINE + 2) * MINUTE_MS,
    async find(question, log) {
      const isOther = (edition: Language): number => Number(edition !== question.language)
      const [first, ...others] = editionsIn(question.scope).sort((a, b) => isOther(a) - isOther(b))
      if (!first) return []
      joinLine(log)
      const hits = await searchEdition(first, question)
      const more = hits.length === 0 || canSpare(question) ? others : []
      return gather([Promise.resolve(hits), ...more.map((one) => searchEdition(one, question))])
    },
  }
}

/** The time of the last edit is in the key, so an edited article is read anew. */
function keyOf({ pageid, timestamp }: Match, edition: Language): string {
  return `${edition} ${pageid} ${timestamp}`
}

function editionsIn(scope: Scope): Language[] {
  const byHost = { ...scope, sites: hostsOf(scope).wanted }
  return LANGUAGES.filter((edition) =>
    allowsAddress(byHost, `https://${edition}.wikipedia.org/wiki/`),
  )
}

/** The API reports its errors with status 200. */
function refuseFailure(answer: unknown): unknown {
  const code = Failure.safeParse(answer).data?.error.code
  if (code) throw new OutageError(code === 'ratelimited' ? 'rate-limited' : 'down', code)
  return answer
}

/** The best matches, and in the same request the text of the first. */
async function findArticles(
  api: Api,
  text: string,
  count: number,
): Promise<{ search: Match[]; pages: Page[] }> {
  // The search wants every word, and takes quotes, "-" and "intitle:" for operators. So it gets
  // bare keywords, and the profile that lets a long query miss some of them.
  const keywords = unique(keywordsOf(text))
  if (keywords.length === 0) return { search: [], pages: [] }
  const words = firstWords(keywords.join(' '), MAX_QUERY_CHARACTERS)
  const profile = 'perfield_builder_relaxed'
  const answer = await api({
    list: 'search',
    srsearch: words,
    srqdprofile: profile,
    srprop: 'timestamp',
    srlimit: String(count),
    // Of several generated pages, the one extract would not go to the best match.
    generator: 'search',
    gsrsearch: words,
    gsrqdprofile: profile,
    gsrlimit: '1',
    ...WHOLE_TEXT,
  })
  return Found.parse(answer).query
}

function hitsOf({ title, extract, fullurl }: Page, { timestamp }: Match): Hit[] {
  if (!title || !extract || !fullurl) return []
  const page = { publisher: 'Wikipedia', blocks: blocksOf(extract) }
  return [{ url: fullurl, title, snippet: '', date: dateOf(timestamp), page }]
}

function blocksOf(extract: string): Block[] {
  const [article = ''] = extract.split(BACK_MATTER)
  const lines = article.split('\n').map(tidy).filter(Boolean)
  return lines.map((line) => {
    const heading = /^={2,} (.+) ={2,}$/.exec(line)?.[1]
    return heading ? { kind: 'heading', text: heading } : { kind: 'paragraph', text: line }
  })
}

/** Whatever arrived. A failure counts only when nothing did. */
async function gather(requests: Promise<Hit[]>[]): Promise<Hit[]> {
  const outcomes = await Promise.allSettled(requests)
  const hits = outcomes.flatMap((outcome) => ('value' in outcome ? outcome.value : []))
  const failure = outcomes.find((outcome) => outcome.status === 'rejected')
  if (failure && hits.length === 0) throw failure.reason
  return hits
}
