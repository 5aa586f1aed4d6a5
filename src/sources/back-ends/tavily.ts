import { z } from 'zod'
import { badSetting, type SearchConfig } from '../../config.ts'
import { dateOf } from '../dates.ts'
import { type Document, tidy } from '../document.ts'
import { type BackEnd, firstWords } from './back-end.ts'
import { fetchJson } from './fetch-json.ts'

const MAX_QUERY_CHARACTERS = 400
const MAX_PAGE_CHARACTERS = 200_000
const PAGES = 5
const OUTAGES = { 401: 'bad-key', 432: 'quota-spent', 433: 'quota-spent' } as const

const optionalText = z.string().nullish()
const Result = z.object({
  url: optionalText,
  title: optionalText,
  content: optionalText,
  raw_content: optionalText,
  published_date: optionalText,
})
const Answer = z.object({ results: z.array(Result) })

export function createTavily({ tavily: { url, key } }: SearchConfig): BackEnd {
  if (!key) throw badSetting('TAVILY_API_KEY', 'is missing, though RISET_SEARCH names tavily')
  return {
    name: 'Tavily',
    async find({ text, signal }) {
      const request = {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify({
          query: firstWords(tidy(text), MAX_QUERY_CHARACTERS),
          search_depth: 'basic',
          max_results: PAGES,
          // Unlike plain text, Markdown keeps headings and tables.
          include_raw_content: 'markdown',
        }),
        signal,
      }
      const answer = await fetchJson(`${url.replace(/\/+$/, '')}/search`, request, OUTAGES)
      const pages = new Map(Answer.parse(answer).results.map((result) => [result.url, result]))
      return (await Promise.all([...pages.values()].map(documentsOf))).flat()
    },
  }
}

async function documentsOf(result: z.infer<typeof Result>): Promise<Document[]> {
  if (!result.url || !URL.canParse(result.url)) return []
  const { markdownBlocks } = await import('../readers/markdown.ts')
  const address = new URL(result.url)
  const site = address.hostname.replace(/^www\./, '')
  const date = dateOf(result.published_date)
  const source = {
    location: address.href,
    title: tidy(result.title ?? '') || site,
    publisher: site,
    ...(date && { date }),
  }
  // A page that Tavily could not fetch still has the snippet that matched.
  const text = result.raw_content?.trim() || result.content || ''
  return [{ source, blocks: markdownBlocks(firstWords(text, MAX_PAGE_CHARACTERS)) }]
}
