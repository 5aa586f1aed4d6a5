import type { Messages } from '../../i18n/en.ts'
import { ascending } from '../../lib/text.ts'
import type { Line, NumberedSource } from '../report.ts'
import { linkTo } from '../text/quotes.ts'
import { CONFIRMED, placesIn } from '../text/wording.ts'
import type { Span } from './document.ts'

export interface Citing {
  words: Messages
  sources: NumberedSource[]
}

/** One mark for each source, with the pages, slides or sheets that are cited from it. */
export function marks(line: Line, { words, sources }: Citing): Span[] {
  const places = line.citations.flatMap(
    (citation) =>
      (citation.isOfOneTable ? undefined : citation.query)?.tables.map((table) => ({
        ...citation,
        page: undefined,
        slide: undefined,
        sheet: undefined,
        ...table,
      })) ?? citation,
  )
  const markOf = (source: number): Span => {
    const own = places.filter((citation) => citation.source === source)
    const location = sources.find(({ n }) => n === source)?.location ?? ''
    const text = `[${[source, ...placesIn(own, words)].join(', ')}]`
    return { text, url: own[0] && linkTo(location, own[0], line), role: 'mark' }
  }
  const tick: Span[] = line.support === 'confirmed' ? [{ text: `\u00a0${CONFIRMED}` }] : []
  return [...ascending(places.map(({ source }) => source)).map(markOf), ...tick]
}
