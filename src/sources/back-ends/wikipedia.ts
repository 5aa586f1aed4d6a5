import { Sema } from 'async-sema'
import { z } from 'zod'
import type { SearchConfig } from '../../config.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { dateOf } from '../dates.ts'
import { type Block, type Document, tidy } from '../document.ts'
import { keywordsOf } from '../terms.ts'
import { type BackEnd, firstWords, OutageError } from './back-end.ts'
import { fetchJson } from './fetch-json.ts'

// Wikimedia's own limits.
const MAX_REQUESTS_AT_ONCE = 3
const MAX_QUERY_CHARACTERS = 300

const ARTICLES = { inQueryLanguage: 3, inOtherLanguage: 2 }
const BACK_MATTER =
  /^== (?:See also|References|Further reading|External links|Lihat pula|Referensi|Rujukan|Catatan kaki|Bacaan lanjutan|Pranala luar) ==$/im

const Failure = z.object({ error: z.object({ code: z.string() }) })
const Hit = z.object({ pageid: z.number(), timestamp: z.string().nullish() })
const Hits = z.object({ query: z.object({ search: z.array(Hit) }) })
const Page = z.object({
  title: z.string().nullish(),
  extract: z.string().nullish(),
  fullurl: z.string().nullish(),
})
const Pages = z.object({ query: z.object({ pages: z.array(Page) }) })

type Api = (parameters: Record<string, string>) => Promise<unknown>

export function createWikipedia({ wikipedia: { url }, contact }: SearchConfig): BackEnd {
  const turns = new Sema(MAX_REQUESTS_AT_ONCE)
  const headers = { 'user-agent': `Riset/0.1 (${contact ?? 'research bot; no contact set'})` }

  function apiFor(language: Language, signal: AbortSignal): Api {
    return async (parameters) => {
      const address = new URL(url.replaceAll('{language}', language))
      const all = { action: 'query', format: 'json', formatversion: '2', ...parameters }
      for (const [name, value] of Object.entries(all)) address.searchParams.set(name, value)
      await turns.acquire()
      return refuseFailure(
        await fetchJson(address, { headers, signal }).finally(() => turns.release()),
      )
    }
  }

  return {
    name: 'Wikipedia',
    find: ({ text, language, signal }) =>
      gather(
        LANGUAGES.map((edition) => {
          const count = edition === language ? ARTICLES.inQueryLanguage : ARTICLES.inOtherLanguage
          return findArticles(apiFor(edition, signal), text, count)
        }),
      ),
  }
}

/** The API reports its errors with status 200. */
function refuseFailure(answer: unknown): unknown {
  const code = Failure.safeParse(answer).data?.error.code
  if (code) throw new OutageError(code === 'ratelimited' ? 'rate-limited' : 'down', code)
  return answer
}

async function findArticles(api: Api, text: string, count: number): Promise<Document[]> {
  // The search wants every word, and takes quotes, "-" and "intitle:" for operators. So it gets
  // bare keywords, and the profile that lets a long query miss some of them.
  const answer = await api({
    list: 'search',
    srsearch: firstWords([...new Set(keywordsOf(text))].join(' '), MAX_QUERY_CHARACTERS),
    srqdprofile: 'perfield_builder_relaxed',
    srprop: 'timestamp',
    srlimit: String(count),
  })
  const hits = Hits.parse(answer).query.search.slice(0, count)
  return gather(hits.map((hit) => readArticle(api, hit)))
}

/** The API gives only one whole extract a request. */
async function readArticle(api: Api, hit: z.infer<typeof Hit>): Promise<Document[]> {
  const answer = await api({
    prop: 'extracts|info',
    explaintext: '1',
    inprop: 'url',
    pageids: String(hit.pageid),
  })
  const date = dateOf(hit.timestamp)
  return Pages.parse(answer).query.pages.flatMap(({ title, extract, fullurl }) => {
    if (!title || !extract || !fullurl) return []
    const source = { location: fullurl, title: tidy(title), publisher: 'Wikipedia' }
    return [{ source: { ...source, ...(date && { date }) }, blocks: blocksOf(extract) }]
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
async function gather(requests: Promise<Document[]>[]): Promise<Document[]> {
  const outcomes = await Promise.allSettled(requests)
  const documents = outcomes.flatMap((outcome) => ('value' in outcome ? outcome.value : []))
  const failure = outcomes.find((outcome) => outcome.status === 'rejected')
  if (failure && documents.length === 0) throw failure.reason
  return documents
}
