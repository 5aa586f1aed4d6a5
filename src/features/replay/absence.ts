import { omissionsOf } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Omission } from '../../report/source.ts'
import { type Fate, type Quote, unclear } from './fate.ts'
import type { Today } from './today.ts'
import type { Change } from './types.ts'

/** What a place's absence says. It is a change only if all was read in which the place could stand. */
export function absent(quote: Quote, today: Today, change: Change): Fate {
  const { source, language } = quote
  const { replay: words, unreadable } = messages[language]
  const { document } = today
  if (quote.rerun?.hasSameData) return unclear(words.unordered)
  const omission = omissionsOf(document).find((one) => mayHide(one, quote, today))
  if (omission) {
    const reason = words.unread(source.location, unreadable[omission.cause])
    return { type: 'unknown', obstacle: 'unreachable', reason }
  }
  if (source.isSnippet) return unclear(words.snippet(source.location))
  // A wall for consent or payment, and many a page that says "not found", come with the status 200.
  const { title } = document.source
  const isPage = isWebAddress(source.location) && !source.plugin && !quote.query
  const isOtherPage =
    isPage &&
    !source.title.includes(title) &&
    !title.includes(source.title) &&
    !quote.text.split(/\n|(?<=\.) /).some((line) => line && today.includes(line))
  return isOtherPage
    ? { type: 'unknown', obstacle: 'unreachable', reason: words.otherPage(source.location, title) }
    : { type: 'changed', change }
}

function mayHide({ cause, sheet, pages = [] }: Omission, quote: Quote, today: Today): boolean {
  const hasSheet = today.document.blocks.some((block) => block.sheet === quote.sheet)
  if (cause === 'partly-scanned') return quote.isOcr === true || pages.includes(quote.page ?? 0)
  if (cause === 'hidden-sheets') return !hasSheet
  return sheet === undefined || sheet === quote.sheet || !hasSheet
}
