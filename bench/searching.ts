import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { readConfig } from '../src/config/config.ts'
import { openSources } from '../src/connectors/sources.ts'
import type { Language } from '../src/i18n/language.ts'
import { createPlainLog } from '../src/lib/log.ts'
import { unique } from '../src/lib/text.ts'
import type { Excerpt } from '../src/report/source.ts'
import type { Score, Target } from './scorer.ts'

/** As many passages as `riset search` shows. */
const LIMIT = 10

interface Asked {
  text: string
  language: Language
}

/** What each query finds in a folder that is opened as the library. */
export function hitsIn(library: string, queries: Asked[]): Promise<Excerpt[][]> {
  return inScratch(async (scratch) => {
    const settings = { RISET_LIBRARY: library, RISET_DATA_DIR: scratch }
    const config = readConfig({ ...settings, RISET_SEARCH: 'none', RISET_FETCH: 'none' })
    const sources = await openSources(config.search, createPlainLog('error'))
    const { signal } = new AbortController()
    const hits: Excerpt[][] = []
    try {
      for (const { text, language } of queries) {
        hits.push((await sources.search({ text, language, limit: LIMIT, signal })).excerpts)
      }
    } finally {
      await sources.close()
    }
    return hits
  })
}

/** With each passage as a text file: the rank from 1 of the one that a query is after, or Infinity. */
export function ranksAmong(
  passages: { id: string; text: string }[],
  queries: (Asked & { id: string })[],
): Promise<number[]> {
  return inScratch(async (library) => {
    for (const { id, text } of passages) await writeFile(join(library, fileNameOf(id)), text)
    const hits = await hitsIn(library, queries)
    return queries.map(({ id }, number) => {
      const locations = unique((hits[number] ?? []).map(({ source }) => source.location))
      return locations.indexOf(fileNameOf(id)) + 1 || Infinity
    })
  })
}

/** Ranking is tuned on the even-numbered questions, counted from 0, so the odd ones stand apart. */
export function recallOf(set: string, ranks: number[], depth: number, target?: Target): Score[] {
  const row = (name: string, all: number[]): Score => {
    const hits = all.filter((rank) => rank <= depth).length
    return { set: name, measure: `recall at ${depth}`, hits, total: all.length }
  }
  const odd = ranks.filter((_, number) => number % 2 === 1)
  return [{ ...row(set, ranks), target }, row(`${set}, odd only`, odd)]
}

async function inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'riset-search-'))
  return work(folder).finally(() => rm(folder, { recursive: true }))
}

function fileNameOf(id: string): string {
  return `${encodeURIComponent(id)}.txt`
}
