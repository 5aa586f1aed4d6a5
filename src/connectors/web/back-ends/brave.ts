import { z } from 'zod'
import type { SearchConfig } from '../../../config/config.ts'
import { badSetting } from '../../../config/settings.ts'
import { dateOf } from '../../../documents/dates.ts'
import { isoDay } from '../../../lib/text.ts'
import type { Reply } from '../http.ts'
import { createPace } from '../pace.ts'
import type { BackEnd, Hit, Question } from './back-end.ts'
import { createClient, type Meaning } from './client.ts'
import { withSiteOperators } from './query-text.ts'

const RESULTS = 10
const REQUESTS_AT_ONCE = 5
/** With some to spare, since requests do not arrive as evenly as they leave. */
const SECOND_MS = 1100

const optionalText = z.string().nullish()
const Result = z.object({
  url: optionalText,
  title: optionalText,
  description: optionalText,
  page_age: optionalText,
  age: optionalText,
})
const Answer = z.object({
  type: z.literal('search'),
  web: z.object({ results: z.array(Result) }).nullish(),
})

const TAG = /<\/?[a-z][a-z\d]*(?:\s[^<>]*)?\/?>/gi
const ENTITY = /&(?:#x([\da-f]{1,5})|#(\d{1,6})|([a-z]+));/gi
const NAMED = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' }),
)

export function createBrave({ brave: { url, key } }: SearchConfig): BackEnd {
  if (!key) throw badSetting('BRAVE_API_KEY', 'is missing, though RISET_SEARCH names brave')
  const headers = { 'x-subscription-token': key, accept: 'application/json' }
  // The slowest plan's pace, until a reply tells this key's.
  const pace = createPace(REQUESTS_AT_ONCE, SECOND_MS)
  const onReply = (reply: Reply): void => {
    const [perSecond] = limitsOf(reply, 'limit')
    if (perSecond) pace.setGap(SECOND_MS / perSecond)
  }
  const ask = createClient({ pace, meaningOf, onReply })
  return {
    name: 'Brave',
    async find(question) {
      const address = `${url}/res/v1/web/search?${parametersOf(question)}`
      // fetch would take the key along to wherever a redirect led.
      const answer = await ask(address, { headers, redirect: 'error', signal: question.signal })
      return Answer.parse(answer).web?.results.map(hitOf) ?? []
    },
  }
}

function parametersOf({ text, language, region, scope }: Question): URLSearchParams {
  const tomorrow = isoDay(new Date(Date.now() + 24 * 3600 * 1000))
  return new URLSearchParams({
    q: withSiteOperators(text, scope),
    count: String(RESULTS),
    result_filter: 'web',
    text_decorations: 'false',
    // Brave refuses search_lang=id, so the country has to stand in for the language.
    country: region ?? (language === 'id' ? 'ID' : 'ALL'),
    ...(language === 'en' && { search_lang: 'en' }),
    ...(scope.since && { freshness: `${scope.since}to${tomorrow}` }),
  })
}

function hitOf({ url, title, description, page_age, age }: z.infer<typeof Result>): Hit {
  return {
    url: url ?? '',
    title: textOfHtml(title ?? ''),
    snippet: textOfHtml(description ?? ''),
    date: dateOf(page_age) ?? dateOf(age),
  }
}

/** The status alone says little: 422 is also a bad parameter, and 429 either of two limits. */
function meaningOf(reply: Reply): Meaning {
  const code = /"code"\s*:\s*"(\w+)"/.exec(reply.bytes.toString())?.[1]
  const [secondEndsMs, monthEndsMs] = limitsOf(reply, 'reset').map((seconds) => seconds * 1000)
  if (code === 'SUBSCRIPTION_TOKEN_INVALID' || reply.status === 401) {
    return { outage: 'bad-key', detail: 'check BRAVE_API_KEY' }
  }
  if (code === 'QUOTA_LIMITED') return { outage: 'quota-spent', waitMs: monthEndsMs }
  // A spending cap, which its owner can raise at any time.
  if (reply.status === 402) return { outage: 'quota-spent', detail: code }
  return { detail: code, ...(reply.status === 429 && { waitMs: secondEndsMs ?? SECOND_MS }) }
}

/** Each of these headers has a figure for the second, then one for the month. */
function limitsOf({ headers }: Reply, name: 'limit' | 'reset'): number[] {
  return headers[`x-ratelimit-${name}`]?.match(/\d+/g)?.map(Number) ?? []
}

/** A snippet has no more markup than highlighting and escapes, so it is not worth a worker. */
export function textOfHtml(html: string): string {
  return html
    .replace(TAG, '')
    .replace(ENTITY, (entity, hexadecimal?: string, decimal?: string, name?: string) => {
      if (name) return NAMED.get(name) ?? entity
      return String.fromCodePoint(hexadecimal ? Number.parseInt(hexadecimal, 16) : Number(decimal))
    })
}
