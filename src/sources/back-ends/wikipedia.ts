import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { SearchConfig } from '../../config.ts'
import { allowsAddress, type Scope } from '../../evidence/scope.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { unique } from '../../text.ts'
import { dateOf } from '../dates.ts'
import { type Block, tidy } from '../document.ts'
import { keywordsOf } from '../terms.ts'
import { userAgentOf } from '../web/http.ts'
import { createPace } from '../web/pace.ts'
import { createSharing } from '../web/sharing.ts'
import { type BackEnd, type Hit, OutageError } from './back-end.ts'
import { createClient } from './client.ts'
import { firstWords, hostsOf } from './query-text.ts'

// Wikimedia's own limits.
const MAX_REQUESTS_AT_ONCE = 3
const MAX_QUERY_CHARACTERS = 300

const ARTICLES = { inQueryLanguage: 3, inOtherLanguage: 2 }
const CACHE = { maxSize: 32 * 1024 * 1024, ttl: 24 * 3600 * 1000 }
const BACK_MATTER =
  /^== (?:See also|References|Further reading|External links|Lihat pula|Referensi|Rujukan|Catatan kaki|Bacaan lanjutan|Pranala luar) ==$/im

const Failure = z.object({ error: z.object({ code: z.string() }) })
const Match = z.object({ pageid: z.number(), timestamp: z.string().nullish() })
type Match = z.infer<typeof Match>
const Matches = z.object({ query: z.object({ search: z.array(Match) }) })
const Page = z.object({
  title: z.string().nullish(),
  extract: z.string().nullish(),
  fullurl: z.string().nullish(),
})
const Pages = z.object({ query: z.object({ pages: z.array(Page) }) })

type Api = (parameters: Record<string, string>) => Promise<unknown>

export function createWikipedia({ wikipedia: { url }, contact }: SearchConfig): BackEnd {
  const ask = createClient({ pace: createPace(MAX_REQUESTS_AT_ONCE) })
  const headers = { 'user-agent': userAgentOf(contact) }
  const articles = new LRUCache<string, Hit[]>(CACHE)
  const share = createSharing<Hit[]>()

  function apiFor(edition: Language, signal: AbortSignal): Api {
    return async (parameters) => {
      const address = new URL(url.replaceAll('{language}', edition))
      const all = { action: 'query', format: 'json', formatversion: '2', ...parameters }
      for (const [name, value] of Object.entries(all)) address.searchParams.set(name, value)
      return refuseFailure(await ask(address, { headers, signal }))
    }
  }

  async function articleOf(match: Match, edition: Language, signal: AbortSignal): Promise<Hit[]> {
    // The time of the last edit is in the key, so an edited article is read anew.
    const key = `${edition} ${match.pageid} ${match.timestamp}`
    const read = async (shared: AbortSignal): Promise<Hit[]> => {
      const hits = await readArticle(apiFor(edition, shared), match)
      articles.set(key, hits, { size: 2 * JSON.stringify(hits).length })
      return hits
    }
    return articles.get(key) ?? share(key, signal, read)
  }

  return {
    name: 'Wikipedia',
    covers: (scope) => editionsIn(scope).length > 0,
    find: ({ text, language, scope, signal }) =>
      gather(
        editionsIn(scope).map(async (edition) => {
          const count = edition === language ? ARTICLES.inQueryLanguage : ARTICLES.inOtherLanguage
          const matches = await findArticles(apiFor(edition, signal), text, count)
          return gather(matches.map((match) => articleOf(match, edition, signal)))
        }),
      ),
  }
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

async function findArticles(api: Api, text: string, count: number): Promise<Match[]> {
  // The search wants every word, and takes quotes, "-" and "intitle:" for operators. So it gets
  // bare keywords, and the profile that lets a long query miss some of them.
  const keywords = unique(keywordsOf(text))
  if (keywords.length === 0) return []
  const answer = await api({
    list: 'search',
    srsearch: firstWords(keywords.join(' '), MAX_QUERY_CHARACTERS),
    srqdprofile: 'perfield_builder_relaxed',
    srprop: 'timestamp',
    srlimit: String(count),
  })
  return Matches.parse(answer).query.search.slice(0, count)
}

/** The API gives only one whole extract a request. */
async function readArticle(api: Api, match: Match): Promise<Hit[]> {
  const answer = await api({
    prop: 'extracts|info',
    explaintext: '1',
    inprop: 'url',
    pageids: String(match.pageid),
  })
  const date = dateOf(match.timestamp)
  return Pages.parse(answer).query.pages.flatMap(({ title, extract, fullurl }) => {
    if (!title || !extract || !fullurl) return []
    const page = { publisher: 'Wikipedia', blocks: blocksOf(extract) }
    return [{ url: fullurl, title, snippet: '', date, page }]
  })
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
