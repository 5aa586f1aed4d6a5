import { createInterface } from 'node:readline'
import { openMcpServers } from '../connectors/mcp/connector.ts'
import { checkServerNames } from '../connectors/registry.ts'
import { type OpenSources, openSources } from '../connectors/sources.ts'
import { positionText } from '../documents/outline.ts'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { UsageError } from '../lib/errors.ts'
import { createPlainLog } from '../lib/log.ts'
import { oneLine, plainLines } from '../lib/text.ts'
import { ambiguitiesIn, notRead, omissionsBehind } from '../report/omissions.ts'
import { operatorRefusal, withOperators, withoutOperators } from '../report/operators.ts'
import { ANYWHERE } from '../report/scope.ts'
import { type Excerpt, type Place, positionOf, type SkippedFile } from '../report/source.ts'
import type { Connector } from '../research/connector.ts'
import { guarded } from '../research/guard.ts'
import { regionOf, type SearchResult } from '../research/search.ts'
import { EXIT, leaveIfUnread } from './exit.ts'
import { configFor, type SearchOptions } from './options.ts'

const HITS = 10

export interface SearchCommandOptions extends SearchOptions {
  lang?: Language
  json?: boolean
}

/** Returns the exit code. Finding nothing is an answer, unless a place could not be searched. */
export async function search(
  query: string | undefined,
  options: SearchCommandOptions,
): Promise<number> {
  if (query?.trim() === '') throw new UsageError('The query is empty.')
  const config = configFor(options)
  if (!query && process.stdin.isTTY) console.error('Type one query a line. Ctrl-D ends it.')
  checkServerNames(config.mcpServers)
  // The library logs each file that it cannot read.
  const log = createPlainLog(config.logLevel ?? 'warn')
  const sources = await openSources(config.search, log)
  const mcp = openMcpServers(config.mcpServers, { parser: sources.parser, log })
  const servers = mcp.connectors.map((connector) => guarded(connector, log))
  let code: number = EXIT.ok
  process.stdout.on('error', leaveIfUnread)
  try {
    for await (const text of query ? [query] : queriesFromInput()) {
      const { excerpts, places, skipped } = await find(sources, servers, text, options.lang)
      const outages = places.filter(({ outage }) => outage)
      for (const place of outages) console.error(outageOf(place, text))
      for (const caveat of caveatsOn(excerpts, skipped)) console.error(`riset: ${oneLine(caveat)}`)
      if (outages.length > 0 && excerpts.length === 0) code = EXIT.failure
      console.log(options.json ? jsonOf(text, excerpts) : description(text, excerpts))
    }
  } finally {
    await Promise.all([mcp.close(), sources.close()])
  }
  return code
}

async function find(
  sources: OpenSources,
  servers: Connector<unknown>[],
  text: string,
  chosen?: Language,
): Promise<SearchResult> {
  const words = withoutOperators(text)
  // The detector's tables take a while to load.
  const language = chosen ?? (await import('../i18n/detect.ts')).detectLanguage(words)
  const refusal = operatorRefusal(text, language)
  if (refusal) throw new UsageError(refusal)
  return sources.search(
    {
      text: words,
      language,
      limit: HITS,
      region: regionOf(language, words),
      scope: withOperators(ANYWHERE, text, new Date()),
      signal: new AbortController().signal,
    },
    servers,
  )
}

async function* queriesFromInput(): AsyncGenerator<string> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.includes('\0')) throw new UsageError('Standard input is not UTF-8. Save it as that.')
    // This also takes off a byte-order mark.
    const query = line.trim()
    if (query) yield query
  }
}

function caveatsOn(hits: Excerpt[], skipped: SkippedFile[]): string[] {
  const unseen = skipped.filter(({ cause }) => cause === 'undated' || cause === 'long-table')
  return [
    ...notRead([...omissionsBehind(hits), ...unseen], messages.en),
    ...ambiguitiesIn(hits, messages.en),
  ]
}

function outageOf({ name, outage }: Place, query: string): string {
  return `riset: ${name} was not searched for “${oneLine(query)}”: ${outage}`
}

function jsonOf(query: string, excerpts: Excerpt[]): string {
  const hits = excerpts.map((excerpt) => {
    const { location, title, date, isSnippet } = excerpt.source
    return { location, text: excerpt.text, title, date, isSnippet, ...positionOf(excerpt) }
  })
  return JSON.stringify({ query, hits })
}

function description(query: string, excerpts: Excerpt[]): string {
  if (excerpts.length === 0) return `${oneLine(query)}: nothing found.\n`
  return [`${oneLine(query)}\n`, ...excerpts.map(describeHit)].join('\n')
}

function describeHit(excerpt: Excerpt, index: number): string {
  const { location, title, date, isSnippet } = excerpt.source
  const position = positionText(excerpt)
  const heading = [
    title,
    [location, position].filter(Boolean).join(', '),
    date,
    isSnippet && 'snippet only',
  ]
    .filter(Boolean)
    .join(' · ')
  const text = plainLines(excerpt.text).replace(/^/gm, '    ')
  return `${String(index + 1).padStart(2)}. ${oneLine(heading)}\n${text}\n`
}
