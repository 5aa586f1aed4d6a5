import { omissionsOf } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import type { Change } from '../../report/correction.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Omission } from '../../report/source.ts'
import type { CurrentSource, Quote } from './current-source.ts'
import { type PlaceVerdict, unclear } from './verdict.ts'

/**
 * With a smaller share of its quoted words, a source is taken for another document. A wall for consent or
 * payment comes with the status 200, and often with the page's title and its opening.
 */
const LEAST_KEPT = { page: 0.5, other: 0.1 }

/** What a place's absence says. It is a change only if all was read in which the place could stand. */
export function absent(quote: Quote, today: CurrentSource, change: Change): PlaceVerdict {
  const { source, language } = quote
  const { replay: words, unreadable } = messages[language]
  const { document } = today
  if (quote.rerun?.hasSameData) return unclear(words.unordered)
  const omission = omissionsOf(document).find((one) => mayHide(one, quote, today))
  if (omission) {
    const reason = words.unread(source.location, unreadable[omission.cause])
    return { type: 'uncheckable', obstacle: 'unreachable', reason }
  }
  if (source.isSnippet) return unclear(words.snippet(source.location))
  const isPage = isWebAddress(source.location) && !source.plugin
  return today.keptShare() < LEAST_KEPT[isPage ? 'page' : 'other']
    ? { type: 'uncheckable', obstacle: 'unreachable', reason: words.replaced(source.location) }
    : { type: 'changed', change }
}

function mayHide(
  { cause, sheet, pages = [] }: Omission,
  quote: Quote,
  today: CurrentSource,
): boolean {
  const hasSheet = today.document.blocks.some((block) => block.sheet === quote.sheet)
  if (cause === 'partly-scanned') return quote.isOcr === true || pages.includes(quote.page ?? 0)
  if (cause === 'pictures') return false
  if (cause === 'hidden-sheets') return !hasSheet
  return sheet === undefined || sheet === quote.sheet || !hasSheet
}
