import { z } from 'zod'
import { UnreadableError } from '../../../documents/document.ts'
import { DAY_MS } from '../../../lib/durations.ts'
import { clip, isoDay, oneLine, timeOf } from '../../../lib/text.ts'
import type { Excerpt } from '../../../report/source.ts'
import type { RepositorySearch } from '../../../research/look-ups.ts'
import { providerErrorOf, unlessUnavailable } from '../../provider.ts'
import { holdsSecrets } from '../../repository/code.ts'
import { parseAnswer, type SearchIndex } from '../api.ts'
import { Address, Author, Body, Identified, Name, Sha, Time } from '../fields.ts'
import { Commit, commitLine, commitTitle, Issue, issueLine, issueTitle } from './items.ts'
import { facts, get, isWithin, listOf, PAGE_SIZE, type Reading, sourceOf } from './reading.ts'
import { Runs, runLine, runTitle } from './runs.ts'

const MAX_HITS = 20
const MAX_MERGES = 30
/** Of releases, and of deployments, each of which costs a request for its state. */
const MAX_SHIPMENTS = 10
/** GitHub refuses a search of over 256. */
const MAX_WORDS_CHARACTERS = 200
const MAX_BODY_CHARACTERS = 300
const DEFAULT_DAYS = 7

const Code = z.object({ path: Name, html_url: Address })

const Release = z.object({
  tag_name: Name,
  name: Name.nullish(),
  body: Body,
  draft: z.boolean().nullish(),
  published_at: Time.nullish(),
  html_url: Address,
})

const Deployment = Identified.extend({
  sha: Sha,
  ref: Name,
  environment: Name,
  creator: Author,
  created_at: Time,
})

interface Listing {
  hits: Excerpt[]
  total: number
  /** Whether there may be more than `total`. */
  isPartial: boolean
}

type List = (reading: Reading, search: RepositorySearch) => Promise<Listing>

const LISTS = {
  issues: (reading, search) => listIssues(reading, search, 'is:issue', 'created', MAX_HITS),
  pulls: (reading, search) => listIssues(reading, search, 'is:pr', 'created', MAX_HITS),
  merges: (reading, search) => listIssues(reading, search, 'is:pr is:merged', 'merged', MAX_MERGES),
  commits: listCommits,
  code: listCode,
  runs: listRuns,
  releases: listReleases,
  deployments: listDeployments,
} satisfies Record<string, List>

export async function searchRepository(
  reading: Reading,
  search: RepositorySearch,
): Promise<Excerpt[]> {
  const { kind, words = '' } = search
  if (words.length > MAX_WORDS_CHARACTERS) throw new UnreadableError('bad-search')
  if (kind !== 'shipped') return listed(reading, kind, search)

  const until = search.until ?? isoDay(new Date())
  const since = search.since ?? isoDay(new Date(Date.parse(until) - (DEFAULT_DAYS - 1) * DAY_MS))
  const parts = ['releases', 'deployments', 'merges'] as const
  const lists = await Promise.allSettled(
    parts.map((part) => listed(reading, part, { ...search, since, until })),
  )
  if (lists.every((one) => one.status === 'rejected')) throw lists[0]?.reason
  return parts.flatMap((part, at) => {
    const list = lists[at]
    if (list?.status === 'fulfilled') return list.value
    const { lookUp, providerError } = reading.words
    const why = providerError[providerErrorOf(list?.reason)]
    return heading(reading, lookUp.notListed(lookUp.lists[part], why))
  })
}

/** The count can be cited, also when it is nought. */
async function listed(
  reading: Reading,
  list: keyof typeof LISTS,
  search: RepositorySearch,
): Promise<Excerpt[]> {
  const { hits, total, isPartial } = await LISTS[list](reading, search)
  const { lookUp } = reading.words
  const { since, until } = list === 'code' ? { since: undefined, until: undefined } : search
  // The words are a model's, and so stay out of what is cited.
  const what = lookUp.searched(lookUp.lists[list], reading.name, wordsOf(search).length > 0)
  const count = lookUp.count(total, hits.length, isPartial)
  return [heading(reading, `${what}${lookUp.period(since, until)}: ${count}`), ...hits]
}

function heading(reading: Reading, text: string): Excerpt {
  return { source: sourceOf(reading, reading.name, undefined, new Date().toISOString()), text }
}

function wordsOf({ words = '' }: RepositorySearch): string[] {
  return oneLine(words.replace(/["\\\p{Pi}\p{Pf}]/gu, ' '))
    .split(' ')
    .filter(Boolean)
}

function rangeOf({ since, until }: RepositorySearch): string | undefined {
  return since || until ? `${since ?? '*'}..${until ?? '*'}` : undefined
}

/** Each word is quoted, so that none is an operator. What comes from elsewhere all the same is dropped. */
async function ask<Hit extends { html_url?: string }>(
  reading: Reading,
  index: SearchIndex,
  search: RepositorySearch,
  { shape, qualifiers, sort, limit }: Asked<Hit>,
): Promise<Omit<Listing, 'hits'> & { found: Hit[] }> {
  const quoted = wordsOf(search).map((word) => `"${word}"`)
  const terms = [...qualifiers, ...quoted].filter(Boolean).join(' ')
  const { data } = await reading.api.search(index, terms, {
    per_page: `${limit}`,
    ...(sort && { sort }),
  })
  const Page = z.object({
    total_count: z.number(),
    incomplete_results: z.boolean(),
    items: listOf(shape),
  })
  const { total_count: total, incomplete_results: isPartial, items } = parseAnswer(Page, data)
  const found = items.filter(({ html_url: url }) => isWithin(reading, url))
  const isWidened = found.length < items.length
  return { found, total: isWidened ? found.length : total, isPartial: isPartial || isWidened }
}

interface Asked<Hit> {
  shape: z.ZodType<Hit>
  qualifiers: (string | undefined)[]
  /** By default, the best match comes first. */
  sort?: string
  limit: number
}

async function listIssues(
  reading: Reading,
  search: RepositorySearch,
  kind: string,
  dated: 'created' | 'merged',
  limit: number,
): Promise<Listing> {
  const range = rangeOf(search)
  const { found, ...count } = await ask(reading, 'issues', search, {
    shape: Issue,
    qualifiers: [kind, range && `${dated}:${range}`],
    sort: wordsOf(search).length > 0 ? undefined : 'updated',
    limit,
  })
  const hits = found.map((issue) => {
    const at = issue.pull_request?.merged_at ?? issue.created_at
    return {
      source: sourceOf(reading, issueTitle(reading, issue), issue.html_url, at),
      text: withBody(issueLine(reading, issue), dated === 'merged' ? '' : issue.body),
    }
  })
  return { hits, ...count }
}

/** GitHub searches commits only for some words, so with none they are listed. */
async function listCommits(reading: Reading, search: RepositorySearch): Promise<Listing> {
  const hitOf = (one: Commit): Excerpt => ({
    source: sourceOf(reading, commitTitle(reading, one), one.html_url, one.commit.committer?.date),
    text: commitLine(reading, one),
  })
  const { since, until } = search
  if (wordsOf(search).length === 0) {
    const query = new URLSearchParams({
      per_page: `${PAGE_SIZE}`,
      ...(since && { since: `${since}T00:00:00Z` }),
      ...(until && { until: `${until}T23:59:59Z` }),
    })
    const all = await get(reading, `/commits?${query}`, listOf(Commit))
    const hits = all.slice(0, MAX_HITS).map(hitOf)
    return { hits, total: all.length, isPartial: all.length === PAGE_SIZE }
  }
  const range = rangeOf(search)
  const asked = { shape: Commit, qualifiers: [range && `committer-date:${range}`], limit: MAX_HITS }
  const { found, ...count } = await ask(reading, 'commits', search, asked)
  return { hits: found.map(hitOf), ...count }
}

/** Only paths. A fragment may be part of a key, which nothing could tell without the rest. */
async function listCode(reading: Reading, search: RepositorySearch): Promise<Listing> {
  if (wordsOf(search).length === 0) throw new UnreadableError('bad-search')
  if (!(await reading.api.hasCredentials())) throw new UnreadableError('no-permission')
  const asked = { shape: Code, qualifiers: [], limit: MAX_HITS }
  const { found, total, isPartial } = await ask(reading, 'code', search, asked)
  // That a file of keys matches would tell what is in it.
  const hits = found
    .filter(({ path }) => !holdsSecrets(path))
    .map(({ path, html_url: url }) => ({ source: sourceOf(reading, path, url), text: path }))
  return { hits, total: total - (found.length - hits.length), isPartial }
}

/** GitHub cannot search runs for words, so those are looked for among the period's newest. */
async function listRuns(reading: Reading, search: RepositorySearch): Promise<Listing> {
  const created = rangeOf(search)
  const query = new URLSearchParams({ per_page: `${PAGE_SIZE}`, ...(created && { created }) })
  const { total_count: total, workflow_runs: runs } = await get(
    reading,
    `/actions/runs?${query}`,
    Runs,
  )
  const all = runs.map((run) => ({
    source: sourceOf(reading, runTitle(reading, run), run.html_url, run.updated_at),
    text: runLine(reading, run),
  }))
  if (wordsOf(search).length === 0) return { hits: all.slice(0, MAX_HITS), total, isPartial: false }
  const hits = all.filter(({ text }) => hasWords(text, search))
  return { hits: hits.slice(0, MAX_HITS), total: hits.length, isPartial: total > runs.length }
}

async function listReleases(reading: Reading, search: RepositorySearch): Promise<Listing> {
  const all = await get(reading, `/releases?per_page=${PAGE_SIZE}`, listOf(Release))
  const hits = all.flatMap(
    ({ tag_name: tag, name, body, draft, published_at: at, html_url: url }) => {
      if (draft || !at || !isIn(at, search) || !hasWords(`${tag} ${name} ${body}`, search))
        return []
      const title = reading.words.lookUp.release(tag)
      const text = withBody(facts(title, name !== tag && name, timeOf(at)), body)
      return { source: sourceOf(reading, title, url, at), text }
    },
  )
  const isPartial = mayGoOn(all.length, all.at(-1)?.published_at, search)
  return { hits: hits.slice(0, MAX_SHIPMENTS), total: hits.length, isPartial }
}

async function listDeployments(reading: Reading, search: RepositorySearch): Promise<Listing> {
  const { deployment, unknownState } = reading.words.lookUp
  const all = await get(reading, `/deployments?per_page=${PAGE_SIZE}`, listOf(Deployment))
  const found = all.filter(
    (one) => isIn(one.created_at, search) && hasWords(`${one.environment} ${one.ref}`, search),
  )
  const hits = found.slice(0, MAX_SHIPMENTS).map(async (one) => {
    const { id, sha, ref, environment, creator, created_at: at } = one
    const path = `/deployments/${id}/statuses?per_page=1`
    const statuses = await get(reading, path, listOf(z.object({ state: Name }))).catch(
      unlessUnavailable,
    )
    const title = deployment(environment)
    const state = statuses?.[0]?.state ?? unknownState
    return {
      source: sourceOf(reading, title, `${reading.home}/commit/${sha}`, at),
      text: facts(
        `${title}: ${state}`,
        ref !== sha && ref,
        sha.slice(0, 7),
        creator?.name,
        timeOf(at),
      ),
    }
  })
  const isPartial = mayGoOn(all.length, all.at(-1)?.created_at, search)
  return { hits: await Promise.all(hits), total: found.length, isPartial }
}

function isIn(at: string, { since, until }: RepositorySearch): boolean {
  const day = isoDay(new Date(at))
  return day >= (since ?? day) && day <= (until ?? day)
}

/** Whether a page of the newest ends before the period does. */
function mayGoOn(
  length: number,
  oldest: string | null | undefined,
  { since = '' }: RepositorySearch,
): boolean {
  return length === PAGE_SIZE && (!oldest || oldest >= since)
}

function hasWords(text: string, search: RepositorySearch): boolean {
  return wordsOf(search).every((word) => text.toLowerCase().includes(word.toLowerCase()))
}

function withBody(line: string, body: string): string {
  return `${line}\n${clip(oneLine(body), MAX_BODY_CHARACTERS)}`.trim()
}
