import { grouped } from '../../../lib/text.ts'
import type { Baseline } from '../../../report/baseline.ts'
import { isWebAddress } from '../../../report/links.ts'
import type { Excerpt, Source } from '../../../report/source.ts'
import type { Within } from '../../../research/find.ts'
import type { Evidence } from '../../../research/run.ts'
import { digestOf, linesNotMet, type Reading } from './compare.ts'
import { asRead } from './observe.ts'

const MAX_SEARCHES = 20
const MAX_QUERY_CHARACTERS = 600

/**
 * Today's searches may have passed a known line by, so its source is searched for it. That calls no
 * model, and sends its words to no search engine.
 */
export async function reread({ passageStore }: Evidence, before: Baseline): Promise<Reading> {
  const unmet = (await linesNotMet(before, passageStore.found())).filter(
    ({ excerpt }) =>
      // No search finds a query's result.
      !excerpt.query && placeOf(excerpt.source),
  )
  const sought = new Set<string>()
  for (const lines of grouped(unmet, ({ excerpt }) => keyOf(excerpt)).slice(0, MAX_SEARCHES)) {
    const excerpt = lines[0]?.excerpt
    if (!excerpt) continue
    const { source } = excerpt
    const words = [source.title, ...(lines[0]?.caption ?? []), ...lines.map(({ text }) => text)]
    const query = words.join(' ').slice(0, MAX_QUERY_CHARACTERS)
    const { skipped } = await passageStore.search(query, placeOf(source))
    // A row that is hidden now is gone, but a page that could not be read is not.
    const isUnread = skipped.some(({ location, parts }) => location === source.location && !parts)
    if (!isUnread) sought.add(keyOf(excerpt))
  }
  return {
    excerpts: passageStore.found().map(asRead),
    wasSought: (excerpt) => sought.has(keyOf(excerpt)),
  }
}

function keyOf(excerpt: Excerpt): string {
  return `${digestOf(excerpt)} ${excerpt.source.location}`
}

/** A snippet, a watch's event, a message and what a plug-in gave cannot be asked for again. */
function placeOf({ location, via, plugin, isSnippet }: Source): Within | undefined {
  if (plugin || isSnippet || (via && via !== 'given')) return undefined
  if (via === 'given') return { only: ['given'] }
  return isWebAddress(location) ? { url: location } : { only: ['library'] }
}
