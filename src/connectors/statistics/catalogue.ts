import { termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'
import type { Work } from '../../lib/waiting.ts'
import { createSharing } from '../web/sharing.ts'
import type { Entry, Matches } from './publisher.ts'

// A publisher's lists of series and countries. Those with no search of their own are searched here.

const KEPT_MS = 24 * 3600 * 1000
const MAX_MATCHES = 12

export type Catalogue = (Entry & { terms: string[] })[]

/** Loads a list when it is first needed, once for all runs, and keeps that one copy for a day. */
export function keptForADay<List>(load: Work<List>): Work<List> {
  const share = createSharing<List>()
  let kept: { list: List; until: number } | undefined
  return async (signal) => {
    if (!kept || kept.until < Date.now())
      kept = { list: await share('', signal, load), until: Date.now() + KEPT_MS }
    return kept.list
  }
}

export function catalogueOf(entries: Entry[]): Catalogue {
  return entries.map((entry) => ({ ...entry, terms: termsOf(entry.title) }))
}

/** Those with the most of the words. Of equals the shortest title is first, being the most general. */
export function matchesIn(catalogue: Catalogue, words: string): Matches {
  const wanted = unique(termsOf(words))
  const scoreOf = ({ code, terms }: Catalogue[number]): number =>
    code === words.toUpperCase()
      ? wanted.length + 1
      : wanted.filter((term) => terms.includes(term)).length
  const scores = catalogue.map(scoreOf)
  const best = scores.reduce((most, score) => Math.max(most, score), 1)
  const matches = catalogue
    .filter((_, at) => scores[at] === best)
    .sort((one, other) => one.terms.length - other.terms.length)
  return { entries: matches.slice(0, MAX_MATCHES), total: matches.length }
}
